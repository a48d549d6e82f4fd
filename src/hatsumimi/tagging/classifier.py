"""The default classifier: one expert reads the context, one the name, and a judge weighs them with the dictionary.

The context expert never sees the name, so what it knows holds for words that it was not trained on.
"""

import math
from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.dictionary import WRITTEN_SOURCES, Source
from hatsumimi.tagging.lanes import WIDTH, add, fill, load, maximum, multiply_add, store
from hatsumimi.tagging.layers import LINEAR, TILE, Dense, dense
from hatsumimi.tagging.mention_features import Features, View, mention_features
from hatsumimi.tagging.signatures import MOST_WORDS, Signatures
from hatsumimi.tagging.words import Words
from hatsumimi.text.morphemes import Morphemes
from hatsumimi.text.native import Array, int64, kernel, subroutine
from hatsumimi.text.spans import Spans
from hatsumimi.text.table import Table, look_up

ROLE_WIDTH = 96
"""A word in a fixed role is read by the first, most telling, dimensions of its vector."""
VECTOR_SCALE = 1 / 40
TOPIC_GAIN = 4.0
UNLISTED, LISTED, FULLY_LISTED, SIGNED = range(4)
"""What is known of a string: no sense, some, all likely ones by a written entry, or their signatures too."""
LISTING_SOURCES = 0xFF ^ Source.KNOWLEDGE_BASE.value
_FIT_SCALE = 0.1
_CHUNK = 8 * TILE


class Expert(NamedTuple):
    hashed: Array
    hashed_scale: float
    salience: Array
    """How much each word says of the topic."""
    hidden: Dense
    output: Dense


class Judge(NamedTuple):
    """Each array has a row for each level of listing."""

    weights: Array
    """Of the context expert, the name expert, a signature's fit, having a signature, and an apposed hypernym."""
    by_sources: Array
    """What a sense gains from each combination of `Source` bits."""
    kinship: Array
    """What each listed sense lends to each unlisted one: a town's name is soon a football club's."""
    bias: Array


class Classifier(NamedTuple):
    context: Expert
    name: Expert
    judge: Judge
    signatures: Signatures
    hypernyms: Table

    @property
    def width(self) -> int:
        return int(self.judge.bias.shape[1])

    def probabilities(self, morphemes: Morphemes, spans: Spans, senses: Array, words: Words) -> Array:
        """One row a span and one column a category, like `senses`, the dictionary's `Source` bits."""
        features = mention_features(morphemes, spans, words, self.hypernyms)
        return _judge(self.judge, opinions(self.context, self.name, self.signatures, features, words), senses)


class Opinions(NamedTuple):
    """One row a span and at least one column a category."""

    context: Array
    name: Array
    fit: Array
    """How near each sense's signature is to the topic of the context; exactly 0 with no signature."""
    apposed: Array
    """See `Features`; one number a span."""


def opinions(context: Expert, name: Expert, signatures: Signatures, features: Features, words: Words) -> Opinions:
    by_context = _logits(context, features.context, words.vectors)
    fit = np.zeros(by_context.shape, np.float32)
    _fit(signatures, features.keys, features.context, words.vectors, context.salience, fit)
    return Opinions(by_context, _logits(name, features.name, words.vectors), fit, features.apposed)


def input_width(view: View, vectors: Array) -> int:
    return int(view.words.shape[1] * ROLE_WIDTH + vectors.shape[1])


