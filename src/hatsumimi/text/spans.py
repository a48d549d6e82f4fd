"""Spans of a batch, and the way between their tokens and the offsets of the texts as given."""

from typing import NamedTuple

import numpy as np

from hatsumimi.text.characters import characters
from hatsumimi.text.keys import span_keys
from hatsumimi.text.morphemes import Morphemes
from hatsumimi.text.native import Array, helper, kernel


class Spans(NamedTuple):
    """Parallel int32 arrays, one row a span."""

    text: Array
    """Which text of the batch."""
    first: Array
    """The first token that the span touches."""
    stop: Array
    """The token after its last."""
    start: Array
    """Its place in `Morphemes.chars`, which may be inside a token."""
    end: Array

    def take(self, rows: Array) -> "Spans":
        return Spans(*(column[rows] for column in self))

    def keys(self, morphemes: Morphemes) -> Array:
        return span_keys(morphemes.chars, self.start, self.end, characters().folded)


def locate(morphemes: Morphemes, text: Array, given_start: Array, given_end: Array) -> Spans:
    """Spans from offsets in the texts as given."""
    text, given_start, given_end = (np.ascontiguousarray(column, np.int32) for column in (text, given_start, given_end))
    return Spans(text, *_locate(morphemes, text, given_start, given_end))


@kernel
def given_offsets(origin: Array, start: Array, end: Array) -> tuple[Array, Array]:
    """Offsets in the texts as given, from places in `Morphemes.chars`."""
    given_start, given_end = np.empty(len(start), np.int32), np.empty(len(start), np.int32)
    for span in range(len(start)):
        given_start[span] = origin[start[span]]
        given_end[span] = max(origin[end[span]], origin[end[span] - 1] + 1)
    return given_start, given_end


@helper
def _first_token_past(origin: Array, places: Array, shift: int, low: int, high: int, offset: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        if origin[places[middle] + shift] < offset:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def _locate(tokens: Morphemes, text: Array, given_start: Array, given_end: Array) -> tuple[Array, Array, Array, Array]:
    first, stop = np.empty(len(text), np.int32), np.empty(len(text), np.int32)
    start, end = np.empty(len(text), np.int32), np.empty(len(text), np.int32)
    for span in range(len(text)):
        low, high = tokens.first_token[text[span]], tokens.first_token[text[span] + 1]
        first[span] = _first_token_past(tokens.origin, tokens.end, -1, low, high, given_start[span])
        stop[span] = _first_token_past(tokens.origin, tokens.start, 0, low, high, given_end[span])
        start[span] = end[span] = 0
        if first[span] < stop[span]:
            start[span], end[span] = tokens.start[first[span]], tokens.end[stop[span] - 1]
            while tokens.origin[start[span]] < given_start[span]:
                start[span] += 1
            while tokens.origin[end[span] - 1] >= given_end[span]:
                end[span] -= 1
    return first, stop, start, end
