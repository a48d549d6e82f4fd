"""Training the paper's classifier: one-vs-rest averaged perceptrons with balanced sampling (section 3.3)."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from hatsumimi.categories import OTHER, Categories
from hatsumimi.papers.muramoto2011.perceptrons import Extractor, Perceptrons, SparseRows, rows_of, summed
from hatsumimi.papers.muramoto2011.verbs import VerbChooser
from hatsumimi.tagging.examples import Example, located
from hatsumimi.text.keys import name_keys
from hatsumimi.text.native import Array, kernel
from hatsumimi.text.table import Table

_LEAST_COUNT = 5
_PASSES = 2
_HELD_OUT_ONE_IN, _MOST_HELD_OUT = 20, 5000


def default_stop_words() -> list[str]:
    return files("hatsumimi").joinpath("data/stop_words.txt").read_text("utf-8").split()


def train_perceptrons(
    examples: Sequence[Example],
    categories: Categories,
    stop_words: Sequence[str],
    verbs: VerbChooser,
    seed: int = 0,
    threads: int = 1,
) -> Perceptrons:
    """Each example has one category, which is not `other`."""
    extractor = Extractor(Table.build(name_keys(stop_words), np.ones(len(stop_words))), verbs.weights)
    keys, rows = _frequent_features(examples, extractor)
    labels = np.array([categories.index(example.categories[0]) for example in examples])
    order = np.random.default_rng(seed).permutation(len(labels))
    held_out, taught = np.split(order, [min(len(order) // _HELD_OUT_ONE_IN, _MOST_HELD_OUT)])
    other = categories.index(OTHER)
    weights = np.zeros((len(keys), len(categories)), np.float32)

    def train(category: int) -> None:
        positives, negatives = taught[labels[taught] == category], taught[labels[taught] != category]
        if len(positives) and len(negatives):
            chance = np.random.default_rng([seed, category])
            # The smaller side is drawn again and again until the two are even.
            size = _PASSES * max(len(positives), len(negatives))
            turns = np.column_stack([np.resize(chance.permutation(side), size) for side in (positives, negatives)])
            weights[:, category] = _averaged_perceptron(rows, turns, len(keys))
        elif category != other:
            weights[:, category] = 1 if len(positives) else -1

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(train, range(len(categories))))
    scores = [summed(SparseRows(rows.first[at : at + 2], rows.features), weights)[0] for at in held_out]
    weights *= _sharpness(np.array(scores), labels[held_out]) if scores else 1
    return Perceptrons(extractor, keys, weights, other)


def _frequent_features(examples: Sequence[Example], extractor: Extractor) -> tuple[Array, SparseRows]:
    batches = [extractor.features(morphemes, spans) for morphemes, spans in located(examples)]
    keys, counts = np.unique(np.concatenate([batch.features for batch in batches]), return_counts=True)
    keys = keys[counts >= min(_LEAST_COUNT, len(examples))]
    batches = [rows_of(batch, keys) for batch in batches]
    first = np.cumsum(np.concatenate([[0], *(np.diff(batch.first) for batch in batches)]))
    return keys, SparseRows(first, np.concatenate([batch.features for batch in batches]))


@kernel
def _averaged_perceptron(rows: SparseRows, turns: Array, size: int) -> Array:
    """Each row of `turns` is a positive and a negative example."""
    weights, timed = np.zeros(size, np.float32), np.zeros(size, np.float64)
    step = 0
    for turn in range(len(turns)):
        for side in range(2):
            example, sign = turns[turn, side], 1 - 2 * side
            score = 0.0
            for at in range(rows.first[example], rows.first[example + 1]):
                score += weights[rows.features[at]]
            if sign * score <= 0:
                for at in range(rows.first[example], rows.first[example + 1]):
                    weights[rows.features[at]] += sign
                    timed[rows.features[at]] += sign * step
            step += 1
    return np.asarray(weights - timed / step)


def _sharpness(scores: Array, labels: Array) -> float:
    """The one factor that makes a softmax of the scores a probability. It changes no choice."""

    def loss(factor: float) -> float:
        return -float(log_softmax(scores * factor, axis=1)[np.arange(len(labels)), labels].mean())

    return float(minimize_scalar(loss, bounds=(0.01, 2), method="bounded").x)
