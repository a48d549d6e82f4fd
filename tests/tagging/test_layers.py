from itertools import product

import numpy as np
import pytest

from hatsumimi.tagging.fast.engine.layers import Dense
from hatsumimi.tagging.fast.lattice import BEGIN, END, INSIDE, LABELS, OUTSIDE, SINGLE
from hatsumimi.tagging.fast.span_finder import SpanNetwork, find_candidates
from hatsumimi.tagging.fast.token_features import SLOTS
from hatsumimi.tagging.protocols import LEAST_PROBABILITY, TYPE_COUNT
from hatsumimi.text.morphemes import analyse


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def lstm(gates, recurrent):
    memory, cell, outputs = np.zeros(len(recurrent)), np.zeros(len(recurrent)), []
    for row in gates:
        input_gate, forget_gate, candidate, output_gate = np.split(row + memory @ recurrent, 4)
        cell = sigmoid(forget_gate) * cell + sigmoid(input_gate) * np.tanh(candidate)
        outputs.append(memory := sigmoid(output_gate) * np.tanh(cell))
    return np.array(outputs)


def readings(start, length):
    """Every way to mark spans on the tokens from `start`, as (labels, spans)."""
    if start == length:
        yield [], []
        return
    yield from (([OUTSIDE, *labels], spans) for labels, spans in readings(start + 1, length))
    for stop, kind in product(range(start + 1, length + 1), range(TYPE_COUNT)):
        places = [SINGLE] if stop == start + 1 else [BEGIN, *[INSIDE] * (stop - start - 2), END]
        for labels, spans in readings(stop, length):
            yield [place + kind for place in places] + labels, [(start, stop, kind), *spans]


@pytest.mark.parametrize("units", [32, 96])
def test_the_kernels_agree_with_plain_numpy_and_enumeration(units):
    rng = np.random.default_rng(0)
    shapes = [(192, 64), (64, 8 * units), (64 + 2 * units, 64), (64, LABELS)]
    layers = [(rng.normal(0, 1.5 / np.sqrt(shape[0]), shape), rng.normal(0, 0.1, shape[1])) for shape in shapes]
    embeddings = rng.integers(-127, 128, (50, 64), dtype=np.int8)
    recurrent = rng.normal(0, units**-0.5, (2, units, 4 * units)).astype(np.float32)
    convolution, gates, hidden, output = (Dense.pack(*layer) for layer in layers)
    packed = Dense.pack(np.hstack(recurrent), gates.bias).weights
    morphemes = analyse(["猫が庭にいる"])
    features = rng.integers(0, 50, (5, SLOTS), dtype=np.int32)
    network = SpanNetwork(embeddings, 0.003, convolution, gates, packed, hidden, output)

    x = embeddings[features].sum(axis=1) * 0.003
    padded = np.pad(x, ((1, 1), (0, 0)))
    x = x + np.maximum(np.hstack([padded[:-2], x, padded[2:]]) @ layers[0][0] + layers[0][1], 0)
    forward, backward = np.hsplit(x @ layers[1][0] + layers[1][1], 2)
    x = np.hstack([x, lstm(forward, recurrent[0]), lstm(backward[::-1], recurrent[1])[::-1]])
    odds = np.exp(np.maximum(x @ layers[2][0] + layers[2][1], 0) @ layers[3][0] + layers[3][1])
    expected, total = np.zeros((5, 6, TYPE_COUNT)), 0
    for labels, spans in readings(0, 5):
        total += (weight := odds[range(5), labels].prod())
        for span in spans:
            expected[span] += weight
    expected /= total

    first, stop, types = find_candidates(network, morphemes, features)
    assert np.array_equal(np.column_stack([first, stop]), np.argwhere(expected.sum(axis=2) >= LEAST_PROBABILITY))
    assert np.allclose(types, expected[first, stop], atol=5e-3)
