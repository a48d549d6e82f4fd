"""The knowledge base as its users see it. Each method is one transaction."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import date
from os import PathLike
from pathlib import Path
from typing import Any, Self

from msgspec.json import decode

from hatsumimi.categories import Categories, Category, default_categories
from hatsumimi.errors import HatsumimiError
from hatsumimi.kb import checkpoints, edits, queries, titles
from hatsumimi.kb.additions import checked
from hatsumimi.kb.database import Database, to_json
from hatsumimi.kb.records import Addition, Changes, Checkpoint, DayCount, Decision, Entry, Filter, Sort, Status, Trend
from hatsumimi.kb.spellings import resolve
from hatsumimi.records import Evidence, NewName

EVERYTHING = Filter()

_SPELLINGS_WITH_HEADS = (
    "spellings JOIN entries own ON own.id = entry JOIN entries head ON head.id = coalesce(own.merged_into, own.id)"
)


class KnowledgeBase:
    """One SQLite file of names. An `entry` argument is an id or any spelling. Use it from one thread at a time."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._log_holds_deleted_text = False

    @classmethod
    def open(cls, path: str | PathLike[str], *, create: bool = False, categories: Categories | None = None) -> Self:
        """Open a file. `categories` are those of the model that will write to it; any that it lacks are added."""
        kb = cls(Database(Path(path), create=create))
        if categories is None and create and not kb._stored_categories():
            categories = default_categories()
        if categories and not set(categories) <= set(kb._stored_categories()):
            with kb._database.writing() as sql:
                joined = {category.key: category for category in (*kb._stored_categories(), *categories)}
                sql.execute("UPDATE meta SET value = ? WHERE key = 'categories'", (to_json(list(joined.values())),))
        return kb

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def path(self) -> Path:
        return self._database.path

    @property
    def categories(self) -> Categories:
        """Those of the models that wrote to the file."""
        return Categories(self._stored_categories() or default_categories())

    def snapshot(self) -> AbstractContextManager[object]:
        """Within this block, all reads see the same moment."""
        return self._database.reading()

    def changes(self) -> Changes:
        return Changes(**dict(self._rows("SELECT key, value FROM meta WHERE key != 'categories'")))

    def names(self) -> dict[str, list[str]]:
        """Each spelling that is not rejected, with its categories."""
        query = f"SELECT spelling, head.categories FROM {_SPELLINGS_WITH_HEADS} WHERE head.status != 'rejected'"
        with self._database.reading() as sql:
            return {spelling: decode(keys) for spelling, keys in sql.execute(f"{query} AND NOT retired")}

    # Reading entries

    def entry(self, entry: int | str) -> Entry:
        with self._database.reading() as sql:
            return queries.entries(sql, [resolve(sql, entry)])[0]

    def entries(
        self, where: Filter = EVERYTHING, *, sort: Sort = "date", limit: int | None = None, offset: int = 0
    ) -> list[Entry]:
        with self._database.reading() as sql:
            self.check_categories(where.categories)
            return queries.entries(sql, queries.select(sql, where, sort, limit, offset))

    def count(self, where: Filter = EVERYTHING) -> int:
        with self._database.reading() as sql:
            self.check_categories(where.categories)
            return queries.count(sql, where)

    def days(self, ids: Sequence[int], *, since: date | None = None) -> dict[int, list[DayCount]]:
        """Each entry's posts by day and sense, oldest first. Days without a post are left out."""
        with self._database.reading() as sql:
            return queries.days(sql, ids, since)

    def evidence(self, ids: Sequence[int]) -> dict[int, list[Evidence]]:
        """Each entry's first and latest posts."""
        with self._database.reading() as sql:
            return queries.evidence(sql, ids)

    def latest_day(self) -> date | None:
        with self._database.reading() as sql:
            day = queries.latest_day(sql)
        return date.fromordinal(day) if day else None

    def trends(self, first: date, last: date, *, categories: Sequence[str] = (), limit: int = 50) -> list[Trend]:
        """The names that rose most in a period, against the equally long one before it."""
        where = Filter(categories=tuple(categories), statuses=("found", "accepted"))
        with self._database.reading() as sql:
            self.check_categories(categories)
            return queries.trends(sql, first.toordinal(), last.toordinal(), where, limit)

    # People's decisions

    def add(self, additions: Iterable[Addition]) -> list[int]:
        """Add names as accepted, all or none, and give their ids. A second category is a second sense."""
        categories = self.categories
        with self._edit("add") as edit:
            return [edit.add(checked(addition, categories)) for addition in additions]

    def set_status(self, entries: Iterable[int | str], status: Status) -> list[Entry]:
        with self._database.writing() as sql, self._edit(f"mark as {status}") as edit:
            ids = list(dict.fromkeys(resolve(sql, entry) for entry in entries))
            for entry in ids:
                edit.set(entry, status=status)
            return queries.entries(sql, ids)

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
        with self._database.writing() as sql, self._edit("correct") as edit:
            entry = resolve(sql, entry)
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

    def merge(self, entries: Iterable[int | str], *, into: int | str) -> Entry:
        """Make entries variants of another, which takes their counts and evidence."""
        with self._database.writing() as sql, self._edit("merge") as edit:
            head = resolve(sql, into)
            for entry in dict.fromkeys([resolve(sql, entry) for entry in entries]):
                edit.merge(entry, head)
            return self.entry(head)

    def undo(self) -> tuple[str, list[Entry]] | None:
        """Take back the latest edit, if any; give what it was and the entries as they now are."""
        with self._database.writing() as sql:
            if (undone := edits.undo(sql)) is None:
                return None
            action, ids = undone
            return action, queries.entries(sql, list(dict.fromkeys(resolve(sql, entry) for entry in ids)))

    def forget(self, entries: Iterable[int | str]) -> None:
        """Erase entries with their evidence, for good; the undo history goes too. They may be found again."""
        with self._database.writing() as sql:
            edits.forget(sql, [resolve(sql, entry) for entry in entries])
        self._database.scrub()

    def import_titles(self, names: Iterable[str], day: date) -> list[Entry]:
        """Make the names of a list of that day known, and give the entries that it has caught up with."""
        keys = titles.keys_of(names)
        if not keys:
            raise HatsumimiError("the title list holds no names; give a file with one name a line")
        with self._database.writing() as sql:
            return queries.entries(sql, titles.add_titles(sql, keys, day))

    # For `discover`

    def discovery_lock(self) -> AbstractContextManager[None]:
        """Keep a second `discover` out. Readers and people's edits go on."""
        return self._database.discovery_lock()

    def commit(self, checkpoint: Checkpoint) -> list[NewName]:
        """Store a checkpoint, and give the reports that were news: not rejected, added or reported before."""
        with self._database.writing() as sql:
            news = checkpoints.store(sql, checkpoint)
        if checkpoint.deleted_posts or checkpoint.deleted_authors or self._log_holds_deleted_text:
            self._log_holds_deleted_text = not self._database.scrub()
        return news

    def detector_state(self) -> dict[str, bytes]:
        return dict(self._rows("SELECT key, state FROM detector"))

    def positions(self) -> dict[str, Any]:
        with self._database.reading() as sql:
            return {source: decode(place) for source, place in sql.execute("SELECT source, position FROM positions")}

    def counted(self, post_hashes: Sequence[int]) -> set[int]:
        """Those of the hashes that a checkpoint has stored."""
        query = "SELECT hash FROM json_each(?) CROSS JOIN counted_posts ON hash = value"
        return {row[0] for row in self._rows(query, to_json(post_hashes))}

    def keys(self) -> dict[str, Status]:
        """The `fold` key of every spelling; none is to be reported again. A mended boundary counts as rejected."""
        status = "CASE WHEN min(retired) THEN 'rejected' ELSE head.status END"
        return dict(self._rows(f"SELECT key, {status} FROM {_SPELLINGS_WITH_HEADS} GROUP BY key"))

    def decisions(self) -> list[Decision]:
        """Every report that a person has accepted, rejected or corrected, oldest report first."""
        query = (
            "SELECT r.name, r.category, own.score, features, head.status, own.name, head.categories"
            " FROM reports r JOIN entries own ON own.id = entry"
            " JOIN entries head ON head.id = coalesce(own.merged_into, own.id)"
            " WHERE head.status != 'found' OR head.categories_given OR own.name != r.name ORDER BY entry"
        )
        with self._database.reading() as sql:
            return [Decision(*(*row[:-1], decode(row[-1])[0])) for row in sql.execute(query)]

    def known_keys(self) -> list[str]:
        """The `fold` keys of all imported titles."""
        with self._database.reading() as sql:
            return titles.known_keys(sql)

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._database.reading() as sql:
            return sql.execute(query, values).fetchall()

    def _stored_categories(self) -> list[Category]:
        with self._database.reading() as sql:
            row = sql.execute("SELECT value FROM meta WHERE key = 'categories'").fetchone()
            return decode(row[0] if row else "", type=list[Category])

    def check_categories(self, keys: Iterable[str]) -> None:
        categories = self.categories
        for key in keys:
            categories.index(key)

    @contextmanager
    def _edit(self, action: str) -> Iterator[edits.Edit]:
        with self._database.writing() as sql:
            edit = edits.Edit(sql)
            yield edit
            edit.finish(action)
