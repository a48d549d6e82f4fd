"""Saving a large array by its changed rows, so that a checkpoint costs what has changed."""

from collections.abc import Mapping

import numpy as np

from hatsumimi.text.native import Array

Rows = dict[str, bytes | None]
"""Pieces of state to store, by key; None deletes one."""

_MOST_PIECES, _ROWS_IN_A_PIECE = 2000, 2000
_LEAST_ROWS_TO_COMPACT = 50_000


class Journal:
    """`rows` is a structured array whose empty rows have a `key` of 0. Whoever writes a row marks it in `changed`."""

    def __init__(self, name: str, size: int, dtype: np.dtype[np.void], saved: Mapping[str, bytes]) -> None:
        self.rows: Array = np.zeros(size, dtype)
        self.changed = np.zeros(size, np.bool_)
        self._name = name
        self._piece = np.dtype([("slot", np.int32), ("row", f"V{dtype.itemsize}")])
        self._pieces = self._logged = 0
        while (data := saved.get(f"{name}/{self._pieces}")) is not None:
            piece = np.frombuffer(
                np.frombuffer(data, np.uint8).reshape(self._piece.itemsize, -1).T.tobytes(), self._piece
            )
            self.rows.view(self._piece["row"])[piece["slot"]] = piece["row"]
            self._pieces += 1
            self._logged += len(piece)

    def changes(self) -> Rows:
        """The rows changed since the last call, or all rows if the pieces have outgrown them by half."""
        slots = np.flatnonzero(self.changed)
        if not len(slots):
            return {}
        self.changed[slots] = False
        changes: Rows = {}
        is_long = self._logged > _LEAST_ROWS_TO_COMPACT and self._logged > 1.5 * np.count_nonzero(self.rows["key"])
        if is_long or self._pieces >= _MOST_PIECES + len(self.rows) // _ROWS_IN_A_PIECE:
            changes = {f"{self._name}/{piece}": None for piece in range(self._pieces)}
            slots, self._pieces, self._logged = np.flatnonzero(self.rows["key"]), 0, 0
        for first in range(0, len(slots), _ROWS_IN_A_PIECE):
            some = slots[first : first + _ROWS_IN_A_PIECE]
            piece = np.empty(len(some), self._piece)
            piece["slot"], piece["row"] = some, self.rows.view(self._piece["row"])[some]
            # Like bytes of all rows stand together, which compresses better.
            changes[f"{self._name}/{self._pieces}"] = piece.view(np.uint8).reshape(-1, piece.itemsize).T.tobytes()
            self._pieces += 1
        self._logged += len(slots)
        return changes
