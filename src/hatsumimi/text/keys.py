"""64-bit keys of strings. Spellings that `fold` makes equal have one key."""

from collections.abc import Sequence

import numpy as np

from hatsumimi.text.arrays import Chars1d, Keys1d
from hatsumimi.text.characters import DROPPED, TABLE_SIZE, characters
from hatsumimi.text.native import Array, helper, kernel
from hatsumimi.text.normalise import NEWLINE, normalise

EMPTY_KEY = np.uint64(0)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SHIFT = np.uint64(29)


@helper
def combine(key: np.uint64, value: int | np.uint64) -> np.uint64:
    """Hash one more value into a key. All bits of the result are usable."""
    mixed = (key ^ (key >> _SHIFT) ^ np.uint64(value)) * _MULTIPLIER
    return (mixed ^ (mixed >> _SHIFT)) * _MULTIPLIER


@helper
def extend_key(key: np.uint64, chars: Chars1d, start: int, end: int, folded: Chars1d) -> np.uint64:
    """The key of the string that `key` stands for, followed by `chars[start:end]`."""
    for at in range(start, end):
        code = chars[at]
        if code < TABLE_SIZE:
            code = folded[code]
        if code != DROPPED:
            key = combine(key, code)
    return key


@kernel
def span_keys(chars: Chars1d, starts: Array, ends: Array, folded: Chars1d) -> Keys1d:
    keys = np.empty(len(starts), np.uint64)
    for span in range(len(starts)):
        keys[span] = extend_key(EMPTY_KEY, chars, starts[span], ends[span], folded)
    return keys


def name_keys(names: Sequence[str]) -> Keys1d:
    chars, _, first_char = normalise(names)
    return span_keys(chars, first_char[:-1], first_char[1:], characters().folded)


def line_keys(text: str) -> Keys1d:
    """The key of each line, without making a string of each."""
    chars = normalise([text]).chars
    ends = np.flatnonzero(chars == NEWLINE).astype(np.int32)
    return span_keys(chars, np.concatenate([np.zeros(1, np.int32), ends[:-1]]), ends, characters().folded)
