"""The in-order stage: from observations to reports. Its output does not depend on how the posts were batched."""

import zlib
from collections.abc import Mapping, Sequence
from datetime import timedelta
from math import nan
from typing import NamedTuple, Protocol

import msgspec
import numpy as np

from hatsumimi.discovery.features import Cases
from hatsumimi.discovery.feedback import Feedback, sigmoid
from hatsumimi.discovery.journal import Rows
from hatsumimi.discovery.judge import Judgement
from hatsumimi.discovery.key_set import KeySet
from hatsumimi.discovery.ngrams import BloomFilter
from hatsumimi.discovery.post_log import PostLog, Witnesses
from hatsumimi.discovery.reports import DueCandidates, Report, Reporter
from hatsumimi.discovery.settings import Settings
from hatsumimi.discovery.tally import POST, Limits, Tally
from hatsumimi.discovery.uses import Observations, ReadBatch
from hatsumimi.discovery.warm_up import WarmUp
from hatsumimi.discovery.watching import follows, grouped, other_uses
from hatsumimi.errors import HatsumimiError
from hatsumimi.records import Post
from hatsumimi.tagging.model import Model
from hatsumimi.text.native import Array

_PROGRESS = "progress"
_STATE_VERSION = 3
_MENTIONS_TO_REVISE = 5
EARLY_WITNESSES = 12
"""How a name arrives shows in so many posts; later ones leave its novelty as it is."""
_FILTER_CAPACITY = 400_000


class Judge(Protocol):
    """What differs between the default detector and the paper's."""

    threshold: float
    limits: Limits

    def has_support(self, cases: Cases) -> Array: ...
    def judge(self, cases: Cases, posts: Sequence[Post], text: ReadBatch) -> Judgement: ...
    def signs(self, cases: Cases) -> dict[str, Array]: ...


class Tallied(NamedTuple):
    numbers: Array
    """A row of `tally.POST` for each post."""
    clearest: Array
    """The clearest use of each string in each post."""
    groups: Array
    """Which of those speak for a candidate."""
    cases: Cases
    """Those candidates, as they then stood."""


class DetectorStep(NamedTuple):
    """What one batch brought."""

    reports: list[Report]
    sightings: Array
    """The clearest use in each post of each name that had been reported before that post."""
    categories: Array
    """For each sighting, the category that the name's mentions favour by then, or -1."""
    novelties: Array
    """For each sighting, the probability by then that the name is emerging, or -1 once that is settled."""
    serials: Array
    """Each post's place in the stream; 0 for one that was not fresh."""


class _Progress(msgspec.Struct):
    version: int
    method: str
    categories: list[str]
    posts: int = 0
    latest: float = 0.0


