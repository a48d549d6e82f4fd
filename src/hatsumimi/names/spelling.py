"""Spellings of one name (表記ゆれ)."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache

from hatsumimi.names.index import rows
from hatsumimi.names.kana import KANJI, LARGE_KANA, plain, without_v
from hatsumimi.names.legal_forms import legal_name
from hatsumimi.text.fold import IGNORED, TO_KATAKANA

_MOST_TYPED = 12
_KATAKANA_RUN = re.compile("[ァ-ヴー]{3,}")
_SMALL_KE = re.compile(f"(?<=[{KANJI}])[ヶケヵゖがガ](?=[{KANJI}])")
_NO = re.compile(f"(?<=[{KANJI}])[のノ之](?=[{KANJI}])")
_DASH_AS_VOWEL = re.compile("(?<=[ァ-ヴ])[−–—―─](?![A-Za-z0-9])")
_VOWEL_AS_DASH = re.compile("(?<=[A-Za-z0-9])ー")
_MARKS = str.maketrans(dict.fromkeys("=゠·•−–—―─", "") | dict(zip("〜ヰヱゐゑ", "~イエいえ", strict=True)))
_REPEATED_KANJI = re.compile("(.)々")
# A hyphen or space between digits is part of a version: 1-1 is not 11.
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[ \-‐_]+(?=\d)")
_IRREGULAR = re.compile(f"\\d[ \\-‐_]+\\d|[−–—―─々]|[A-Za-z0-9]ー|[{KANJI}][ヶケヵゖがガのノ之]")
"""What any of the patterns above may find. Most names have none of it."""
_LATIN_JOINT = re.compile(r"(?<=[A-Za-z0-9])[ \-‐](?=[A-Za-z])|(?<=[A-Za-z])[ \-‐](?=[0-9])")
_LOOK_ALIKES = str.maketrans(
    "二夕力工口卜八才千一三匕厶乂へべぺ〇○аеорсхуіАВЕКМНОРСТХοΟΑΒΕΚΜΝΡΤΧ",
    "ニタカエロトハオチーミヒムメヘベペ00aeopcxyiabekmhopctxooabekmnptx",
)
_DECORATION = re.compile(r"[^\w+#&.]|ー|(?<!\d)\.|\.(?!\d)")


def spelling_key(name: str) -> str:
    """Equal for spellings that are surely one name. It is coarser than `fold`, and not for showing."""
    return bare_key(legal_name(plain(name).strip()).bare)


def bare_key(bare: str) -> str:
    """`spelling_key` for a name in NFKC that has no legal form."""
    if _IRREGULAR.search(bare):
        bare = _VOWEL_AS_DASH.sub("", _DASH_AS_VOWEL.sub("ー", _BETWEEN_DIGITS.sub("/", bare)))
        bare = _NO.sub("ノ", _SMALL_KE.sub("ケ", _REPEATED_KANJI.sub(r"\1\1", bare)))
    key = without_v(bare.lower()).translate(regular_letters())
    if "ー" in key:
        key = _KATAKANA_RUN.sub(lambda run: _without_optional_vowels(run[0]), key)
    return key


def look_alike_key(key: str) -> str:
    """From a spelling key, one that is equal for names which only look or sound alike: ニコタビ, 二コ夕ビ, にこたび!"""
    return _DECORATION.sub("", key.translate(_LOOK_ALIKES).translate(TO_KATAKANA))


def typed_spellings(name: str) -> list[str]:
    """What people type for a name, the name itself first and the likeliest next."""
    spellings = dict.fromkeys([name, usual := plain(name).strip(), bare := legal_name(usual).bare])
    changed = [bare]
    for sign, change in _CHANGES:
        if len(changed) < _MOST_TYPED and sign.search(bare):
            changed = [*dict.fromkeys([*changed, *(new for old in changed for new in change(old))])]
    return [spelling for spelling in spellings | dict.fromkeys(changed) if spelling.strip()][:_MOST_TYPED]


@cache
def usual_kanji() -> dict[int, str]:
    """Old and variant kanji to the usual ones, for `str.translate`."""
    return {ord(variant): usual for usual, variants in rows("kanji") for variant in variants}


@cache
def regular_letters() -> list[int | str]:
    """For `str.translate`, which takes a list much faster than a dictionary."""
    changes = usual_kanji() | _MARKS | {code: chr(large) for code, large in LARGE_KANA.items()}
    changes |= dict.fromkeys([*range(ord(" ")), *map(ord, IGNORED + "\xad")], "")
    letters: list[int | str] = [*range(max(changes) + 1)]
    for code, letter in changes.items():
        letters[code] = letter
    return letters


@cache
def _open_ended() -> frozenset[str]:
    """Words that are written with and without a final ー."""
    return frozenset(word for (word,) in rows("long_vowels"))


@cache
def _open_ended_keys() -> frozenset[str]:
    return frozenset(word.translate(LARGE_KANA) for word in _open_ended())


@lru_cache(1 << 14)
def _without_optional_vowels(run: str) -> str:
    """ー goes at the end of a word, as in サーバー, but stays inside one: ビール is not ビル."""
    if "ー" not in run:
        return run
    words, letters = _open_ended_keys(), []
    for at, letter in enumerate(run):
        is_optional = letter == "ー" and (
            (at == len(run) - 1 and at >= 4) or any(run[start:at] in words for start in range(max(at - 9, 0), at - 2))
        )
        letters.append("" if is_optional else letter)
    return "".join(letters)


def _other_vowels(name: str) -> Iterator[str]:
    yield _KATAKANA_RUN.sub(lambda run: _short(run[0]), name)
    yield _KATAKANA_RUN.sub(lambda run: _long(run[0]), name)


def _short(run: str) -> str:
    return run[:-1] if run[-1] == "ー" and _ends_open(run[:-1]) else run


def _long(run: str) -> str:
    return run + "ー" if _ends_open(run) else run


def _ends_open(run: str) -> bool:
    return any(run[start:] in _open_ended() for start in range(len(run) - 2))


_BETWEEN_KANJI = re.compile(f"(?<=[{KANJI}])[ヶケ](?=[{KANJI}])")
_DOT = re.compile("[・=゠]")
# What a name must hold for each change to apply, and the change.
_CHANGES: tuple[tuple[re.Pattern[str], Callable[[str], Iterable[str]]], ...] = (
    (re.compile(f"[{KANJI}]"), lambda name: [name.translate(usual_kanji())]),
    (_BETWEEN_KANJI, lambda name: [_BETWEEN_KANJI.sub(ke, name) for ke in "ヶケ"]),
    (_DOT, lambda name: [_DOT.sub("", name)]),
    (re.compile("ヴ"), lambda name: [without_v(name)]),
    (_KATAKANA_RUN, _other_vowels),
    (re.compile("[A-Z]"), lambda name: [name.lower()]),
    (_LATIN_JOINT, lambda name: [_LATIN_JOINT.sub(joint, name) for joint in ("", " ", "-")]),
    (re.compile("[a-z]"), lambda name: [name.upper()]),
)
