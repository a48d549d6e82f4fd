"""Replaying a stream for the detector's cases, and training both detectors from it and two title lists."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from hatsumimi.discovery.copies import RecentTexts, are_fresh
from hatsumimi.discovery.detector import EARLY_WITNESSES, Detector
from hatsumimi.discovery.features import Cases, features_of
from hatsumimi.discovery.feedback import fit_shift
from hatsumimi.discovery.judge import DefaultJudge, may_be_terms
from hatsumimi.discovery.key_set import KeySet
from hatsumimi.discovery.known import Known, keys_of_list
from hatsumimi.discovery.observer import Observer
from hatsumimi.discovery.parts import PartReader
from hatsumimi.discovery.scorers import NAME_PART, Weights
from hatsumimi.discovery.settings import Frequent, Settings
from hatsumimi.discovery.uses import NEW_SENSE, ReadBatch
from hatsumimi.papers.maki2015 import detector as paper
from hatsumimi.papers.maki2015.examples import Stream, Titles, chunks, labelled_names
from hatsumimi.papers.maki2015.nearest_title import NearestTitle
from hatsumimi.papers.maki2015.training import gather_uses, train_svm
from hatsumimi.tagging.model import Model
from hatsumimi.text.native import Array

_STIFFNESS = 50.0
_MOST_CASES = 400_000


class Examples(NamedTuple):
    """Cases to learn from, one row each."""

    names: list[str]
    """Of the features."""
    matrix: Array
    keys: Array
    may_be_term: Array

    @classmethod
    def of(cls, cases: Cases, text: ReadBatch, model: Model, parts: PartReader) -> "Examples":
        features = features_of(cases, model.categories, parts(cases.use, text))
        return cls([*features], np.column_stack([*features.values()]), cases.use["key"], may_be_terms(cases))

    @classmethod
    def joined(cls, pieces: Sequence["Examples"]) -> "Examples":
        return cls(pieces[0].names, *map(np.concatenate, zip(*(piece[1:] for piece in pieces), strict=True)))

    def take(self, rows: Array) -> "Examples":
        return Examples(self.names, self.matrix[rows], self.keys[rows], self.may_be_term[rows])

    def shares(self) -> Array:
        """Weights under which each string counts once."""
        _, string, cases_of_string = np.unique(self.keys, return_inverse=True, return_counts=True)
        return np.asarray(1 / cases_of_string[string])


def train_detectors(stream: Stream, titles: Titles, model: Model, frequent: Frequent, seed: int) -> dict[str, Any]:
    """The paper's SVM from scratch, and the model's default detector adjusted to this stream."""
    names = labelled_names(stream, titles, frequent, seed)
    svm = train_svm(gather_uses(stream, names, NearestTitle([titles.known]), frequent), seed)

    added, recurring, parts = KeySet(keys_of_list(titles.added)), KeySet(), PartReader(model)
    early: list[Examples] = []
    for cases, text in replay(stream, model, Known.build([titles.known], builtin=False)):
        recurring.add(cases.use["key"][cases.history["witnesses"] >= frequent.min_count])
        if sum(len(kept.keys) for kept in early) < _MOST_CASES:
            early.append(Examples.of(cases.take(np.flatnonzero(is_early(cases))), text, model, parts))
    # A string that came up so often and still got no title is taken for no name.
    examples = Examples.joined([some.take(added.has(some.keys) | recurring.has(some.keys)) for some in early])
    weights = _adjusted(model.folder.part(NAME_PART, Weights), examples, added.has(examples.keys))
    return {paper.PART: svm, NAME_PART: weights}


def replay(stream: Stream, model: Model, known: Known) -> Iterator[tuple[Cases, ReadBatch]]:
    """Every candidate that has support enough for the default judge, as it stands after each post."""
    judge = DefaultJudge(model)
    observer, detector, seen_texts = Observer(model, known), Detector(model, judge, Settings(), {}), RecentTexts()
    for posts in chunks(stream):
        texts = [post.text for post in posts]
        seen = observer(texts)
        cases = detector.tally(posts, seen, are_fresh(texts, seen.digests, seen_texts.first_sight)[0]).cases
        yield cases.take(np.flatnonzero(judge.has_support(cases) & (cases.use["flags"] & NEW_SENSE == 0))), seen.text


def is_early(cases: Cases) -> Array:
    """A report is made in a candidate's first posts, so those are the ones to learn from."""
    return np.asarray(cases.history["posts"] <= EARLY_WITNESSES)


def _adjusted(start: Weights, examples: Examples, has_title: Array) -> Weights:
    """Logistic regression, held near the starting weights where the cases say little."""
    matrix, values, weights = examples.matrix, start.over(examples.names), examples.shares()
    totals = np.bincount(has_title, weights, minlength=2)
    weights *= totals.min() / totals[has_title.astype(np.int64)]
    shift = fit_shift(matrix, matrix @ values, has_title, _STIFFNESS, weights)
    if has_title.any():
        # Titles only say which names rank higher: many real names never get one. So names score as high as before.
        shift[0] -= np.mean(matrix[has_title] @ shift)
    return Weights(np.array(examples.names), values + shift)
