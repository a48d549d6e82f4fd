"""Network layers on `lanes`. Every width is a multiple of `lanes.WIDTH`."""

from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.lanes import WIDTH, add, fill, load, load_one, maximum, multiply, multiply_add, store, tanh
from hatsumimi.tagging.lanes import sigmoid as gate
from hatsumimi.text.native import Array, subroutine

TILE = 4
"""`dense` works on this many rows at once, so its arrays need up to `TILE - 1` spare rows."""
LINEAR, RECTIFIED = -np.inf, 0.0


class Dense(NamedTuple):
    weights: Array
    """float32 (outputs / WIDTH, inputs, WIDTH), so that a tile reads them in order."""
    bias: Array

    @classmethod
    def pack(cls, weights: Array, bias: Array) -> "Dense":
        """From (inputs, outputs) weights; outputs are padded to whole lanes."""
        padding = -len(bias) % WIDTH
        blocks = np.pad(weights, ((0, 0), (0, padding))).reshape(len(weights), -1, WIDTH).swapaxes(0, 1)
        return cls(np.ascontiguousarray(blocks, np.float32), np.pad(bias, (0, padding)).astype(np.float32))


def quantise(table: Array) -> tuple[Array, float]:
    """An embedding table as int8, and the factor that restores it."""
    scale = float(np.quantile(np.abs(table), 0.99999)) / 127 or 1.0
    return np.clip(np.rint(table / scale), -127, 127).astype(np.int8), scale


@subroutine
def dense(layer: Dense, inputs: Array, rows: int, outputs: Array, floor: float) -> None:
    """Fill the first columns of `outputs`. A layer wider than a row of `inputs` reads on into the next rows."""
    blocks, depth, _ = layer.weights.shape
    stride, out_stride, least = inputs.shape[1], outputs.shape[1], fill(floor)
    for block in range(blocks):
        for row in range(0, rows, TILE):
            first = second = third = fourth = load(layer.bias, block * WIDTH)
            for step in range(depth):
                weights = load(layer.weights, (block * depth + step) * WIDTH)
                at = row * stride + step
                first = multiply_add(load_one(inputs, at), weights, first)
                second = multiply_add(load_one(inputs, at + stride), weights, second)
                third = multiply_add(load_one(inputs, at + 2 * stride), weights, third)
                fourth = multiply_add(load_one(inputs, at + 3 * stride), weights, fourth)
            at = row * out_stride + block * WIDTH
            store(outputs, at, maximum(first, least))
            store(outputs, at + out_stride, maximum(second, least))
            store(outputs, at + 2 * out_stride, maximum(third, least))
            store(outputs, at + 3 * out_stride, maximum(fourth, least))


@subroutine
def bidirectional_lstm(recurrent: Array, gates: Array, rows: int, outputs: Array, column: int) -> None:
    """One lane-width of memory each way. `gates` holds the inputs' share of both directions' four gates."""
    stride = outputs.shape[1]
    for direction in range(2):
        cell, previous = fill(0), -1
        for step in range(rows):
            row = rows - 1 - step if direction else step
            at = (row * 2 + direction) * 4 * WIDTH
            admit, keep = load(gates, at), load(gates, at + WIDTH)
            news, show = load(gates, at + 2 * WIDTH), load(gates, at + 3 * WIDTH)
            for unit in range(WIDTH if step else 0):
                memory, at = load_one(outputs, previous + unit), (direction * WIDTH + unit) * 4 * WIDTH
                admit = multiply_add(memory, load(recurrent, at), admit)
                keep = multiply_add(memory, load(recurrent, at + WIDTH), keep)
                news = multiply_add(memory, load(recurrent, at + 2 * WIDTH), news)
                show = multiply_add(memory, load(recurrent, at + 3 * WIDTH), show)
            cell = add(multiply(gate(keep), cell), multiply(gate(admit), tanh(news)))
            previous = row * stride + column + direction * WIDTH
            store(outputs, previous, multiply(gate(show), tanh(cell)))
