"""A CRF over a line's tokens, whose only transitions are the legal ones: begin, inside..., end of one type."""

import numpy as np

from hatsumimi.tagging.protocols import TYPE_COUNT
from hatsumimi.text.arrays import Doubles1d, Doubles2d, Floats2d, Floats3d
from hatsumimi.text.native import helper, kernel, subroutine

BEGIN, INSIDE, END, SINGLE = 0, 8, 16, 24
OUTSIDE = 31
LABELS = 32
CLOSED = TYPE_COUNT
"""The state between spans; the others are inside a span of their type."""
STATES = TYPE_COUNT + 1


@helper
def _closed_odds(odds: Floats2d, token: int) -> float:
    total = np.float64(odds[token, OUTSIDE])
    for kind in range(TYPE_COUNT):
        total += odds[token, SINGLE + kind]
    return float(total)


@subroutine
def forward_backward(odds: Floats2d, length: int, before: Doubles2d, after: Doubles2d, scale: Doubles1d) -> None:
    """Fill in the weight of each state at each token boundary, from the left and from the right.

    They are scaled so that a path's probability is `before[i] * (odds * scale, token by token) * after[j]`.
    """
    for state in range(STATES):
        before[0, state] = after[length, state] = 0.0
    before[0, CLOSED] = 1.0
    for token in range(length):
        closed = before[token, CLOSED] * _closed_odds(odds, token)
        total = 0.0
        for kind in range(TYPE_COUNT):
            closed += before[token, kind] * odds[token, END + kind]
            opened = (
                before[token, CLOSED] * odds[token, BEGIN + kind] + before[token, kind] * odds[token, INSIDE + kind]
            )
            before[token + 1, kind] = opened
            total += opened
        before[token + 1, CLOSED] = closed
        scale[token] = 1.0 / (total + closed)
        for state in range(STATES):
            before[token + 1, state] *= scale[token]
    after[length, CLOSED] = 1.0 / before[length, CLOSED]
    for token in range(length - 1, -1, -1):
        closing = after[token + 1, CLOSED]
        closed = closing * _closed_odds(odds, token)
        for kind in range(TYPE_COUNT):
            closed += odds[token, BEGIN + kind] * after[token + 1, kind]
            opened = odds[token, INSIDE + kind] * after[token + 1, kind] + odds[token, END + kind] * closing
            after[token, kind] = opened * scale[token]
        after[token, CLOSED] = closed * scale[token]


@kernel
def marginals(odds: Floats3d) -> Floats3d:
    """(sentence, token, label): each label's probability, from odds of that shape."""
    result = np.zeros_like(odds)
    length = odds.shape[1]
    before, after, scale = np.empty((length + 1, STATES)), np.empty((length + 1, STATES)), np.empty(length)
    for sentence in range(len(odds)):
        forward_backward(odds[sentence], length, before, after, scale)
        for token in range(length):
            paths, left, right = result[sentence, token], before[token], after[token + 1]
            paths[OUTSIDE] = left[CLOSED] * right[CLOSED]
            for kind in range(TYPE_COUNT):
                paths[SINGLE + kind] = paths[OUTSIDE]
                paths[BEGIN + kind] = left[CLOSED] * right[kind]
                paths[INSIDE + kind] = left[kind] * right[kind]
                paths[END + kind] = left[kind] * right[CLOSED]
            for label in range(LABELS):
                paths[label] *= odds[sentence, token, label] * scale[token]
    return result
