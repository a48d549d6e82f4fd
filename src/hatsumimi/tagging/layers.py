"""Network layers on `lanes`. Every width is a multiple of `lanes.WIDTH`."""

from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.lanes import (
    WEIGHT_UNIT,
    WIDTH,
    add,
    add_products,
    fill,
    load,
    maximum,
    multiply,
    no_products,
    store,
    sum_products,
    tanh,
)
from hatsumimi.tagging.lanes import sigmoid as gate
from hatsumimi.text.native import Array, subroutine

TILE = 4
"""`dense` works on this many rows at once, so its arrays need up to `TILE - 1` spare rows."""
LINEAR, RECTIFIED = -np.inf, 0.0


class Dense(NamedTuple):
    weights: Array
    """int16 (outputs / WIDTH, inputs / 2, WIDTH, 2), so that a tile reads them in order."""
    bias: Array

    @classmethod
    def pack(cls, weights: Array, bias: Array) -> "Dense":
        """From (inputs, outputs) weights; outputs are padded to whole lanes."""
        padding = -len(bias) % WIDTH
        blocks = np.pad(weights, ((0, 0), (0, padding))).reshape(len(weights) // 2, 2, -1, WIDTH).transpose(2, 0, 3, 1)
        fixed = np.clip(np.rint(blocks * WEIGHT_UNIT), -32767, 32767)
        return cls(np.ascontiguousarray(fixed, np.int16), np.pad(bias, (0, padding)).astype(np.float32))


def quantise(table: Array) -> tuple[Array, float]:
    """An embedding table as int8, and the factor that restores it."""
    scale = float(np.quantile(np.abs(table), 0.99999)) / 127 or 1.0
    return np.clip(np.rint(table / scale), -127, 127).astype(np.int8), scale


@subroutine
def dense(layer: Dense, inputs: Array, rows: int, outputs: Array, floor: float) -> None:
    """Fill the first columns of `outputs` from int16 `inputs`. A layer wider than their rows reads on into the next."""
    blocks, pairs = layer.weights.shape[:2]
    stride, out_stride, least = inputs.shape[1], outputs.shape[1], fill(floor)
    for block in range(blocks):
        bias = load(layer.bias, block * WIDTH)
        for row in range(0, rows, TILE):
            first = second = third = fourth = no_products()
            for pair in range(pairs):
                at, weights_at = row * stride + 2 * pair, (block * pairs + pair) * 2 * WIDTH
                first = add_products(first, inputs, at, layer.weights, weights_at)
                second = add_products(second, inputs, at + stride, layer.weights, weights_at)
                third = add_products(third, inputs, at + 2 * stride, layer.weights, weights_at)
                fourth = add_products(fourth, inputs, at + 3 * stride, layer.weights, weights_at)
            at = row * out_stride + block * WIDTH
            store(outputs, at, maximum(sum_products(first, bias), least))
            store(outputs, at + out_stride, maximum(sum_products(second, bias), least))
            store(outputs, at + 2 * out_stride, maximum(sum_products(third, bias), least))
            store(outputs, at + 3 * out_stride, maximum(sum_products(fourth, bias), least))


@subroutine
def bidirectional_lstm(recurrent: Array, gates: Array, rows: int, outputs: Array, column: int) -> None:
    """One lane-width of memory each way. `gates` holds the inputs' share of both directions' four gates.

    `recurrent` is laid out like `Dense.weights`. The directions take turns, so that one works while the other waits.
    """
    stride, block = outputs.shape[1], WIDTH * WIDTH
    cell = other_cell = fill(0)
    for turn in range(2 * rows):
        step, direction = turn >> 1, turn & 1
        row = rows - 1 - step if direction else step
        at = row * stride + column + direction * WIDTH
        previous = at + stride if direction else at - stride
        admit = keep = news = show = no_products()
        for unit in range(0, WIDTH if step else 0, 2):
            weights_at = direction * 4 * block + unit * WIDTH
            admit = add_products(admit, outputs, previous + unit, recurrent, weights_at)
            keep = add_products(keep, outputs, previous + unit, recurrent, weights_at + block)
            news = add_products(news, outputs, previous + unit, recurrent, weights_at + 2 * block)
            show = add_products(show, outputs, previous + unit, recurrent, weights_at + 3 * block)
        gates_at = (row * 2 + direction) * 4 * WIDTH
        admitted = gate(sum_products(admit, load(gates, gates_at)))
        kept = multiply(gate(sum_products(keep, load(gates, gates_at + WIDTH))), cell)
        cell = add(kept, multiply(admitted, tanh(sum_products(news, load(gates, gates_at + 2 * WIDTH)))))
        store(outputs, at, multiply(gate(sum_products(show, load(gates, gates_at + 3 * WIDTH))), tanh(cell)))
        cell, other_cell = other_cell, cell
