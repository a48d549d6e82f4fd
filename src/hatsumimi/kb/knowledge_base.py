"""The knowledge base as its users see it, with what `discover` needs of it. Each method is one transaction."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any

from msgspec.json import decode

from hatsumimi.kb import erasure, outbox, posts, titles
from hatsumimi.kb.database import StorageError, meta, to_json
from hatsumimi.kb.entry_editor import count_unsearched_spellings
from hatsumimi.kb.entry_reader import EVERYTHING, SPELLINGS_WITH_HEADS
from hatsumimi.kb.post_store import PostStore
from hatsumimi.kb.records import Checkpoint, Decision, Status
from hatsumimi.kb.watch_editor import WatchEditor
from hatsumimi.records import NewName, Post
from hatsumimi.text.fold import fold

__all__ = ["EVERYTHING", "KnowledgeBase"]

_SECONDS_BETWEEN_LINKS = 300


class KnowledgeBase(WatchEditor, PostStore):
    """One SQLite file, for one thread at a time. An `entry` argument is an id or any spelling."""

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
            count_unsearched_spellings(sql)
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
        query = f"SELECT key, {status}, own.name, head.name FROM {SPELLINGS_WITH_HEADS} GROUP BY key"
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