@subroutine
def _gather(view: View, vectors: Array, salience: Array, first: int, count: int, inputs: Array) -> None:
    width, roles = vectors.shape[1], view.words.shape[1]
    for row in range(count):
        span, at = first + row, row * inputs.shape[1]
        for role in range(roles):
            for column in range(0, ROLE_WIDTH, WIDTH):
                lanes = load(vectors, view.words[span, role] * width + column)
                store(inputs, at + role * ROLE_WIDTH + column, multiply_add(lanes, fill(VECTOR_SCALE), fill(0)))
        mass, length = 1.0, 0
        for word in range(view.topic.shape[1]):
            mass += view.weights[span, word] * salience[view.topic[span, word]]
            length = word + 1 if view.weights[span, word] else length
        for column in range(0, width, WIDTH):
            topic = fill(0)
            for word in range(length):
                vector = view.topic[span, word]
                topic = multiply_add(
                    load(vectors, vector * width + column), fill(view.weights[span, word] * salience[vector]), topic
                )
            scale = fill(TOPIC_GAIN * VECTOR_SCALE / mass)
            store(inputs, at + roles * ROLE_WIDTH + column, multiply_add(topic, scale, fill(0)))


@kernel
def gather_inputs(view: View, vectors: Array, salience: Array) -> Array:
    """An expert's dense input: the vector of the word in each role, then the weighted mean of the topic words."""
    inputs = np.empty((len(view.ids), view.words.shape[1] * ROLE_WIDTH + vectors.shape[1]), np.float32)
    _gather(view, vectors, salience, int64(0), len(inputs), inputs)
    return inputs


@kernel
def _logits(expert: Expert, view: View, vectors: Array) -> Array:
    total, width = len(view.ids), len(expert.hidden.bias)
    inputs = np.zeros((min(total + TILE, _CHUNK), 2 * expert.hidden.weights.shape[1]), np.int16)
    hidden = np.empty((len(inputs), width), np.int16)
    logits = np.empty((total + TILE, len(expert.output.bias)), np.float32)
    for first in range(0, total, _CHUNK):
        count = min(total - first, _CHUNK)
        _gather(view, vectors, expert.salience, first, count, inputs)
        dense(expert.hidden, inputs, count, hidden, LINEAR)
        for row in range(count):
            for column in range(0, width, WIDTH):
                hashed = fill(0)
                for slot in range(view.ids.shape[1]):
                    hashed = add(hashed, load(expert.hashed, view.ids[first + row, slot] * width + column))
                at = row * width + column
                store(hidden, at, maximum(multiply_add(hashed, fill(expert.hashed_scale), load(hidden, at)), fill(0)))
        dense(expert.output, hidden, count, logits[first:], LINEAR)
    return logits[:total]


@kernel
def _fit(signatures: Signatures, keys: Array, context: View, vectors: Array, salience: Array, fit: Array) -> None:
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


@kernel
def _judge(judge: Judge, opinions: Opinions, senses: Array) -> Array:
    classes = senses.shape[1]
    probabilities = np.zeros(senses.shape, np.float32)
    for span in range(len(senses)):
        scores, sources, listed = probabilities[span], 0, 0
        for category in range(classes):
            sources |= senses[span, category] & LISTING_SOURCES
        level = FULLY_LISTED if sources & WRITTEN_SOURCES else LISTED if sources else UNLISTED
        for category in range(classes):
            level = SIGNED if opinions.fit[span, category] else level
        for sense in range(classes):
            if senses[span, sense] & LISTING_SOURCES:
                listed += 1
                for category in range(classes):
                    scores[category] += judge.kinship[level, sense, category]
        best = np.float32(-1e9)
        for category in range(classes):
            score = np.float32(0) if senses[span, category] else scores[category] / np.float32(max(listed, 1))
            score += judge.weights[level, 0] * opinions.context[span, category] + judge.bias[level, category]
            score += judge.weights[level, 1] * opinions.name[span, category]
            if opinions.fit[span, category]:
                score += judge.weights[level, 2] * opinions.fit[span, category] + judge.weights[level, 3]
            if opinions.apposed[span] == category + 1:
                score += judge.weights[level, 4]
            scores[category] = score + judge.by_sources[level, senses[span, category]]
            best = max(best, scores[category])
        total = np.float32(0)
        for category in range(classes):
            scores[category] = math.exp(max(scores[category] - best, np.float32(-40)))
            total += scores[category]
        for category in range(classes):
            scores[category] /= total
    return probabilities
