"""Finding listed strings in text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hatsumimi.text.characters import DROPPED, TABLE_SIZE, characters
from hatsumimi.text.keys import EMPTY_KEY, extend_key
from hatsumimi.text.morphemes import AFTER_NEWLINE, Morphemes
from hatsumimi.text.native import Array, helper, kernel
from hatsumimi.text.normalise import normalise
from hatsumimi.text.table import Table, look_up

_MOST_TOKENS = 32
_MATCHES_PER_TOKEN = 8


class Gazetteer(NamedTuple):
    table: Table
    prefixes: Array
    """A Bloom filter of every beginning of a listed string, so that a search stops early."""

    def matches(self, morphemes: Morphemes) -> Array:
        """Rows of (first token, stop token, value), in order of both."""
        return _matches(self, morphemes, characters().folded)


def prefix_filter(names: Sequence[str], size: int, whole: bool = False) -> Array:
    """A Bloom filter of about `size` bytes for the names' beginnings, with or without the whole names."""
    chars, _, first_char = normalise(names)
    prefixes = np.zeros(max(size, 1 << 14), np.uint8)
    _mark_prefixes(prefixes, chars, first_char, 1 if whole else 2, characters().folded)
    return prefixes


@helper
def may_begin_name(prefixes: Array, key: np.uint64) -> bool:
    bit = _bit_of(prefixes, key)
    return bool(prefixes[bit >> 3] >> (bit & 7) & 1)


@helper
def _bit_of(prefixes: Array, key: np.uint64) -> int:
    return int(np.int64((key >> np.uint64(32)) * np.uint64(len(prefixes) * 8) >> np.uint64(32)))


@kernel
def _mark_prefixes(prefixes: Array, chars: Array, first_char: Array, short_of_end: int, folded: Array) -> None:
    for name in range(len(first_char) - 1):
        key = EMPTY_KEY
        for at in range(first_char[name], first_char[name + 1] - short_of_end):
            key = extend_key(key, chars, at, at + 1, folded)
            bit = _bit_of(prefixes, key)
            prefixes[bit >> 3] |= 1 << (bit & 7)


@helper
def is_ignored(code: int, folded: Array) -> bool:
    return bool(code < TABLE_SIZE and folded[code] == DROPPED)


@kernel
def _matches(gazetteer: Gazetteer, tokens: Morphemes, folded: Array) -> Array:
    total = len(tokens.key)
    found = np.empty((_MATCHES_PER_TOKEN * total, 3), np.int32)
    count = room = 0
    for first in range(total):
        # Room is counted by line, so that what is dropped from a freak line is the same in any batch.
        room = _MATCHES_PER_TOKEN + (0 if tokens.gap[first] == AFTER_NEWLINE else room)
        if is_ignored(tokens.chars[tokens.start[first]], folded):
            continue
        key, stop = tokens.key[first], first + 1
        while True:
            value = 0 if is_ignored(tokens.chars[tokens.start[stop - 1]], folded) else look_up(gazetteer.table, key)
            if value and room:
                found[count, 0], found[count, 1], found[count, 2] = first, stop, value
                count += 1
                room -= 1
            if stop == total or tokens.gap[stop] == AFTER_NEWLINE or stop - first == _MOST_TOKENS:
                break
            if not may_begin_name(gazetteer.prefixes, key):
                break
            key = extend_key(key, tokens.chars, tokens.start[stop], tokens.end[stop], folded)
            stop += 1
    return found[:count]
