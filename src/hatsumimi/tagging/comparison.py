"""How the spans that a user asks about lie among those that `tag` found."""

from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.protocols import TYPE_COUNT, SpanCandidates
from hatsumimi.text import pos
from hatsumimi.text.arrays import Bools1d, Floats2d, Ints1d
from hatsumimi.text.morphemes import Morphemes
from hatsumimi.text.native import bisect, int64, kernel
from hatsumimi.text.spans import TokenSpans


class Comparison(NamedTuple):
    """One row a span that is asked about."""

    chosen: Ints1d
    """Its row among the chosen spans, or -1."""
    types: Floats2d
    """The span finder's belief; zeros if it is no candidate."""
    is_untagged: Bools1d
    """Whether no mention touches it."""
    is_inflected: Bools1d
    """Whether it is one verb or adjective, as いか is in いかない."""


def compare(
    tokens: Morphemes, asked: TokenSpans, candidates: SpanCandidates, chosen: TokenSpans, is_mention: Bools1d
) -> Comparison:
    return Comparison(*_compare(tokens, asked, candidates, chosen, is_mention))


@kernel
def _compare(
    tokens: Morphemes, asked: TokenSpans, candidates: SpanCandidates, chosen: TokenSpans, is_mention: Bools1d
) -> tuple[Ints1d, Floats2d, Bools1d, Bools1d]:
    count = len(asked.first)
    rows, types, is_untagged = (
        np.empty(count, np.int32),
        np.zeros((count, TYPE_COUNT), np.float32),
        np.ones(count, np.bool_),
    )
    is_inflected = np.zeros(count, np.bool_)
    for span in range(count):
        rows[span], first = -1, int64(asked.first[span])
        is_inflected[span] = asked.stop[span] == first + 1 and tokens.pos[first] in (pos.VERB, pos.ADJECTIVE)
        for row in range(bisect(chosen.end, int64(asked.start[span] + 1), int64(0), len(chosen.end)), len(chosen.end)):
            if chosen.start[row] >= asked.end[span]:
                break
            is_untagged[span] &= not is_mention[row]
            if chosen.start[row] == asked.start[span] and chosen.end[row] == asked.end[span]:
                rows[span] = row
        for row in range(bisect(candidates.first, first, int64(0), len(candidates.first)), len(candidates.first)):
            if candidates.first[row] > first:
                break
            if candidates.stop[row] == asked.stop[span]:
                for kind in range(TYPE_COUNT):
                    types[span, kind] = candidates.types[row, kind]
    return rows, types, is_untagged, is_inflected
