"""Finding listed strings in text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hatsumimi.text.arrays import Bytes1d, Chars1d, Ints1d, Ints2d, Keys1d
from hatsumimi.text.characters import characters
from hatsumimi.text.keys import EMPTY_KEY, extend_key
from hatsumimi.text.morphemes import AFTER_NEWLINE, Morphemes
from hatsumimi.text.native import helper, kernel, prefetch
from hatsumimi.text.normalise import normalise
from hatsumimi.text.table import Table, scatter

_MOST_TOKENS = 32
_AHEAD = 8
_FIRST_ROOM = 1 << 22


class Gazetteer(NamedTuple):
    table: Table
    prefixes: Bytes1d
    """A Bloom filter of every beginning of a listed string, so that a search stops early."""

    def matches(self, morphemes: Morphemes) -> Ints2d:
        """Rows of (first token, stop token, value), in order of both."""
        # Room for the worst case would be gigabytes in a huge post; there a second pass takes what the first counted.
        room = min(_MOST_TOKENS * len(morphemes.key), _FIRST_ROOM)
        runs, keys, count = _plausible(self.prefixes, morphemes, characters().folded, room)
        if count > room:
            runs, keys, _ = _plausible(self.prefixes, morphemes, characters().folded, count)
        runs[:, 2] = values = self.table.get(keys)
        return runs.take(values.nonzero()[0], axis=0)


def prefix_filter(names: Sequence[str], size: int, whole: bool = False) -> Bytes1d:
    """A Bloom filter of about `size` bytes for the names' beginnings, with or without the whole names."""
    chars, _, first_char = normalise(names)
    prefixes = np.zeros(max(size, 1 << 14), np.uint8)
    _mark_prefixes(prefixes, chars, first_char, 1 if whole else 2, characters().folded)
    return prefixes


@helper
def may_begin_name(prefixes: Bytes1d, key: np.uint64) -> bool:
    bit = _bit_of(prefixes, key)
    return bool(prefixes[bit >> 3] >> (bit & 7) & 1)


@helper
def _bit_of(prefixes: Bytes1d, key: np.uint64) -> int:
    return scatter(key, len(prefixes) * 8)


@kernel
def _mark_prefixes(prefixes: Bytes1d, chars: Chars1d, first_char: Ints1d, short_of_end: int, folded: Chars1d) -> None:
    for name in range(len(first_char) - 1):
        key = EMPTY_KEY
        for at in range(first_char[name], first_char[name + 1] - short_of_end):
            key = extend_key(key, chars, at, at + 1, folded)
            bit = _bit_of(prefixes, key)
            prefixes[bit >> 3] |= 1 << (bit & 7)


@kernel
def _plausible(prefixes: Bytes1d, tokens: Morphemes, folded: Chars1d, room: int) -> tuple[Ints2d, Keys1d, int]:
    """The runs of tokens that the filter cannot rule out and their keys, as far as there is room; and their number."""
    total = len(tokens.key)
    runs, keys = np.empty((room, 3), np.int32), np.empty(room, np.uint64)
    count = 0
    for first in range(total):
        prefetch(prefixes, _bit_of(prefixes, tokens.key[min(first + _AHEAD, total - 1)]) >> 3)
        if tokens.key[first] == EMPTY_KEY:
            continue
        key, stop = tokens.key[first], first + 1
        while True:
            if tokens.key[stop - 1] != EMPTY_KEY:
                if count < room:
                    runs[count, 0], runs[count, 1], keys[count] = first, stop, key
                count += 1
            if stop == total or tokens.gap[stop] == AFTER_NEWLINE or stop - first == _MOST_TOKENS:
                break
            if not may_begin_name(prefixes, key):
                break
            key = extend_key(key, tokens.chars, tokens.start[stop], tokens.end[stop], folded)
            stop += 1
    return runs[:count], keys[:count], count
