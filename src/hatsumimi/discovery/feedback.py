"""Learning from a person's decisions, for one knowledge base."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from hatsumimi.discovery.features import Features
from hatsumimi.text.native import Array

_STIFFNESS = 60.0
"""High enough that one rejection does not silence all names like the rejected one."""
_NEWTON_STEPS = 12
_LATEST = 20_000


class Grounds(msgspec.Struct, array_like=True):
    """What a report rested on. The knowledge base keeps it, and hands it back with the decision."""

    log_odds: float
    """Before any feedback."""
    features: dict[str, float]
    kinds: list[str]
    """What the name has in common with others of its category: its hypernym and its ending."""


class Lesson(NamedTuple):
    grounds: Grounds
    is_name: bool
    reported_category: str
    category: str


class Feedback:
    def __init__(self, lessons: Sequence[Lesson] = ()) -> None:
        lessons = lessons[-_LATEST:]
        names = sorted({name for lesson in lessons for name in lesson.grounds.features})
        matrix = np.array([[lesson.grounds.features.get(name, 0.0) for name in names] for lesson in lessons])
        offsets = np.array([lesson.grounds.log_odds for lesson in lessons])
        labels = np.array([lesson.is_name for lesson in lessons])
        shifts = fit_shift(matrix, offsets, labels, _STIFFNESS).tolist() if names else []
        self._shifts = dict(zip(names, shifts, strict=True))
        self._categories: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for lesson in lessons:
            for kind in ("", *lesson.grounds.kinds) if lesson.is_name else ():
                self._categories[lesson.reported_category, kind][lesson.category] += 1

    def shift(self, features: Features) -> Array | float:
        """What to add to the log-odds."""
        return sum((shift * features[name] for name, shift in self._shifts.items() if name in features), 0.0)

    def trusts(self, guess: str) -> bool:
        """Whether people have never put another category in place of this one."""
        return self._categories.get((guess, ""), Counter()).keys() <= {guess}

    def category(self, guess: str, kinds: Sequence[str]) -> str:
        """The category that people have mostly put in place of this guess, for names of this kind or for all."""
        for kind in (*kinds, ""):
            if counts := self._categories.get((guess, kind)):
                category, count = counts.most_common(1)[0]
                if count >= (2 if kind else 5) and 3 * count >= 2 * counts.total():
                    return category
        return guess


def sigmoid(log_odds: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


def fit_shift(matrix: Array, offsets: Array, labels: Array, stiffness: float, weights: Array | float = 1.0) -> Array:
    """The ridge-penalised change to a logistic regression whose log-odds are now `offsets`."""
    shift = np.zeros(matrix.shape[1])
    for _ in range(_NEWTON_STEPS):
        probability = sigmoid(offsets + matrix @ shift)
        gradient = matrix.T @ (weights * (probability - labels)) + stiffness * shift
        # The floor under the curvature keeps a step from overshooting where the old model is surely wrong.
        curvature = weights * np.maximum(probability * (1 - probability), 0.05)
        shift -= np.linalg.solve((matrix.T * curvature) @ matrix + stiffness * np.eye(len(shift)), gradient)
    return shift
