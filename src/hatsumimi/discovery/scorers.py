"""The default detector's three logistic regressions."""

from typing import NamedTuple

import numpy as np

from hatsumimi.discovery.features import Features
from hatsumimi.tagging.folder import ModelFolder
from hatsumimi.text.arrays import Doubles2d
from hatsumimi.text.native import Array, kernel

NAME_PART, TERM_PART, NOVELTY_PART = PARTS = "detector", "term_detector", "novelty"
"""Of being a whole name, a coinage, and emerging."""


class Weights(NamedTuple):
    """A logistic regression over named features."""

    names: Array
    values: Array

    def over(self, names: list[str]) -> Array:
        weights = dict(zip(self.names.tolist(), self.values.tolist(), strict=True))
        return np.array([weights.get(name, 0.0) for name in names])


class Scorer:
    def __init__(self, folder: ModelFolder) -> None:
        self._parts = [folder.part(name, Weights) for name in PARTS]
        self._matrix: Array | None = None

    def __call__(self, features: Features) -> Array:
        """A row of log-odds for each of `PARTS`."""
        if self._matrix is None:
            self._matrix = np.array([part.over([*features]) for part in self._parts])
        log_odds = _product(self._matrix, np.array([*features.values()], np.float64))
        log_odds[1] += strangeness(log_odds[0])
        return log_odds


def strangeness(of_a_name: Array) -> Array:
    """A coinage looks more like a name than an everyday compound does. This is added to its log-odds."""
    return np.asarray(0.35 * np.clip(of_a_name, -6, 0) + 1)


@kernel
def _product(weights: Doubles2d, columns: Doubles2d) -> Doubles2d:
    """BLAS may round differently for another number of cases, and a batch must change no result."""
    sums = np.zeros((weights.shape[0], columns.shape[1]))
    for part in range(weights.shape[0]):
        for feature in range(columns.shape[0]):
            for case in range(columns.shape[1]):
                sums[part, case] += weights[part, feature] * columns[feature, case]
    return sums
