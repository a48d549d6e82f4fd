"""The SQLite file: its format mark, transactions, locks and failures."""

import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

import msgspec

from hatsumimi.errors import HatsumimiError

APPLICATION_ID = int.from_bytes(b"hmkb")
FORMAT_VERSION = 2
WAIT_MS = 60_000
_PATIENCE_OF_DISCOVER_MS = 10_000
"""How long it waits, as it ends, for readers to let go of the log."""

GIVEN = "IN (SELECT value FROM json_each(?))"
"""For a list of any length, passed through `to_json`."""

_ROWS_IN_A_STATEMENT = 150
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


def schema() -> str:
    return files(__package__).joinpath("schema.sql").read_text("utf-8")


def meta(sql: sqlite3.Connection, key: str) -> Any:
    row = sql.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    if row is None:
        raise msgspec.DecodeError(f"no {key}")
    return row[0]


def set_meta(sql: sqlite3.Connection, **values: object) -> None:
    sql.executemany("UPDATE meta SET value = ?2 WHERE key = ?1", values.items())


def insert_all(sql: sqlite3.Connection, insert: str, width: int, values: Sequence[object]) -> None:
    """`executemany` for rows laid end to end, in half the time: a statement takes many rows."""
    step = width * _ROWS_IN_A_STATEMENT
    whole, row = len(values) - len(values) % step, f"({','.join('?' * width)})"
    many = (values[first : first + step] for first in range(0, whole, step))
    sql.executemany(f"{insert} VALUES {','.join([row] * _ROWS_IN_A_STATEMENT)}", many)
    sql.executemany(f"{insert} VALUES {row}", (values[at : at + width] for at in range(whole, len(values), width)))


def bump(sql: sqlite3.Connection, *counters: Literal["names", "decisions", "titles"]) -> None:
    sql.executemany("UPDATE meta SET value = value + 1 WHERE key = ?", [(counter,) for counter in counters])


class Database:
    def __init__(self, path: Path, *, create: bool) -> None:
        self.path = path
        self._has_written, self._patience_ms = False, 100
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
        """Leaves all that was committed in the database file itself, though other programs have it open."""
        try:
            if self._has_written:
                self._has_written = False
                with suppress(StorageError):  # It is all in the log, which the last program to close folds in.
                    self.scrub(self._patience_ms, rebuild=True)
        finally:
            self._sql.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view, whatever is being written meanwhile."""
        with self._transaction("BEGIN") as sql:
            yield sql

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        if self._sql.in_transaction:
            yield self._sql
            return
        with self._write_lock(), self._transaction("BEGIN IMMEDIATE") as sql:
            yield sql
            self._has_written = True

    @contextmanager
    def discovery_lock(self) -> Iterator[None]:
        with self._side_lock("lock", 200, "another `discover` is writing to it; stop that one first"):
            self._has_written, self._patience_ms = True, _PATIENCE_OF_DISCOVER_MS
            yield

    def scrub(self, wait_ms: int, *, rebuild: bool) -> bool:
        """Empty the write-ahead log, which still holds erased text. False if a reader is in the way.

        With `rebuild`, a file that may hold stray copies of such text is first written afresh.
        """
        with self._write_lock(), self._explained():
            if rebuild and meta(self._sql, "residue"):
                self._sql.execute("VACUUM")
                set_meta(self._sql, residue=0, rearranged=0)
            self._sql.execute(f"PRAGMA busy_timeout = {wait_ms}")
            try:
                return not self._sql.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            finally:
                self._sql.execute(f"PRAGMA busy_timeout = {WAIT_MS}")

    def _write_lock(self) -> AbstractContextManager[None]:
        """SQLite up to 3.51.2 can lose a commit that meets another connection's checkpoint, so the two take turns."""
        return self._side_lock("write-lock", WAIT_MS, _CURES[sqlite3.SQLITE_BUSY])

    @contextmanager
    def _side_lock(self, suffix: str, wait_ms: int, if_held: str) -> Iterator[None]:
        # SQLite's own lock on an empty side file: it is portable, dies with the process, and forks do not inherit it.
        side_file = f"{self.path.resolve()}-{suffix}"
        with self._explained():
            lock = sqlite3.connect(side_file, wait_ms / 1000, isolation_level=None, check_same_thread=False)
        with closing(lock):
            with self._explained({sqlite3.SQLITE_BUSY: if_held}):
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            yield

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
                "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA cache_size = -16384;"
                "PRAGMA journal_size_limit = 67108864"
            )
            if version < FORMAT_VERSION:
                self._migrate()
            self._sql.execute("PRAGMA foreign_keys = ON")

    def _is_blank(self) -> bool:
        return not self._pragma("schema_version") and not self._pragma("application_id")

    def _create(self) -> None:
        marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
        with self._write_lock():
            if self._is_blank():  # Otherwise another process made it first.
                self._sql.executescript(f"PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; {schema()} {marks} COMMIT")

    def _migrate(self) -> None:
        from hatsumimi.kb import format_1

        with self._write_lock():
            if self._pragma("user_version") == FORMAT_VERSION:  # Another process was first.
                return
            with self.discovery_lock(), self._sql:
                format_1.migrate(self._sql)
                self._sql.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        self.scrub(self._patience_ms, rebuild=True)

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
