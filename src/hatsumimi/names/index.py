"""The bundled tables, which `recipe/name_tables` builds."""

from bisect import bisect_left
from collections.abc import Mapping
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Protocol

import numpy as np

TABLES = Path(__file__).with_name("tables")

_KEY_BYTES = 5
# Values are katakana and ASCII, so a byte holds each letter.
_TO_BYTE = {code: code - 0x3000 for code in range(ord("ァ"), ord("ー") + 1)}
_FROM_BYTE = {byte: code for code, byte in _TO_BYTE.items()}


class Lookup(Protocol):
    """An `Index`, or the dictionary that one is being built from."""

    def get(self, key: str, /) -> str | None: ...


class Index:
    """A read-only map from hashed strings to short values. About one absent key in a million seems present."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as arrays:
            gaps = np.ascontiguousarray(arrays["gaps"].T).view("<u8").ravel()
            self._keys = np.cumsum(gaps, dtype=np.uint64).data
            self._ends = np.cumsum(np.append(np.uint8(0), arrays["lengths"]), dtype=np.uint32).data
            self._values: bytes = arrays["values"].tobytes()

    def get(self, key: str, /) -> str | None:
        hashed = _hash(key)
        at = bisect_left(self._keys, hashed)
        if at == len(self._keys) or self._keys[at] != hashed:
            return None
        return self._values[self._ends[at] : self._ends[at + 1]].decode("latin-1").translate(_FROM_BYTE)


def write_index(path: Path, values: Mapping[str, str]) -> None:
    rows = sorted({_hash(key): value.translate(_TO_BYTE).encode("latin-1") for key, value in values.items()}.items())
    gaps = np.diff(np.array([0, *(key for key, _ in rows)], "<u8"))
    np.savez_compressed(
        path,
        gaps=gaps.view(np.uint8).reshape(-1, 8).T.copy(),  # byte by byte, the high zeros compress to nothing
        lengths=np.array([len(value) for _, value in rows], np.uint8),
        values=np.frombuffer(b"".join(value for _, value in rows), np.uint8),
    )


@cache
def index(name: str) -> Index:
    return Index(TABLES / f"{name}.npz")


def rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (TABLES / f"{name}.tsv").read_text("utf-8").splitlines()]


def _hash(key: str) -> int:
    return int.from_bytes(blake2b(key.encode("utf-8", "surrogatepass"), digest_size=_KEY_BYTES).digest())
