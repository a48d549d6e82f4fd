"""The default classifier: one expert reads the context, one the name, and a judge weighs them with the dictionary.

The context expert never sees the name, so what it knows holds for words that it was not trained on.
"""

import math
from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.dictionary import WRITTEN_SOURCES, Source
from hatsumimi.tagging.lanes import WIDTH, add, fill, load, maximum, multiply_add, store
from hatsumimi.tagging.layers import LINEAR, TILE, Dense, dense
from hatsumimi.tagging.mention_features import View, mention_features
from hatsumimi.tagging.words import Words
from hatsumimi.text.morphemes import Morphemes
from hatsumimi.text.native import Array, helper, kernel, subroutine
from hatsumimi.text.spans import Spans
from hatsumimi.text.table import Table

ROLE_WIDTH = 96
"""A word in a fixed role is read by the first, most telling, dimensions of its vector."""
VECTOR_SCALE = 1 / 40
TOPIC_GAIN = 4.0
UNLISTED, LISTED, FULLY_LISTED = range(3)
"""How much the dictionary knows of a string: no sense, some, or by a written entry all that are likely."""
_LISTING_SOURCES = 0xFF ^ Source.KNOWLEDGE_BASE.value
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

    expert_weights: Array
    by_sources: Array
    """What a sense gains from each combination of `Source` bits."""
    by_kin: Array
    """What it gains when the string has another sense of the same group."""
    bias: Array
    group: Array
    """One number a category, equal for kin."""


class Classifier(NamedTuple):
    context: Expert
    name: Expert
    judge: Judge
    hypernyms: Table

    def probabilities(self, morphemes: Morphemes, spans: Spans, senses: Array, words: Words) -> Array:
        """One row a span and one column a category, like `senses`, the dictionary's `Source` bits."""
        features = mention_features(morphemes, spans, words, self.hypernyms)
        context = expert_logits(self.context, features.context, words.vectors)
        return _judge(self.judge, context, expert_logits(self.name, features.name, words.vectors), senses)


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
    _gather(view, vectors, salience, np.int64(0), len(inputs), inputs)
    return inputs


@kernel
def expert_logits(expert: Expert, view: View, vectors: Array) -> Array:
    total, width = len(view.ids), len(expert.hidden.bias)
    inputs = np.zeros((min(total + TILE, _CHUNK), expert.hidden.weights.shape[1]), np.float32)
    hidden = np.empty((len(inputs), width), np.float32)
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


@helper
def _listing(senses: Array, span: int, group: Array) -> tuple[int, int]:
    """The level of listing, and a bit for each group that has a sense."""
    sources = groups = 0
    for category in range(senses.shape[1]):
        if senses[span, category] & _LISTING_SOURCES:
            sources |= senses[span, category]
            groups |= 1 << group[category]
    return FULLY_LISTED if sources & WRITTEN_SOURCES else LISTED if sources else UNLISTED, groups


@kernel
def listings(senses: Array, group: Array) -> Array:
    found = np.empty((len(senses), 2), np.int64)
    for span in range(len(senses)):
        found[span, 0], found[span, 1] = _listing(senses, span, group)
    return found


@kernel
def _judge(judge: Judge, context: Array, name: Array, senses: Array) -> Array:
    probabilities = np.empty(senses.shape, np.float32)
    for span in range(len(senses)):
        level, groups = _listing(senses, span, judge.group)
        best = np.float32(-1e9)
        for category in range(senses.shape[1]):
            score = judge.expert_weights[level, 0] * context[span, category] + judge.bias[level, category]
            score += judge.expert_weights[level, 1] * name[span, category]
            score += judge.by_sources[level, senses[span, category]]
            if groups >> judge.group[category] & 1:
                score += judge.by_kin[level]
            probabilities[span, category] = score
            best = max(best, score)
        total = np.float32(0)
        for category in range(senses.shape[1]):
            probabilities[span, category] = math.exp(max(probabilities[span, category] - best, np.float32(-40)))
            total += probabilities[span, category]
        for category in range(senses.shape[1]):
            probabilities[span, category] /= total
    return probabilities
