"""The SQLite file: its format mark, transactions, locks and failures."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

import msgspec

from hatsumimi.errors import HatsumimiError

APPLICATION_ID = int.from_bytes(b"hmkb")
FORMAT_VERSION = 1
WAIT_MS = 60_000

_NOT_OURS = "not a hatsumimi knowledge base; give --db another file"
_DAMAGED = "the knowledge base is damaged; restore a backup, or salvage it with sqlite3's .recover"
_CURES = {
    sqlite3.SQLITE_NOTADB: _NOT_OURS,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_FULL: "the disk is full; free some space and run the same command again, nothing stored is lost",
    sqlite3.SQLITE_IOERR: "the disk failed or is full; check it and run the same command again",
    sqlite3.SQLITE_BUSY: "another program keeps the knowledge base locked; close it and try again",
    sqlite3.SQLITE_READONLY: "cannot write here; make the file and its folder writable",
    sqlite3.SQLITE_CANTOPEN: "cannot open the file; check that it is a file, in a folder that exists and is writable",
}


class StorageError(HatsumimiError):
    """The file cannot be read or written, whatever was asked of it."""


class Locked(StorageError):
    """Another program holds the file, or its discovery lock."""


def to_json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def bump(sql: sqlite3.Connection, *counters: Literal["names", "decisions", "titles"]) -> None:
    sql.executemany("UPDATE meta SET value = value + 1 WHERE key = ?", [(counter,) for counter in counters])


class Database:
    def __init__(self, path: Path, *, create: bool) -> None:
        self.path = path
        if not create and not path.exists():
            raise HatsumimiError(f"{path}: no such knowledge base; `discover --db` or `kb add` makes one")
        if path.is_file() and path.stat().st_size == 1:  # SQLite would take it for empty, and overwrite it.
            raise HatsumimiError(f"{path}: {_NOT_OURS}")
        with self._explained():
            # Resolved, so that ":memory:" is a file like any other.
            self._sql = sqlite3.connect(path.resolve(), WAIT_MS / 1000, isolation_level=None, check_same_thread=False)
        try:
            self._prepare(create)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._sql.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view, whatever is being written meanwhile."""
        with self._transaction("BEGIN") as sql:
            yield sql

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self._transaction("BEGIN IMMEDIATE") as sql:
            yield sql

    @contextmanager
    def discovery_lock(self) -> Iterator[None]:
        # SQLite's own lock on an empty side file: it is portable, dies with the process, and forks do not inherit it.
        side_file = f"{self.path.resolve()}-lock"
        with self._explained():
            lock = sqlite3.connect(side_file, timeout=0.2, isolation_level=None, check_same_thread=False)
        with closing(lock):
            with self._explained({sqlite3.SQLITE_BUSY: "another `discover` is writing to it; stop that one first"}):
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            yield

    def scrub(self) -> bool:
        """Empty the write-ahead log, which still holds deleted text. False if a reader is in the way."""
        with self._explained():
            self._sql.execute("PRAGMA busy_timeout = 100")
            try:
                return not self._sql.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            finally:
                self._sql.execute(f"PRAGMA busy_timeout = {WAIT_MS}")

    def _prepare(self, create: bool) -> None:
        with self._explained():
            if create and self._is_blank():
                self._create()
            if self._pragma("application_id") != APPLICATION_ID:
                raise HatsumimiError(f"{self.path}: {_NOT_OURS}")
            if (version := self._pragma("user_version")) > FORMAT_VERSION:
                raise HatsumimiError(f"{self.path}: made by a newer hatsumimi (format {version}); upgrade hatsumimi")
            # With a write-ahead log, NORMAL may lose the last commits in a power cut, but never half of one.
            self._sql.executescript(
                "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
                "PRAGMA cache_size = -32768; PRAGMA journal_size_limit = 67108864"
            )

    def _is_blank(self) -> bool:
        return not self._pragma("schema_version") and not self._pragma("application_id")

    def _create(self) -> None:
        schema = files(__package__).joinpath("schema.sql").read_text("utf-8")
        marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
        try:
            self._sql.executescript(f"PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; {schema} {marks} COMMIT")
        except sqlite3.OperationalError:
            self._sql.rollback()
            if self._is_blank():  # Otherwise another process made it first.
                raise

    def _pragma(self, name: str) -> int:
        return int(self._sql.execute(f"PRAGMA {name}").fetchone()[0])

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        if self._sql.in_transaction:
            yield self._sql
            return
        with self._explained(), self._sql:
            self._sql.execute(begin)
            yield self._sql

    @contextmanager
    def _explained(self, cures: dict[int, str] | None = None) -> Iterator[None]:
        try:
            yield
        except (msgspec.DecodeError, zlib.error) as error:
            # SQLite keeps no checksums, so damage inside a value shows only as the value is decoded.
            raise StorageError(f"{self.path}: {_DAMAGED}") from error
        except sqlite3.DatabaseError as error:
            # An OperationalError without a code is Python's own, about stored text that is not UTF-8.
            uncoded = sqlite3.SQLITE_CORRUPT if isinstance(error, sqlite3.OperationalError) else 0
            code = getattr(error, "sqlite_errorcode", uncoded) & 0xFF
            cure = (_CURES | (cures or {})).get(code)
            if cure is None:
                raise
            raise (Locked if code == sqlite3.SQLITE_BUSY else StorageError)(f"{self.path}: {cure}") from error
