"""The knowledge base as its users see it. Each method is one transaction."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import date
from os import PathLike
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any, Self

from msgspec.json import decode

from hatsumimi.categories import Categories, Category, default_categories
from hatsumimi.errors import HatsumimiError
from hatsumimi.kb import aliases, counts, edits, erasure, outbox, posts, queries, titles
from hatsumimi.kb.additions import checked
from hatsumimi.kb.database import GIVEN, WAIT_MS, Database, Locked, StorageError, meta, set_meta, to_json
from hatsumimi.kb.records import (
    Addition,
    Alias,
    AliasStatus,
    Changes,
    Checkpoint,
    Collected,
    DayCount,
    Decision,
    Entry,
    Filter,
    Keep,
    Sort,
    Status,
    Trend,
)
from hatsumimi.kb.spellings import checked_name, resolve, storable
from hatsumimi.records import Evidence, NewName, Post
from hatsumimi.text.fold import fold

# Whatever searches text imports NumPy and Numba, which reading entries does without.
if TYPE_CHECKING:
    from hatsumimi.kb.uses import Searcher
    from hatsumimi.names import Grouping, Thing
    from hatsumimi.text.native import Array

EVERYTHING = Filter()

_SECONDS_BETWEEN_REBUILDS, _SECONDS_BETWEEN_LINKS = 3600, 300

_SPELLINGS_WITH_HEADS = (
    "spellings JOIN entries own ON own.id = entry JOIN entries head ON head.id = coalesce(own.merged_into, own.id)"
)


class KnowledgeBase:
    """One SQLite file, for one thread at a time. An `entry` argument is an id or any spelling."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._log_holds_erased_text = False
        self._rebuilt_at = monotonic()
        self._unlinked_since: float | None = None
        self._searcher: Searcher | None = None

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

    def snapshot(self) -> AbstractContextManager[object]:
        """Within this block, all reads see the same moment."""
        return self._database.reading()

    def changes(self) -> Changes:
        with self._database.reading() as sql:
            return Changes(*(meta(sql, counter) for counter in Changes.__struct_fields__))

    def names(self) -> dict[str, list[str]]:
        """Each spelling that is not rejected, with its categories."""
        query = f"SELECT spelling, head.categories FROM {_SPELLINGS_WITH_HEADS} WHERE head.status != 'rejected'"
        with self._database.reading() as sql:
            return {spelling: decode(keys) for spelling, keys in sql.execute(f"{query} AND NOT retired")}

    def main_names(self) -> dict[str, str]:
        """For each of `names`, the name of its entry."""
        query = f"SELECT spelling, head.name FROM {_SPELLINGS_WITH_HEADS} WHERE head.status != 'rejected'"
        return dict(self._rows(f"{query} AND NOT retired"))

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

    def entries_named(self, names: Iterable[str]) -> list[Entry]:
        """The entries that any of the spellings lead to, each once."""
        query = f"SELECT DISTINCT head.id FROM {_SPELLINGS_WITH_HEADS} WHERE key {GIVEN} AND NOT retired"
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

    # People's decisions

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

    def merge(self, entries: Iterable[int | str], *, into: int | str) -> Entry:
        """Make entries variants of another, which then counts each post that uses any of them."""
        with self._database.writing() as sql:
            head = resolve(sql, into)
            with self._edit("merge") as edit:
                for given, entry in [(given, resolve(sql, given)) for given in entries]:
                    name = given if isinstance(given, str) and entry == head else self.entry(entry).name
                    if entry != head and resolve(sql, entry) != head:
                        edit.merge(entry, head)
                    elif entry == head:
                        edit.confirm(head, name, into if isinstance(into, str) else self.entry(head).name)
                    edit.note_alias(head, name, "accepted")
            return self.entry(head)

    def undo(self) -> tuple[str, list[Entry]] | None:
        """Take back the latest edit, if any; give what it was and the entries as they now are."""
        with self._database.writing() as sql:
            if (undone := edits.undo(sql)) is None:
                return None
            action, ids = undone
            _count_new_spellings(sql)
            return action, queries.entries(sql, list(dict.fromkeys(resolve(sql, entry) for entry in ids)))

    def forget(self, entries: Iterable[int | str]) -> None:
        """Erase entries, every post that holds them, and the undo history, for good. They may be found again."""
        with self._database.writing() as sql:
            ids = [resolve(sql, entry) for entry in entries]
            aliases.forget(sql, ids)
            erasure.forget(sql, ids)
        if not self._database.scrub(WAIT_MS // 3, rebuild=True):
            raise Locked(f"{self.path}: forgotten, but the text stays in its log until another program stops reading")

    def import_titles(self, names: Iterable[str], day: date) -> list[Entry]:
        """Make the names of a list of that day known, and give the entries that it has caught up with."""
        keys = titles.keys_of(names)
        if not keys:
            raise HatsumimiError("the title list holds no names; give a file with one name a line")
        with self._database.writing() as sql:
            return queries.entries(sql, titles.add_titles(sql, keys, day))

    # Aliases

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

    def decide_aliases(self, entry: int | str, names: Iterable[str], *, accepted: bool) -> Entry:
        """Say that names are, or are not, an entry's. The program never overrules it."""
        with self._database.writing() as sql:
            head = resolve(sql, entry)
            with self._edit("link" if accepted else "unlink") as edit:
                for name in map(checked_name, names):
                    (edit.link if accepted else edit.unlink)(head, name)
                    edit.note_alias(head, name, "accepted" if accepted else "rejected")
            return self.entry(head)

    def link(self, *, afresh: bool = False) -> None:
        """Make the sure links that the latest posts and entries show, or all posts, and suggest the doubtful ones."""
        from hatsumimi.kb import linker

        with self._database.writing() as sql:
            linker.link_latest(sql, afresh=afresh)
            _count_new_spellings(sql)
        self._unlinked_since = None

    def match(self, things: "Sequence[Thing]") -> "tuple[list[Thing], Grouping]":
        """Group things by what the posts and decisions show. They come back first, before the names that link them."""
        from hatsumimi.kb import linker

        with self._database.reading() as sql:
            return linker.match(sql, things)

    # Posts

    def posts(self) -> Iterator[Post]:
        """The posts whose text is kept, the latest to arrive first."""
        before = self.post_count() + 1
        while True:
            with self._database.reading() as sql:
                page = posts.latest_before(sql, before)
            if not page:
                return
            yield from page.values()
            before = min(page)

    def post_count(self) -> int:
        """How many posts were ever stored."""
        with self._database.reading() as sql:
            return int(meta(sql, "posts"))

    def store_posts(self, given: Sequence[Post], mentions: "Array") -> None:
        """Store and count posts that `discover` has not read; see `Checkpoint` for the mentions."""
        from hatsumimi.kb import checkpoints

        with self._database.writing() as sql:
            latest = meta(sql, "posts")
            checkpoints.store_posts(sql, given, [], mentions, discovered=False)
            self._search().count_posts(sql, after=latest)
            _count_new_spellings(sql)
            self._log_holds_erased_text |= erasure.expire(sql)
        self._scrub_if_due()

    def register(self, names: Iterable[Collected]) -> int:
        """Enter as `found` those of the names that have no entry, and give their number."""
        from hatsumimi.kb import checkpoints

        with self._database.writing() as sql:
            return checkpoints.register(sql, names)

    def keep(self, keep: Keep) -> None:
        """Set, for this and later runs, how long the text of posts stays."""
        with self._database.writing() as sql:
            set_meta(sql, keep=to_json(keep))
            self._log_holds_erased_text |= erasure.expire(sql)
        self._scrub_if_due()

    def recount(self) -> None:
        """Derive every entry's counts, days and evidence afresh."""
        with self._database.writing() as sql:
            counts.recount(sql, [entry for (entry,) in sql.execute("SELECT id FROM entries")])

    # For `discover`

    @contextmanager
    def discovery_lock(self) -> Iterator[None]:
        """Keep a second `discover` out; readers and people's edits go on. A run ends with `link`."""
        with self._database.discovery_lock():
            yield
            if self._unlinked_since is not None:
                with suppress(StorageError):  # The next run links these posts too.
                    self.link()

    def commit(self, checkpoint: Checkpoint) -> list[NewName]:
        """Store a checkpoint, and give the reports that were news: not rejected, added or reported before."""
        from hatsumimi.kb import checkpoints

        with self._database.writing() as sql:
            news = checkpoints.store(sql, checkpoint, self._search())
            withdrawn = erasure.withdrawn(sql, checkpoint.deleted_posts, checkpoint.deleted_authors)
            erasure.erase(sql, withdrawn)
            self._log_holds_erased_text |= erasure.expire(sql) or bool(withdrawn)
        self._scrub_if_due()
        if self._unlinked_since is None:
            self._unlinked_since = monotonic()
        elif monotonic() - self._unlinked_since > _SECONDS_BETWEEN_LINKS:
            self.link()
        return news

    def undelivered(self, request: int | None = None) -> list[NewName]:
        """The reports that were stored and never marked as delivered, or those that a request brought."""
        with self._database.reading() as sql:
            return outbox.waiting(sql, request)

    def mark_delivered(self, reports: Sequence[NewName]) -> None:
        if reports:
            with self._database.writing() as sql:
                outbox.mark_delivered(sql, reports)

    def discovered(self, keys: Sequence[int]) -> set[int]:
        """Those of the posts' keys that `discover` has read."""
        with self._database.reading() as sql:
            return {key for key, undiscovered in posts.stored_keys(sql, keys).items() if undiscovered is None}

    def read_in_format_1(self, digests: Sequence[int]) -> set[int]:
        """Those of the wordings that the file had counted before it was migrated."""
        query = "SELECT digest FROM json_each(?) CROSS JOIN format_1_wordings ON digest = value"
        return {digest for (digest,) in self._rows(query, to_json(digests))}

    def format_1_until(self) -> float | None:
        """The Unix time of the latest of those posts; None if there are none."""
        with self._database.reading() as sql:
            has_any = sql.execute("SELECT 1 FROM format_1_wordings").fetchone()
            return float(meta(sql, "format_1_until")) if has_any else None

    def witness(self, serial: int) -> Post | None:
        with self._database.reading() as sql:
            return posts.by_serial(sql, serial)

    def detector_state(self) -> Mapping[str, bytes]:
        from hatsumimi.kb.detector_state import SavedState

        with self._database.reading() as sql:
            return SavedState(sql)

    def positions(self) -> dict[str, Any]:
        with self._database.reading() as sql:
            return {source: decode(place) for source, place in sql.execute("SELECT source, position FROM positions")}

    def keys(self) -> dict[str, Status]:
        """The `fold` key of every spelling; none is to be reported again. A mended boundary counts as rejected."""
        status = "CASE WHEN min(retired) THEN 'rejected' ELSE head.status END"
        query = f"SELECT key, {status}, own.name, head.name FROM {_SPELLINGS_WITH_HEADS} GROUP BY key"
        # An alias that the program linked is still to be reported.
        linked = {key for (key,) in self._rows("SELECT key FROM aliases WHERE status = 'linked'")}
        return {
            key: its_status
            for key, its_status, *names in self._rows(query)
            if key not in linked or its_status == "rejected" or key in map(fold, names)
        }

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

    def _search(self) -> "Searcher":
        from hatsumimi.kb.uses import Searcher

        self._searcher = self._searcher or Searcher()
        return self._searcher

    def _scrub_if_due(self) -> None:
        if self._log_holds_erased_text:
            if rebuild := monotonic() - self._rebuilt_at > _SECONDS_BETWEEN_REBUILDS:
                self._rebuilt_at = monotonic()
            self._log_holds_erased_text = not self._database.scrub(100, rebuild=rebuild)

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._database.reading() as sql:
            return sql.execute(query, values).fetchall()

    def _stored_categories(self) -> list[Category]:
        with self._database.reading() as sql:
            return decode(meta(sql, "categories"), type=list[Category])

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
            _count_new_spellings(sql)


def _count_new_spellings(sql: sqlite3.Connection) -> None:
    if meta(sql, "posts") and sql.execute("SELECT 1 FROM spellings WHERE hash IS NULL").fetchone():
        from hatsumimi.kb.uses import count_new_spellings

        count_new_spellings(sql)
