"""Watching an entry, and teaching which posts are about it."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from hatsumimi.errors import HatsumimiError
from hatsumimi.kb import posts, subjects
from hatsumimi.kb.entry_editor import EntryEditor
from hatsumimi.kb.records import Addition, Entry
from hatsumimi.kb.spellings import NoSuchEntry, resolve, storable
from hatsumimi.records import Mention, Post, Subject

if TYPE_CHECKING:
    from hatsumimi.watching.judge import Watch

_POSTS_AT_A_TIME, _POSTS_TO_ASK_FROM = 1000, 3000


class WatchEditor(EntryEditor):
    """The part of `KnowledgeBase` for watched entries."""

    def watch(self, entry: int | str, about: str = "", *, category: str | None = None) -> Entry:
        """Count for an entry only the posts about its thing. With `category`, a name without an entry gets one."""
        with self._database.writing() as sql:
            try:
                head = resolve(sql, entry)
            except NoSuchEntry:
                if category is None or not isinstance(entry, str):
                    raise
                return self.entry(self.add([Addition(entry, category, about=about)])[0])
            with self._edit("watch") as edit:
                edit.set(head, status="accepted")
                edit.set_about(head, about)
            return self.entry(head)

    def unwatch(self, entry: int | str) -> Entry:
        """Count its spellings again. What it was taught stays, for when it is watched again."""
        with self._database.writing() as sql:
            head = resolve(sql, entry)
            with self._edit("unwatch") as edit:
                edit.set(head, about=None)
            return self.entry(head)

    def teach(self, entry: int | str, examples: Iterable[tuple[str, bool]]) -> Entry:
        """Say of texts whether they are about an entry's thing, and watch it. A later answer replaces an earlier."""
        answers = {" ".join(storable(text).split()): bool(is_about) for text, is_about in examples}
        if any(len(text) > subjects.MAX_EXAMPLE_CHARS for text in answers):
            raise HatsumimiError(f"an example is over {subjects.MAX_EXAMPLE_CHARS:,} characters; give a part of it")
        with self._database.writing() as sql:
            head = resolve(sql, entry)
            subject = subjects.subject_of(sql, head)
            if len(dict(subject.examples) | answers) > subjects.MAX_EXAMPLES:
                raise HatsumimiError(f"an entry learns from at most {subjects.MAX_EXAMPLES:,} examples; give fewer")
            with self._edit("teach") as edit:
                edit.set_about(head, subject.about)
                edit.teach(head, answers)
            return self.entry(head)

    def subject(self, entry: int | str) -> Subject:
        with self._database.reading() as sql:
            return subjects.subject_of(sql, resolve(sql, entry))

    def subjects(self) -> list[Subject]:
        """Those of the watched entries."""
        with self._database.reading() as sql:
            return [*subjects.watched(sql).values()]

    def judge(self, entry: int | str) -> "Watch":
        """What tells the texts about an entry's thing from the others, as it now stands."""
        from hatsumimi.kb.judging import watch_of

        return watch_of(self.subject(entry))

    def judged_posts(self, entry: int | str, min_score: float = 0.5) -> Iterator[tuple[Post, list[Mention]]]:
        """The stored posts about an entry's thing, with its uses; the latest to arrive first."""
        from hatsumimi.kb import sieve

        watch = self.judge(entry)
        with self._database.reading() as sql:
            portions = sieve.texts_that_may_hold(sql, watch.spellings)
            ids = [ids[text] for ids, texts in portions for text in watch.texts_with_any(texts)]
        for stop in range(len(ids), 0, -_POSTS_AT_A_TIME):
            with self._database.reading() as sql:
                stored = posts.by_id(sql, ids[max(stop - _POSTS_AT_A_TIME, 0) : stop][::-1]).values()
            found = zip(stored, watch.uses([post.text for post in stored], min_score), strict=True)
            yield from ((post, uses) for post, uses in found if uses)

    def questions(self, entry: int | str, limit: int = 10) -> list[tuple[Post, list[Mention]]]:
        """Among the latest stored posts with its spellings, those that the judge is least sure of."""
        from hatsumimi.watching.judge import least_sure

        return least_sure(islice(self.judged_posts(entry, 0), _POSTS_TO_ASK_FROM), limit)
