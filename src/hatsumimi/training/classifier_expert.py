"""Training one expert of the classifier: a one-layer network over word vectors and hashed features."""

from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.classifier import TOPIC_GAIN, VECTOR_SCALE, Expert, gather_inputs, input_width
from hatsumimi.tagging.layers import Dense, quantise
from hatsumimi.tagging.mention_features import HASHED_ROWS, View
from hatsumimi.text.native import Array
from hatsumimi.training.sparse import SparseTable

_BATCH = 256
_RATE, _SPARSE_RATE = 3e-3, 0.03


class Schedule(NamedTuple):
    width: int
    passes: float
    dropout: float = 0.2
    feature_dropout: float = 0.3
    decay: float = 0.1


class _Adam:
    def __init__(self, value: Array, decay: float) -> None:
        self.value, self._decay = value.astype(np.float32), decay
        self._mean, self._square = np.zeros_like(self.value), np.zeros_like(self.value)
        self._steps = 0

    def learn(self, gradient: Array, rate: float) -> None:
        self._steps += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += max(0.01, 1 / self._steps) * (gradient * gradient - self._square)
        self.value *= 1 - rate * self._decay
        self.value -= rate * self._mean / (np.sqrt(self._square) + 1e-8)


def softmax(logits: Array) -> Array:
    odds: Array = np.exp(logits - logits.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def train_expert(view: View, labels: Array, weights: Array, vectors: Array, schedule: Schedule, seed: int) -> Expert:
    """`labels` marks the categories that each example may have, and `weights` how often it is drawn.

    The expert's logits leave out how common each category is, which is the judge's business.
    """
    rng = np.random.default_rng(seed)
    depth, width, classes = input_width(view, vectors), schedule.width, labels.shape[1]
    floats = vectors.astype(np.float32) * np.float32(VECTOR_SCALE)
    hashed = SparseTable(HASHED_ROWS, width)
    inner = _Adam(rng.normal(0, 0.5 / np.sqrt(depth), (depth, width)), schedule.decay)
    outer = _Adam(rng.normal(0, 0.5 / np.sqrt(width), (width, classes)), schedule.decay)
    inner_bias, outer_bias, attention = (_Adam(np.zeros(size), 0) for size in (width, classes, vectors.shape[1]))
    prior = np.log((weights / labels.sum(axis=1)) @ labels / weights.sum() + 1e-4).astype(np.float32)

    def salience() -> Array:
        return np.asarray(np.exp(np.clip(floats @ attention.value, -4, 4)))

    def kept(shape: tuple[int, ...], share: float) -> Array:
        return rng.random(shape, np.float32) >= share

    steps = max(int(schedule.passes * len(labels) / _BATCH), 200)
    for step, rows in enumerate(rng.choice(len(labels), (steps, _BATCH), p=weights / weights.sum())):
        if step % 8 == 0:
            saliences = salience()
        ids, words, topic, topic_weights = view.take(rows)
        ids[~kept(ids.shape, schedule.feature_dropout)] = -1
        words *= kept(words.shape, schedule.feature_dropout)
        topic_weights *= kept(topic.shape, schedule.feature_dropout / 2)
        inputs = gather_inputs(View(ids, words, topic, topic_weights), vectors, saliences)
        hidden = inputs @ inner.value + inner_bias.value + hashed.sum_rows(ids)
        mask = ((hidden > 0) & kept(hidden.shape, schedule.dropout)) / np.float32(1 - schedule.dropout)
        hidden *= mask
        logits = hidden @ outer.value + outer_bias.value + prior

        wrong = softmax(logits) - softmax(np.where(labels[rows], logits, np.float32(-1e4)))
        wrong_hidden = wrong @ outer.value.T * mask
        wrong_topic, mean = wrong_hidden @ inner.value[-vectors.shape[1] :].T, inputs[:, -vectors.shape[1] :]
        shares = topic_weights * saliences[topic]
        shares /= shares.sum(axis=1, keepdims=True) + 1
        topic_vectors = floats[topic]
        pull = TOPIC_GAIN * (topic_vectors @ wrong_topic[:, :, None])[..., 0] - (wrong_topic * mean).sum(1)[:, None]

        pace = min(1, 1.5 * (1 - step / steps))
        attention.learn((shares * pull).ravel() @ topic_vectors.reshape(-1, vectors.shape[1]), _RATE * pace)
        outer.learn(hidden.T @ wrong, _RATE * pace)
        outer_bias.learn(wrong.sum(axis=0), _RATE * pace)
        inner.learn(inputs.T @ wrong_hidden, _RATE * pace)
        inner_bias.learn(wrong_hidden.sum(axis=0), _RATE * pace)
        hashed.learn(ids, wrong_hidden, _SPARSE_RATE * pace, 0.01)

    layers = Dense.pack(inner.value, inner_bias.value), Dense.pack(outer.value, outer_bias.value)
    return Expert(*quantise(hashed.weights), salience(), *layers)
