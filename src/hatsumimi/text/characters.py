"""Per-character tables: script, normal form and folded form."""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np

from hatsumimi.text import pos
from hatsumimi.text.arrays import Bytes1d, Chars1d, Longs1d
from hatsumimi.text.fold import IGNORED

SYMBOL, SPACE, KANJI, HIRAGANA, KATAKANA, UPPER, LOWER, DIGIT, FOREIGN = range(9)

TABLE_SIZE = 0x20001
"""Code points from U+20000 up are all kanji, and share the last row."""
DROPPED = 0
EXPANDED = 0x200000
"""A normal form at or above this is an offset into `expansions`."""

_NEWLINES = "\n\r\x0b\x0c\x85\u2028\u2029"
_INVISIBLE = [*range(0x200B, 0x2010), 0xAD, 0x2060, 0xFEFF, *range(0xFE00, 0xFE10)]
_PUNCTUATION = {
    "([{<“‘〈《「『【〔": pos.OPENING_BRACKET,
    ")]}>”〉》」』】〕": pos.CLOSING_BRACKET,
    "。": pos.FULL_STOP,
    "、,": pos.COMMA,
}
_SPACING_VOICE_MARKS = {0x309B: 0x3099, 0x309C: 0x309A}


class Characters(NamedTuple):
    script: Bytes1d
    normal: Chars1d
    """NFKC, with control characters and lone surrogates as spaces, since MeCab cannot take them."""
    expansions: Chars1d
    """Zero-terminated normal forms of several characters."""
    pairs: Longs1d
    """Sorted `base << 32 | mark` for the marks that join the letter before them."""
    composed: Longs1d
    folded: Chars1d
    """Lower case, or `DROPPED`; see `fold`."""
    symbol_pos: Bytes1d
    """A symbol's part of speech. IPADIC knows only the full-width forms of ASCII ones, and takes these for nouns."""


@cache
def characters() -> Characters:
    codes = np.arange(TABLE_SIZE, dtype=np.uint32)
    letters = codes.view("U1")

    script = np.where(np.strings.isalpha(letters), FOREIGN, SYMBOL).astype(np.uint8)
    script[np.strings.isupper(letters)] = UPPER
    script[np.strings.islower(letters)] = LOWER
    script[ord("0") : ord("9") + 1] = DIGIT
    script[0x3041:0x30A0] = HIRAGANA
    script[0x30A1:0x3100] = KATAKANA
    script[0x3005:0x3008] = script[0x3400:0xA000] = script[0xF900:0xFB00] = script[-1] = KANJI
    script[ord("・")] = SYMBOL
    script[[ord(" "), ord("\n")]] = SPACE

    folded = codes.copy()
    for code in np.flatnonzero(script == UPPER).tolist():
        folded[code] = ord(chr(code).lower()[0])
    folded[[ord(character) for character in IGNORED]] = DROPPED

    normal = codes.copy()
    expansions: list[int] = []
    compositions: dict[int, int] = {}
    for character in filter(unicodedata.decomposition, map(chr, range(TABLE_SIZE - 1))):
        form = unicodedata.normalize("NFKC", character)
        if len(form) > 1:
            normal[ord(character)] = EXPANDED + len(expansions)
            expansions += [*map(ord, form), 0]
        elif form != character:
            normal[ord(character)] = ord(form)
        else:
            base, mark = (int(part, 16) for part in unicodedata.decomposition(character).split())
            compositions[base << 32 | mark] = ord(character)
    normal[:0x20] = normal[0x7F:0xA0] = normal[0xD800:0xE000] = ord(" ")
    normal[[ord(character) for character in _NEWLINES]] = ord("\n")
    normal[_INVISIBLE] = DROPPED
    normal[list(_SPACING_VOICE_MARKS)] = list(_SPACING_VOICE_MARKS.values())

    symbol_pos = np.full(TABLE_SIZE, pos.SYMBOL, np.uint8)
    for symbols, pos_id in _PUNCTUATION.items():
        symbol_pos[[ord(symbol) for symbol in symbols]] = pos_id

    pairs, composed = np.array(sorted(compositions.items()), dtype=np.int64).T.copy()
    return Characters(script, normal, np.array(expansions, dtype=np.uint32), pairs, composed, folded, symbol_pos)
