"""The two detectors' parts, from the build streams."""

import random
from typing import Any

import numpy as np

from hatsumimi.discovery import judge, paper
from hatsumimi.discovery.features import Cases, features_of
from hatsumimi.discovery.key_set import KeySet
from hatsumimi.discovery.known import Known
from hatsumimi.discovery.nearest_title import NearestTitle
from hatsumimi.discovery.settings import FREQUENT
from hatsumimi.records import Post
from hatsumimi.sources import parse_time
from hatsumimi.tagging.model import Model
from hatsumimi.text.fold import fold
from hatsumimi.text.keys import name_keys
from hatsumimi.text.native import Array
from hatsumimi.training.detector import adjust, is_early, labelled_cases, replay
from hatsumimi.training.detector_examples import Titles, labelled_names
from hatsumimi.training.detector_svm import gather_uses, train_svm
from recipe.inputs import RECIPE, Inputs

SEED = 0
_STREAMS = ("streams/wikinews", "streams/jser")
_DIALOGUES = {"text/multi-party-chat": 960, "text/real-persona-chat": 2500, "text/jmrd": 200}
_HIDDEN_SHARE = 0.3


def detector_parts(inputs: Inputs, model: Model) -> dict[str, Any]:
    return {judge.PART: default_weights(inputs, model), paper.PART: paper_svm(inputs, model)}


def default_weights(inputs: Inputs, model: Model) -> judge.Weights:
    """Written starting weights, fitted to model-labelled candidates of the build streams with all names hidden."""
    cases, is_name = labelled(inputs, model)
    return adjust(prior(), features_of(cases, model.categories), cases.use["key"], is_name)


def labelled(inputs: Inputs, model: Model) -> tuple[Cases, Array]:
    labels = _rows("detector_labels.tsv")
    keys, names = KeySet(name_keys([*labels])), KeySet(name_keys([name for name in labels if labels[name] == "name"]))
    chat = [
        Post(line)
        for name, dialogues in _DIALOGUES.items()
        for row in inputs.rows(name)[:dialogues]
        for line in row["text"].split("\n")
    ]
    batches = [
        cases.take(np.flatnonzero(is_early(cases) & keys.has(cases.use["key"])))
        for posts in (*(_posts(inputs, name) for name in _STREAMS), chat)
        for cases in replay(posts.copy, model, Known.build([], builtin=False))
    ]
    cases = labelled_cases(batches, keys.has)
    return cases, names.has(cases.use["key"])


def paper_svm(inputs: Inputs, model: Model) -> paper.Svm:
    posts, titles = hidden_titles(inputs, model)
    names = labelled_names(posts.copy, titles, FREQUENT, SEED)
    return train_svm(gather_uses(posts.copy, names, NearestTitle([titles.known]), FREQUENT), SEED)


def hidden_titles(inputs: Inputs, model: Model) -> tuple[list[Post], Titles]:
    """The build streams, with some known titles taken out of the known names and called added."""
    chance = random.Random(SEED)
    titles = [title for title in inputs.lines("names/wikipedia-titles-2016.txt.gz") if "(" not in title]
    plain = [title for title, ordinary in zip(titles, model.is_ordinary(titles), strict=True) if not ordinary]
    hidden = [title for title in plain if len(title) > 2 and chance.random() < _HIDDEN_SHARE]
    folded = set(map(fold, hidden))
    known = [name for name in inputs.lines("names/known-2023.txt.gz") if fold(name) not in folded]
    posts = sorted((post for name in _STREAMS for post in _posts(inputs, name)), key=lambda post: post.time)
    return posts, Titles("\n".join(known), "\n".join(hidden))


def _posts(inputs: Inputs, name: str) -> list[Post]:
    return [Post(row["text"], row["id"], parse_time(row["time"])) for row in inputs.rows(name)]


def prior() -> judge.Weights:
    rows = _rows("detector_prior.tsv")
    return judge.Weights(np.array([*rows]), np.array([*map(float, rows.values())]))


def _rows(name: str) -> dict[str, str]:
    return dict(line.split("\t") for line in (RECIPE / name).read_text("utf-8").splitlines())
