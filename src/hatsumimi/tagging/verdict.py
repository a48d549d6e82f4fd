"""Joining the span finder's and the classifier's beliefs into one category and one calibrated score."""

import math
from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.dictionary import PEOPLES_SOURCES, WRITTEN_SOURCES, SenseSource
from hatsumimi.tagging.protocols import TERM, TYPE_COUNT
from hatsumimi.text.arrays import Bools1d, Bytes2d, Doubles1d, Doubles2d, Floats2d, Ints1d, Longs1d
from hatsumimi.text.native import helper, kernel, subroutine

ANY_TYPE = TYPE_COUNT
"""For a category that the span finder knows nothing of."""
CUES = 5
SPAN_ODDS, TYPE_ODDS, CATEGORY_ODDS, LOG_BELIEF, IS_LISTED = range(CUES)
"""What a score rests on: the log-odds of the span, its type and its category, that belief's log, and a listing."""
NAME_ROW, TERM_ROW = range(2)
_FLOOR = 1e-3
_LEAST_SCORE = 0.25
_FLOOR_IN_A_LIST = 0.05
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
    least_term_score: float = 0.0
    """A term is seldom what a reader looks for, so a doubtful one is not worth reporting."""
    list_weight: float = 0.0
    """The power of a neighbour's belief, in a list. With 0, its members are judged apart."""


@helper
def _logit(probability: float) -> float:
    bounded = min(max(probability, _FLOOR), 1 - _FLOOR)
    return math.log(bounded / (1 - bounded))


@helper
def _is_span(types: Floats2d, span: int) -> float:
    total = 0.0
    for kind in range(TYPE_COUNT):
        total += types[span, kind]
    return min(total, 1.0)


@subroutine
def _normalise(beliefs: Floats2d) -> None:
    for span in range(len(beliefs)):
        total = 1e-30
        for category in range(beliefs.shape[1]):
            total += beliefs[span, category]
        for category in range(beliefs.shape[1]):
            beliefs[span, category] /= total


@kernel
def weigh(
    calibration: Calibration, probabilities: Floats2d, senses: Bytes2d, types: Floats2d, type_of_category: Longs1d
) -> Floats2d:
    """(span, category): the classifier's belief, weighed with the span finder's belief in each coarse type."""
    count, classes = probabilities.shape
    weighed, by_type = np.empty((count, classes), np.float32), np.ones(TYPE_COUNT + 1, np.float32)
    for span in range(count):
        is_span, written = _is_span(types, span), 0
        for category in range(classes):
            written |= senses[span, category] & WRITTEN_SOURCES
        is_word = written or types[span, TERM] > is_span / 2
        power = calibration.word_type_weight if is_word else calibration.type_weight
        for kind in range(TYPE_COUNT):
            by_type[kind] = math.pow(np.float32(types[span, kind] / is_span + _FLOOR), np.float32(power))
        for category in range(classes):
            gain = calibration.usual_gain if senses[span, category] & _USUAL else 1.0
            weighed[span, category] = probabilities[span, category] * by_type[type_of_category[category]] * gain
    return weighed


@kernel
def pool(calibration: Calibration, weighed: Floats2d, leader: Ints1d, in_list: Bools1d) -> Floats2d:
    """The uses of one name in a text add up their beliefs, and the members of a list lean towards each other's."""
    count, classes = weighed.shape
    own, pooled = np.zeros((count, classes), np.float32), np.zeros((count, classes), np.float32)
    for span in range(count):
        for category in range(classes):
            own[leader[span], category] += weighed[span, category]
    _normalise(own)
    for span in range(count):
        if leader[span] == span:
            for category in range(classes):
                pooled[span, category] = own[span, category]
    power = np.float32(calibration.list_weight)
    for span in range(count):
        if in_list[span] and leader[span] != leader[span - 1]:
            left, right = leader[span - 1], leader[span]
            for category in range(classes):
                if left == span - 1:
                    pooled[left, category] *= math.pow(own[right, category] + np.float32(_FLOOR_IN_A_LIST), power)
                if right == span:
                    pooled[right, category] *= math.pow(own[left, category] + np.float32(_FLOOR_IN_A_LIST), power)
    _normalise(pooled)
    for span in range(count):
        for category in range(classes):
            pooled[span, category] = pooled[leader[span], category]
    return pooled


@kernel
def decide(
    calibration: Calibration,
    beliefs: Floats2d,
    senses: Bytes2d,
    types: Floats2d,
    in_list: Bools1d,
    type_of_category: Longs1d,
    other: int,
) -> tuple[Ints1d, Doubles1d, Doubles2d, Bools1d]:
    """Each span's category, score, cues, and whether it is a mention."""
    count, classes = beliefs.shape
    cues = np.empty((count, CUES), np.float64)
    chosen, scores, is_mention = np.empty(count, np.int32), np.empty(count, np.float64), np.empty(count, np.bool_)
    for span in range(count):
        belief, best, of_kind = beliefs[span], 0, 0.0
        for category in range(classes):
            best = category if belief[category] > belief[best] else best
        kind, share, is_span = type_of_category[best], belief[best], _is_span(types, span)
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
        is_given = senses[span, best] & PEOPLES_SOURCES
        least = max(_LEAST_SCORE, calibration.least_term_score if kind == TERM and not is_given else 0.0)
        is_mention[span] = is_named * of_kind >= calibration.threshold and scores[span] >= least and best != other
    # A doubtful member of a list is vouched for by a neighbour of its category.
    for span in range(1, count if calibration.list_weight else 0):
        is_pair = in_list[span] and chosen[span] == chosen[span - 1] and type_of_category[chosen[span]] != TERM
        if (
            is_pair
            and (is_mention[span] or is_mention[span - 1])
            and min(scores[span], scores[span - 1]) >= _LEAST_SCORE
        ):
            is_mention[span] = is_mention[span - 1] = True
    return chosen, scores, cues, is_mention
