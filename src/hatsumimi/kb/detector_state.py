"""The detector's saved state, which is mostly zeros."""

import sqlite3
import sys
from collections.abc import Iterator, Mapping

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


class SavedState(Mapping[str, bytes]):
    """Unpacks a piece only when it is asked for. A damaged piece raises ValueError."""

    def __init__(self, sql: sqlite3.Connection) -> None:
        self._packed: dict[str, bytes] = dict(sql.execute("SELECT key, state FROM detector").fetchall())

    def __getitem__(self, key: str) -> bytes:
        try:
            return zstd.decompress(self._packed[key])
        except zstd.ZstdError as error:
            raise ValueError(key) from error

    def __iter__(self) -> Iterator[str]:
        return iter(self._packed)

    def __len__(self) -> int:
        return len(self._packed)


def save(sql: sqlite3.Connection, pieces: Mapping[str, bytes | None]) -> None:
    """None deletes a piece."""
    sql.executemany("DELETE FROM detector WHERE key = ?", [(key,) for key, data in pieces.items() if data is None])
    packed = ((key, zstd.compress(data, 1)) for key, data in pieces.items() if data is not None)
    sql.executemany("REPLACE INTO detector VALUES (?, ?)", packed)
