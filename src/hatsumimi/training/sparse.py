"""An embedding table that learns only on the rows that a batch uses."""

import numpy as np

from hatsumimi.text.native import Array, kernel


class SparseTable:
    """Row-wise Adagrad. An id of -1 stands for no feature."""

    def __init__(self, rows: int, width: int) -> None:
        self.weights = np.zeros((rows, width), np.float32)
        self._squares = np.zeros(rows, np.float32)

    def sum_rows(self, ids: Array) -> Array:
        return _sum_rows(self.weights, ids)

    def learn(self, ids: Array, gradient: Array, rate: float, damping: float) -> None:
        """`damping` keeps a feature that was seen once from taking a full step."""
        _learn(self.weights, self._squares, ids, gradient, rate, damping)


@kernel
def _sum_rows(weights: Array, ids: Array) -> Array:
    sums = np.zeros((len(ids), weights.shape[1]), np.float32)
    for row in range(len(ids)):
        for feature in ids[row]:
            if feature >= 0:
                for column in range(weights.shape[1]):
                    sums[row, column] += weights[feature, column]
    return sums


@kernel
def _learn(weights: Array, squares: Array, ids: Array, gradient: Array, rate: float, damping: float) -> None:
    for row in range(len(ids)):
        square = np.float32(0)
        for value in gradient[row]:
            square += value * value
        for feature in ids[row]:
            if feature >= 0:
                squares[feature] += square / weights.shape[1]
                step = np.float32(rate / np.sqrt(squares[feature] + damping))
                for column in range(weights.shape[1]):
                    weights[feature, column] -= step * gradient[row, column]
