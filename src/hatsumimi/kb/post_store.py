"""Storing posts, and linking what they show."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING

from hatsumimi.kb import counts, erasure, posts
from hatsumimi.kb.database import Database, meta, set_meta, to_json
from hatsumimi.kb.entry_editor import count_unsearched_spellings
from hatsumimi.kb.entry_reader import EntryReader
from hatsumimi.kb.records import Collected, Keep
from hatsumimi.records import Post

# Whatever searches text imports NumPy and Numba, which reading entries does without.
if TYPE_CHECKING:
    from hatsumimi.kb.facts import Facts
    from hatsumimi.kb.uses import Searcher
    from hatsumimi.text.native import Array

_SECONDS_BETWEEN_REBUILDS = 3600


class PostStore(EntryReader):
    """The part of `KnowledgeBase` that holds posts."""

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._log_holds_erased_text = False
        self._rebuilt_at = monotonic()
        self._unlinked_since: float | None = None
        self._searcher: Searcher | None = None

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

    @contextmanager
    def facts(self) -> "Iterator[Facts]":
        """What reports are made of, all of one moment."""
        from hatsumimi.kb.facts import Facts

        with self._database.reading() as sql:
            yield Facts(sql)

    def store_posts(self, given: Sequence[Post], mentions: "Array") -> None:
        """Store and count posts that `discover` has not read; see `Checkpoint` for the mentions."""
        from hatsumimi.kb import checkpoints

        with self._database.writing() as sql:
            latest = meta(sql, "posts")
            checkpoints.store_posts(sql, given, [], mentions, discovered=False)
            self._search().count_posts(sql, after=latest)
            count_unsearched_spellings(sql)
            self._log_holds_erased_text |= erasure.expire(sql)
        self._scrub_if_due()

    def register(self, names: Iterable[Collected]) -> int:
        """Enter as `found` those of the names that have no entry, and give their number."""
        from hatsumimi.kb import checkpoints

        with self._database.writing() as sql:
            return checkpoints.register(sql, names)

    def link(self, *, afresh: bool = False) -> None:
        """Make the sure links that the latest posts and entries show, or all posts, and suggest the doubtful ones."""
        from hatsumimi.kb import linker

        with self._database.writing() as sql:
            linker.link_latest(sql, afresh=afresh)
            count_unsearched_spellings(sql)
        self._unlinked_since = None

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

    def _search(self) -> "Searcher":
        from hatsumimi.kb.uses import Searcher

        self._searcher = self._searcher or Searcher()
        return self._searcher

    def _scrub_if_due(self) -> None:
        if self._log_holds_erased_text:
            if rebuild := monotonic() - self._rebuilt_at > _SECONDS_BETWEEN_REBUILDS:
                self._rebuilt_at = monotonic()
            self._log_holds_erased_text = not self._database.scrub(100, rebuild=rebuild)
