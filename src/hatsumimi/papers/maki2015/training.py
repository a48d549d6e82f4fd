"""The linear SVM of Maki et al. 2015, on the features that `papers.maki2015.detector` scores."""

import warnings
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from hatsumimi.discovery.key_set import KeySet
from hatsumimi.discovery.ngrams import BloomFilter
from hatsumimi.discovery.settings import Frequent
from hatsumimi.papers.maki2015.detector import (
    COLUMNS,
    DISTANCE,
    SCALE,
    Svm,
    all_ngrams,
    columns_of,
    length_columns,
    token_columns,
)
from hatsumimi.papers.maki2015.examples import Names, Stream, first_uses, fresh_batches
from hatsumimi.papers.maki2015.nearest_title import NearestTitle
from hatsumimi.text.native import Array
from hatsumimi.text.spans import given_offsets

_MOST_USES_OF_A_NAME = 30
_COST = 0.1


class LabelledUses(NamedTuple):
    """A row for each post that uses a labelled name, a name's rows in the order of the stream."""

    matrix: Any
    """Sparse: the static and dynamic columns, then the accumulated ones."""
    key: Array
    is_new: Array

    def take(self, rows: Array) -> "LabelledUses":
        return LabelledUses(self.matrix[rows], self.key[rows], self.is_new[rows])


def gather_uses(stream: Stream, names: Names, titles: NearestTitle, frequent: Frequent) -> LabelledUses:
    watched, wanted = BloomFilter(), KeySet(np.concatenate(names))
    watched.add(wanted.keys)
    by_name: dict[int, list[tuple[Array, Array]]] = defaultdict(list)
    for texts, tokens, is_fresh in fresh_batches(stream):
        found = first_uses(tokens, is_fresh, all_ngrams(tokens, frequent.ngram, watched.words))
        text, first, stop, keys = (column[wanted.has(found[3])] for column in found)
        start, end = given_offsets(tokens.origin, tokens.start[first], tokens.end[stop - 1])
        columns, lengths = token_columns(tokens), length_columns(tokens, first, stop)
        for row, key in enumerate(keys.tolist()):
            if len(by_name[key]) < _MOST_USES_OF_A_NAME:
                a, z = first[row], stop[row] - 1
                distance = columns_of(DISTANCE, np.array([titles.distance(texts[text[row]][start[row] : end[row]])]))
                edges = [columns.first[a], columns.last[z]]
                static = np.concatenate([columns.inside[a : z + 1].ravel(), edges, lengths[row], distance])
                by_name[key].append((static, np.append(columns.before[a], columns.after[z])))

    static, dynamic = (_counts([use[part] for uses in by_name.values() for use in uses]) for part in (0, 1))
    sizes = [len(uses) for uses in by_name.values()]
    earlier_mean = sparse.block_diag([np.tri(n, k=-1) / np.maximum(np.arange(n), 1)[:, None] for n in sizes], "csr")
    keys = np.repeat(np.array([*by_name], np.uint64), sizes)
    return LabelledUses(
        sparse.hstack([static + dynamic, earlier_mean @ dynamic], "csr"), keys, KeySet(names.added).has(keys)
    )


def train_svm(uses: LabelledUses, seed: int) -> Svm:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    # liblinear takes 32-bit indices only.
    rows = uses.matrix
    matrix = sparse.csr_matrix((rows.data, rows.indices.astype(np.int32), rows.indptr.astype(np.int32)), rows.shape)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted = LinearSVC(C=_COST, dual=True, random_state=seed).fit(matrix, uses.is_new)
    weights = (fitted.coef_[0] * SCALE).round().clip(-32767, 32767).astype(np.int16)
    return Svm(weights[:COLUMNS], weights[COLUMNS:], float(fitted.intercept_[0]))


def margins(svm: Svm, uses: LabelledUses) -> Array:
    return np.asarray(uses.matrix @ (np.append(svm.weights, svm.accumulated) / SCALE) + svm.bias)


def _counts(rows: list[Array]) -> Any:
    columns, starts = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
    return sparse.csr_matrix((np.ones(len(columns)), columns, starts), (len(rows), COLUMNS))
