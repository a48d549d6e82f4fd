"""Discovery as Python users, the command and the HTTP API call it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, nullcontext
from datetime import datetime, timedelta
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from threading import Lock
from time import monotonic
from typing import Any, Self, get_args

import numpy as np

from hatsumimi.discovery.copies import RecentTexts, are_fresh, is_repost
from hatsumimi.discovery.detector import Detector
from hatsumimi.discovery.known import Known
from hatsumimi.discovery.post_log import PostLog
from hatsumimi.discovery.settings import FREQUENT, Frequent, Method, Settings, parse_warm_up
from hatsumimi.discovery.uses import Observations
from hatsumimi.errors import HatsumimiError
from hatsumimi.kb import KnowledgeBase
from hatsumimi.kb.posts import key_of
from hatsumimi.pipeline.given import PostLike, parse_keep, post_of, several, with_zone
from hatsumimi.pipeline.methods import judge_for, observer_for
from hatsumimi.pipeline.recorder import Recorder
from hatsumimi.records import NewName, Novelty, Post
from hatsumimi.runners import InProcess, Runner, map_paired
from hatsumimi.sources import Batch, Positions, Source, by_time, read_names
from hatsumimi.sources.background import Background
from hatsumimi.sources.base import ALREADY_READ
from hatsumimi.tagging.folder import BUNDLED
from hatsumimi.tagging.model import Model

StrPath = str | PathLike[str]
_Unread = tuple[Batch, list[int]]

CHECKPOINT_SECONDS = 5.0
_CHECKPOINT_CHARS = 2_000_000
_BATCHES_AHEAD = 3
_POSTS_AT_A_TIME = 500


class Discoverer:
    """Takes posts in order, and reports each new name once. Safe to share between threads.

    With `db` it goes on from where the last run stopped, and holds the file's discovery lock until it is closed.
    `novelty` and `names_only` choose the reports that it gives; `db` takes all.
    """

    def __init__(
        self,
        *,
        known: Iterable[str] = (),
        known_files: Iterable[StrPath] = (),
        builtin: bool = True,
        db: StrPath | None = None,
        keep: str | timedelta | None = None,
        model: StrPath | None = None,
        threshold: float | None = None,
        novelty: Novelty | None = None,
        names_only: bool = False,
        warm_up: str | timedelta | datetime | int | None = None,
        method: Method | str = Method.DEFAULT,
        frequent: Frequent = FREQUENT,
        guess_readings: bool = True,
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise HatsumimiError(f"the threshold {threshold} is not a probability; give one from 0 to 1")
        if method not in tuple(Method):
            raise HatsumimiError(f"unknown method {method!r}; use {' or '.join(Method)}")
        if novelty not in (None, *get_args(Novelty)):
            raise HatsumimiError(f"unknown novelty {novelty!r}; use {' or '.join(get_args(Novelty))}")
        self._wanted = novelty, names_only
        if isinstance(warm_up, datetime):
            warm_up = with_zone(warm_up)
        if keep is not None and db is None:
            raise HatsumimiError("--keep says how long a knowledge base keeps posts; give --db too")
        kept = None if keep is None else parse_keep(keep)
        length = parse_warm_up(warm_up) if isinstance(warm_up, str) else warm_up
        self._settings = settings = Settings(threshold, length, Method(method), frequent, guess_readings)
        lists = [known if isinstance(known, str) else "\n".join(known), *(read_names(Path(f)) for f in known_files)]
        folder, known_names = BUNDLED if model is None else Path(model), Known.build(lists, builtin=builtin)
        self._model = Model(folder)
        self._judge = judge_for(self._model, settings, lists)
        self._observer = observer_for(self._model, known_names, settings)
        self._make_observer = partial(_observer_in_worker, folder, known_names, settings)
        self._lock, self._posts = Lock(), 0
        self._kb: KnowledgeBase | None = None
        with ExitStack() as self._resources:
            if db is not None:
                self._kb = self._open(db)
                self._resources.enter_context(self._kb.discovery_lock())
            self._resume()
            if self._kb:
                # Only now is it certain that the file takes this model.
                self._kb.add_categories(self._model.categories)
                if kept is not None:
                    self._kb.keep(kept)
            self._resources = self._resources.pop_all()

    def feed(self, posts: Iterable[PostLike]) -> list[NewName]:
        """The names that these posts make sure. With `db`, all is stored on return."""
        with self._lock:
            news = self._feed(self._checked(posts))
            self._mark_delivered(news)
            return self._chosen(news)

    def answer(self, posts: Iterable[PostLike]) -> list[NewName]:
        """`feed` for a caller that may never get the result: with `db`, the same posts again bring the same names."""
        with self._lock:
            checked = self._checked(posts)
            if not self._kb:
                return self._chosen(self._feed(checked))
            request = key_of(Post(" ".join(str(key_of(post)) for post in checked)))
            earlier = self._kb.undelivered(request)
            return self._chosen(earlier + self._feed(checked, request))

    def stream(self, posts: Iterable[PostLike]) -> Iterator[NewName]:
        """`feed` for posts without end. With `db`, reports that the caller never takes wait for the next run."""
        waiting = iter(several(posts))
        while chunk := list(islice(waiting, _POSTS_AT_A_TIME)):
            with self._lock:
                news = self._feed(self._checked(chunk))
            taken = []
            try:
                for report in news:
                    taken.append(report)
                    if report.passes(*self._wanted):
                        yield report
            finally:
                with self._lock:
                    self._mark_delivered(taken)

    def positions(self) -> Positions | None:
        """For `open_sources`."""
        return self._kb.positions() if self._kb else None

    def run(self, sources: Sequence[Source], runner: Runner | None = None) -> Iterator[tuple[Batch, list[NewName]]]:
        """Read sources to their end. Gives each batch with the names to report by then, which `db` holds already.

        Names count as delivered once the caller comes back for more.
        """
        with self._lock:
            for batch, news in self._run(sources, runner or InProcess()):
                yield batch, self._chosen(news)
                self._mark_delivered(news)

    def close(self) -> None:
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self, db: StrPath) -> KnowledgeBase:
        is_new = not Path(db).is_file() or not Path(db).stat().st_size
        kb = KnowledgeBase.open(db, create=True, categories=self._model.categories if is_new else None)
        return self._resources.enter_context(kb)

    def _resume(self) -> None:
        saved = self._kb.detector_state() if self._kb else {}
        self._recorder, self._log = Recorder(self._kb, self._model) if self._kb else None, PostLog()
        try:
            self._detector = Detector(self._model, self._judge, self._settings, saved, self._recorder or self._log)
            self._wordings = RecentTexts(saved)
        except (ValueError, IndexError, TypeError) as error:
            cure = "restore the file from a backup, or move its names to a new one with `export csv` and `kb add`"
            raise HatsumimiError(f"{self._kb and self._kb.path}: the detector's state is damaged; {cure}") from error
        self._is_whole = True

    def _checked(self, posts: Iterable[PostLike]) -> list[Post]:
        """All are checked first, so that a bad post refuses the whole call and no report is lost."""
        checked = []
        for given in several(posts):
            self._posts += 1
            if post := post_of(given, self._posts):
                # A knowledge base numbers posts itself, across runs.
                post.id = self._posts if post.id is None and not self._kb else post.id
                checked.append(post)
        return checked

    def _feed(self, posts: Sequence[Post], request: int | None = None) -> list[NewName]:
        news = self._kb.undelivered() if self._kb and request is None else []
        for first in range(0, len(posts), _POSTS_AT_A_TIME):
            batch, keys = _unread(self._kb, Batch(list(posts[first : first + _POSTS_AT_A_TIME])))
            news += self._take(batch, keys, self._observer(_texts((batch, keys))))
        return news + self._commit(request)

    def _run(self, sources: Sequence[Source], runner: Runner) -> Iterator[tuple[Batch, list[NewName]]]:
        make_observer = (lambda: self._observer) if isinstance(runner, InProcess) else self._make_observer
        may_pause = any(source.live or source.size is None for source in sources)
        if self._kb and (undelivered := self._kb.undelivered()):
            yield Batch(), undelivered
        due = monotonic() + CHECKPOINT_SECONDS
        try:
            with ExitStack() as stack:
                observed: Iterable[tuple[_Unread, Observations]]
                observed = map_paired(
                    runner, make_observer, _all_unread(self._kb.path if self._kb else None, sources), _texts
                )
                if self._kb and not may_pause:  # Tagging goes on while SQLite writes.
                    observed = stack.enter_context(Background([observed], _BATCHES_AHEAD))
                for (batch, keys), seen in observed:
                    news = self._take(batch, keys, seen)
                    is_full = self._recorder and self._recorder.chars >= _CHECKPOINT_CHARS
                    if may_pause or is_full or batch.deletions or monotonic() >= due:
                        news += self._commit()
                        due = monotonic() + CHECKPOINT_SECONDS
                    yield batch, news
        except (KeyboardInterrupt, HatsumimiError):
            yield Batch(), self._commit()
            raise
        yield Batch(), self._commit()

    def _take(self, batch: Batch, keys: Sequence[int], seen: Observations) -> list[NewName]:
        """Without `db`, gives the batch's reports; with it they wait for the commit."""
        if not self._is_whole and self._kb:
            self._resume()
        self._is_whole = False
        if self._recorder:
            self._record(self._recorder, batch, keys, seen)
            news = []
        else:
            is_fresh, skipped = are_fresh(_texts((batch, [])), seen.digests, self._wordings.first_sight)
            batch.skipped += skipped
            news = [report.new_name for report in self._detector.step(batch.posts, seen, is_fresh).reports]
            self._log.delete(batch.deletions)
        self._is_whole = True
        return news

    def _record(self, recorder: Recorder, batch: Batch, keys: Sequence[int], seen: Observations) -> None:
        """Every new post is stored, but the detector hears each wording once."""
        recorder.catch_up(self._detector)
        posts, index = batch.posts, recorder.take_posts(batch.posts, keys, seen)
        is_fresh = (index >= 0) & ~recorder.met_in_format_1(posts, index, seen.digests)
        rows = np.flatnonzero(is_fresh)
        texts = [posts[row].text for row in rows.tolist()]
        is_fresh[rows] = are_fresh(texts, seen.digests[rows], self._wordings.first_sight)[0]
        recorder.take_results(batch, index, self._detector.step(posts, seen, is_fresh), self._detector.feedback)
        for row in np.flatnonzero(index < 0).tolist():
            batch.skipped["repost" if is_repost(posts[row].text) else ALREADY_READ] += 1
        batch.posts = [post for post, place in zip(posts, index.tolist(), strict=True) if place >= 0]

    def _commit(self, request: int | None = None) -> list[NewName]:
        """A batch that was cut short leaves a state that no post ends in; then the last checkpoint stands."""
        if not (self._recorder and self._recorder.is_pending and self._is_whole):
            return []
        self._is_whole = False
        news = self._recorder.commit(self._detector.changes() | self._wordings.changes(), request)
        self._is_whole = True
        return news

    def _chosen(self, news: Sequence[NewName]) -> list[NewName]:
        return [report for report in news if report.passes(*self._wanted)]

    def _mark_delivered(self, news: Sequence[NewName]) -> None:
        if self._kb:
            self._kb.mark_delivered(news)