class Detector:
    def __init__(
        self, model: Model, judge: Judge, settings: Settings, saved: Mapping[str, bytes], log: Witnesses | None = None
    ) -> None:
        """`saved` is what `changes` gave, or empty. It holds no text: that is the log's."""
        self.feedback = Feedback()
        self._judge = judge
        self._threshold = judge.threshold if settings.threshold is None else settings.threshold
        self._progress = _resumed(_Progress(_STATE_VERSION, settings.method, [*model.categories.keys]), saved)
        self._tally = Tally(judge.limits, saved)
        self._reporter = Reporter(model, log or PostLog(), guess_readings=settings.guess_readings)
        self._counted, self._silent = KeySet(), KeySet()
        self._warm_up = WarmUp(settings.warm_up, saved)
        self._watched = self._new_filter()

    def know(self, counted: Array, silent: Array) -> None:
        """Never report the names of these keys, and give the sightings of the first. Replaces all reported so far."""
        self._watched.add(counted[~self._counted.has(counted)])
        self._counted, self._silent = KeySet(counted), KeySet(silent)

    def tally(self, posts: Sequence[Post], seen: Observations, is_fresh: Array) -> Tallied:
        """Count the fresh posts of a batch, in order, and judge nothing."""
        numbers = self._numbered(posts, seen, is_fresh)
        uses, starts = self._grouped_uses(seen, is_fresh)
        groups, histories = self._tally.add(uses, starts, numbers)
        clearest = uses.take(starts[:-1])
        return Tallied(numbers, clearest, groups, Cases(histories, clearest.take(groups)))

    def step(self, posts: Sequence[Post], seen: Observations, is_fresh: Array) -> DetectorStep:
        """Take in the fresh posts of a batch, in order."""
        numbers, clearest, groups, cases = self.tally(posts, seen, is_fresh)
        histories, is_counted = cases.history, self._counted.has(cases.use["key"])
        is_open = ~is_counted & ~self._silent.has(cases.use["key"]) & ~self._warm_up.covers(cases.use, numbers)
        is_witness = histories["serials"].max(axis=1, initial=0) == histories["last"]
        is_arriving = is_witness & (histories["witnesses"] <= EARLY_WITNESSES)
        has_support = self._judge.has_support(cases)
        judged = np.flatnonzero(has_support & (is_open | is_counted & is_arriving))
        verdicts, novelties = None, np.full(len(clearest), -1.0)
        if len(judged):
            judgement = self._judge.judge(supported := cases.take(judged), posts, seen.text)
            verdicts = self._verdicts(supported, judgement, is_open[judged])
            novelties[groups[judged]] = np.where(is_arriving[judged], judgement.novelty.round(3), -1)

        due = verdicts.cases.use if verdicts else clearest[:0]
        is_sighting = self._counted.has(clearest["key"]) | follows(clearest, due["key"], due["text"] + 1)
        self._counted.add(due["key"])
        to_keep = np.unique(cases.use["text"][is_open & is_witness & ~is_sighting[groups]])
        reports = self._reporter.report(verdicts, posts, numbers["serial"], to_keep, self.feedback)
        favoured = np.full(len(clearest), -1)
        favoured[groups] = np.where(histories["mentions"] >= _MENTIONS_TO_REVISE, self._reporter.leading(histories), -1)
        sightings = clearest.compress(is_sighting)
        return DetectorStep(reports, sightings, favoured[is_sighting], novelties[is_sighting], numbers["serial"])

    def changes(self) -> Rows:
        """The state that has changed since the last call."""
        parts = self._tally.changes() | self._warm_up.changes()
        return parts | {_PROGRESS: msgspec.json.encode(self._progress)}

    def _numbered(self, posts: Sequence[Post], seen: Observations, is_fresh: Array) -> Array:
        progress = self._progress
        numbers = np.zeros(len(posts), POST)
        numbers["serial"] = (progress.posts + np.cumsum(is_fresh)) * is_fresh
        numbers["sketch"] = seen.sketches
        numbers["seconds"] = seconds = np.array([post.time.timestamp() if post.time else nan for post in posts])
        numbers["zone"] = [((post.time and post.time.utcoffset()) or timedelta()).total_seconds() for post in posts]
        numbers["hour"] = np.nan_to_num(seconds) // 3600
        numbers["author"] = [zlib.crc32((post.author or "").encode(errors="surrogatepass")) for post in posts]
        # A late post never turns the clock back.
        latest = np.fmax.accumulate(np.append(progress.latest, np.where(is_fresh, seconds, nan)))
        numbers["clock"] = latest[1:] if self._judge.limits.period_is_seconds else numbers["serial"]
        progress.posts, progress.latest = progress.posts + int(is_fresh.sum()), float(latest[-1])
        return numbers

    def _grouped_uses(self, seen: Observations, is_fresh: Array) -> tuple[Array, Array]:
        """The proposals, with all other places where a watched string stands."""
        if self._watched.added > _FILTER_CAPACITY:
            self._watched = self._new_filter()
        self._watched.add(seen.proposals["key"])
        return grouped(seen.proposals, other_uses(seen, self._watched), is_fresh)

    def _new_filter(self) -> BloomFilter:
        watched = BloomFilter()
        watched.add(np.concatenate([self._tally.keys(), self._counted.keys]))
        watched.added = 0
        return watched

    def _verdicts(self, cases: Cases, judgement: Judgement, is_open: Array) -> DueCandidates | None:
        """The first case of each string that scores high enough, in the order of the text."""
        features, log_odds, novelty, is_term = judgement
        scores = sigmoid(log_odds + self.feedback.shift(features)).round(3)
        # People decide only on what was reported, which says nothing in favour of what was not.
        sure = np.flatnonzero(is_open & (np.minimum(scores, sigmoid(log_odds).round(3)) >= self._threshold))
        if not len(sure):
            return None
        rows = sure[np.unique(cases.use["key"][sure], return_index=True)[1]]
        rows = rows[np.lexsort((cases.use["stop"][rows], cases.use["first"][rows]))]
        due, chosen = cases.take(rows), {name: column[rows] for name, column in features.items()}
        its_judgement = Judgement(chosen, log_odds[rows], novelty[rows].round(3), is_term[rows])
        return DueCandidates(due, its_judgement, scores[rows], self._judge.signs(due))


def _resumed(fresh: _Progress, saved: Mapping[str, bytes]) -> _Progress:
    if _PROGRESS not in saved:
        return fresh
    progress = msgspec.json.decode(saved[_PROGRESS], type=_Progress)
    if progress.version != fresh.version:
        raise HatsumimiError("another version of hatsumimi began this knowledge base; use that version or a new --db")
    if progress.method != fresh.method:
        raise HatsumimiError(f"this knowledge base was begun with --method {progress.method}; use that or a new --db")
    # Categories that a model was taught come after the others, so the stored positions still hold.
    if progress.categories != fresh.categories[: len(progress.categories)]:
        raise HatsumimiError("this knowledge base was begun with other categories; use that --model or a new --db")
    progress.categories = fresh.categories
    return progress
