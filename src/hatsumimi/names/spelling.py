"""Spellings of one name (表記ゆれ)."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from hatsumimi.names.index import rows
from hatsumimi.names.kana import KANJI, LARGE_KANA, plain, without_v
from hatsumimi.names.legal_forms import legal_name
from hatsumimi.text.fold import TO_KATAKANA, fold

_MOST_TYPED = 12
_KATAKANA_RUN = re.compile("[ァ-ヴー]{3,}")
_SMALL_KE = re.compile(f"(?<=[{KANJI}])[ヶケヵゖがガ](?=[{KANJI}])")
_NO = re.compile(f"(?<=[{KANJI}])[のノ之](?=[{KANJI}])")
_DASH_AS_VOWEL = re.compile("(?<=[ァ-ヴ])[−–—―─](?![A-Za-z0-9])")
_VOWEL_AS_DASH = re.compile("(?<=[A-Za-z0-9])ー")
_MARKS = str.maketrans({**dict.fromkeys("=゠·•−–—―─"), "〜": "~", "ヰ": "イ", "ヱ": "エ", "ゐ": "い", "ゑ": "え"})
_REPEATED_KANJI = re.compile("(.)々")
# A hyphen or space between digits is part of a version: 1-1 is not 11.
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[ \-‐_]+(?=\d)")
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
    bare = _BETWEEN_DIGITS.sub("/", bare)
    if bare.isascii():
        return fold(bare)
    key = _VOWEL_AS_DASH.sub("", _DASH_AS_VOWEL.sub("ー", bare)).translate(usual_kanji())
    if "々" in key:
        key = _REPEATED_KANJI.sub(r"\1\1", key)
    key = fold(_NO.sub("ノ", _SMALL_KE.sub("ケ", key)).translate(_MARKS))
    return _KATAKANA_RUN.sub(lambda run: _without_optional_vowels(run[0]), without_v(key)).translate(LARGE_KANA)


def look_alike_key(key: str) -> str:
    """From a spelling key, one that is equal for names which only look or sound alike: ニコタビ, 二コ夕ビ, にこたび!"""
    return _DECORATION.sub("", key.translate(_LOOK_ALIKES).translate(TO_KATAKANA))


def typed_spellings(name: str) -> list[str]:
    """What people type for a name, the name itself first and the likeliest next."""
    spellings = dict.fromkeys([name, usual := plain(name).strip(), bare := legal_name(usual).bare])
    changed = [bare]
    for change in _CHANGES:
        changed += [new for old in changed for new in change(old) if new not in changed][:_MOST_TYPED]
    return [spelling for spelling in spellings | dict.fromkeys(changed) if spelling.strip()][:_MOST_TYPED]


@cache
def usual_kanji() -> dict[int, str]:
    """Old and variant kanji to the usual ones, for `str.translate`."""
    return {ord(variant): usual for usual, variants in rows("kanji") for variant in variants}


@cache
def _open_ended() -> frozenset[str]:
    """Words that are written with and without a final ー."""
    return frozenset(word for (word,) in rows("long_vowels"))


def _without_optional_vowels(run: str) -> str:
    """ー goes at the end of a word, as in サーバー, but stays inside one: ビール is not ビル."""
    if "ー" not in run:
        return run
    words, letters = _open_ended(), []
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


_CHANGES: tuple[Callable[[str], Iterator[str] | tuple[str, ...]], ...] = (
    lambda name: (name.translate(usual_kanji()),),
    lambda name: tuple(re.sub(f"(?<=[{KANJI}])[ヶケ](?=[{KANJI}])", ke, name) for ke in "ヶケ"),
    lambda name: (re.sub("[・=゠]", "", name),),
    lambda name: (without_v(name),),
    _other_vowels,
    lambda name: (name.lower(),),
    lambda name: tuple(_LATIN_JOINT.sub(joint, name) for joint in ("", " ", "-")),
    lambda name: (name.upper(),),
)
