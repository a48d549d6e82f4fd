"""A set of 64-bit keys that answers for a whole array at once."""

import numpy as np

from hatsumimi.text.native import Array


class KeySet:
    def __init__(self, keys: Array | None = None) -> None:
        self.keys: Array = np.zeros(0, np.uint64)
        """Sorted."""
        if keys is not None:
            self.add(keys)

    def has(self, keys: Array) -> Array:
        if not len(self.keys):
            return np.zeros(len(keys), np.bool_)
        return np.equal(self.keys.take(np.searchsorted(self.keys, keys), mode="clip"), keys)

    def add(self, keys: Array) -> Array:
        """Gives those that were not there."""
        keys = np.sort(keys[~self.has(keys)])
        if len(keys):
            keys = keys[np.append(True, keys[1:] != keys[:-1])]
            self.keys = np.insert(self.keys, np.searchsorted(self.keys, keys), keys)
        return keys