def discover(posts: Iterable[PostLike], **options: Any) -> Iterator[NewName]:
    """The new names in posts, as they become sure. The options are those of `Discoverer`."""
    with Discoverer(**options) as discoverer:
        yield from discoverer.stream(posts)


def _all_unread(db: Path | None, sources: Sequence[Source]) -> Iterator[_Unread]:
    """It may run in another thread, so it has a connection of its own."""
    with KnowledgeBase.open(db) if db else nullcontext() as kb:
        for batch in by_time(sources):
            yield _unread(kb, batch)


def _unread(kb: KnowledgeBase | None, batch: Batch) -> _Unread:
    """The batch less the posts that a commit has stored, which need no tagging; and its posts' keys."""
    if kb is None:
        return batch, []
    keys = [*map(key_of, batch.posts)]
    if read := kb.discovered(keys):
        batch.posts = [post for post, key in zip(batch.posts, keys, strict=True) if key not in read]
        batch.skipped[ALREADY_READ] += len(keys) - len(batch.posts)
    return batch, [key for key in keys if key not in read]


def _texts(unread: _Unread) -> list[str]:
    return [post.text for post in unread[0].posts]


def _observer_in_worker(folder: Path, known: Known, settings: Settings) -> Callable[[Sequence[str]], Observations]:
    return observer_for(Model(folder), known, settings)
