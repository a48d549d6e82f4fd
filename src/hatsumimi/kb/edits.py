"""People's edits, and the journal that undoes them."""

import sqlite3
import time
from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.json import decode

from hatsumimi.errors import HatsumimiError
from hatsumimi.kb import counts
from hatsumimi.kb.database import bump, to_json
from hatsumimi.kb.records import Addition
from hatsumimi.kb.spellings import Owner, checked_name, checked_reading, owner_of
from hatsumimi.text.fold import fold

UNDO_DEPTH = 1000

_BEARING_ON_COUNTS = {"name", "categories", "merged_into"}


class _Before(Struct):
    """What one edit replaced. Only that is put back, so posts counted since then stay counted."""

    columns: dict[int, dict[str, Any]] = {}
    spellings: dict[str, list[tuple[str, int, int]]] = {}
    """By key: each spelling, its entry and its `retired` mark."""
    created: list[int] = []

    def to_recount(self) -> list[int]:
        return [entry for entry, columns in self.columns.items() if _BEARING_ON_COUNTS & columns.keys()]


class Edit:
    """One step for `undo`, within a transaction. Entries are given by resolved id."""

    def __init__(self, sql: sqlite3.Connection) -> None:
        self._sql = sql
        self._before = _Before()

    def finish(self, action: str) -> None:
        step = self._sql.execute(
            "INSERT INTO journal (action, before) VALUES (?, ?) RETURNING id", (action, to_json(self._before))
        ).fetchone()[0]
        self._sql.execute("DELETE FROM journal WHERE id <= ?", (step - UNDO_DEPTH,))
        counts.recount(self._sql, self._before.to_recount())
        bump(self._sql, "names", "decisions")

    def set(self, entry: int, **columns: Any) -> None:
        old = self._sql.execute(f"SELECT {', '.join(columns)} FROM entries WHERE id = ?", (entry,)).fetchone()
        self._before.columns[entry] = dict(zip(columns, old, strict=True)) | self._before.columns.get(entry, {})
        _update(self._sql, entry, columns)

    def add(self, addition: Addition) -> int:
        name, reading = addition.name, addition.reading
        if owner := owner_of(self._sql, fold(name)):
            entry = owner.head
            query = "SELECT categories FROM entries WHERE id = ? AND status != 'rejected' AND categories_given"
            # A person's category joins those that people gave, and replaces the detector's guess.
            given = [key for (keys,) in self._sql.execute(query, (entry,)) for key in decode(keys)]
            self.set_categories(entry, [*given, addition.category])
            self.set(entry, status="accepted")
            if reading:
                self.set_reading(entry, reading)
        else:
            entry = self._sql.execute(
                "INSERT INTO entries (name, categories, categories_given, status, score, reading, reading_source,"
                " entered) VALUES (?, ?, 1, 'accepted', 1, ?, ?, ?) RETURNING id",
                (name, to_json([addition.category]), reading, reading and "given", time.time()),
            ).fetchone()[0]
            self._before.created.append(entry)
        for spelling in (name, *addition.variants):
            self._add_spelling(entry, spelling)
        return entry

    def set_categories(self, entry: int, categories: Sequence[str]) -> None:
        self.set(entry, categories=to_json(list(dict.fromkeys(categories))), categories_given=1)

    def set_reading(self, entry: int, reading: str) -> None:
        self.set(entry, reading=checked_reading(reading) if reading else None, reading_source="given")

    def rename(self, entry: int, name: str) -> None:
        name = checked_name(name)
        old_name, source = self._sql.execute(
            "SELECT name, reading_source FROM entries WHERE id = ?", (entry,)
        ).fetchone()
        owner = owner_of(self._sql, fold(name))
        self._add_spelling(entry, name)
        self.set(entry, name=name)
        if owner is None:  # A new boundary, not a choice among the variants.
            self._remember(fold(old_name))
            self._sql.execute("UPDATE spellings SET retired = 1 WHERE key = ?", (fold(old_name),))
            if source != "given":
                self.set(entry, reading=None, reading_source=None)

    def merge(self, entry: int, into: int) -> None:
        if entry == into:
            raise HatsumimiError("those are one entry already; name two different entries")
        members = self._sql.execute("SELECT id FROM entries WHERE id = ?1 OR merged_into = ?1", (entry,)).fetchall()
        for (member,) in members:
            self.set(member, merged_into=into)

    def _add_spelling(self, entry: int, spelling: str) -> None:
        key = fold(spelling)
        owner = owner_of(self._sql, key) or Owner(entry, entry)
        if owner.head != entry:
            raise HatsumimiError(f"{spelling!r} belongs to another entry; merge the two, or reject one")
        self._remember(key)
        self._sql.execute("DELETE FROM spellings WHERE key = ? AND retired", (key,))
        self._sql.execute(
            "REPLACE INTO spellings (spelling, key, entry) VALUES (?, ?, ?)", (spelling, key, owner.entry)
        )

    def _remember(self, key: str) -> None:
        rows = self._sql.execute("SELECT spelling, entry, retired FROM spellings WHERE key = ?", (key,))
        self._before.spellings.setdefault(key, rows.fetchall())


def undo(sql: sqlite3.Connection) -> tuple[str, list[int]] | None:
    """Take back the latest edit; give its action and the entries that it had changed."""
    row = sql.execute("DELETE FROM journal WHERE id = (SELECT max(id) FROM journal) RETURNING action, before")
    for action, encoded in row.fetchall():
        before = decode(encoded, type=_Before)
        query = "SELECT DISTINCT merged_into FROM entries WHERE id IN (SELECT value FROM json_each(?))"
        heads = [head for (head,) in sql.execute(query, (to_json(before.to_recount()),))]
        for entry, columns in before.columns.items():
            _update(sql, entry, columns)
        for key, spellings in before.spellings.items():
            sql.execute("DELETE FROM spellings WHERE key = ?", (fold(key),))
            rows = [(fold(spelling), spelling, entry, retired) for spelling, entry, retired in spellings]
            sql.executemany("REPLACE INTO spellings (key, spelling, entry, retired) VALUES (?, ?, ?, ?)", rows)
        sql.executemany("DELETE FROM entries WHERE id = ?", [(entry,) for entry in before.created])
        counts.recount(sql, [*filter(None, heads), *before.to_recount()])
        bump(sql, "names", "decisions")
        return action, [entry for entry in before.columns if entry not in before.created]
    return None


def _update(sql: sqlite3.Connection, entry: int, columns: dict[str, Any]) -> None:
    assignments = ", ".join(f'"{column}" = ?' for column in columns)
    sql.execute(f"UPDATE entries SET {assignments} WHERE id = ?", (*columns.values(), entry))
