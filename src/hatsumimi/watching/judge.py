"""The judgement: general weights for the clues, and what a person's examples add for this thing."""

from collections.abc import Iterable, Sequence
from functools import cache
from heapq import nsmallest
from importlib.resources import files
from operator import attrgetter, itemgetter
from typing import NamedTuple

import numpy as np

from hatsumimi.records import Mention, Post, Subject
from hatsumimi.tagging.model import Model
from hatsumimi.text.arrays import Doubles1d, Doubles2d
from hatsumimi.watching.clues import Clues, clues_at
from hatsumimi.watching.places import Place, PlaceFinder
from hatsumimi.watching.profile import Profile

# How far an example moves the log odds of a place that shares something with it, as variances.
_SHARED = {"alone": 3, "joined": 2, "distinct": 0, "spelling": 3, "written": 2, "left": 12, "right": 12}
GIVEN_WEIGHTS = {"distinct spelling": 3.0, "distinct": 1.5}
"""Not learnt, since the training posts are about ambiguous words."""
_CONTEXT = 16
_NEWTON_STEPS = 12


class Verdict(NamedTuple):
    place: Place
    score: float
    """The probability that the place is about the thing."""


class Watch:
    """A text's verdicts depend on that text and the subject alone. Safe to share between threads."""

    def __init__(self, subject: Subject, model: Model, weights: dict[str, float] | None = None) -> None:
        self.subject, self._model, self._weights = (
            subject,
            model,
            GIVEN_WEIGHTS | (_general_weights() if weights is None else weights),
        )
        self._profile = Profile(model, subject)
        self.spellings = [spelling.written for spelling in self._profile.spellings]
        self._finder = PlaceFinder(self.spellings, subject.excluded)
        self._answers = {" ".join(text.split()): is_about for text, is_about in subject.examples}
        self._taught: list[Clues] = []
        self._lessons = self._learn()

    def clues(self, texts: Sequence[str]) -> list[tuple[Place, Clues]]:
        places = self._finder.places(texts)
        found = zip(places, clues_at(self._model, self._profile, texts, places), strict=True)
        return [(place, clues) for place, clues in found if clues]

    def texts_with_any(self, texts: Sequence[str]) -> list[int]:
        """Which texts hold a spelling at all."""
        return sorted({place.text for place in self._finder.places(texts)})

    def uses(self, texts: Sequence[str], min_score: float = 0.5) -> list[list[Mention]]:
        """Where each text speaks of the thing; nowhere if it is not about it."""
        category, name = self.subject.category, self.subject.spellings[0]
        return [
            [
                Mention(start, end, text[start:end], category, score, name)
                for (_, start, end, _), score in some
                if score >= min_score
            ]
            for text, some in zip(texts, self.verdicts(texts), strict=True)
        ]

    def verdicts(self, texts: Sequence[str]) -> list[list[Verdict]]:
        """For each text, every place where a spelling stands."""
        verdicts: list[list[Verdict]] = [[] for _ in texts]
        if found := self.clues(texts):
            clues = [its_clues for _, its_clues in found]
            scores = (
                _probability(self._prior(clues) + self._likeness(clues) @ self._lessons).round(3).clip(0.001, 0.999)
            )
            for (place, _), score in zip(found, scores.tolist(), strict=True):
                verdicts[place.text].append(Verdict(place, score))
        for text, some in zip(texts, verdicts, strict=True):
            if some and (is_about := self._answers.get(" ".join(text.split()))) is not None:
                best = max(verdict.score for verdict in some)
                some[:] = [Verdict(place, float(is_about and score >= min(best, 0.5))) for place, score in some]
        return verdicts

    def _learn(self) -> Doubles1d:
        """Kernel logistic regression, which starts from the general weights. A post speaks through its best place."""
        texts = [*self._answers]
        found = self.clues(texts)
        odds = self._prior([clues for _, clues in found]).tolist()
        best = {found[at][0].text: found[at][1] for at in sorted(range(len(found)), key=odds.__getitem__)}
        self._taught = [*best.values()]
        answers = np.array([self._answers[texts[text]] for text in best], float)
        prior, kernel, lessons = self._prior(self._taught), self._likeness(self._taught), np.zeros(len(best))
        for _ in range(_NEWTON_STEPS if best else 0):
            probability = _probability(prior + kernel @ lessons)
            # The floor keeps a step short where the answer is far from what was believed.
            slope = np.maximum(probability * (1 - probability), 0.1)
            lessons += np.linalg.solve(np.eye(len(best)) + slope[:, None] * kernel, answers - probability - lessons)
        return lessons

    def _prior(self, clues: Sequence[Clues]) -> Doubles1d:
        weight = self._weights.get
        return np.array([sum(weight(name, 0) * value for name, value in some.values.items()) for some in clues], float)

    def _likeness(self, clues: Sequence[Clues]) -> Doubles2d:
        """(place, example)."""
        likeness = np.zeros((len(clues), len(self._taught)))
        if likeness.size:
            contexts, taught = (np.array([one.context for one in some], float) for some in (clues, self._taught))
            likeness += _CONTEXT * contexts @ taught.T
            for mark in sorted(set().union(*(example.marks for example in self._taught))):
                rows, columns = ([mark in one.marks for one in some] for some in (clues, self._taught))
                likeness[np.ix_(rows, columns)] += _SHARED[mark.partition(" ")[0]]
        return likeness


def least_sure(judged: Iterable[tuple[Post, list[Mention]]], limit: int) -> list[tuple[Post, list[Mention]]]:
    """The posts whose answers would teach most: no taught one, and no two that put the name alike."""
    unlike: dict[str, tuple[float, Post, list[Mention]]] = {}
    for post, uses in judged:
        best = max(uses, key=attrgetter("score"))
        if 0 < best.score < 1:
            unlike.setdefault(post.text[max(best.start - 4, 0) : best.end + 4], (abs(best.score - 0.5), post, [best]))
    return [(post, uses) for _, post, uses in nsmallest(limit, unlike.values(), key=itemgetter(0))]


@cache
def _general_weights() -> dict[str, float]:
    lines = files(__package__).joinpath("weights.tsv").read_text("utf-8").splitlines()
    return {name: float(weight) for name, weight in (line.split("\t") for line in lines)}


def _probability(log_odds: Doubles1d) -> Doubles1d:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))
