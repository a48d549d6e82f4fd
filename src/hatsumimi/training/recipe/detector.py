"""The two detectors' parts, from the build streams."""

import random
from operator import attrgetter
from typing import Any

import numpy as np

from hatsumimi.discovery import judge
from hatsumimi.discovery.features import Cases, features_of
from hatsumimi.discovery.key_set import KeySet
from hatsumimi.discovery.known import Known
from hatsumimi.discovery.settings import FREQUENT
from hatsumimi.papers.maki2015 import detector as paper
from hatsumimi.papers.maki2015.examples import Titles, labelled_names
from hatsumimi.papers.maki2015.nearest_title import NearestTitle
from hatsumimi.papers.maki2015.training import gather_uses, train_svm
from hatsumimi.records import Post
from hatsumimi.sources import parse_time
from hatsumimi.tagging.model import Model
from hatsumimi.text.fold import fold
from hatsumimi.text.keys import name_keys
from hatsumimi.text.native import Array
from hatsumimi.training.detector import adjust, is_early, labelled_cases, replay
from hatsumimi.training.recipe.files import Files
from hatsumimi.training.recipe.schema import DetectorData

_HIDDEN_SHARE = 0.3


def detector_parts(data: DetectorData, model: Model, seed: int) -> dict[str, Any]:
    return {judge.PART: default_weights(data, model), paper.PART: paper_svm(data, model, seed)}


def default_weights(data: DetectorData, model: Model) -> judge.Weights:
    """Written starting weights, fitted to model-labelled candidates of the build streams with all names hidden."""
    cases, is_name = labelled(data, model)
    return adjust(prior(data), features_of(cases, model.categories), cases.use["key"], is_name)


def labelled(data: DetectorData, model: Model) -> tuple[Cases, Array]:
    labels = _rows(data.labels)
    keys, names = KeySet(name_keys([*labels])), KeySet(name_keys([name for name in labels if labels[name] == "name"]))
    chat = [
        Post(line)
        for each in data.chats
        for row in each.file.rows()[: each.dialogues]
        for line in row["text"].split("\n")
    ]
    batches = [
        cases.take(np.flatnonzero(is_early(cases) & keys.has(cases.use["key"])))
        for posts in (*map(_posts, data.streams), chat)
        for cases in replay(posts.copy, model, Known.build([], builtin=False))
    ]
    cases = labelled_cases(batches, keys.has)
    return cases, names.has(cases.use["key"])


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
    posts = sorted((post for stream in data.streams for post in _posts(stream)), key=attrgetter("time"))
    return posts, Titles("\n".join(known), "\n".join(hidden))


def _posts(stream: Files) -> list[Post]:
    return [Post(row["text"], row["id"], parse_time(row["time"])) for row in stream.rows()]


def prior(data: DetectorData) -> judge.Weights:
    rows = _rows(data.prior)
    return judge.Weights(np.array([*rows]), np.array([*map(float, rows.values())]))


def _rows(files: Files) -> dict[str, str]:
    return dict(line.split("\t") for line in files.lines())
