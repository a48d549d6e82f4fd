"""What a model was taught, as a layer over its classifier, which stays as it was and so forgets nothing."""

import math
from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.dictionary import PEOPLES_SOURCES, SenseDictionary, SenseSource
from hatsumimi.tagging.fast.combiner import softmax_in_place
from hatsumimi.tagging.fast.expert_input import HASHED_ROWS
from hatsumimi.tagging.fast.meanings import Meanings, meanings_of
from hatsumimi.tagging.fast.mention_features import mention_features
from hatsumimi.tagging.fast.signatures import Signatures
from hatsumimi.tagging.protocols import Queries, SenseClassifier, Tokens
from hatsumimi.text.arrays import Bytes1d, Bytes2d, Floats1d, Floats2d, Ints2d
from hatsumimi.text.native import kernel, subroutine
from hatsumimi.text.table import Table

PART = "adapter"
_SURE_LIKENESS = 12.0
# How the base takes a knowledge base's word: as final, except on a word with written senses.
_FINAL = np.uint8(SenseSource.KNOWLEDGE_BASE)
_ONE_STRONG_SENSE = np.uint8(SenseSource.KNOWLEDGE_BASE | SenseSource.WRITTEN)
_GAIN_IF_GIVEN, _GAIN_IF_LISTED = 14.0, 3.0


class Adapter(NamedTuple):
    kept: int
    """The classifier's categories are the first so many; 0 if a user's own took their place."""
    first_added: int
    """Categories from here on are kinds of others, their parents, and take belief only from those."""
    inheritance: Floats2d
    """(the classifier's category, category): the share of the belief in one that the other starts from."""
    likeness: Floats2d
    """(dimension of `Meanings.whole`, category): the log-odds of an added category against its parents."""
    likeness_bias: Floats1d
    dense: Floats2d
    """(column of `AdapterInput.dense`, category): corrections to the logits."""
    hashed: Floats2d
    """(hashed feature, category): the same."""
    sharpness: float
    """The factor of the logits that makes their softmax a probability."""
    signatures: Signatures
    hypernyms: Table
    salience: Floats1d


class AdapterInput(NamedTuple):
    """One row a span."""

    belief: Floats2d
    """The classifier's."""
    meanings: Meanings
    ids: Ints2d
    """The context's hashed features, then the name's."""
    senses: Bytes2d

    @property
    def dense(self) -> Floats2d:
        """The name's meaning comes first, and a constant last."""
        constant = np.ones((len(self.ids), 1), np.float32)
        return np.hstack([self.meanings.name, self.meanings.context, np.sqrt(self.belief), constant])


class AdaptedClassifier(NamedTuple):
    base: SenseClassifier
    adapter: Adapter
    lexicon: SenseDictionary
    """It tells the base of the default categories, if the model's own dictionaries have others."""

    @property
    def width(self) -> int:
        return int(self.adapter.inheritance.shape[1])

    def probabilities(self, tokens: Tokens, queries: Queries) -> Floats2d:
        return softmax_in_place(self.logits(self.read(tokens, queries)) * np.float32(self.adapter.sharpness))

    def read(self, tokens: Tokens, queries: Queries) -> AdapterInput:
        adapter = self.adapter
        belief = self.base.probabilities(tokens, queries._replace(senses=self._senses_for_base(queries)))
        features = mention_features(tokens, queries.spans, queries.keys, adapter.hypernyms)
        meanings = meanings_of(features, belief, adapter.signatures, tokens.words.vectors, adapter.salience)
        ids = np.hstack([features.context.ids, features.name.ids + np.int32(HASHED_ROWS)])
        return AdapterInput(belief, meanings, ids, queries.senses)

    def logits(self, given: AdapterInput) -> Floats2d:
        return _logits(self.adapter, given.belief, given.meanings.whole, given.dense, given.ids, given.senses)

    def _senses_for_base(self, queries: Queries) -> Bytes2d:
        """It knows one source for what people say, and takes a knowledge base's added category for its main parent."""
        kept = self.adapter.kept
        if not kept:
            return self.lexicon.look_up(queries.keys)
        is_given = queries.senses & np.uint8(PEOPLES_SOURCES)
        is_given[:, kept:] &= SenseSource.KNOWLEDGE_BASE.value
        spans, categories = np.nonzero(is_given)
        senses = queries.senses[:, :kept] & np.uint8(0xFF ^ PEOPLES_SOURCES)
        columns = self.adapter.inheritance.argmax(axis=0)[categories]
        # A label is one use of a name, and must not be final if that has other senses, as セザンヌ does.
        has_others = np.count_nonzero(senses[spans], axis=1) > (senses[spans, columns] > 0)
        is_one_of_several = has_others & (is_given[spans, categories] == SenseSource.TAUGHT)
        senses[spans, columns] |= np.where(is_one_of_several, _ONE_STRONG_SENSE, _FINAL)
        return senses


@subroutine
def _inherit(
    adapter: Adapter, belief: Floats1d, whole: Floats1d, senses: Bytes1d, odds: Floats1d, row: Floats1d
) -> None:
    """Put into `row` the log of each category's part of the classifier's belief. `odds` is scratch."""
    sources = 0
    for category in range(len(row)):
        row[category], odds[category] = 1e-30, 1
        sources |= senses[category]
    for category in range(adapter.first_added, len(row)):
        likeness = adapter.likeness_bias[category]
        for dimension in range(len(whole)):
            likeness += whole[dimension] * adapter.likeness[dimension, category]
        # What people have said of this very name counts for more than what it is like.
        if sources & PEOPLES_SOURCES:
            likeness = _SURE_LIKENESS if senses[category] & PEOPLES_SOURCES else -_SURE_LIKENESS
        odds[category] = math.exp(min(likeness, _SURE_LIKENESS))
    for parent in range(len(belief)):
        total, shares = np.float32(1), adapter.inheritance[parent]
        for category in range(adapter.first_added, len(row)):
            total += shares[category] * odds[category]
        part = belief[parent] / total
        for category in range(len(row)):
            row[category] += part * shares[category] * odds[category]
    for category in range(len(row)):
        row[category] = math.log(row[category])


@kernel
def _logits(
    adapter: Adapter, belief: Floats2d, whole: Floats2d, dense: Floats2d, ids: Ints2d, senses: Bytes2d
) -> Floats2d:
    """Plain loops, since a matrix product may round differently for another number of rows."""
    classes = senses.shape[1]
    logits, odds = np.empty((len(senses), classes), np.float32), np.empty(classes, np.float32)
    for span in range(len(senses)):
        row = logits[span]
        _inherit(adapter, belief[span], whole[span], senses[span], odds, row)
        for column in range(dense.shape[1]):
            value, weights = dense[span, column], adapter.dense[column]
            for category in range(classes):
                row[category] += value * weights[category]
        for feature in range(ids.shape[1]):
            weights = adapter.hashed[ids[span, feature]]
            for category in range(classes):
                row[category] += weights[category]
        for category in range(adapter.kept, adapter.first_added):
            if senses[span, category]:
                row[category] += _GAIN_IF_GIVEN if senses[span, category] & PEOPLES_SOURCES else _GAIN_IF_LISTED
    return logits
