"""IPADIC's words and costs, read from the files that MeCab compiled. kuromoji is built from the same source."""

import mmap
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import ipadic
import numpy as np

from hatsumimi.text.native import Array
from hatsumimi.text.pos import FIRST_PROPER_NOUN, FULL_STOP

PLANE = 0x10000
_HEADER_BYTES, _CLASS_NAME_BYTES = 72, 32
_WORD = np.dtype([("left", "<u2"), ("right", "<u2"), ("pos", "<u2"), ("cost", "<i2"), ("features", "<u4"), ("", "<u4")])
_REIWA = np.array([(1288, 1288, FIRST_PROPER_NOUN, 5904, 0, 0)], _WORD)
"""令和, the one word that Lucene adds."""
_USER_AND_EDGE = np.array([(5, 5, FIRST_PROPER_NOUN, 0, 0, 0), (0, 0, FULL_STOP, 0, 0, 0)], _WORD)
"""kuromoji connects every user entry as it does a symbol. The edge is either end of a text."""


class Tables(NamedTuple):
    trie: Array
    """A double array over UTF-8: rows of base and check."""
    words: Array
    """Rows of left id, right id, part of speech and cost. Known words come first, then the kinds of unknown word."""
    first_unknown: int
    user: int
    """The row of a user entry; that of a text's edge follows."""
    connections: Array
    """By the next word's left id and the previous one's right id."""
    characters: Array
    """For each code point: its class, whether it is punctuation, whether its class groups, and always invokes."""
    unknown: Array
    """For each class, the range of its `words`."""


class _Compiled(NamedTuple):
    trie: Array
    words: Array
    content: mmap.mmap
    features_at: int


@cache
def _compiled(name: str) -> _Compiled:
    with Path(ipadic.DICDIR, name).open("rb") as file:
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    trie_bytes, word_bytes = np.frombuffer(content, "<u4", 2, 24).tolist()
    trie = np.frombuffer(content, "<i4", trie_bytes // 4, _HEADER_BYTES).reshape(-1, 2)
    words = np.frombuffer(content, _WORD, word_bytes // _WORD.itemsize, _HEADER_BYTES + trie_bytes)
    return _Compiled(trie, words, content, _HEADER_BYTES + trie_bytes + word_bytes)


@cache
def tables() -> Tables:
    known, unknown = _compiled("sys.dic"), _compiled("unk.dic")
    rows = np.concatenate([known.words, _REIWA, unknown.words, _USER_AND_EDGE])
    words = np.stack([rows[field].astype(np.int16) for field in ("left", "right", "pos", "cost")], axis=1)
    matrix = np.fromfile(Path(ipadic.DICDIR, "matrix.bin"), "<i2")
    classes, characters = _characters()
    first_unknown = len(known.words) + 1
    ranges = np.array([_word_range(unknown.trie, name) for name in classes]) + first_unknown
    connections = matrix[2:].reshape(matrix[1], matrix[0])
    return Tables(known.trie, words, first_unknown, len(words) - 2, connections, characters, ranges)


@lru_cache(maxsize=1 << 17)
def reading_of_word(word: int) -> str:
    known = _compiled("sys.dic")
    if word == len(known.words):
        return "レイワ"
    start = known.features_at + int(known.words["features"][word])
    return known.content[start : known.content.find(b"\0", start)].decode().split(",")[7]


def _characters() -> tuple[list[bytes], Array]:
    content = Path(ipadic.DICDIR, "char.bin").read_bytes()
    end = 4 + _CLASS_NAME_BYTES * int.from_bytes(content[:4], "little")
    classes = [content[at : at + _CLASS_NAME_BYTES].rstrip(b"\0") for at in range(4, end, _CLASS_NAME_BYTES)]
    bits = np.frombuffer(content, "<u4", offset=end)
    bits = np.append(bits, bits[0])  # The last row stands for all that is beyond the first plane.
    bits[ord("・")] = bits[ord("!")]  # kuromoji takes it out of katakana.
    kinds = map(unicodedata.category, map(chr, range(PLANE - 1)))
    is_punctuation = [*(kind[0] in "ZPS" or kind in ("Cc", "Cf") for kind in kinds), False]
    return classes, np.stack([bits >> 18 & 0xFF, is_punctuation, bits >> 30 & 1, bits >> 31], axis=1).astype(np.uint8)


def _word_range(trie: Array, key: bytes) -> tuple[int, int]:
    base = trie[0, 0]
    for byte in key:
        base = trie[base + byte + 1, 0]
    first, count = divmod(-int(trie[base, 0]) - 1, 256)
    return first, first + count
