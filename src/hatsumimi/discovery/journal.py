"""Saving a large array by its changed rows, so that a checkpoint costs what has changed."""

from collections.abc import Mapping

import numpy as np

from hatsumimi.text.native import Array

Rows = dict[str, bytes | None]
"""Pieces of state to store, by key; None deletes one."""

_ROWS_IN_A_PIECE, _MOST_PIECES = 2000, 2000
_LEAST_ROWS_TO_COMPACT = 50_000
_PIECES_RETIRED_AT_A_TIME = 32


class Journal:
    """`rows` is a structured array whose empty rows have a `key` of 0. Whoever writes a row marks it in `changed`."""

    def __init__(self, name: str, size: int, dtype: np.dtype[np.void], saved: Mapping[str, bytes]) -> None:
        self.rows: Array = np.zeros(size, dtype)
        self.changed = np.zeros(size, np.bool_)
        self._prefix = f"{name}/"
        self._piece = np.dtype([("slot", np.int32), ("row", f"V{dtype.itemsize}")])
        self._latest_piece = np.full(size, -1, np.int32)
        self._rows_in_piece: dict[int, int] = {}
        """Oldest first."""
        for number in sorted(int(key.removeprefix(self._prefix)) for key in saved if key.startswith(self._prefix)):
            columns = np.frombuffer(saved[f"{self._prefix}{number}"], np.uint8).reshape(self._piece.itemsize, -1)
            piece = np.frombuffer(columns.T.tobytes(), self._piece)
            self.rows.view(self._piece["row"])[piece["slot"]] = piece["row"]
            self._latest_piece[piece["slot"]], self._rows_in_piece[number] = number, len(piece)

    def changes(self) -> Rows:
        """The rows changed since the last call, and those of the oldest pieces if too much is out of date."""
        if not self.changed.any():
            return {}
        following = max(self._rows_in_piece, default=-1) + 1
        changes = self._retire_pieces()
        slots = np.flatnonzero(self.changed)
        self.changed[slots] = False
        for number, first in enumerate(range(0, len(slots), _ROWS_IN_A_PIECE), following):
            some = slots[first : first + _ROWS_IN_A_PIECE]
            piece = np.empty(len(some), self._piece)
            piece["slot"], piece["row"] = some, self.rows.view(self._piece["row"])[some]
            # Like bytes of all rows stand together, which compresses better.
            changes[f"{self._prefix}{number}"] = piece.view(np.uint8).reshape(-1, piece.itemsize).T.tobytes()
            self._latest_piece[some], self._rows_in_piece[number] = number, len(some)
        return changes

    def _retire_pieces(self) -> Rows:
        """A few at a time, so that no checkpoint holds the whole array."""
        most_rows = max(_LEAST_ROWS_TO_COMPACT, 1.3 * np.count_nonzero(self.changed | (self._latest_piece >= 0)))
        retired: Rows = {}
        for number in list(self._rows_in_piece)[:_PIECES_RETIRED_AT_A_TIME]:
            rows = sum(self._rows_in_piece.values()) + np.count_nonzero(self.changed)
            if rows <= most_rows and len(self._rows_in_piece) < _MOST_PIECES:
                break
            self.changed |= self._latest_piece == number
            del self._rows_in_piece[number]
            retired[f"{self._prefix}{number}"] = None
        return retired
