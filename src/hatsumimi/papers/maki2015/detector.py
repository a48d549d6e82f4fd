"""The configuration of Maki et al. 2015: frequent n-grams, judged by a linear SVM on its table 3."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hatsumimi.discovery.copies import fingerprints
from hatsumimi.discovery.cues import Sides
from hatsumimi.discovery.features import Cases
from hatsumimi.discovery.judge import Judgement
from hatsumimi.discovery.known import Known
from hatsumimi.discovery.ngrams import EVERYTHING, find_ngrams
from hatsumimi.discovery.settings import Frequent
from hatsumimi.discovery.tagged import analyse_all
from hatsumimi.discovery.tally import Limits
from hatsumimi.discovery.uses import NEEDS_BURST, PROPOSED, Observations, ReadBatch
from hatsumimi.papers.maki2015.nearest_title import NearestTitle
from hatsumimi.records import Post
from hatsumimi.tagging.model import Model
from hatsumimi.text import pos
from hatsumimi.text.morphemes import AFTER_SENTENCE, Morphemes
from hatsumimi.text.native import Array

PART = "paper_detector"
COLUMNS = 1 << 17
"""Features are hashed into so many columns; the accumulated ones have as many again."""
SCALE = 4096
MORPHEME, POS, FINE_POS, FIRST, LAST, LENGTH, CHARACTERS, DISTANCE = range(8)
_BEFORE, _AFTER = 8, 11
_COARSE = np.searchsorted(pos.COARSE_STARTS, np.arange(pos.COUNT), "right")
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_LONGEST = 32


class Svm(NamedTuple):
    """Weights are integers, times `SCALE`, so that their sums are the same in any batch."""

    weights: Array
    accumulated: Array
    bias: float


class TokenColumns(NamedTuple):
    """The feature columns that each token gives a span, by its place in the span."""

    inside: Array
    """Static: its surface, part of speech and fine part of speech."""
    first: Array
    last: Array
    before: Array
    """Dynamic: the same of the morpheme before it, or the start of a sentence."""
    after: Array


def columns_of(kind: int, values: Array) -> Array:
    mixed = (values.astype(np.uint64) * _SPREAD ^ np.uint64(kind)) * _SPREAD
    return np.asarray((mixed >> 40).astype(np.int32) & COLUMNS - 1)


def token_columns(tokens: Morphemes) -> TokenColumns:
    values: tuple[Array, ...] = tokens.key, _COARSE[tokens.pos], tokens.pos + 1
    starts_sentence = tokens.gap >= AFTER_SENTENCE
    ends_sentence = np.roll(starts_sentence | (tokens.pos == pos.FULL_STOP), -1)

    def three(kind: int, shift: int, is_there: Array | bool) -> Array:
        return np.column_stack([columns_of(kind + n, np.roll(v, shift) * is_there) for n, v in enumerate(values)])

    return TokenColumns(
        three(MORPHEME, 0, True),
        columns_of(FIRST, tokens.key),
        columns_of(LAST, tokens.key),
        three(_BEFORE, 1, ~starts_sentence),
        three(_AFTER, -1, ~ends_sentence),
    )


def length_columns(tokens: Morphemes, first: Array, stop: Array) -> Array:
    chars = np.minimum(tokens.end[stop - 1] - tokens.start[first], _LONGEST)
    return np.column_stack([columns_of(LENGTH, stop - first), columns_of(CHARACTERS, chars)])


def all_ngrams(tokens: Morphemes, longest: int, watched: Array = EVERYTHING) -> tuple[Array, Array, Array]:
    return find_ngrams(tokens, np.ones(len(tokens.key), np.bool_), longest, watched)


class PaperObserver:
    """Proposes every n-gram that is not a known name, with its share of the SVM's sum."""

    def __init__(self, model: Model, known: Known, frequent: Frequent) -> None:
        self._model, self._known, self._longest = model, known, frequent.ngram
        self._svm = model.folder.part(PART, Svm)

    def __call__(self, texts: Sequence[str]) -> Observations:
        tokens, (weights, accumulated, _) = analyse_all(texts), self._svm
        first, stop, keys = all_ngrams(tokens, self._longest)
        unknown = ~self._known.has(self._model, keys)
        first, stop, last = first[unknown], stop[unknown], stop[unknown] - 1
        blank = np.zeros(len(tokens.key), np.int32)
        text = ReadBatch(tokens, blank.view(np.uint32), Sides(blank, blank))
        uses = text.uses(first, stop, keys[unknown])
        uses["flags"] = PROPOSED | NEEDS_BURST

        columns = token_columns(tokens)

        def dynamic(weights: Array) -> Array:
            return np.asarray(weights[columns.before].sum(axis=1)[first] + weights[columns.after].sum(axis=1)[last])

        inside = np.append(0, np.cumsum(weights[columns.inside].sum(axis=1)))
        static = inside[stop] - inside[first] + weights[columns.first][first] + weights[columns.last][last]
        static += weights[length_columns(tokens, first, stop)].sum(axis=1)
        uses["margin"], uses["carried"] = (static + dynamic(weights)) / SCALE, dynamic(accumulated) / SCALE
        return Observations(text, uses, np.zeros((0, 3), np.int32), *fingerprints(tokens))


class PaperJudge:
    """Judges every use of a candidate. One positive judgement reports it."""

    threshold = 0.5

    def __init__(self, model: Model, known_lists: Sequence[str], frequent: Frequent) -> None:
        self._svm, self._titles = model.folder.part(PART, Svm), NearestTitle(known_lists)
        period = frequent.period.total_seconds()
        self.limits = Limits(1 << 18, 1 << 21, frequent.min_count, period, period_is_seconds=True)

    def has_support(self, cases: Cases) -> Array:
        return np.ones(len(cases.use), np.bool_)

    def judge(self, cases: Cases, posts: Sequence[Post], text: ReadBatch) -> Judgement:
        """The features are each group's share of the SVM's sum. It is trained to take only what is new."""
        history, use = cases
        names = [posts[text].text[start:end] for text, start, end in use[["text", "start", "end"]].tolist()]
        distances = np.fromiter(map(self._titles.distance, names), np.int64, len(names))
        features = {
            "bias": np.full(len(use), self._svm.bias),
            "static_and_dynamic": use["margin"],
            "distance": self._svm.weights[columns_of(DISTANCE, distances)] / SCALE,
            "accumulated": (history["carried"] - use["carried"]) / np.maximum(history["posts"] - 1, 1),
        }
        return Judgement(features, np.asarray(sum(features.values())), np.ones(len(use)), np.zeros(len(use), np.bool_))

    def signs(self, cases: Cases) -> dict[str, Array]:
        return {"frequent": self.has_support(cases)}
