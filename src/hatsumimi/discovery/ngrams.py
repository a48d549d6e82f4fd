"""Morpheme n-grams, all of them or those that spell a string being watched."""

import numpy as np

from hatsumimi.text.characters import characters
from hatsumimi.text.keys import EMPTY_KEY, extend_key
from hatsumimi.text.morphemes import AFTER_NEWLINE, Morphemes
from hatsumimi.text.native import Array, kernel

_WORDS = 1 << 18
_SIX_BITS = np.uint64(63)
_ONE, _SIX, _FORTY = np.uint64(1), np.uint64(6), np.uint64(40)
EVERYTHING = np.full(1, ~np.uint64(0))


class BloomFilter:
    """A Bloom filter. It only saves time: what passes is checked again, so no result depends on its contents."""

    def __init__(self) -> None:
        self.words = np.zeros(_WORDS, np.uint64)
        self.added = 0

    def add(self, keys: Array) -> None:
        bits = _ONE << (keys & _SIX_BITS) | _ONE << (keys >> _SIX & _SIX_BITS)
        np.bitwise_or.at(self.words, (keys >> _FORTY).astype(np.int64) & _WORDS - 1, bits)
        self.added += len(keys)


def find_ngrams(tokens: Morphemes, may_start: Array, longest: int, watched: Array) -> tuple[Array, Array, Array]:
    """First token, stop token and key of each n-gram within a line that passes the filter, in order."""
    room = len(may_start) * (longest if watched is EVERYTHING else 1)
    while True:
        first, stop, keys = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.uint64)
        count = _find(tokens, may_start, longest, watched, characters().folded, first, stop, keys)
        if count <= room:
            return first[:count], stop[:count], keys[:count]
        room = count


@kernel
def _find(
    tokens: Morphemes,
    may_start: Array,
    longest: int,
    watched: Array,
    folded: Array,
    firsts: Array,
    stops: Array,
    keys: Array,
) -> int:
    """Fill in as many as there is room for, and count them all."""
    total, count = len(may_start), 0
    for first in range(total):
        if not may_start[first] or tokens.key[first] == EMPTY_KEY:
            continue
        key = tokens.key[first]
        for last in range(first, min(first + longest, total)):
            if last > first:
                if tokens.gap[last] == AFTER_NEWLINE:
                    break
                if tokens.key[last] == EMPTY_KEY:
                    continue
                key = extend_key(key, tokens.chars, tokens.start[last], tokens.end[last], folded)
            bits = _ONE << (key & _SIX_BITS) | _ONE << (key >> _SIX & _SIX_BITS)
            if watched[np.int64(key >> _FORTY) & len(watched) - 1] & bits == bits:
                if count < len(keys):
                    firsts[count], stops[count], keys[count] = first, last + 1, key
                count += 1
    return count
