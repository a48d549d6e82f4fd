"""Joining the span finder's and the classifier's beliefs into one category and one calibrated score."""

import math
from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.lattice import TERM, TYPE_COUNT
from hatsumimi.text.native import Array, helper, kernel

ANY_TYPE = TYPE_COUNT
"""For a category that the span finder knows nothing of."""
CUES = 4
_FLOOR = 1e-3


class Calibration(NamedTuple):
    type_weight: float
    """The power of the span finder's belief in a category's coarse type."""
    weights: Array
    """A logistic regression from the cues to being right: one row for names and one for terms, the bias last."""
    threshold: float


@helper
def _logit(probability: float) -> float:
    bounded = min(max(probability, _FLOOR), 1 - _FLOOR)
    return math.log(bounded / (1 - bounded))


@kernel
def decide(
    calibration: Calibration, probabilities: Array, types: Array, leader: Array, type_of_category: Array
) -> tuple[Array, Array, Array]:
    """Each span's category, score and cues. The uses of one name pool their beliefs."""
    count, classes = probabilities.shape
    pooled = np.zeros((count, classes), np.float32)
    by_type = np.ones(TYPE_COUNT + 1, np.float32)
    cues = np.empty((count, CUES), np.float64)
    for span in range(count):
        is_span = 0.0
        for kind in range(TYPE_COUNT):
            is_span += types[span, kind]
        cues[span, 0] = is_span = min(is_span, 1.0)
        for kind in range(TYPE_COUNT):
            by_type[kind] = math.pow(types[span, kind] / is_span + _FLOOR, calibration.type_weight)
        for category in range(classes):
            pooled[leader[span], category] += probabilities[span, category] * by_type[type_of_category[category]]
    chosen, scores = np.empty(count, np.int32), np.empty(count, np.float64)
    for span in range(count):
        best, total = 0, 1e-30
        for category in range(classes):
            total += pooled[leader[span], category]
            if pooled[leader[span], category] > pooled[leader[span], best]:
                best = category
        kind, share = type_of_category[best], pooled[leader[span], best] / total
        is_typed = cues[span, 0] if kind == ANY_TYPE else types[span, kind]
        cues[span, 0], cues[span, 1] = _logit(cues[span, 0]), _logit(is_typed)
        cues[span, 2], cues[span, 3] = _logit(share), math.log(share + _FLOOR)
        row = 1 if kind == TERM else 0
        odds = calibration.weights[row, CUES]
        for cue in range(CUES):
            odds += calibration.weights[row, cue] * cues[span, cue]
        chosen[span], scores[span] = best, math.floor(1000 / (1 + math.exp(-odds)) + 0.5) / 1000
    return chosen, scores, cues
