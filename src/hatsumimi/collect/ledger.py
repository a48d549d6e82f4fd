"""The occurrences and the text of all documents, kept in temporary files so that memory does not grow with them."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import pairwise
from tempfile import TemporaryFile
from typing import Self

import numpy as np

from hatsumimi.collect.occurrences import OCCURRENCE, Occurrences
from hatsumimi.text.native import Array

_ROWS_IN_MEMORY = 1 << 19
_PART_BITS = 12
_NOUN_BITS = 21
_CHAR_BYTES = 4
_RAW = f"V{OCCURRENCE.itemsize}"
"""NumPy copies rows several times faster when it does not see their fields."""


class Ledger:
    def __init__(self, rows_in_memory: int = _ROWS_IN_MEMORY) -> None:
        self._files = ExitStack()
        self._text, self._rows = (self._files.enter_context(TemporaryFile(prefix="hatsumimi-")) for _ in range(2))  # noqa: SIM115
        self._rows_in_memory = rows_in_memory
        self._chars = self._written = 0
        self._waiting: list[Array] = []
        self._runs: list[Array] = []
        """For each run of rows on disk, which is in order of key, the row at which each range of keys starts."""
        self._noun_counts = np.zeros(1 << _NOUN_BITS, np.int64)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._files.close()

    def add(self, texts: Sequence[str], found: Occurrences) -> None:
        found.occurrences["place"] += self._chars
        self._chars += self._text.write("".join(texts).encode("utf-32-le", "surrogatepass")) // _CHAR_BYTES
        np.add.at(self._noun_counts, (found.nouns >> 64 - _NOUN_BITS).view(np.int64), 1)
        self._waiting.append(found.occurrences.view(_RAW))
        if sum(map(len, self._waiting)) >= self._rows_in_memory:
            self._write_run()

    def parts(self) -> Iterator[Array]:
        """All occurrences, a range of keys at a time. Ask only when all have been added."""
        self._write_run()
        if not self._runs:
            return
        runs = np.array(self._runs)
        rows_before = (runs - runs[:, :1]).sum(axis=0)
        cuts = np.unique(rows_before[:-1] // self._rows_in_memory, return_index=True)[1].tolist()
        for low, high in pairwise([*cuts, 1 << _PART_BITS]):
            pieces = []
            for first, stop in runs[:, [low, high]].tolist():
                self._rows.seek(first * OCCURRENCE.itemsize)
                pieces.append(self._rows.read((stop - first) * OCCURRENCE.itemsize))
            if part := b"".join(pieces):
                yield np.frombuffer(part, OCCURRENCE)

    def text(self, place: int, length: int) -> str:
        self._text.seek(place * _CHAR_BYTES)
        return self._text.read(length * _CHAR_BYTES).decode("utf-32-le", "surrogatepass")

    def texts(self, places: Array, lengths: Array) -> list[str]:
        """Read in the order of the file, so that its buffer serves most of them."""
        order = np.argsort(places)
        texts = list(map(self.text, places[order].tolist(), lengths[order].tolist()))
        return [texts[row] for row in np.argsort(order).tolist()]

    def noun_counts(self, keys: Array) -> Array:
        """How often each noun was used. Nouns share counters, so a count may be too high."""
        return np.asarray(self._noun_counts[keys >> 64 - _NOUN_BITS])

    def _write_run(self) -> None:
        if not self._waiting:
            return
        rows, self._waiting = np.concatenate(self._waiting).view(OCCURRENCE), []
        part = (rows["key"] >> 64 - _PART_BITS).astype(np.uint16)
        self._rows.write(rows.view(_RAW).take(np.argsort(part, kind="stable")).data)
        self._runs.append(self._written + np.append(0, np.bincount(part, minlength=1 << _PART_BITS).cumsum()))
        self._written += len(rows)
