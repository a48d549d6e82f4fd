"""The graph of words and hypernyms, and the two ways from it to the category dictionary."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from hatsumimi.categories import Categories
from hatsumimi.rules import Rules
from hatsumimi.tagging.dictionary import SenseDictionary, SenseSource, look_up_all
from hatsumimi.text.keys import name_keys
from hatsumimi.text.native import Array

_ROUNDS = 6
_DOUBT = 1.0
"""The weight of an edge to nowhere that each hypernym has, so that one seed does not make it certain."""
_LEAST_SCORE = 0.01


class ScoredSenses(NamedTuple):
    """Parallel arrays, one row for each category that a word may have."""

    words: list[str]
    word: Array
    category: Array
    score: Array

    def entries(self, threshold: float) -> Iterator[tuple[str, int, int]]:
        """For `SenseDictionary.build`. At 0 there are none, so nothing is narrowed, as in the paper's figure 1."""
        kept = (self.score >= threshold - 1e-6) & (threshold > 0)
        for word, category in zip(self.word[kept].tolist(), self.category[kept].tolist(), strict=True):
            yield self.words[word], category, SenseSource.PATTERN

    def only(self, words: Sequence[str]) -> "ScoredSenses":
        return self._take(np.isin(name_keys(self.words), name_keys(words))[self.word])

    def best(self, most: int) -> "ScoredSenses":
        """At most so many senses of each word."""
        order = np.lexsort((-self.score, self.word))
        word = self.word[order]
        return self._take(order[np.arange(len(word)) - np.searchsorted(word, word) < most])

    def _take(self, rows: Array) -> "ScoredSenses":
        return ScoredSenses(self.words, self.word[rows], self.category[rows], self.score[rows])


class WordGraph:
    def __init__(
        self,
        pairs: Mapping[tuple[str, str], int],
        seeds: SenseDictionary,
        rules: Rules,
        categories: Categories,
        more_seeds: Sequence[SenseDictionary] = (),
    ) -> None:
        """`seeds` holds the names of the seed articles, with a column for each of `categories`."""
        words: dict[str, int] = {}
        hypernyms: dict[str, int] = {}
        rows = np.fromiter((words.setdefault(word, len(words)) for word, _ in pairs), np.int32)
        columns = np.fromiter((hypernyms.setdefault(hypernym, len(hypernyms)) for _, hypernym in pairs), np.int32)
        counts = np.fromiter(pairs.values(), np.float32)
        self._words = list(words)
        self._counts = sparse.csr_array((counts, (rows, columns)), shape=(len(words), len(hypernyms)))
        self._seeds = look_up_all([seeds, *more_seeds], name_keys(self._words)) > 0
        ruled = map(rules.category, hypernyms)
        self._ruled = np.array([categories.index(key) if key else -1 for key in ruled], np.int32)

    def by_threshold(self) -> ScoredSenses:
        """The paper's way: a word scores the highest p(c|h) among its hypernyms, and a seed rule counts as 1."""
        total = np.maximum(self._counts.T @ self._seeds.sum(axis=1, dtype=np.float32), 1)
        columns = []
        for category, is_seed in enumerate(self._seeds.T):
            share = np.where(self._ruled < 0, self._counts.T @ is_seed / total, self._ruled == category)
            best = np.maximum.reduceat(share[self._counts.indices], self._counts.indptr[:-1])
            columns.append(_worth_keeping(best))
        return self._senses(columns)

    def by_propagation(self) -> ScoredSenses:
        """Zhu and Ghahramani's label propagation, with seed articles and seed hypernyms held fixed.

        A word scores the mean of its hypernyms, so a seed word too can show a sense that its article lacks.
        """
        edges = self._counts.log1p()
        to_words = sparse.diags_array(1 / edges.sum(axis=1)) @ edges
        to_hypernyms = sparse.diags_array(1 / (edges.sum(axis=0) + _DOUBT)) @ edges.T
        senses = self._seeds.sum(axis=1, dtype=np.float32)
        columns = []
        for category, is_seed in enumerate(self._seeds.T):
            fixed, words = is_seed / np.maximum(senses, 1), np.zeros(len(senses), np.float32)
            for _ in range(_ROUNDS):
                spread = to_hypernyms @ np.where(senses > 0, fixed, words)
                words = to_words @ np.where(self._ruled < 0, spread, self._ruled == category)
            columns.append(_worth_keeping(words))
        return self._senses(columns)

    def _senses(self, columns: list[tuple[Array, Array]]) -> ScoredSenses:
        words, scores = map(np.concatenate, zip(*columns, strict=True))
        categories = np.repeat(np.arange(len(columns), dtype=np.int16), [len(rows) for rows, _ in columns])
        return ScoredSenses(self._words, words, categories, scores)


def _worth_keeping(scores: Array) -> tuple[Array, Array]:
    rows = np.flatnonzero(scores >= _LEAST_SCORE).astype(np.int32)
    return rows, scores[rows].astype(np.float32)
