"""The model's readings of a batch of any size, joined into one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.model import Analysis, Model
from hatsumimi.tagging.verdict import LOG_BELIEF
from hatsumimi.text.arrays import Doubles1d, Floats1d, Ints2d
from hatsumimi.text.batching import batches
from hatsumimi.text.morphemes import Morphemes, analyse
from hatsumimi.text.native import Array


class TaggedBatch(NamedTuple):
    tokens: Morphemes
    spans: Ints2d
    """Rows of (first token, stop token) for every plausible span."""
    strengths: Floats1d
    """The span finder's probability of each."""
    chosen: Ints2d
    """Rows of (first token, stop token, category) for the best spans, which do not overlap."""
    beliefs: Doubles1d
    """The probability of each one's category."""
    scores: Doubles1d
    """As `tag` gives them; 0 for a span that it leaves out."""


def read_all(model: Model, texts: Sequence[str]) -> TaggedBatch:
    parts = [(offset, model.read(batch)) for _, offset, batch in batches(texts)] or [(0, model.read([]))]
    tokens, shifts = _join([(offset, reading.morphemes) for offset, reading in parts])
    columns = zip(*(_columns(reading, shift) for (_, reading), shift in zip(parts, shifts, strict=True)), strict=True)
    return TaggedBatch(tokens, *map(np.concatenate, columns))


def analyse_all(texts: Sequence[str]) -> Morphemes:
    return _join([(offset, analyse(batch)) for _, offset, batch in batches(texts)] or [(0, analyse([]))])[0]


def _columns(reading: Analysis, shift: int) -> tuple[Array, ...]:
    candidates, spans = reading.candidates, reading.spans
    return (
        np.column_stack([candidates.first, candidates.stop]) + shift,
        candidates.types.sum(axis=1),
        np.column_stack([spans.first + shift, spans.stop + shift, reading.category]),
        np.exp(reading.cues[:, LOG_BELIEF]),
        reading.score * reading.is_mention,
    )


def _join(parts: Sequence[tuple[int, Morphemes]]) -> tuple[Morphemes, list[int]]:
    """From batches with their offsets in a long text; also gives where each batch's tokens start."""
    shifted, shifts = [], []
    chars = tokens = 0
    for offset, part in parts:
        first_token = part.first_token[: 0 if offset else -1] + tokens
        start, end = part.start + chars, part.end + chars
        shifted.append(part._replace(origin=part.origin + offset, first_token=first_token, start=start, end=end))
        shifts.append(tokens)
        chars, tokens = chars + len(part.chars), tokens + len(part.key)
    whole = Morphemes(*map(np.concatenate, zip(*shifted, strict=True)))
    return whole._replace(first_token=np.append(whole.first_token, np.int32(tokens))), shifts
