"""Weighing the experts' opinions with the dictionary's senses."""

import math
from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.dictionary import WRITTEN_SOURCES, SenseSource
from hatsumimi.text.arrays import Bytes2d, Floats2d, Floats3d, Ints1d
from hatsumimi.text.native import helper, kernel

LEVELS = 4
UNLISTED, LISTED, FULLY_LISTED, SIGNED = range(LEVELS)
"""What is known of a string: no sense, some, all likely ones by a written entry, or their signatures too."""
WEIGHTS = 5
CONTEXT_EXPERT, NAME_EXPERT, SIGNATURE_FIT, HAS_SIGNATURE, APPOSED_HYPERNYM = range(WEIGHTS)
_LISTING_SOURCES = 0xFF ^ SenseSource.KNOWLEDGE_BASE.value


class Combiner(NamedTuple):
    """A linear model for each level of listing."""

    weights: Floats2d
    """(level, each of `WEIGHTS`)."""
    by_sources: Floats2d
    """(level, `SenseSource` bits): what a sense gains from being listed so."""
    affinity: Floats3d
    """(level, listed sense, unlisted sense): what one lends the other. A town's name is soon a football club's."""
    bias: Floats2d
    """(level, category)."""


class Opinions(NamedTuple):
    """The first three are (span, category), and may have spare columns."""

    context: Floats2d
    name: Floats2d
    fit: Floats2d
    """How near each sense's signature is to the topic of the context; exactly 0 with no signature."""
    apposed: Ints1d
    """See `MentionFeatures`."""


@helper
def _level(opinions: Opinions, senses: Bytes2d, span: int) -> int:
    sources = 0
    for category in range(senses.shape[1]):
        if opinions.fit[span, category]:
            return SIGNED
        sources |= senses[span, category] & _LISTING_SOURCES
    return FULLY_LISTED if sources & WRITTEN_SOURCES else LISTED if sources else UNLISTED


@kernel
def combined_scores(combiner: Combiner, opinions: Opinions, senses: Bytes2d) -> Floats2d:
    """(span, category) logits."""
    classes = senses.shape[1]
    scores = np.zeros((len(senses), classes), np.float32)
    for span in range(len(senses)):
        level, listed = _level(opinions, senses, span), 0
        weights, lent = combiner.weights[level], scores[span]
        for sense in range(classes):
            if senses[span, sense] & _LISTING_SOURCES:
                listed += 1
                for category in range(classes):
                    lent[category] += combiner.affinity[level, sense, category]
        for category in range(classes):
            score = np.float32(0) if senses[span, category] else lent[category] / np.float32(max(listed, 1))
            score += weights[CONTEXT_EXPERT] * opinions.context[span, category] + combiner.bias[level, category]
            score += weights[NAME_EXPERT] * opinions.name[span, category]
            if opinions.fit[span, category]:
                score += weights[SIGNATURE_FIT] * opinions.fit[span, category] + weights[HAS_SIGNATURE]
            if opinions.apposed[span] == category + 1:
                score += weights[APPOSED_HYPERNYM]
            scores[span, category] = score + combiner.by_sources[level, senses[span, category]]
    return scores


@kernel
def softmax_in_place(scores: Floats2d) -> Floats2d:
    """Unlike NumPy's sums, it rounds a row alike in any batch."""
    for row in range(len(scores)):
        best, total = np.float32(-1e9), np.float32(0)
        for column in range(scores.shape[1]):
            best = max(best, scores[row, column])
        for column in range(scores.shape[1]):
            scores[row, column] = math.exp(max(scores[row, column] - best, np.float32(-40)))
            total += scores[row, column]
        for column in range(scores.shape[1]):
            scores[row, column] /= total
    return scores
