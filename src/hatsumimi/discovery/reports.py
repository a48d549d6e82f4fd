"""Making the Python objects of a report, for the few candidates that come so far."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta, timezone
from math import isnan
from typing import Any, NamedTuple

import numpy as np

from hatsumimi.categories import OTHER
from hatsumimi.discovery.description import commonest_hypernym, describe, place_at, places_of
from hatsumimi.discovery.features import Cases
from hatsumimi.discovery.feedback import Feedback, Grounds
from hatsumimi.discovery.judge import Judgement
from hatsumimi.discovery.kinds import category_of_term, told_category
from hatsumimi.discovery.post_log import Witnesses
from hatsumimi.discovery.uses import NEW_SENSE
from hatsumimi.records import REPORT_EVIDENCE_CHARS, Evidence, NewName, Post, novelty_of
from hatsumimi.tagging.model import Model
from hatsumimi.text.fold import fold
from hatsumimi.text.native import Array

_EPOCH = datetime.fromtimestamp(0, UTC)


class DueCandidates(NamedTuple):
    """The candidates to report, in order."""

    cases: Cases
    judgement: Judgement
    scores: Array
    signs: dict[str, Array]


class Report(NamedTuple):
    new_name: NewName
    grounds: Grounds
    history: Any
    """A row of `tally.CANDIDATE`."""
    text: int
    """Which post of the batch brought it about."""
    is_told: bool
    """The text gave the category."""


class Reporter:
    def __init__(self, model: Model, log: Witnesses, *, guess_readings: bool) -> None:
        self._model, self._log, self._guess_readings = model, log, guess_readings
        self._named = [key for key in model.categories.keys if key != OTHER]

    def report(
        self, verdicts: DueCandidates | None, posts: Sequence[Post], serials: Array, to_keep: Array, feedback: Feedback
    ) -> list[Report]:
        """Also logs the posts `to_keep`. The log forgets as it grows, so it is kept in step with the reports."""
        waiting = [(int(serials[text]), posts[text]) for text in reversed(to_keep.tolist())]
        reports = []
        if verdicts:
            made = self._reports(verdicts, posts, feedback)
            for serial in serials[verdicts.cases.use["text"]].tolist():
                while waiting and waiting[-1][0] < serial:
                    self._log.add(*waiting.pop())
                reports.append(next(made))
        for entry in reversed(waiting):
            self._log.add(*entry)
        return reports

    def leading(self, histories: Array) -> Array:
        """The category with most votes from all of a candidate's mentions; -1 if all say `other`."""
        votes = histories["votes"] * (histories["categories"] != self._model.categories.index(OTHER))
        leading = np.take_along_axis(histories["categories"], votes.argmax(axis=1)[:, None], axis=1)[:, 0]
        return np.where(votes.any(axis=1), leading, -1)

    def _reports(self, verdicts: DueCandidates, posts: Sequence[Post], feedback: Feedback) -> Iterator[Report]:
        features, log_odds, novelty, is_term = verdicts.judgement
        values = np.column_stack([*features.values()]).round(4).tolist()
        categories = self.leading(verdicts.cases.history).tolist()
        for row, (history, use) in enumerate(zip(*verdicts.cases, strict=True)):
            text = int(use["text"])
            new_name, is_told = self._new_name(history, use, posts[text], categories[row], bool(is_term[row]))
            new_name.score, new_name.novelty_score = float(verdicts.scores[row]), float(novelty[row])
            new_name.novelty = novelty_of(new_name.novelty_score)
            new_name.reasons = [name for name, holds in verdicts.signs.items() if holds[row]]
            kinds = [*filter(None, [new_name.hypernym]), fold(new_name.name)[-2:]]
            new_name.category = feedback.category(new_name.category, kinds)
            present = {name: value for name, value in zip(features, values[row], strict=True) if value}
            yield Report(new_name, Grounds(float(log_odds[row]), present, kinds), history, text, is_told)

    def _new_name(self, history: Any, use: Any, post: Post, category: int, is_term: bool) -> tuple[NewName, bool]:
        earlier = sorted(zip(*(history[field].tolist() for field in ("serials", "starts", "ends")), strict=True))
        witnesses = [(kept, start, end) for serial, start, end in earlier if (kept := self._log.get(serial))]
        witnesses.append((post, int(use["start"]), int(use["end"])))
        spellings = [witness.text[start:end] for witness, start, end in witnesses]
        name = max(spellings, key=spellings.count)
        places = [place_at(witness.text, start, end) for witness, start, end in witnesses]
        for (witness, start, _), spelling in zip(witnesses, spellings, strict=True):
            places += places_of(spelling, witness.text, skipping=start)
        if category < 0:
            key = self._model.classify_many([post.text], [witnesses[-1][1:]], among=self._named)[0].category
        else:
            key = self._model.categories.keys[category]
        categories, hypernym = self._model.categories, commonest_hypernym(places)
        told = category_of_term(key, categories) if is_term else told_category(name, key, hypernym, places, categories)
        key = told or key
        new_name = NewName(
            name=name,
            category=key,
            score=0.0,
            first_seen=_first_seen(history),
            detected_at=post.time,
            count=int(history["count"]),
            new_sense=bool(use["flags"] & NEW_SENSE),
            evidence=[Evidence.of(witness, start, REPORT_EVIDENCE_CHARS) for witness, start, _ in witnesses],
            variants=[spelling for spelling in dict.fromkeys(spellings) if spelling != name],
            is_term=is_term,
            hypernym=hypernym,
            **describe(name, places, key, guess=self._guess_readings)._asdict(),
        )
        return new_name, told is not None


def _first_seen(history: Any) -> datetime | None:
    seconds, zone = float(history["first_seconds"]), timezone(timedelta(seconds=int(history["first_zone"])))
    return None if isnan(seconds) else _EPOCH.astimezone(zone) + timedelta(seconds=seconds)
