"""Steps that can be undone: what each replaced, and putting that back."""

import sqlite3
from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.json import decode

from hatsumimi.errors import HatsumimiError
from hatsumimi.kb import counts
from hatsumimi.kb.database import GIVEN, bump, set_meta, to_json
from hatsumimi.kb.spellings import Owner, checked_reading, owner_of
from hatsumimi.text.fold import fold

UNDO_DEPTH = 1000

_BEARING_ON_COUNTS = {"name", "categories", "merged_into"}


class _Before(Struct):
    """What one edit replaced. Only that is put back, so posts counted since then stay counted."""

    columns: dict[int, dict[str, Any]] = {}
    spellings: dict[str, list[tuple[str, int, int]]] = {}
    """By key: each spelling, its entry and its `retired` mark."""
    created: list[int] = []
    aliases: dict[str, list[tuple[Any, ...]]] = {}
    """Their rows, by key."""
    unlinked: list[int] = []
    """Entries that lost a name."""
    examples: dict[int, int | None] = {}
    """Their earlier answers, if any. The text stands only in its own row, so that it can be erased."""

    def to_recount(self) -> list[int]:
        changed = [entry for entry, columns in self.columns.items() if _BEARING_ON_COUNTS & columns.keys()]
        return [*changed, *self.unlinked]


class Step:
    """One step for `undo`, within a transaction. Entries are given by resolved id."""

    def __init__(self, sql: sqlite3.Connection) -> None:
        self._sql = sql
        self._before = _Before()

    def finish(self, action: str) -> None:
        step = self._sql.execute(
            "INSERT INTO journal (action, before) VALUES (?, ?) RETURNING id", (action, to_json(self._before))
        ).fetchone()[0]
        self._sql.execute("DELETE FROM journal WHERE id <= ?", (step - UNDO_DEPTH,))
        self.apply()
        bump(self._sql, "decisions")

    def apply(self) -> None:
        """Finish with no step to undo, as for what the program does by itself."""
        if self._before.columns or self._before.spellings or self._before.created:
            counts.recount(self._sql, self._before.to_recount())
            bump(self._sql, "names")

    def set(self, entry: int, **columns: Any) -> None:
        old = self._sql.execute(f"SELECT {', '.join(columns)} FROM entries WHERE id = ?", (entry,)).fetchone()
        self._before.columns[entry] = dict(zip(columns, old, strict=True)) | self._before.columns.get(entry, {})
        _update(self._sql, entry, columns)

    def set_categories(self, entry: int, categories: Sequence[str]) -> None:
        self.set(entry, categories=to_json(list(dict.fromkeys(categories))), categories_given=1)

    def set_reading(self, entry: int, reading: str) -> None:
        self.set(entry, reading=checked_reading(reading) if reading else None, reading_source="given")

    def _name_of(self, entry: int) -> str:
        return str(self._sql.execute("SELECT name FROM entries WHERE id = ?", (entry,)).fetchone()[0])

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


def latest(sql: sqlite3.Connection) -> int | None:
    step: int | None = sql.execute("SELECT max(id) FROM journal").fetchone()[0]
    return step


def undo(sql: sqlite3.Connection, step: int | None = None) -> tuple[str, list[int]] | None:
    """Take back an edit, by default the latest; give its action and the entries that it had changed."""
    if step is not None:
        _check_stands_alone(sql, step)
    row = sql.execute("DELETE FROM journal WHERE id = ? RETURNING action, before", (step or latest(sql),))
    for action, encoded in row.fetchall():
        before = decode(encoded, type=_Before)
        query = "SELECT DISTINCT merged_into FROM entries WHERE id IN (SELECT value FROM json_each(?))"
        heads = [head for (head,) in sql.execute(query, (to_json(before.to_recount()),))]
        for entry, columns in before.columns.items():
            _update(sql, entry, columns)
        for example, answer in before.examples.items():
            if answer is None:
                sql.execute("DELETE FROM examples WHERE id = ?", (example,))
                set_meta(sql, residue=1)
            else:
                sql.execute("UPDATE examples SET about = ? WHERE id = ?", (answer, example))
        for key, aliases in before.aliases.items():
            sql.execute("DELETE FROM aliases WHERE key = ?", (key,))
            sql.executemany("INSERT INTO aliases VALUES (?, ?, ?, ?, ?, ?, ?)", aliases)
        for key, spellings in before.spellings.items():
            sql.execute("DELETE FROM spellings WHERE key = ?", (fold(key),))
            rows = [(fold(spelling), spelling, entry, retired) for spelling, entry, retired in spellings]
            sql.executemany("REPLACE INTO spellings (key, spelling, entry, retired) VALUES (?, ?, ?, ?)", rows)
        # The program may have linked entries since: none goes with a deleted one, and none hangs on a merged one.
        created = to_json(before.created)
        heads += [head for (head,) in sql.execute(f"SELECT merged_into FROM entries WHERE id {GIVEN}", (created,))]
        freed = sql.execute(f"UPDATE entries SET merged_into = NULL WHERE merged_into {GIVEN} RETURNING id", (created,))
        heads += [entry for (entry,) in freed]
        sql.execute(f"DELETE FROM entries WHERE id {GIVEN}", (created,))
        sql.execute(
            "UPDATE entries SET merged_into = nullif(head.merged_into, entries.id) FROM entries head"
            " WHERE head.id = entries.merged_into AND head.merged_into IS NOT NULL"
        )
        counts.recount(sql, [*filter(None, heads), *before.to_recount()])
        bump(sql, "names", "decisions")
        return action, [entry for entry in before.columns if entry not in before.created]
    return None


def _check_stands_alone(sql: sqlite3.Connection, step: int) -> None:
    """An edit can be taken back out of turn only if no later one has built on it."""
    rows = sql.execute("SELECT id, before FROM journal WHERE id >= ? ORDER BY id", (step,)).fetchall()
    if not rows or rows[0][0] != step:
        raise HatsumimiError(f"edit {step} was undone already, or is no longer in the history")
    own, *later = (_touched(sql, decode(before, type=_Before)) for _, before in rows)
    if any(own & other for other in later):
        raise HatsumimiError(f"a later edit changed the same entry as edit {step}; undo that one first")


def _touched(sql: sqlite3.Connection, before: _Before) -> set[int | str]:
    """The keys that an edit bore on, and its entries with those that they now belong to."""
    keys = [*map(fold, before.spellings), *before.aliases]
    entries = [*before.columns, *before.created, *before.unlinked]
    entries += [entry for rows in before.spellings.values() for _, entry, _ in rows]
    for table in ("spellings", "aliases"):
        entries += [entry for (entry,) in sql.execute(f"SELECT entry FROM {table} WHERE key {GIVEN}", (to_json(keys),))]
    heads = sql.execute(f"SELECT merged_into FROM entries WHERE id {GIVEN} AND merged_into", (to_json(entries),))
    return {*keys, *entries, *(head for (head,) in heads)}


def _update(sql: sqlite3.Connection, entry: int, columns: dict[str, Any]) -> None:
    assignments = ", ".join(f'"{column}" = ?' for column in columns)
    sql.execute(f"UPDATE entries SET {assignments} WHERE id = ?", (*columns.values(), entry))
