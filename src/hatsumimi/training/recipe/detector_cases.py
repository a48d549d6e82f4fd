"""The labelled cases that the default detector learns from: of the build streams, and of written stories."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hatsumimi.discovery.key_set import KeySet
from hatsumimi.discovery.known import Known
from hatsumimi.discovery.parts import PartReader
from hatsumimi.records import Post
from hatsumimi.sources import parse_time
from hatsumimi.tagging.model import Model
from hatsumimi.text.keys import name_keys
from hatsumimi.text.native import Array
from hatsumimi.training.detector import Examples, is_early, replay
from hatsumimi.training.recipe.files import Files
from hatsumimi.training.recipe.schema import DetectorData

NOT, NAME, ESTABLISHED, EMERGING, TERM = "not", "name", "established", "emerging", "term"
"""A string's labels. NAME is a whole name of unknown novelty."""

_MARK = re.compile(r"\{([+*]?)(.*?)\}")
_MARKED_AS = {"": ESTABLISHED, "+": EMERGING, "*": TERM}
# The tagger has seen the streams' names in training, but none of the stories', as it will see none of a user's.
_WEIGHT_OF_A_STORY, _WEIGHT_OF_CHAT = 4.0, 0.5
_TELLINGS = 3


class LabelledCases(NamedTuple):
    examples: Examples
    labels: Array
    weights: Array

    def take(self, rows: Array) -> "LabelledCases":
        return LabelledCases(self.examples.take(rows), self.labels[rows], self.weights[rows])


def labelled_cases(data: DetectorData, model: Model, seed: int) -> LabelledCases:
    labels = dict(line.split("\t") for line in data.labels.lines())
    streams = [posts_of(stream) for stream in data.streams]
    headlines = [[Post(post.text.partition("\n")[0], post.id, post.time) for post in posts] for posts in streams]
    chat = [
        Post(line)
        for each in data.chats
        for row in each.file.rows()[: each.dialogues]
        for line in row["text"].split("\n")
    ]
    nothing = Known.build([], builtin=False)
    pieces = [_labelled(_cases(posts, model, nothing), labels, 1.0) for posts in (*streams, *headlines)]
    if chat:
        pieces.append(_labelled(_cases(chat, model, nothing), labels, _WEIGHT_OF_CHAT))
    pieces += _of_stories(data, headlines[0], model, seed)
    examples, marks, weights = zip(*pieces, strict=True)
    return LabelledCases(Examples.joined(examples), np.concatenate(marks), np.concatenate(weights))


def posts_of(stream: Files) -> list[Post]:
    return [Post(row["text"], row["id"], parse_time(row["time"])) for row in stream.rows()]


def _of_stories(data: DetectorData, filler: Sequence[Post], model: Model, seed: int) -> Iterator[LabelledCases]:
    """Each story's posts come at a random pace among real headlines. Any unmarked, unknown string is no name."""
    written, chance = [path.read_text("utf-8") for path in data.stories.paths], random.Random(seed)
    labels = {name: _MARKED_AS[mark] for text in written for mark, name in _MARK.findall(text)}
    stories = [story.strip().split("\n") for text in written for story in _MARK.sub(r"\2", text).split("\n\n")]
    known = Known.build([data.known.text()], builtin=False)
    of_filler = KeySet(_cases(filler, model, known).keys)
    for _ in range(_TELLINGS):
        placed = [(place / len(filler), post.text) for place, post in enumerate(filler)]
        for story in stories:
            place, pace = chance.random(), 10 ** chance.uniform(-3, -1)
            for line in [story[0], *chance.sample(story[1:], len(story) - 1)]:
                placed.append((place, line.replace("\\t", "\n")))
                place += pace * chance.random()
        examples = _cases([Post(text) for _, text in sorted(placed)], model, known)
        yield _labelled(examples.take(~of_filler.has(examples.keys)), labels, _WEIGHT_OF_A_STORY / _TELLINGS, NOT)


def _cases(posts: Sequence[Post], model: Model, known: Known) -> Examples:
    parts = PartReader(model)
    batches = replay(lambda: posts, model, known)
    return Examples.joined(
        [Examples.of(c.take(np.flatnonzero(is_early(c))), text, model, parts) for c, text in batches]
    )


def _labelled(examples: Examples, labels: Mapping[str, str], weight: float, otherwise: str = "") -> LabelledCases:
    by_key = dict(zip(name_keys([*labels]).tolist(), labels.values(), strict=True))
    marks = np.array([by_key.get(key, otherwise) for key in examples.keys.tolist()], np.str_)
    return LabelledCases(examples, marks, weight * examples.shares()).take(marks != "")
