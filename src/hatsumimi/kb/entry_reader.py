"""Opening a knowledge base, and reading its entries."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from datetime import date
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from msgspec.json import decode

from hatsumimi.categories import Categories, Category, default_categories
from hatsumimi.kb import aliases, queries
from hatsumimi.kb.database import GIVEN, Database, meta, set_meta, to_json
from hatsumimi.kb.records import Alias, AliasStatus, Changes, DayCount, Entry, Filter, Sort, Trend
from hatsumimi.kb.spellings import resolve, storable
from hatsumimi.records import Evidence
from hatsumimi.text.fold import fold

if TYPE_CHECKING:
    from hatsumimi.names import Grouping, Thing

EVERYTHING = Filter()

SPELLINGS_WITH_HEADS = (
    "spellings JOIN entries own ON own.id = entry JOIN entries head ON head.id = coalesce(own.merged_into, own.id)"
)


class EntryReader:
    """The part of `KnowledgeBase` that the others build on."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @classmethod
    def open(cls, path: str | PathLike[str], *, create: bool = False, categories: Categories | None = None) -> Self:
        """Open a file. `categories` are those of the model that will write to it; any that it lacks are added."""
        kb = cls(Database(Path(path), create=create))
        if categories is None and create and not kb._stored_categories():
            categories = default_categories()
        if categories:
            kb.add_categories(categories)
        return kb

    def add_categories(self, categories: Categories) -> None:
        """Those that the file has keep their places."""
        if not set(categories) <= set(self._stored_categories()):
            with self._database.writing() as sql:
                joined = {category.key: category for category in (*self._stored_categories(), *categories)}
                set_meta(sql, categories=to_json(list(joined.values())))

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

    def check_categories(self, keys: Iterable[str]) -> None:
        categories = self.categories
        for key in keys:
            categories.index(key)

    def snapshot(self) -> AbstractContextManager[object]:
        """Within this block, all reads see the same moment."""
        return self._database.reading()

    def changes(self) -> Changes:
        with self._database.reading() as sql:
            return Changes(*(meta(sql, counter) for counter in Changes.__struct_fields__))

    def revision(self) -> str:
        """Differs whenever entries, aliases or posts do."""
        counters = (*Changes.__struct_fields__, "posts", "text_bytes", "linked_post", "linked_entry")
        with self._database.reading() as sql:
            return ".".join(str(meta(sql, counter)) for counter in counters)

    def names(self) -> dict[str, list[str]]:
        """Each spelling that is not rejected, with its categories."""
        query = f"SELECT spelling, head.categories FROM {SPELLINGS_WITH_HEADS} WHERE head.status != 'rejected'"
        with self._database.reading() as sql:
            return {spelling: decode(keys) for spelling, keys in sql.execute(f"{query} AND NOT retired")}

    def main_names(self) -> dict[str, str]:
        """For each of `names`, the name of its entry."""
        query = f"SELECT spelling, head.name FROM {SPELLINGS_WITH_HEADS} WHERE head.status != 'rejected'"
        return dict(self._rows(f"{query} AND NOT retired"))

    def rejected_keys(self) -> frozenset[str]:
        """The `fold` keys of the rejected entries' spellings."""
        query = f"SELECT key FROM {SPELLINGS_WITH_HEADS} WHERE head.status = 'rejected' AND NOT retired"
        return frozenset(key for (key,) in self._rows(query))

    def entry(self, entry: int | str) -> Entry:
        with self._database.reading() as sql:
            return queries.entries(sql, [resolve(sql, entry)])[0]

    def entries(
        self, where: Filter = EVERYTHING, *, sort: Sort = "date", limit: int | None = None, offset: int = 0
    ) -> list[Entry]:
        with self._database.reading() as sql:
            self.check_categories(where.categories)
            return queries.entries(sql, queries.select(sql, where, sort, limit, offset))

    def entries_named(self, names: Iterable[str]) -> list[Entry]:
        """The entries that any of the spellings lead to, each once."""
        query = f"SELECT DISTINCT head.id FROM {SPELLINGS_WITH_HEADS} WHERE key {GIVEN} AND NOT retired"
        with self._database.reading() as sql:
            ids = sql.execute(query, (to_json([fold(storable(name)) for name in names]),))
            return queries.entries(sql, [entry for (entry,) in ids])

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

    def aliases(self, ids: Sequence[int]) -> dict[int, list[Alias]]:
        """Each entry's aliases, of any status."""
        with self._database.reading() as sql:
            return aliases.of_entries(sql, ids)

    def all_aliases(self, statuses: Sequence[AliasStatus], *, limit: int | None = None, offset: int = 0) -> list[Alias]:
        """Those of the most used entries first."""
        with self._database.reading() as sql:
            return aliases.with_status(sql, statuses, limit, offset)

    def alias_count(self, statuses: Sequence[AliasStatus]) -> int:
        with self._database.reading() as sql:
            return aliases.count(sql, statuses)

    def match(self, things: "Sequence[Thing]") -> "tuple[list[Thing], Grouping]":
        """Group things by what the posts and decisions show. They come back first, before the names that link them."""
        from hatsumimi.kb import linker

        with self._database.reading() as sql:
            return linker.match(sql, things)

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._database.reading() as sql:
            return sql.execute(query, values).fetchall()

    def _stored_categories(self) -> list[Category]:
        with self._database.reading() as sql:
            return decode(meta(sql, "categories"), type=list[Category])
