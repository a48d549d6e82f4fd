"""Discovery as Python users, the command and the HTTP API call it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from datetime import datetime, timedelta
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from threading import Lock
from time import monotonic
from typing import Any, Self

from msgspec.structs import replace

from hatsumimi.discovery.copies import RecentTexts, are_fresh
from hatsumimi.discovery.detector import Detector
from hatsumimi.discovery.known import Known
from hatsumimi.discovery.methods import judge_for, observer_for
from hatsumimi.discovery.settings import FREQUENT, Frequent, Method, Settings, parse_warm_up
from hatsumimi.discovery.uses import Observations
from hatsumimi.errors import HatsumimiError
from hatsumimi.kb import KnowledgeBase
from hatsumimi.pipeline.recorder import Recorder
from hatsumimi.records import JAPAN, NewName, Post
from hatsumimi.runners import InProcess, Runner, map_paired
from hatsumimi.sources import Batch, Positions, Source, by_time, parse_time, read_names
from hatsumimi.tagging.folder import BUNDLED
from hatsumimi.tagging.model import Model

StrPath = str | PathLike[str]
PostLike = Post | str | Mapping[str, Any]
"""A post, its text alone, or a mapping with `text` and any of `id`, `time`, `author` and `url`."""

CHECKPOINT_SECONDS = 3.0
_CHECKPOINT_POSTS = 50_000
_POSTS_AT_A_TIME = 500


class Discoverer:
    """Takes posts in order, and reports each new name once. Safe to share between threads.

    With `db` it goes on from where the last run stopped, and holds the file's discovery lock until it is closed.
    """

    def __init__(
        self,
        *,
        known: Iterable[str] = (),
        known_files: Iterable[StrPath] = (),
        builtin: bool = True,
        db: StrPath | None = None,
        model: StrPath | None = None,
        threshold: float | None = None,
        warm_up: str | timedelta | datetime | int | None = None,
        method: Method | str = Method.DEFAULT,
        frequent: Frequent = FREQUENT,
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise HatsumimiError(f"the threshold {threshold} is not a probability; give one from 0 to 1")
        if method not in tuple(Method):
            raise HatsumimiError(f"unknown method {method!r}; use {' or '.join(Method)}")
        if isinstance(warm_up, datetime):
            warm_up = _with_zone(warm_up)
        length = parse_warm_up(warm_up) if isinstance(warm_up, str) else warm_up
        self._settings = settings = Settings(threshold, length, Method(method), frequent)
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
                kb = KnowledgeBase.open(db, create=True, categories=self._model.categories)
                self._kb = self._resources.enter_context(kb)
                self._resources.enter_context(kb.discovery_lock())
            self._resume()
            self._resources = self._resources.pop_all()

    def feed(self, posts: Iterable[PostLike]) -> list[NewName]:
        """The names that these posts make sure. With `db`, all is stored on return."""
        with self._lock:
            # All are checked first, so that a bad post refuses the whole call and no report is lost.
            waiting, news = iter([self._post_of(post) for post in _several(posts)]), []
            while chunk := list(islice(waiting, _POSTS_AT_A_TIME)):
                news += self._take(Batch(chunk), self._observer([post.text for post in chunk]))
            return news + self._commit()

    def positions(self) -> Positions | None:
        """For `open_sources`."""
        return self._kb.positions() if self._kb else None

    def run(self, sources: Sequence[Source], runner: Runner | None = None) -> Iterator[tuple[Batch, list[NewName]]]:
        """Read sources to their end. Gives each batch with the names to report by then, which `db` holds already."""
        in_process = runner is None or isinstance(runner, InProcess)
        make_observer = (lambda: self._observer) if in_process else self._make_observer
        may_pause = any(source.live or source.size is None for source in sources)
        with self._lock:
            committed, waiting = monotonic(), 0
            try:
                for batch, seen in map_paired(runner or InProcess(), make_observer, by_time(sources), _texts):
                    news, waiting = self._take(batch, seen), waiting + len(batch.posts)
                    if may_pause or waiting >= _CHECKPOINT_POSTS or monotonic() - committed >= CHECKPOINT_SECONDS:
                        news += self._commit()
                        committed, waiting = monotonic(), 0
                    yield batch, news
            except (KeyboardInterrupt, HatsumimiError):
                yield Batch(), self._commit()
                raise
            yield Batch(), self._commit()

    def close(self) -> None:
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _resume(self) -> None:
        saved = self._kb.detector_state() if self._kb else {}
        try:
            self._detector = Detector(self._model, self._judge, self._settings, saved)
        except (ValueError, IndexError, TypeError) as error:
            cure = "restore the file from a backup, or move its names to a new one with `export csv` and `kb add`"
            raise HatsumimiError(f"{self._kb and self._kb.path}: the detector's state is damaged; {cure}") from error
        self._recorder = Recorder(self._kb, self._detector, self._model) if self._kb else None
        self._seen_texts = self._recorder or RecentTexts()
        self._is_whole = True

    def _take(self, batch: Batch, seen: Observations) -> list[NewName]:
        """Without `db`, gives the batch's reports; with it they wait for the commit."""
        if not self._is_whole and self._kb:
            self._resume()
        self._is_whole = False
        if self._recorder:
            self._recorder.catch_up()
        is_fresh, skipped = are_fresh(_texts(batch), seen.digests, self._seen_texts.first_sight)
        batch.skipped += skipped
        step = self._detector.step(batch.posts, seen, is_fresh)
        self._detector.log.delete(batch.deletions)
        if self._recorder:
            self._recorder.add(batch, step)
        self._is_whole = True
        return [] if self._recorder else [report.new_name for report in step.reports]

    def _commit(self) -> list[NewName]:
        """A batch that was cut short leaves a state that no post ends in; then the last checkpoint stands."""
        if not (self._recorder and self._recorder.is_pending and self._is_whole):
            return []
        self._is_whole = False
        news = self._recorder.commit()
        self._is_whole = True
        return news

    def _post_of(self, given: PostLike) -> Post:
        self._posts += 1
        if isinstance(given, Post):
            post = given
        elif isinstance(given, Mapping):
            if "text" not in given:
                raise HatsumimiError(f"post {self._posts} has no 'text'; give each post its text under that key")
            author = given.get("author")
            post = Post(given["text"], given.get("id"), given.get("time"), author and str(author), given.get("url"))
        else:
            post = Post(given)
        try:
            time = post.time and (_with_zone(post.time) if isinstance(post.time, datetime) else parse_time(post.time))
        except ValueError as error:
            raise HatsumimiError(f"post {self._posts}: {error}") from None
        text = post.text if isinstance(post.text, str) else ""
        return replace(post, text=text, id=self._posts if post.id is None else post.id, time=time or None)


def discover(posts: Iterable[PostLike], **options: Any) -> Iterator[NewName]:
    """The new names in posts, as they become sure. The options are those of `Discoverer`."""
    with Discoverer(**options) as discoverer:
        waiting = iter(_several(posts))
        while chunk := list(islice(waiting, _POSTS_AT_A_TIME)):
            yield from discoverer.feed(chunk)


def _several(posts: Iterable[PostLike]) -> Iterable[PostLike]:
    """One post may be given by itself."""
    return [posts] if isinstance(posts, Post | str | Mapping) else posts


def _with_zone(time: datetime) -> datetime:
    return time if time.tzinfo else time.replace(tzinfo=JAPAN)


def _texts(batch: Batch) -> list[str]:
    return [post.text for post in batch.posts]


def _observer_in_worker(folder: Path, known: Known, settings: Settings) -> Callable[[Sequence[str]], Observations]:
    return observer_for(Model(folder), known, settings)
