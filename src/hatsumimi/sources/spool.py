"""Batches held back on disk, so that waiting on a large file takes little memory."""

import pickle
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import Self

from hatsumimi.sources.base import Batch

_MEMORY_BYTES = 16_000_000


class Spool:
    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_MEMORY_BYTES)  # noqa: SIM115
        self._offsets: list[int] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def append(self, batch: Batch) -> None:
        self._offsets.append(self._file.tell())
        pickle.dump(batch, self._file, pickle.HIGHEST_PROTOCOL)

    def replay(self, *, backwards: bool = False) -> Iterator[Batch]:
        for offset in reversed(self._offsets) if backwards else self._offsets:
            self._file.seek(offset)
            yield pickle.load(self._file)
