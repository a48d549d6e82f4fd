"""A first period of the stream, whose names count as known."""

from collections.abc import Mapping
from datetime import datetime, timedelta

import numpy as np

from hatsumimi.discovery.journal import Rows
from hatsumimi.discovery.key_set import KeySet
from hatsumimi.discovery.watching import follows
from hatsumimi.errors import HatsumimiError
from hatsumimi.text.native import Array

_PREFIX, _BEGAN = "warm-up/", "began"


class WarmUp:
    def __init__(self, length: timedelta | datetime | int | None, saved: Mapping[str, bytes]) -> None:
        self._length = length
        pieces = [data for key, data in saved.items() if key.startswith(_PREFIX)]
        self._keys, self._pieces = KeySet(np.frombuffer(b"".join(pieces), np.uint64)), len(pieces)
        self._began = float(saved.get(_BEGAN, b"nan"))
        self._unsaved = bytearray()

    def covers(self, uses: Array, posts: Array) -> Array:
        """Whether each use's string has stood in the warm-up by then. A late post may still fall in it."""
        early = uses.compress(self._holds(posts)[uses["text"]])
        keys, rows = np.unique(early["key"], return_index=True)
        is_covered = self._keys.has(uses["key"]) | follows(uses, keys, early["text"][rows])
        self._unsaved += self._keys.add(keys).tobytes()
        return np.asarray(is_covered)

    def changes(self) -> Rows:
        rows: Rows = {_BEGAN: repr(self._began).encode()}
        if self._unsaved:
            rows[f"{_PREFIX}{self._pieces}"], self._unsaved = bytes(self._unsaved), bytearray()
            self._pieces += 1
        return rows

    def _holds(self, posts: Array) -> Array:
        is_first = posts["serial"] == 1
        if is_first.any():
            self._began = float(posts["seconds"][is_first][0])
        if self._length is None or isinstance(self._length, int):
            return np.asarray(posts["serial"] <= (self._length or 0))
        if is_first.any() and np.isnan(self._began):
            raise HatsumimiError("the first post has no time; give the warm-up in posts, such as --warm-up 500posts")
        if isinstance(self._length, datetime):
            return np.asarray(posts["seconds"] < self._length.timestamp())
        return np.asarray(posts["seconds"] < self._began + self._length.total_seconds())
