"""When the default detector is sure enough to report."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hatsumimi.categories import Categories
from hatsumimi.discovery import cues
from hatsumimi.discovery import traits as t
from hatsumimi.discovery.features import CLEAR_BURST, Cases, Features, burst, features_of
from hatsumimi.discovery.feedback import sigmoid
from hatsumimi.discovery.tally import Limits
from hatsumimi.discovery.uses import NEW_SENSE
from hatsumimi.records import Post
from hatsumimi.text.native import Array

PART = "detector"

# The witnesses that a name needs, by what the stream shows of it.
_IF_ANNOUNCED, _IF_INTRODUCED, _IF_EMERGING, _IF_OLD = 1, 2, 3, 5
_MORE_FOR_A_NEW_SENSE, _AGREEMENT = 2, 0.75
_SILENCE_BEFORE_EMERGING = 5
_POSTS_OF_A_MOMENT, _POSTS_OF_A_LONG_WHILE = 100, 500
_THRESHOLD, _PIVOT_OF_AN_AGED_NAME = 0.85, 0.8
_KEPT_BY_AN_OLD_NAME = 0.4


class Weights(NamedTuple):
    """A logistic regression from the features to being a whole name."""

    names: Array
    values: Array

    def as_dict(self) -> dict[str, float]:
        return dict(zip(self.names.tolist(), self.values.tolist(), strict=True))


class DefaultJudge:
    """Asks two things: is the string a whole name, and has the stream given enough support to say so yet?"""

    threshold = _THRESHOLD
    limits = Limits(candidates=1 << 18, pending=1 << 16, burst_posts=3, period=2000, period_is_seconds=False)

    def __init__(self, weights: Weights, categories: Categories) -> None:
        self._weights, self._categories = weights.as_dict(), categories

    def has_support(self, cases: Cases) -> Array:
        signs = self.signs(cases)
        is_introduced = signs["announced"] | signs["introduced"]
        needed = np.select(
            [_has_aged(cases), signs["announced"], is_introduced],
            [_IF_OLD, _IF_ANNOUNCED, _IF_INTRODUCED],
            _IF_EMERGING,
        )
        history, is_known = cases.history, cases.use["flags"] & NEW_SENSE > 0
        # The classifier errs now and then on any frequent word, so a sense must come up steadily, and as one.
        is_steady = is_introduced | (history["last"] - history["serials"].min(axis=1) <= _POSTS_OF_A_MOMENT)
        is_sense = is_steady & (history["votes"].max(axis=1) >= _AGREEMENT * history["votes"].sum(axis=1))
        return np.asarray((history["witnesses"] >= needed + _MORE_FOR_A_NEW_SENSE * is_known) & (is_sense | ~is_known))

    def features(self, cases: Cases, posts: Sequence[Post] = ()) -> Features:
        return features_of(cases, self._categories)

    def log_odds(self, features: Features) -> Array:
        # Column by column, since a matrix product may round differently for another number of rows.
        total = np.zeros(len(features["bias"]))
        for name, column in features.items():
            total += self._weights.get(name, 0.0) * column
        return total

    def scores(self, cases: Cases, probability: Array) -> Array:
        """An old name that the lists merely lack keeps only part of what lies above a pivot, and so ranks lower."""
        pivot = np.where(_has_aged(cases), _PIVOT_OF_AN_AGED_NAME, _THRESHOLD)
        lowered = np.minimum(probability, pivot + _KEPT_BY_AN_OLD_NAME * (probability - pivot))
        return np.where(self.signs(cases)["old"], lowered, probability)

    def novelty(self, cases: Cases) -> Array:
        signs, features = self.signs(cases), self.features(cases)
        is_a_thing = features["category/product"] + features["category/event"]
        return sigmoid(2 * is_a_thing + 2 * signs["announced"] + signs["introduced"] - 2 * signs["old"] - 1.5)

    def are_terms(self, cases: Cases, features: Features) -> Array:
        return np.asarray(features["category/term"] > 0.5)

    def signs(self, cases: Cases) -> dict[str, Array]:
        """The reasons that a report gives."""
        history = cases.history
        quoted, apposed, new, launched, named = (
            cases.posts_with(cue) > 0 for cue in (cues.QUOTED, cues.APPOSED, cues.NEW, cues.LAUNCHED, cues.NAMED)
        )
        announced = quoted & new & launched
        introduced = ~announced & (
            quoted & (apposed | new | launched | named) | new & launched | cases.posts_with(cues.ALIAS).astype(bool)
        )
        is_from_the_start = (history["first"] <= _POSTS_OF_A_MOMENT) | _has_lingered(history, _POSTS_OF_A_MOMENT)
        return {
            "announced": announced,
            "introduced": introduced,
            "burst": burst(history) >= CLEAR_BURST,
            "recurring": history["witnesses"] > 1,
            "old": _has_aged(cases) | is_from_the_start & ~(new | launched),
        }


def _has_aged(cases: Cases) -> Array:
    """The text calls it long-established, or it has long been about, and nothing announces it."""
    is_launched = cases.posts_with(cues.LAUNCHED) > 0
    is_called_old = (cases.posts_with(cues.AGED) > 0) | (cases.use["inner"] & t.LEGAL > 0) & ~is_launched
    is_news = is_launched & (cases.posts_with(cues.NEW) > 0)
    return np.asarray((is_called_old | _has_lingered(cases.history, _POSTS_OF_A_LONG_WHILE)) & ~is_news)


def _has_lingered(history: Array, posts: int) -> Array:
    """It has been about for so many posts, and for much of the stream."""
    spell = history["last"] - history["first"]
    return np.asarray((spell > posts) & (history["first"] < _SILENCE_BEFORE_EMERGING * spell))
