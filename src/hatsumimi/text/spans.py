"""Spans of a batch, and the way between their tokens and the offsets of the texts as given."""

from typing import NamedTuple

import numpy as np

from hatsumimi.text.arrays import Ints1d, Keys1d
from hatsumimi.text.characters import characters
from hatsumimi.text.keys import span_keys
from hatsumimi.text.morphemes import Morphemes
from hatsumimi.text.native import Array, bisect, int64, kernel


class TokenSpans(NamedTuple):
    """Parallel arrays, one row a span."""

    text: Ints1d
    """Which text of the batch."""
    first: Ints1d
    """The first token that the span touches."""
    stop: Ints1d
    """The token after its last."""
    start: Ints1d
    """Its place in `Morphemes.chars`, which may be inside a token."""
    end: Ints1d

    def take(self, rows: Array) -> "TokenSpans":
        return TokenSpans(*(column[rows] for column in self))

    def keys(self, morphemes: Morphemes) -> Keys1d:
        return span_keys(morphemes.chars, self.start, self.end, characters().folded)


def locate(morphemes: Morphemes, text: Array, given_start: Array, given_end: Array) -> TokenSpans:
    """Spans from offsets in the texts as given."""
    text, given_start, given_end = (np.ascontiguousarray(column, np.int32) for column in (text, given_start, given_end))
    return TokenSpans(text, *_locate(morphemes, text, given_start, given_end))


@kernel
def given_offsets(origin: Ints1d, start: Ints1d, end: Ints1d) -> tuple[Ints1d, Ints1d]:
    """Offsets in the texts as given, from places in `Morphemes.chars`."""
    given_start, given_end = np.empty(len(start), np.int32), np.empty(len(start), np.int32)
    for span in range(len(start)):
        given_start[span] = origin[start[span]]
        given_end[span] = max(origin[end[span]], origin[end[span] - 1] + 1)
    return given_start, given_end


@kernel
def _locate(tokens: Morphemes, text: Array, given_start: Array, given_end: Array) -> tuple[Array, Array, Array, Array]:
    first, stop = np.empty(len(text), np.int32), np.empty(len(text), np.int32)
    start, end = np.empty(len(text), np.int32), np.empty(len(text), np.int32)
    for span in range(len(text)):
        low, high = int64(tokens.first_token[text[span]]), int64(tokens.first_token[text[span] + 1])
        low_char, high_char = (int64(tokens.start[low]), int64(tokens.end[high - 1])) if low < high else (0, 0)
        first[span] = bisect(tokens.end, bisect(tokens.origin, given_start[span], low_char, high_char) + 1, low, high)
        stop[span] = bisect(tokens.start, bisect(tokens.origin, given_end[span], low_char, high_char), low, high)
        start[span] = end[span] = 0
        if first[span] < stop[span]:
            start[span], end[span] = tokens.start[first[span]], tokens.end[stop[span] - 1]
            while tokens.origin[start[span]] < given_start[span]:
                start[span] += 1
            while tokens.origin[end[span] - 1] >= given_end[span]:
                end[span] -= 1
    return first, stop, start, end
