"""The default classifier: one expert reads the context, one the name, and a combiner weighs them.

The context expert never sees the name, so what it knows holds for words that it was not trained on.
"""

from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.fast.combiner import Combiner, Opinions, combined_scores, softmax_in_place
from hatsumimi.tagging.fast.engine.lanes import WIDTH, add, fill, load, maximum, multiply_add, store
from hatsumimi.tagging.fast.engine.layers import LINEAR, TILE, Dense, dense
from hatsumimi.tagging.fast.expert_input import ExpertInput
from hatsumimi.tagging.fast.mention_features import MentionFeatures, mention_features
from hatsumimi.tagging.fast.signatures import MOST_WORDS, Signatures
from hatsumimi.tagging.protocols import Queries, Tokens
from hatsumimi.tagging.words import VECTOR_SCALE, Words
from hatsumimi.text.arrays import Fixed2d, Floats1d, Floats2d, Keys1d, Quantised2d
from hatsumimi.text.native import int64, kernel, subroutine
from hatsumimi.text.table import Table, look_up

ROLE_WIDTH = 96
"""A word in a fixed role is read by the first, most telling, dimensions of its vector."""
TOPIC_GAIN = 4.0
_FIT_SCALE = 0.1
_CHUNK = 8 * TILE


class Expert(NamedTuple):
    hashed: Quantised2d
    """(hashed feature, hidden unit)."""
    hashed_scale: float
    salience: Floats1d
    """How much each word says of the topic."""
    hidden: Dense
    output: Dense


class Classifier(NamedTuple):
    context: Expert
    name: Expert
    combiner: Combiner
    signatures: Signatures
    hypernyms: Table

    @property
    def width(self) -> int:
        return int(self.combiner.bias.shape[1])

    def probabilities(self, tokens: Tokens, queries: Queries) -> Floats2d:
        features = mention_features(tokens, queries.spans, queries.keys, self.hypernyms)
        heard = opinions(self.context, self.name, self.signatures, features, tokens.words)
        return softmax_in_place(combined_scores(self.combiner, heard, queries.senses))


def opinions(
    context: Expert, name: Expert, signatures: Signatures, features: MentionFeatures, words: Words
) -> Opinions:
    by_context = _logits(context, features.context, words.vectors)
    fit = np.zeros(by_context.shape, np.float32)
    _fit(signatures, features.keys, features.context, words.vectors, context.salience, fit)
    return Opinions(by_context, _logits(name, features.name, words.vectors), fit, features.apposed)


@subroutine
def _gather(
    given: ExpertInput, vectors: Quantised2d, salience: Floats1d, first: int, count: int, inputs: Fixed2d
) -> None:
    """An expert's dense input: the vector of the word in each role, then the weighted mean of the topic words."""
    width, roles = vectors.shape[1], given.words.shape[1]
    for row in range(count):
        span, at = first + row, row * inputs.shape[1]
        for role in range(roles):
            for column in range(0, ROLE_WIDTH, WIDTH):
                lanes = load(vectors, given.words[span, role] * width + column)
                store(inputs, at + role * ROLE_WIDTH + column, multiply_add(lanes, fill(VECTOR_SCALE), fill(0)))
        mass, length = 1.0, 0
        for word in range(given.topic.shape[1]):
            mass += given.weights[span, word] * salience[given.topic[span, word]]
            length = word + 1 if given.weights[span, word] else length
        for column in range(0, width, WIDTH):
            topic = fill(0)
            for word in range(length):
                vector = given.topic[span, word]
                topic = multiply_add(
                    load(vectors, vector * width + column), fill(given.weights[span, word] * salience[vector]), topic
                )
            scale = fill(TOPIC_GAIN * VECTOR_SCALE / mass)
            store(inputs, at + roles * ROLE_WIDTH + column, multiply_add(topic, scale, fill(0)))


@kernel
def _logits(expert: Expert, given: ExpertInput, vectors: Quantised2d) -> Floats2d:
    total, width = len(given.ids), len(expert.hidden.bias)
    inputs = np.zeros((min(total + TILE, _CHUNK), 2 * expert.hidden.weights.shape[1]), np.int16)
    hidden = np.empty((len(inputs), width), np.int16)
    logits = np.empty((total + TILE, len(expert.output.bias)), np.float32)
    for first in range(0, total, _CHUNK):
        count = min(total - first, _CHUNK)
        _gather(given, vectors, expert.salience, first, count, inputs)
        dense(expert.hidden, inputs, count, hidden, LINEAR)
        for row in range(count):
            for column in range(0, width, WIDTH):
                hashed = fill(0)
                for slot in range(given.ids.shape[1]):
                    hashed = add(hashed, load(expert.hashed, given.ids[first + row, slot] * width + column))
                at = row * width + column
                store(hidden, at, maximum(multiply_add(hashed, fill(expert.hashed_scale), load(hidden, at)), fill(0)))
        dense(expert.output, hidden, count, logits[first:], LINEAR)
    return logits[:total]


@kernel
def _fit(
    signatures: Signatures, keys: Keys1d, context: ExpertInput, vectors: Quantised2d, salience: Floats1d, fit: Floats2d
) -> None:
    width, topic_at = vectors.shape[1], context.words.shape[1] * ROLE_WIDTH
    inputs, products = np.empty((1, topic_at + width), np.int16), np.empty(WIDTH, np.float32)
    for span in range(len(keys)):
        word = look_up(signatures.table, keys[span])
        if word:
            _gather(context, vectors, salience, span, int64(1), inputs)
        for sense in range(signatures.first[word], signatures.first[word + 1]):
            lanes = fill(0)
            for column in range(0, width, WIDTH):
                topic = load(inputs, topic_at + column)
                for at in range(MOST_WORDS):
                    lanes = multiply_add(load(vectors, signatures.rows[sense, at] * width + column), topic, lanes)
            store(products, 0, lanes)
            total = np.float32(0)
            for lane in range(WIDTH):
                total += products[lane]
            fit[span, signatures.category[sense]] = total * signatures.scale[sense] * _FIT_SCALE + 1e-9
