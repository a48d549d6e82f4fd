"""A compact, read-only map from keys to small numbers, at about five bytes an entry.

It keeps 16 bits of each key beyond its bucket, so at worst one absent key in 13,000 seems present.
"""

from typing import NamedTuple

import numpy as np

from hatsumimi.text.arrays import Ints1d, Keys1d, Unsigned1d
from hatsumimi.text.native import Array, helper, int64, kernel, prefetch

ABSENT = 0
_ENTRIES_PER_BUCKET = 5
_FEWEST_BUCKETS = 1 << 15
_AHEAD = 10


class Table(NamedTuple):
    buckets: Unsigned1d
    """Where each bucket starts in `entries`, and the end."""
    entries: Unsigned1d
    """`fingerprint << 16 | value`."""

    @classmethod
    def build(cls, keys: Keys1d, values: Array) -> "Table":
        """Values run from 1 to 65,535. Of equal keys, the first wins."""
        size = max(len(keys) // _ENTRIES_PER_BUCKET, _FEWEST_BUCKETS)
        slots = ((keys >> 32) * np.uint64(size) >> 32) << 16 | keys >> 16 & 0xFFFF
        slots, kept = np.unique(slots, return_index=True)
        buckets = np.searchsorted(slots >> 16, np.arange(size + 1, dtype=np.uint64))
        entries = (slots & 0xFFFF) << 16 | values[kept].astype(np.uint64)
        return cls(buckets.astype(np.uint32), entries.astype(np.uint32))

    def get(self, keys: Keys1d) -> Ints1d:
        return _look_up_all(self, keys)

    def values(self) -> Unsigned1d:
        return self.entries & np.uint32(0xFFFF)


@helper
def scatter(key: np.uint64, size: int) -> int:
    """A key's place among `size` places."""
    return int64((key >> np.uint64(32)) * np.uint64(size) >> np.uint64(32))


@helper
def look_up(table: Table, key: np.uint64) -> int:
    bucket = scatter(key, len(table.buckets) - 1)
    fingerprint = int64(key >> np.uint64(16)) & 0xFFFF
    for at in range(table.buckets[bucket], table.buckets[bucket + 1]):
        entry = int64(table.entries[at])
        if entry >> 16 == fingerprint:
            return int(entry & 0xFFFF)
    return ABSENT


@kernel
def _look_up_all(table: Table, keys: Keys1d) -> Ints1d:
    values = np.empty(len(keys), np.int32)
    size = len(table.buckets) - 1
    for at in range(-2 * _AHEAD, len(keys)):
        if at + 2 * _AHEAD < len(keys):
            prefetch(table.buckets, scatter(keys[at + 2 * _AHEAD], size))
        if 0 <= at + _AHEAD < len(keys):
            prefetch(table.entries, table.buckets[scatter(keys[at + _AHEAD], size)])
        if at >= 0:
            values[at] = look_up(table, keys[at])
    return values
