"""When the default detector is sure enough to report."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hatsumimi.categories import Categories
from hatsumimi.discovery import cues
from hatsumimi.discovery import traits as t
from hatsumimi.discovery.features import Cases, Features, burst, features_of
from hatsumimi.discovery.tally import Limits
from hatsumimi.discovery.uses import NEW_SENSE
from hatsumimi.records import Post
from hatsumimi.text.native import Array

PART = "detector"

_ENOUGH_SUPPORT = 3.0
_MORE_FOR_A_NEW_SENSE = 2.0
_CLEAR_BURST = 2.5
_POSTS_OF_THE_FIRST_DAY = 1000
_SHARE_LOST_TO_AGE = 0.15


class Weights(NamedTuple):
    """A logistic regression from the features to being a whole name."""

    names: Array
    values: Array

    def as_dict(self) -> dict[str, float]:
        return dict(zip(self.names.tolist(), self.values.tolist(), strict=True))


class DefaultJudge:
    """Asks two things: is the string a whole name, and has the stream given enough support to say so yet?"""

    limits = Limits(candidates=1 << 18, seedlings=1 << 16, burst_posts=3, period=2000, period_is_seconds=False)

    def __init__(self, weights: Weights, categories: Categories) -> None:
        self._weights, self._categories = weights.as_dict(), categories

    def is_ripe(self, cases: Cases) -> Array:
        signs = self.signs(cases)
        support = cases.history["witnesses"] + 2.0 * signs["announced"] + 1.0 * signs["introduced"]
        support += 1.0 * signs["burst"] - 1.0 * signs["old"]
        return np.asarray(support >= _ENOUGH_SUPPORT + _MORE_FOR_A_NEW_SENSE * (cases.use["flags"] & NEW_SENSE > 0))

    def features(self, cases: Cases, posts: Sequence[Post] = ()) -> Features:
        return features_of(cases, self._categories)

    def log_odds(self, features: Features) -> Array:
        # Column by column, since a matrix product may round differently for another number of rows.
        total = np.zeros(len(features["bias"]))
        for name, column in features.items():
            total += self._weights.get(name, 0.0) * column
        return total

    def rank(self, cases: Cases) -> Array:
        """The share of its probability that a name keeps as its score."""
        return np.asarray(1 - _SHARE_LOST_TO_AGE * self.signs(cases)["old"])

    def signs(self, cases: Cases) -> dict[str, Array]:
        """The reasons that a report gives."""
        history = cases.history
        quoted, apposed, new, launched, named, aged, glossed = (
            cases.posts_with(cue) > 0
            for cue in (cues.QUOTED, cues.APPOSED, cues.NEW, cues.LAUNCHED, cues.NAMED, cues.AGED, cues.GLOSSED)
        )
        announced = new & quoted & (launched | apposed)
        introduced = ~announced & (launched | new | named | quoted & apposed)
        return {
            "announced": announced,
            "introduced": introduced,
            "burst": burst(history) >= _CLEAR_BURST,
            "recurring": history["witnesses"] > 1,
            "old": aged & ~announced | (cases.use["inner"] & t.LEGAL > 0) & ~launched,
        }
