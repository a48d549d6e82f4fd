"""People's decisions on entries."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import date

from hatsumimi.errors import HatsumimiError
from hatsumimi.kb import aliases, edits, erasure, journal, queries, subjects, titles
from hatsumimi.kb.additions import checked
from hatsumimi.kb.database import WAIT_MS, Locked, meta
from hatsumimi.kb.entry_reader import EntryReader
from hatsumimi.kb.records import Addition, Entry, Status
from hatsumimi.kb.spellings import checked_name, owner_of, resolve, storable
from hatsumimi.text.fold import fold


class EntryEditor(EntryReader):
    """The part of `KnowledgeBase` that people change."""

    def transaction(self) -> AbstractContextManager[object]:
        """Within this block nobody else writes, so what was read still holds for an edit. Not for `forget`."""
        return self._database.writing()

    def add(self, additions: Iterable[Addition]) -> list[int]:
        """Add names as accepted, all or none, and give their ids. A second category is a second sense."""
        categories = self.categories
        with self._database.writing() as sql, self._edit("add") as edit:
            ids = [edit.add(checked(addition, categories)) for addition in additions]
            from hatsumimi.kb import linker

            linker.link_added(sql, edit, ids)
            return [resolve(sql, entry) for entry in ids]

    def set_status(self, entries: Iterable[int | str], status: Status) -> list[Entry]:
        with self._database.writing() as sql, self._edit(f"mark as {status}") as edit:
            ids = list(dict.fromkeys(resolve(sql, entry) for entry in entries))
            for entry in ids:
                edit.set(entry, status=status)
            return queries.entries(sql, ids)

    def reject(self, names: Iterable[str]) -> list[Entry]:
        """`set_status` for any strings. One that is no entry becomes a rejected one, so that it is never tagged."""
        with self._database.writing() as sql, self._edit("mark as rejected") as edit:
            ids: dict[int, None] = {}
            for name in names:
                owner = owner_of(sql, fold(storable(name)))
                ids[entry := owner.head if owner else edit.silence(name)] = None
                edit.set(entry, status="rejected")
            return queries.entries(sql, [*ids])

    def correct(
        self,
        entry: int | str,
        *,
        name: str | None = None,
        categories: Sequence[str] | None = None,
        reading: str | None = None,
        status: Status | None = None,
    ) -> Entry:
        """Change what is given, as one step. An empty reading removes the reading."""
        with self._database.writing() as sql:
            entry = resolve(sql, entry)
            with self._edit("correct") as edit:
                if name is not None:
                    edit.rename(entry, name)
                if categories:
                    self.check_categories(categories)
                    edit.set_categories(entry, categories)
                if reading is not None:
                    edit.set_reading(entry, reading)
                if status:
                    edit.set(entry, status=status)
            return self.entry(entry)

    def merge(self, entries: Iterable[int | str], *, into: int | str, status: Status | None = None) -> Entry:
        """Make entries variants of another, which then counts each post that uses any of them, and gets `status`."""
        with self._database.writing() as sql:
            head = resolve(sql, into)
            with self._edit("merge") as edit:
                if status:
                    edit.set(head, status=status)
                for given, entry in [(given, resolve(sql, given)) for given in entries]:
                    name = given if isinstance(given, str) and entry == head else self.entry(entry).name
                    if entry != head and resolve(sql, entry) != head:
                        edit.merge(entry, head)
                    elif entry == head:
                        edit.confirm(head, name, into if isinstance(into, str) else self.entry(head).name)
                    edit.note_alias(head, name, "accepted")
            return self.entry(head)

    def decide_aliases(self, entry: int | str, names: Iterable[str], *, accepted: bool) -> Entry:
        """Say that names are, or are not, an entry's. The program never overrules it."""
        with self._database.writing() as sql:
            head = resolve(sql, entry)
            with self._edit("link" if accepted else "unlink") as edit:
                for name in map(checked_name, names):
                    (edit.link if accepted else edit.unlink)(head, name)
                    edit.note_alias(head, name, "accepted" if accepted else "rejected")
            return self.entry(head)

    def latest_edit(self) -> int | None:
        """Its id, for `undo`."""
        with self._database.reading() as sql:
            return journal.latest(sql)

    def undo(self, edit: int | None = None) -> tuple[str, list[Entry]] | None:
        """Take back an edit, by default the latest if any; give what it was and the entries as they now are."""
        with self._database.writing() as sql:
            if (undone := journal.undo(sql, edit)) is None:
                return None
            action, ids = undone
            count_unsearched_spellings(sql)
            return action, queries.entries(sql, list(dict.fromkeys(resolve(sql, entry) for entry in ids)))

    def forget(self, entries: Iterable[int | str]) -> None:
        """Erase entries, every post that holds them, and the undo history, for good. They may be found again."""
        with self._database.writing() as sql:
            ids = [resolve(sql, entry) for entry in entries]
            aliases.forget(sql, ids)
            erasure.forget(sql, ids)
            count_unsearched_spellings(sql)
        if not self._database.scrub(WAIT_MS // 3, rebuild=True):
            raise Locked(f"{self.path}: forgotten, but the text stays in its log until another program stops reading")

    def import_titles(self, names: Iterable[str], day: date) -> list[Entry]:
        """Make the names of a list of that day known, and give the entries that it has caught up with."""
        keys = titles.keys_of(names)
        if not keys:
            raise HatsumimiError("the title list holds no names; give a file with one name a line")
        with self._database.writing() as sql:
            return queries.entries(sql, titles.add_titles(sql, keys, day))

    @contextmanager
    def _edit(self, action: str) -> Iterator[edits.Edit]:
        with self._database.writing() as sql:
            edit = edits.Edit(sql)
            yield edit
            edit.finish(action)
            count_unsearched_spellings(sql)


def count_unsearched_spellings(sql: sqlite3.Connection) -> None:
    if not meta(sql, "posts"):
        return
    subjects.unsettle_changed(sql)
    if sql.execute("SELECT 1 FROM spellings WHERE hash IS NULL").fetchone():
        from hatsumimi.kb.uses import count_new_spellings

        count_new_spellings(sql)
