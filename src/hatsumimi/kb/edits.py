"""People's edits, and the journal that undoes them."""

import sqlite3
import time
from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.json import decode

from hatsumimi.errors import HatsumimiError
from hatsumimi.kb import counts
from hatsumimi.kb.database import GIVEN, bump, to_json
from hatsumimi.kb.readings import fitted_reading, guessed_reading, reading_after_renaming
from hatsumimi.kb.records import Addition, AliasStatus
from hatsumimi.kb.spellings import Owner, checked_name, checked_reading, is_linked_spelling, owner_of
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

    def to_recount(self) -> list[int]:
        changed = [entry for entry, columns in self.columns.items() if _BEARING_ON_COUNTS & columns.keys()]
        return [*changed, *self.unlinked]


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
        self.apply()
        bump(self._sql, "decisions")

    def apply(self) -> None:
        """Finish with no step to undo, as for what the program does by itself."""
        counts.recount(self._sql, self._before.to_recount())
        bump(self._sql, "names")

    def set(self, entry: int, **columns: Any) -> None:
        old = self._sql.execute(f"SELECT {', '.join(columns)} FROM entries WHERE id = ?", (entry,)).fetchone()
        self._before.columns[entry] = dict(zip(columns, old, strict=True)) | self._before.columns.get(entry, {})
        _update(self._sql, entry, columns)

    def add(self, addition: Addition) -> int:
        name, reading = addition.name, addition.reading
        if (owner := owner_of(self._sql, fold(name))) and self._is_linked_spelling(owner, name):
            self.unlink(owner.head, name)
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
            source = "given" if reading else None
            if not reading and (reading := guessed_reading(name, addition.category)):
                source = "guessed"
            entry = self._sql.execute(
                "INSERT INTO entries (name, categories, categories_given, status, score, reading, reading_source,"
                " entered) VALUES (?, ?, 1, 'accepted', 1, ?, ?, ?) RETURNING id",
                (name, to_json([addition.category]), reading, source, time.time()),
            ).fetchone()[0]
            self._before.created.append(entry)
        self._add_spelling(entry, name)
        for variant in addition.variants:
            if (other := owner_of(self._sql, fold(variant))) and other.head != entry:
                self._take_from(other, variant)
            self._add_spelling(entry, variant)
            if fold(variant) != fold(name):
                self.note_alias(entry, variant, "accepted")
        return entry

    def set_categories(self, entry: int, categories: Sequence[str]) -> None:
        self.set(entry, categories=to_json(list(dict.fromkeys(categories))), categories_given=1)

    def set_reading(self, entry: int, reading: str) -> None:
        self.set(entry, reading=checked_reading(reading) if reading else None, reading_source="given")

    def rename(self, entry: int, name: str) -> None:
        name = checked_name(name)
        query = "SELECT name, reading, reading_source, json_extract(categories, '$[0]') FROM entries WHERE id = ?"
        old_name, reading, source, category = self._sql.execute(query, (entry,)).fetchone()
        owner = owner_of(self._sql, fold(name))
        self._add_spelling(entry, name)
        self.set(entry, name=name)
        if owner is None:  # A new boundary, not a choice among the variants.
            self._remember(fold(old_name))
            self._sql.execute("UPDATE spellings SET retired = 1 WHERE key = ?", (fold(old_name),))
        reading, source = reading_after_renaming(old_name, reading, source, name, category)
        self.set(entry, reading=reading, reading_source=source)

    def merge(self, entry: int, into: int) -> None:
        members = self._sql.execute("SELECT id FROM entries WHERE id = ?1 OR merged_into = ?1", (entry,)).fetchall()
        for (member,) in members:
            self.set(member, merged_into=into)
        self._keep_work(entry, into)

    def confirm(self, entry: int, alias: str, main: str) -> None:
        """A person merges two names that the program has linked already, perhaps the other way round."""
        if fold(alias) == fold(main):
            raise HatsumimiError("those are one entry already; name two different entries")
        if fold(alias) == fold(self._name_of(entry)):
            self.rename(entry, main)

    def link(self, entry: int, name: str) -> None:
        """Make a name one of an entry's. If it is another entry's own name, that entry is merged in."""
        owner = owner_of(self._sql, fold(name))
        if owner and owner.head != entry and not self._is_linked_spelling(owner, name):
            self.merge(owner.head, entry)
        elif not owner or owner.head != entry:
            if owner:
                self._take_from(owner, name)
            self._add_spelling(entry, name)

    def unlink(self, entry: int, name: str) -> None:
        """Take a name from an entry. One that was an entry is one again, with the names that were linked to it."""
        key, owner = fold(name), owner_of(self._sql, fold(name))
        if not owner or owner.head != entry:
            return
        main_key = fold(self._name_of(entry))
        if key == main_key:
            raise HatsumimiError(f"{name!r} is the entry's main name; correct the name, or reject the entry")
        main_owner = owner_of(self._sql, main_key) or owner
        if owner.entry not in (entry, main_owner.entry) and fold(self._name_of(owner.entry)) == key:
            for member in self._linked_to(owner.entry, entry):
                self.set(member, merged_into=None if member == owner.entry else owner.entry)
        else:
            self._remember(key)
            self._sql.execute("DELETE FROM spellings WHERE key = ?", (key,))
        self._before.unlinked.append(entry)

    def note_alias(
        self,
        entry: int,
        name: str,
        status: AliasStatus,
        grounds: tuple[str, float, Sequence[int]] | None = None,
    ) -> None:
        """Record what a name is to an entry. The grounds are a reason, a score and posts; by default the earlier."""
        key = fold(name)
        rows = self._sql.execute("SELECT * FROM aliases WHERE key = ?", (key,)).fetchall()
        self._before.aliases.setdefault(key, rows)
        query = "SELECT id FROM entries WHERE id = ?1 OR merged_into = ?1"
        family = {member for (member,) in self._sql.execute(query, (entry,))}
        earlier = [row for row in rows if row[0] in family]
        self._sql.executemany("DELETE FROM aliases WHERE entry = ? AND key = ?", [row[:2] for row in earlier])
        why = (*grounds[:2], to_json(grounds[2])) if grounds else earlier[0][4:] if earlier else ("given", 1.0, "[]")
        self._sql.execute("INSERT INTO aliases VALUES (?, ?, ?, ?, ?, ?, ?)", (entry, key, name, status, *why))

    def _name_of(self, entry: int) -> str:
        return str(self._sql.execute("SELECT name FROM entries WHERE id = ?", (entry,)).fetchone()[0])

    def _is_linked_spelling(self, owner: Owner, name: str) -> bool:
        return is_linked_spelling(self._sql, owner, fold(name))

    def _take_from(self, owner: Owner, name: str) -> None:
        """A person's word outweighs a link that the program made."""
        if self._is_linked_spelling(owner, name):
            self.unlink(owner.head, name)
            self.note_alias(owner.head, name, "rejected")

    def _linked_to(self, member: int, head: int) -> list[int]:
        """A merged entry, and those that came into its head by way of it."""
        query = """WITH RECURSIVE linked (id) AS (
                       SELECT ?1 UNION SELECT other.id FROM linked CROSS JOIN aliases ON aliases.entry = linked.id
                       CROSS JOIN spellings USING (key) CROSS JOIN entries other ON other.id = spellings.entry
                       WHERE aliases.status IN ('linked', 'accepted') AND other.merged_into = ?2)
                   SELECT id FROM linked"""
        return [entry for (entry,) in self._sql.execute(query, (member, head))]

    def _keep_work(self, entry: int, into: int) -> None:
        """What a person gave an entry goes to the one that takes it in, unless that has its own."""
        query = "SELECT name, status, categories, categories_given, reading, reading_source FROM entries WHERE id = ?"
        name, status, categories, is_given, reading, source = self._sql.execute(query, (entry,)).fetchone()
        its_name, its_status, _, its_is_given, _, its_source = self._sql.execute(query, (into,)).fetchone()
        if status == "accepted" and its_status == "found":
            self.set(into, status=status)
        if is_given and not its_is_given:
            self.set_categories(into, decode(categories))
        if reading and source == "given" != its_source and (fitted := fitted_reading(name, reading, its_name)):
            self.set_reading(into, fitted)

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


def _update(sql: sqlite3.Connection, entry: int, columns: dict[str, Any]) -> None:
    assignments = ", ".join(f'"{column}" = ?' for column in columns)
    sql.execute(f"UPDATE entries SET {assignments} WHERE id = ?", (*columns.values(), entry))
