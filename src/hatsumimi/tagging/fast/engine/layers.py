"""Network layers on `lanes`. Every width is a multiple of `lanes.WIDTH`."""

from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.fast.engine.lanes import (
    WEIGHT_UNIT,
    WIDTH,
    add,
    add_products,
    fill,
    load,
    maximum,
    multiply,
    no_products,
    sigmoid,
    store,
    sum_products,
    tanh,
)
from hatsumimi.text.arrays import Fixed2d, Fixed4d, Floats1d, Floats2d, Quantised2d
from hatsumimi.text.native import Array, subroutine

TILE = 4
"""`dense` works on this many rows at once, so its arrays need up to `TILE - 1` spare rows."""
LINEAR, RECTIFIED = -np.inf, 0.0


class Dense(NamedTuple):
    weights: Fixed4d
    """(outputs / WIDTH, inputs / 2, WIDTH, 2), so that a tile reads them in order."""
    bias: Floats1d

    @classmethod
    def pack(cls, weights: Array, bias: Array) -> "Dense":
        """From (inputs, outputs) weights; outputs are padded to whole lanes."""
        padding = -len(bias) % WIDTH
        blocks = np.pad(weights, ((0, 0), (0, padding))).reshape(len(weights) // 2, 2, -1, WIDTH).transpose(2, 0, 3, 1)
        fixed = np.clip(np.rint(blocks * WEIGHT_UNIT), -32767, 32767)
        return cls(np.ascontiguousarray(fixed, np.int16), np.pad(bias, (0, padding)).astype(np.float32))

    def unpack(self) -> tuple[Floats2d, Floats1d]:
        """What `pack` was given, with its padding."""
        weights = self.weights.transpose(1, 3, 0, 2).reshape(-1, len(self.bias))
        return weights.astype(np.float32) / np.float32(WEIGHT_UNIT), self.bias


def quantise(table: Array) -> tuple[Quantised2d, float]:
    """An embedding table as int8, and the factor that restores it."""
    scale = float(np.quantile(np.abs(table), 0.99999)) / 127 or 1.0
    return np.clip(np.rint(table / scale), -127, 127).astype(np.int8), scale


@subroutine
def dense(layer: Dense, inputs: Fixed2d, rows: int, outputs: Array, floor: float) -> None:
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
def bidirectional_lstm(
    recurrent: Fixed4d, gates: Floats2d, rows: int, outputs: Fixed2d, column: int, cells: Floats2d
) -> None:
    """Fill `outputs` from `column` on with both directions' states. The directions take turns, to hide latency.

    A row of `gates` is the inputs' share of (direction, gate, unit), with the gates in torch's order. `recurrent` is
    the states' share, laid out like `Dense.weights`. `cells` is (direction, unit) scratch.
    """
    stride, units = outputs.shape[1], cells.shape[1]
    to_next_gate = units * units
    for turn in range(2 * rows):
        step, direction = turn >> 1, turn & 1
        row = rows - 1 - step if direction else step
        state_at = row * stride + column + direction * units
        previous = state_at + stride if direction else state_at - stride
        for first in range(0, units, WIDTH):
            to_input = to_forget = to_cell = to_output = no_products()
            for unit in range(0, units if step else 0, 2):
                at = direction * 4 * to_next_gate + first * units + unit * WIDTH
                to_input = add_products(to_input, outputs, previous + unit, recurrent, at)
                to_forget = add_products(to_forget, outputs, previous + unit, recurrent, at + to_next_gate)
                to_cell = add_products(to_cell, outputs, previous + unit, recurrent, at + 2 * to_next_gate)
                to_output = add_products(to_output, outputs, previous + unit, recurrent, at + 3 * to_next_gate)
            at, cell_at = (row * 2 + direction) * 4 * units + first, direction * units + first
            input_gate = sigmoid(sum_products(to_input, load(gates, at)))
            forget_gate = sigmoid(sum_products(to_forget, load(gates, at + units)))
            candidate = tanh(sum_products(to_cell, load(gates, at + 2 * units)))
            output_gate = sigmoid(sum_products(to_output, load(gates, at + 3 * units)))
            cell = add(
                multiply(forget_gate, load(cells, cell_at) if step else fill(0)), multiply(input_gate, candidate)
            )
            store(cells, cell_at, cell)
            store(outputs, state_at + first, multiply(output_gate, tanh(cell)))
