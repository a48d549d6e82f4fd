"""Training both detectors from a stream and two title lists."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from hatsumimi.discovery import judge
from hatsumimi.discovery.copies import RecentTexts, are_fresh
from hatsumimi.discovery.detector import Detector
from hatsumimi.discovery.features import Cases, Features, features_of
from hatsumimi.discovery.feedback import fit_shift
from hatsumimi.discovery.judge import DefaultJudge, Weights
from hatsumimi.discovery.key_set import KeySet
from hatsumimi.discovery.known import Known, keys_of_list
from hatsumimi.discovery.observer import Observer
from hatsumimi.discovery.settings import Frequent, Settings
from hatsumimi.discovery.uses import NEW_SENSE
from hatsumimi.papers.maki2015 import detector as paper
from hatsumimi.papers.maki2015.examples import Stream, Titles, chunks, labelled_names
from hatsumimi.papers.maki2015.nearest_title import NearestTitle
from hatsumimi.papers.maki2015.training import gather_uses, train_svm
from hatsumimi.tagging.model import Model
from hatsumimi.text.native import Array

_STIFFNESS = 50.0
_EARLY_POSTS = 12
_MOST_CASES = 400_000


def train_detectors(stream: Stream, titles: Titles, model: Model, frequent: Frequent, seed: int) -> dict[str, Any]:
    """The paper's SVM from scratch, and the model's default detector adjusted to this stream."""
    names = labelled_names(stream, titles, frequent, seed)
    svm = train_svm(gather_uses(stream, names, NearestTitle([titles.known]), frequent), seed)

    weights, added = model.folder.part(judge.PART, Weights), KeySet(keys_of_list(titles.added))
    early: list[Cases] = []
    recurring = KeySet()
    for cases in replay(stream, model, Known.build([titles.known], builtin=False)):
        recurring.add(cases.use["key"][cases.history["witnesses"] >= frequent.min_count])
        if sum(len(kept.use) for kept in early) < _MOST_CASES:
            early.append(cases.take(np.flatnonzero(is_early(cases))))
    # A string that came up so often and still got no title is taken for no name.
    cases = labelled_cases(early, lambda keys: added.has(keys) | recurring.has(keys))
    keys = cases.use["key"]
    weights = adjust(weights, features_of(cases, model.categories), keys, added.has(keys), from_titles=True)
    return {paper.PART: svm, judge.PART: weights}


def replay(stream: Stream, model: Model, known: Known) -> Iterator[Cases]:
    """Every candidate that has support enough for the default judge, as it stands after each post."""
    silent = DefaultJudge(Weights(np.zeros(0, np.str_), np.zeros(0)), model.categories)
    observer, detector, seen_texts = Observer(model, known), Detector(model, silent, Settings(1.0), {}), RecentTexts()
    for posts in chunks(stream):
        texts = [post.text for post in posts]
        seen = observer(texts)
        cases = detector.step(posts, seen, are_fresh(texts, seen.digests, seen_texts.first_sight)[0]).cases
        yield cases.take(np.flatnonzero(silent.has_support(cases) & (cases.use["flags"] & NEW_SENSE == 0)))


def is_early(cases: Cases) -> Array:
    """A report is made in a candidate's first posts, so those are the ones to learn from."""
    return np.asarray(cases.history["posts"] <= _EARLY_POSTS)


def labelled_cases(batches: Sequence[Cases], is_labelled: Callable[[Array], Array]) -> Cases:
    kept = [cases.take(np.flatnonzero(is_labelled(cases.use["key"]))) for cases in batches]
    return Cases(*map(np.concatenate, zip(*kept, strict=True)))


def adjust(start: Weights, features: Features, keys: Array, is_name: Array, *, from_titles: bool = False) -> Weights:
    """Logistic regression, held near the starting weights where the cases say little. Each string weighs 1."""
    prior = start.as_dict()
    matrix, values = np.column_stack([*features.values()]), np.array([prior.get(name, 0.0) for name in features])
    _, string, cases_of_string = np.unique(keys, return_inverse=True, return_counts=True)
    weights = 1 / cases_of_string[string]
    if from_titles:
        totals = np.bincount(is_name, weights, minlength=2)
        weights *= totals.min() / totals[is_name.astype(np.int64)]
    shift = fit_shift(matrix, matrix @ values, is_name, _STIFFNESS, weights)
    if from_titles and is_name.any():
        # Titles only say which names rank higher: many real names never get one. So names score as high as before.
        shift[0] -= np.mean(matrix[is_name] @ shift)
    return Weights(np.array([*features]), values + shift)
