"""What the observer hands to the detector: each use of a candidate, as a row of numbers."""

from typing import NamedTuple

import numpy as np

from hatsumimi.discovery.cues import Sides
from hatsumimi.discovery.traits import any_within
from hatsumimi.text.morphemes import AFTER_NEWLINE, Morphemes
from hatsumimi.text.native import Array
from hatsumimi.text.spans import given_offsets

PROPOSED = 1
"""The span may be a name. A use without this flag is only a place where a watched string stands."""
NEEDS_BURST = 2
"""It becomes a candidate only if it recurs within a period."""
NEW_SENSE = 4
"""A known string in a category that the dictionary lacks for it."""
ORDINARY = 8
"""The string is also a common word or phrase."""
STEM = 16
"""A longer name up to its version number, as `Zenilog 2.5` is in `Zenilog 2.5 Pro`."""
INNER = 32
"""The end of a longer name, as `Opus 4.5` is in `Claude Opus 4.5`."""
FAMILY = 64
"""A longer name without its version or edition, as `Zenilog` is in `Zenilog 2.5`."""

NO_CATEGORY = -1
_CONTEXT_TOKENS = 4
_SPREAD = np.uint64(0x9E3779B97F4A7C15)

USE = np.dtype(
    [
        ("key", np.uint64),
        ("text", np.int32),
        ("first", np.int32),
        ("stop", np.int32),
        ("start", np.int32),  # offsets in the text as given
        ("end", np.int32),
        ("length", np.int32),  # once normalised
        ("flags", np.int32),
        ("cues", np.int32),
        ("head", np.uint32),  # traits of the first token, of the last, and of any
        ("tail", np.uint32),
        ("inner", np.uint32),
        ("before", np.uint32),  # hashes of the words on each side
        ("after", np.uint32),
        ("strength", np.float32),  # the span finder's probability; summed over a candidate's posts
        ("margin", np.float32),  # the paper's SVM: this use's sum, and what it adds to the sums of later ones
        ("carried", np.float32),
        ("category", np.int32),
        ("vote", np.float32),
    ],
    align=True,
)


def lengths(uses: Array) -> tuple[Array, Array]:
    """In tokens and in characters."""
    return uses["stop"] - uses["first"], uses["length"]


def span_codes(first: Array, stop: Array) -> Array:
    """One number for each span, in the spans' order."""
    return np.asarray(first.astype(np.uint64) << 32 | stop.astype(np.uint64))


class ReadBatch(NamedTuple):
    """A batch of posts, read."""

    tokens: Morphemes
    traits: Array
    sides: Sides

    def uses(self, first: Array, stop: Array, keys: Array) -> Array:
        """Rows for spans, with all that the text itself says of them."""
        tokens = self.tokens
        uses = np.zeros(len(keys), USE)
        uses["key"], uses["first"], uses["stop"] = keys, first, stop
        uses["text"] = np.searchsorted(tokens.first_token, first, "right") - 1
        uses["start"], uses["end"] = given_offsets(tokens.origin, tokens.start[first], tokens.end[stop - 1])
        uses["length"] = tokens.end[stop - 1] - tokens.start[first]
        uses["cues"] = self.sides.of_spans(first, stop)
        uses["head"], uses["tail"] = self.traits[first], self.traits[stop - 1]
        uses["inner"] = any_within(self.traits, first, stop)
        uses["before"], uses["after"] = self._neighbours(first, -1), self._neighbours(stop - 1, 1)
        uses["category"] = NO_CATEGORY
        return uses

    def _neighbours(self, token: Array, step: int) -> Array:
        """A hash of the next few tokens of the line, whose lowest five bits depend on the nearest alone."""
        tokens = self.tokens
        in_line = np.ones(len(token), np.bool_)
        hashes = np.zeros(len(token), np.uint64)
        for distance in range(_CONTEXT_TOKENS):
            in_line &= tokens.gap.take(token + (step > 0), mode="wrap") != AFTER_NEWLINE
            token = token + step
            hashes = (hashes ^ tokens.key.take(token, mode="wrap") * in_line) * _SPREAD
            if not distance:
                nearest = hashes >> 59
        return np.asarray(hashes >> 37 << 5 | nearest)


class Observations(NamedTuple):
    """What a stateless stage makes of a batch of posts."""

    text: ReadBatch
    proposals: Array
    mentions: Array
    """Rows of (first token, stop token, category) for all that the tagger found, known names too."""
    digests: Array
    sketches: Array
    tags: Array = np.zeros((0, 5), np.int32)
    """The mentions as `tag` gives them: rows of (text, start, end, category, score in thousandths)."""
