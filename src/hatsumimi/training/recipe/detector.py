"""The two detectors' parts, from the build streams."""

import random
from operator import attrgetter
from typing import Any

import numpy as np

from hatsumimi.discovery.feedback import fit_shift
from hatsumimi.discovery.scorers import NAME_PART, NOVELTY_PART, TERM_PART, Weights, strangeness
from hatsumimi.discovery.settings import FREQUENT
from hatsumimi.papers.maki2015 import detector as paper
from hatsumimi.papers.maki2015.examples import Titles, labelled_names
from hatsumimi.papers.maki2015.nearest_title import NearestTitle
from hatsumimi.papers.maki2015.training import gather_uses, train_svm
from hatsumimi.records import Post
from hatsumimi.tagging.model import Model
from hatsumimi.text.fold import fold
from hatsumimi.text.native import Array
from hatsumimi.training.recipe.detector_cases import (
    EMERGING,
    ESTABLISHED,
    NOT,
    TERM,
    LabelledCases,
    labelled_cases,
    posts_of,
)
from hatsumimi.training.recipe.files import Files
from hatsumimi.training.recipe.schema import DetectorData

_HIDDEN_SHARE = 0.3
_STIFFNESS = 60.0
"""How firmly a written starting weight holds against the labels."""
_BY_SCRIPT = Weights(np.array(["bias", "shape/latin", "shape/mixed"]), np.array([0.35, -0.9, -0.9]))
"""A lower bar for names in kanji and kana, and a higher one for Latin letters. The measured streams set it."""
_SURFEIT_OF_NEWS = 0.35
"""In log-odds: how much likelier a name is to be new in training. The measured streams' calibration set it."""


def detector_parts(data: DetectorData, model: Model, seed: int) -> dict[str, Any]:
    return {**default_parts(labelled_cases(data, model, seed), data.prior), paper.PART: paper_svm(data, model, seed)}


def default_parts(cases: LabelledCases, prior: Files) -> dict[str, Weights]:
    starts = read_prior(prior)
    names = cases.take(cases.labels != TERM)
    phrases = cases.take(cases.examples.may_be_term)
    dated = cases.take(np.isin(cases.labels, (ESTABLISHED, EMERGING, TERM)))
    name = fitted(starts["name"], names, names.labels != NOT)
    name = name._replace(values=name.values + _BY_SCRIPT.over(name.names.tolist()))
    offsets = strangeness(phrases.examples.matrix @ name.over(phrases.examples.names))
    term = fitted(starts["term"], phrases, phrases.labels == TERM, offsets)
    return {
        NAME_PART: name,
        TERM_PART: term,
        NOVELTY_PART: fitted(starts["novelty"], dated, dated.labels != ESTABLISHED, _SURFEIT_OF_NEWS),
    }


def read_prior(prior: Files) -> dict[str, Weights]:
    """Each regression's starting weights. It weighs only the features that have one."""
    (_, *regressions), *rows = (line.split("\t") for line in prior.lines())
    columns = {
        name: {row[0]: float(row[at]) for row in rows if row[at] != "-"} for at, name in enumerate(regressions, 1)
    }
    return {name: Weights(np.array([*column]), np.array([*column.values()])) for name, column in columns.items()}


def fitted(start: Weights, cases: LabelledCases, is_positive: Array, offsets: Array | float = 0.0) -> Weights:
    matrix = cases.examples.matrix[:, [*map(cases.examples.names.index, start.names.tolist())]]
    shift = fit_shift(matrix, matrix @ start.values + offsets, is_positive, _STIFFNESS, cases.weights)
    return Weights(start.names, start.values + shift)


def paper_svm(data: DetectorData, model: Model, seed: int) -> paper.Svm:
    posts, titles = hidden_titles(data, model, seed)
    names = labelled_names(posts.copy, titles, FREQUENT, seed)
    return train_svm(gather_uses(posts.copy, names, NearestTitle([titles.known]), FREQUENT), seed)


def hidden_titles(data: DetectorData, model: Model, seed: int) -> tuple[list[Post], Titles]:
    """The build streams, with some known titles taken out of the known names and called added."""
    chance = random.Random(seed)
    titles = [title for title in data.titles.lines() if "(" not in title]
    plain = [title for title, ordinary in zip(titles, model.is_ordinary(titles), strict=True) if not ordinary]
    hidden = [title for title in plain if len(title) > 2 and chance.random() < _HIDDEN_SHARE]
    folded = set(map(fold, hidden))
    known = [name for name in data.known.lines() if fold(name) not in folded]
    posts = sorted((post for stream in data.streams for post in posts_of(stream)), key=attrgetter("time"))
    return posts, Titles("\n".join(known), "\n".join(hidden))
