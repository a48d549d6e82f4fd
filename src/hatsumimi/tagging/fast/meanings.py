"""What a name and its sentence are about, as unit vectors. Names of one kind lie near each other."""

import math
from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.fast.mention_features import MentionFeatures
from hatsumimi.tagging.fast.signatures import MOST_WORDS, Signatures
from hatsumimi.text.arrays import Floats1d, Floats2d, Quantised2d
from hatsumimi.text.native import int64, kernel, subroutine
from hatsumimi.text.table import look_up

# A rare name only borrows its vector, while a signature was written for it.
_WEIGHT_OF_SIGNATURES, _WEIGHT_OF_A_PART = 2.0, 0.5


class Meanings(NamedTuple):
    """Each is (span, dimension). A row is zero where nothing is known."""

    name: Floats2d
    context: Floats2d
    whole: Floats2d
    """Both together; the less is known of a name, the more its context counts."""


@subroutine
def _add(total: Floats1d, vectors: Quantised2d, row: int, weight: float) -> None:
    factor = np.float32(weight)
    for dimension in range(len(total) if weight else 0):
        total[dimension] += factor * np.float32(vectors[row, dimension])


@subroutine
def _normalise(vector: Floats1d) -> None:
    square = 0.0
    for dimension in range(len(vector)):
        square += vector[dimension] * vector[dimension]
    factor = np.float32(1 / math.sqrt(square + 1e-12))
    for dimension in range(len(vector)):
        vector[dimension] *= factor


@kernel
def meanings_of(
    features: MentionFeatures, belief: Floats2d, signatures: Signatures, vectors: Quantised2d, salience: Floats1d
) -> Meanings:
    """Each sense's signature counts by the `belief` in that sense."""
    shape = len(belief), vectors.shape[1]
    found = Meanings(np.zeros(shape, np.float32), np.zeros(shape, np.float32), np.zeros(shape, np.float32))
    for span in range(len(belief)):
        name, context, whole = found.name[span], found.context[span], found.whole[span]
        for role in range(features.name.words.shape[1]):
            _add(name, vectors, int64(features.name.words[span, role]), 1.0)
        for at in range(features.name.topic.shape[1]):
            _add(
                name, vectors, int64(features.name.topic[span, at]), _WEIGHT_OF_A_PART * features.name.weights[span, at]
            )
        _normalise(name)
        word = look_up(signatures.table, features.keys[span])
        for sense in range(signatures.first[word], signatures.first[word + 1]):
            weight = _WEIGHT_OF_SIGNATURES * belief[span, signatures.category[sense]] * signatures.scale[sense]
            for at in range(MOST_WORDS):
                _add(name, vectors, int64(signatures.rows[sense, at]), weight)
        for at in range(features.context.topic.shape[1]):
            row = int64(features.context.topic[span, at])
            _add(context, vectors, row, 1.0 * features.context.weights[span, at] * salience[row])
        _normalise(context)
        for dimension in range(len(whole)):
            whole[dimension] = name[dimension] + context[dimension]
        _normalise(name)
        _normalise(whole)
    return found
