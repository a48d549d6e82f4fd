"""Reading Latin words, acronyms, model numbers and versions."""

import re
from collections.abc import Callable
from functools import lru_cache
from string import ascii_lowercase

import kanalizer

from hatsumimi.names.index import index
from hatsumimi.names.kana import IS_READING, from_romaji
from hatsumimi.names.numbers import ROMAN, in_english, in_japanese

Guesser = Callable[[str], str | None]
"""Reads a word in lower case that no table has."""

_NAMES = (
    "エー ビー シー ディー イー エフ ジー エイチ アイ ジェー ケー エル "
    "エム エヌ オー ピー キュー アール エス ティー ユー ブイ ダブリュー エックス ワイ ゼット"
)
_LETTERS = dict(zip(ascii_lowercase, _NAMES.split(), strict=True))
_SIGNS = {"&": "アンド", "+": "プラス", "#": "シャープ", "@": "アット", "%": "パーセント"}
_PIECE = re.compile(
    r"[0-9]+(?:\.[0-9]+)*|(?<=[0-9])\.(?=x\b)|\.(?=(?i:com|net|org|jp|io|ai|dev|fm|tv)\b)|[&+#@%]"
    r"|[A-Z]{2,}(?=s\b)|[A-Z]+(?![a-z])|[A-Z]?[a-z]+(?:'[a-z]{1,2}\b)?"
)
_ORDINALS = {"1st": "ファースト", "2nd": "セカンド", "3rd": "サード", "4th": "フォース", "5th": "フィフス"}
_ONSET = "(?:[bcfgkp][lr]|[dt]r|[cpstw]h|s[cklmnptw]|s[cpt]r|t[sw]|[kgnhmrbp]y|q[uw]|[b-df-hj-np-tv-z])"
_CODA = "(?:[lnr][cdgkpstxz]|[cs][hkt]|[fpx]t|th|m[bp]|ff|ll|ss|[b-df-hk-npr-tvwxz])"
_PRONOUNCEABLE = re.compile(f"(?:{_ONSET}?[aeiouy]{{1,2}}{_CODA}??)+?s?")
_LONGEST_WORD, _LONGEST_PHRASE = 24, 4
_AS_ROMAJI = str.maketrans("lv", "rb")


def read_latin(text: str, guess: Guesser) -> str | None:
    """The reading of a run of ASCII letters, digits and signs."""
    pieces = list(_PIECE.finditer(text))
    parts, at = [], 0
    while at < len(pieces):
        reading, taken = _phrase(text, pieces[at : at + _LONGEST_PHRASE]) or (_piece(pieces, at, guess), 1)
        if reading is None:
            return None
        parts.append(reading)
        at += taken
    return "".join(parts)


def is_common_word(word: str) -> bool:
    return index("latin").get(f"-{word.lower()}") is not None


def spelt_out(letters: str) -> str:
    return "".join(_LETTERS.get(letter, "") for letter in letters.lower())


@lru_cache(1 << 14)
def by_network(word: str) -> str | None:
    """As English, by kanalizer's network: a few milliseconds a word."""
    reading = kanalizer.convert(word, max_length=2 * len(word), on_incomplete="ignore")
    return reading if IS_READING.fullmatch(reading) and len(reading) < 2 * len(word) else None


def by_romaji(word: str) -> str | None:
    return from_romaji(word.translate(_AS_ROMAJI))


def _phrase(text: str, pieces: list[re.Match[str]]) -> tuple[str, int] | None:
    """Several pieces that are read as one: Wi-Fi, YouTube, 3rd."""
    for count in range(len(pieces), 1, -1):
        joined = "".join(piece[0] for piece in pieces[:count]).lower()
        is_one_word = text[pieces[0].start() : pieces[count - 1].end()].isalpha()
        # Parts in capitals may be letters that only happen to spell a word.
        is_word = is_one_word and len(joined) > 4 and not any(piece[0].isupper() for piece in pieces[1:count])
        table = index("latin")
        if reading := _ORDINALS.get(joined) or table.get(f"+{joined}") or (is_word and table.get(joined)):
            return reading, count
    return None


def _piece(pieces: list[re.Match[str]], at: int, guess: Guesser) -> str | None:
    piece = pieces[at][0]
    before = pieces[at - 1][0] if at else ""
    if piece[0].isdigit():
        after = pieces[at + 1][0] if at + 1 < len(pieces) and pieces[at + 1].start() == pieces[at].end() else ""
        is_english = before[:1].isalpha() and (len(piece) == 1 or (len(before) > 3 and not after))
        is_english = (is_english and after != ".") or (len(piece) == 1 and after in ("D", "DS"))
        return (in_english(piece) if is_english else None) or in_japanese(piece)
    if piece == ".":
        return "テン" if before.isdigit() else "ドット"
    if piece == "s" and before.isupper() and len(before) > 1:
        return "ズ"
    if at and piece[1:] in ("II", "III") and piece not in ROMAN:
        return spelt_out(piece[0]) + ROMAN[piece[1:]]
    return _SIGNS.get(piece) or (ROMAN.get(piece) if at else None) or _word(piece, guess)


def _word(word: str, guess: Guesser) -> str | None:
    table, lower = index("latin"), word.lower()
    if len(word) == 1:
        return spelt_out(word)
    if word.isupper():
        if reading := table.get(word):
            return reading
        if len(word) <= 3:
            return spelt_out(word)
    if reading := table.get(lower) or table.get(f"+{lower}"):
        return reading
    if "'" in word:
        stem, _, ending = word.partition("'")
        reading = _word(stem, guess)
        return reading and (_plural(reading) if ending == "s" else guess(lower.replace("'", "")))
    if len(word) > _LONGEST_WORD:
        return None
    if lower[-1] == "s" and len(word) > 4 and (reading := table.get(lower[:-1])):
        return _plural(reading)
    if reading := _compound(lower):
        return reading
    if word.isupper() and not (_PRONOUNCEABLE.fullmatch(lower[:12]) and (len(word) > 4 or lower[0] not in "aeiou")):
        return _letters_and_word(lower) or (guess(lower) if len(word) > 6 and _has_vowel(lower) else spelt_out(word))
    return guess(lower) if _has_vowel(lower) and len(word) > 2 else from_romaji(lower) or spelt_out(word)


def _has_vowel(word: str) -> bool:
    return any(vowel in word for vowel in "aeiouy")


def _compound(word: str) -> str | None:
    """Two common words, run together."""
    table = index("latin")
    for cut in sorted(range(3, len(word) - 2), key=lambda cut: abs(2 * cut - len(word))):
        if (head := table.get(f"-{word[:cut]}")) and (tail := table.get(f"-{word[cut:]}")):
            return head + tail
    return None


def _letters_and_word(word: str) -> str | None:
    """JSTAGE is J and STAGE."""
    for cut in (1, 2):
        if len(word) - cut >= 3 and (tail := index("latin").get(f"-{word[cut:]}")):
            return spelt_out(word[:cut]) + tail
    return None


def _plural(reading: str) -> str:
    if reading[-1] in "トド":
        return reading[:-1] + ("ツ" if reading[-1] == "ト" else "ズ")
    return reading + ("ス" if reading[-1] in "クプフ" else "ズ")
