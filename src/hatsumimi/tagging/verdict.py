"""Joining the span finder's and the classifier's beliefs into one category and one calibrated score."""

import math
from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.dictionary import WRITTEN_SOURCES, SenseSource
from hatsumimi.tagging.protocols import TERM, TYPE_COUNT
from hatsumimi.text.arrays import Bools1d, Bytes2d, Doubles1d, Doubles2d, Floats2d, Ints1d, Longs1d
from hatsumimi.text.native import helper, kernel

ANY_TYPE = TYPE_COUNT
"""For a category that the span finder knows nothing of."""
CUES = 5
SPAN_ODDS, TYPE_ODDS, CATEGORY_ODDS, LOG_BELIEF, IS_LISTED = range(CUES)
"""What a score rests on: the log-odds of the span, its type and its category, that belief's log, and a listing."""
NAME_ROW, TERM_ROW = range(2)
_FLOOR = 1e-3
_LEAST_SCORE = 0.25
_USUAL = SenseSource.WRITTEN_USUAL.value


class Calibration(NamedTuple):
    type_weight: float
    """The power of the span finder's belief in a category's coarse type."""
    word_type_weight: float
    """The same for a common noun or a word with written senses, of which the classifier knows more."""
    usual_gain: float
    """The classifier gives a word's senses nearly equal chances; in running text the usual one is far ahead."""
    weights: Doubles2d
    """A logistic regression from the cues to being right: one row for names and one for terms, the bias last."""
    threshold: float
    """The least belief, for a mention, in its span and in its kind of thing; the exact category may be in doubt."""


@helper
def _logit(probability: float) -> float:
    bounded = min(max(probability, _FLOOR), 1 - _FLOOR)
    return math.log(bounded / (1 - bounded))


@kernel
def decide(
    calibration: Calibration,
    probabilities: Floats2d,
    senses: Bytes2d,
    types: Floats2d,
    leader: Ints1d,
    type_of_category: Longs1d,
    other: int,
) -> tuple[Ints1d, Doubles1d, Doubles2d, Bools1d]:
    """Each span's category, score, cues, and whether it is a mention. The uses of one name pool their beliefs."""
    count, classes = probabilities.shape
    pooled = np.zeros((count, classes), np.float32)
    by_type = np.ones(TYPE_COUNT + 1, np.float32)
    cues = np.empty((count, CUES), np.float64)
    for span in range(count):
        is_span, written = 0.0, 0
        for kind in range(TYPE_COUNT):
            is_span += types[span, kind]
        cues[span, SPAN_ODDS] = is_span = min(is_span, 1.0)
        for category in range(classes):
            written |= senses[span, category] & WRITTEN_SOURCES
        is_word = written or types[span, TERM] > is_span / 2
        power = calibration.word_type_weight if is_word else calibration.type_weight
        for kind in range(TYPE_COUNT):
            by_type[kind] = math.pow(np.float32(types[span, kind] / is_span + _FLOOR), np.float32(power))
        for category in range(classes):
            gain = calibration.usual_gain if senses[span, category] & _USUAL else 1.0
            pooled[leader[span], category] += probabilities[span, category] * by_type[type_of_category[category]] * gain

    chosen, scores, is_mention = np.empty(count, np.int32), np.empty(count, np.float64), np.empty(count, np.bool_)
    for span in range(count):
        belief, best, total, of_kind = pooled[leader[span]], 0, 1e-30, 0.0
        for category in range(classes):
            total += belief[category]
            best = category if belief[category] > belief[best] else best
        kind, share, is_span = type_of_category[best], belief[best] / total, cues[span, SPAN_ODDS]
        for category in range(classes):
            of_kind += belief[category] if type_of_category[category] == kind and category != other else 0.0
        is_typed = is_span if kind == ANY_TYPE else types[span, kind]
        # A common noun such as 自動車 has a category, but is no name.
        is_common = kind < TERM and senses[span, best] & _USUAL and is_typed < types[span, TERM]
        is_named = is_typed if is_common else is_span
        cues[span, SPAN_ODDS], cues[span, TYPE_ODDS] = _logit(is_span), _logit(is_typed)
        cues[span, CATEGORY_ODDS] = _logit(share)
        cues[span, LOG_BELIEF], cues[span, IS_LISTED] = math.log(share + _FLOOR), senses[span, best] != 0
        row = TERM_ROW if kind == TERM else NAME_ROW
        odds = calibration.weights[row, CUES]
        for cue in range(CUES):
            odds += calibration.weights[row, cue] * cues[span, cue]
        chosen[span], scores[span] = best, math.floor(1000 / (1 + math.exp(-odds)) + 0.5) / 1000
        is_likely = is_named * of_kind / total >= calibration.threshold and scores[span] >= _LEAST_SCORE
        is_mention[span] = is_likely and best != other
    return chosen, scores, cues, is_mention
