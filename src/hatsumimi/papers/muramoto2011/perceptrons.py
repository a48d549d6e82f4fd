"""The classifier of Muramoto et al. 2011: a perceptron for each category, and the dictionary as a hard filter."""

from typing import NamedTuple

import numpy as np

from hatsumimi.papers.muramoto2011.verbs import NO_VERB, base_form, governing_verbs
from hatsumimi.tagging.protocols import Queries, Tokens
from hatsumimi.text import pos
from hatsumimi.text.arrays import Floats2d, Keys1d
from hatsumimi.text.keys import EMPTY_KEY, combine, name_keys
from hatsumimi.text.morphemes import AFTER_SENTENCE, Morphemes
from hatsumimi.text.native import Array, helper, kernel
from hatsumimi.text.spans import TokenSpans
from hatsumimi.text.table import Table, look_up

_REACH, _LONGEST_GRAM = 48, 3
_BAG, _BEFORE, _AFTER, _VERB, _BIAS = range(1, 6)
_MOST_FEATURES = 2 * _REACH + 2 * _LONGEST_GRAM + 2
_RULED_OUT = -60.0


class SparseRows(NamedTuple):
    """The features of some spans, one span after another."""

    first: Array
    """Where each span's features start, and the end."""
    features: Array


class Extractor(NamedTuple):
    stop_words: Table
    verb_weights: Array

    def features(self, morphemes: Morphemes, spans: TokenSpans) -> SparseRows:
        """As keys: the sentence's bag of words, 1- to 3-grams on each side, and the governing verb's base form."""
        verbs = governing_verbs(morphemes, spans.stop, self.verb_weights).tolist()
        verb_keys = name_keys(["" if verb == NO_VERB else base_form(morphemes, verb) for verb in verbs])
        return SparseRows(*_features(morphemes, spans, verb_keys, self.stop_words))


class Perceptrons(NamedTuple):
    extractor: Extractor
    keys: Keys1d
    """Of the features that were kept, sorted."""
    weights: Floats2d
    """One row a feature and one column a category. The column of `other` is zero: it wins when all others say no."""
    other: int

    @property
    def width(self) -> int:
        return int(self.weights.shape[1])

    def probabilities(self, tokens: Tokens, queries: Queries) -> Floats2d:
        """A softmax of the scores, so the likeliest category is the paper's choice."""
        scores = summed(rows_of(self.extractor.features(tokens.morphemes, queries.spans), self.keys), self.weights)
        senses = queries.senses
        is_candidate = (senses > 0) | ~senses.any(axis=1, keepdims=True)
        is_candidate[:, self.other] = True
        scores -= np.where(is_candidate, scores, -np.inf).max(axis=1, keepdims=True)
        odds = np.exp(np.where(is_candidate, np.maximum(scores, _RULED_OUT / 2), _RULED_OUT))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)


def rows_of(found: SparseRows, keys: Keys1d) -> SparseRows:
    """From keys to places among `keys`, dropping the features that are not there."""
    rows = np.minimum(np.searchsorted(keys, found.features), len(keys) - 1)
    is_kept = keys[rows] == found.features
    return SparseRows(np.append(0, np.cumsum(is_kept))[found.first], rows[is_kept].astype(np.int32))


@kernel
def summed(rows: SparseRows, weights: Array) -> Array:
    scores = np.zeros((len(rows.first) - 1, weights.shape[1]), np.float32)
    for span in range(len(scores)):
        for row in rows.features[rows.first[span] : rows.first[span + 1]]:
            for column in range(weights.shape[1]):
                scores[span, column] += weights[row, column]
    return scores


@helper
def _is_word(tokens: Morphemes, token: int, stop_words: Table) -> bool:
    tag = tokens.pos[token]
    is_function = tag <= pos.COMMA or pos.FIRST_PARTICLE <= tag <= pos.AUXILIARY
    return not is_function and not look_up(stop_words, tokens.key[token])


@kernel
def _features(tokens: Morphemes, spans: TokenSpans, verb_keys: Keys1d, stop_words: Table) -> tuple[Array, Array]:
    starts = np.zeros(len(verb_keys) + 1, np.int64)
    features = np.empty(len(verb_keys) * _MOST_FEATURES, np.uint64)
    count = 0
    for span in range(len(verb_keys)):
        low = first = int(spans.first[span])
        high = stop = int(spans.stop[span])
        while first < stop and low > first - _REACH and tokens.gap[low] < AFTER_SENTENCE:
            low -= 1
        while high < min(stop + _REACH, len(tokens.gap)) and tokens.gap[high] < AFTER_SENTENCE:
            high += 1
        # The name itself is no feature, or nothing would be learnt for names that are new.
        for token in range(low, high):
            if not first <= token < stop and _is_word(tokens, token, stop_words):
                features[count] = combine(combine(EMPTY_KEY, _BAG), tokens.key[token])
                is_new = True
                for earlier in range(starts[span], count):
                    is_new &= features[earlier] != features[count]
                count += is_new
        before, after = combine(EMPTY_KEY, _BEFORE), combine(EMPTY_KEY, _AFTER)
        for length in range(1, _LONGEST_GRAM + 1):
            before = combine(before, tokens.key[first - length] if first - length >= low else EMPTY_KEY)
            after = combine(after, tokens.key[stop + length - 1] if stop + length <= high else EMPTY_KEY)
            features[count], features[count + 1] = before, after
            count += 2
        features[count] = combine(EMPTY_KEY, _BIAS)
        features[count + 1] = combine(combine(EMPTY_KEY, _VERB), verb_keys[span])
        count += 1 + (verb_keys[span] != EMPTY_KEY and not look_up(stop_words, verb_keys[span]))
        starts[span + 1] = count
    return starts, features[:count].copy()
