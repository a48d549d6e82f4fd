"""Sentences in which the names are marked."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from hatsumimi.categories import Group, default_categories
from hatsumimi.tagging.examples import Example

_MARKED = re.compile(r"\{([^{}]+)\|([a-z_]+)\}")

Label = tuple[int, int, tuple[str, ...]]
"""Start, end, and the categories that the span may have. None at all means that nothing is known of it."""


class Scheme(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How a set of sentences was labelled, and what it is worth."""

    style: int = 0
    """Sets that draw boundaries differently have different numbers. The model answers in style 0."""
    unmarked: tuple[Group, ...] = ()
    """The types that it does not mark, so that any plain word may be one."""
    overlooks_terms: bool = False
    """The lexicon knows better which of its plain words are terms."""
    marks_kinds: bool = False
    """It may mark a kind of thing, such as 包丁 as a product, which is no name."""
    weight: float = 1.0
    """What a sentence's context is worth to the classifier."""
    draws: float = 1.0
    """How often an epoch of the span finder sees a sentence."""

    @property
    def marks_all(self) -> bool:
        """Whether a word that is not marked is surely no name and no term."""
        return bool(self.draws) and not self.unmarked and not self.overlooks_terms


class Sentence(NamedTuple):
    text: str
    labels: list[Label]
    scheme: Scheme = Scheme()


def sentence_examples(sentences: Iterable[Sentence]) -> Iterator[Example]:
    for text, labels, scheme in sentences:
        yield from (Example(text, *label, weight=scheme.weight) for label in labels if label[2])


def from_marked(line: str) -> tuple[str, list[Label]]:
    """From text in which each name stands as `{name|category}`."""
    *marked, tail = _MARKED.split(line.replace("\\n", "\n"))
    text, labels = "", list[Label]()
    for plain, name, category in zip(marked[::3], marked[1::3], marked[2::3], strict=True):
        text += plain + name
        labels.append((len(text) - len(name), len(text), (default_categories()[category].key,)))
    return text + tail, labels
