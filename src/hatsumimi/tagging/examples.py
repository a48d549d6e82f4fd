"""What classifiers learn from and are measured on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hatsumimi.categories import Categories
from hatsumimi.text.arrays import Bools2d
from hatsumimi.text.morphemes import Morphemes, analyse
from hatsumimi.text.spans import TokenSpans, locate

_BATCH = 2000
_CONTEXT_CHARS = 150


class Example(NamedTuple):
    text: str
    start: int
    end: int
    categories: tuple[str, ...]
    """The span has one of these."""
    matched: bool = False
    """The label comes from the dictionary, so it cannot tell how far the dictionary is to be trusted."""
    weight: float = 1.0
    """How much its context is worth."""

    @property
    def name(self) -> str:
        return self.text[self.start : self.end]

    def cropped(self) -> "Example":
        """With only the text that can bear on it. An article would otherwise be read again for each of its names."""
        left = max(self.start - _CONTEXT_CHARS, 0)
        return self._replace(
            text=self.text[left : self.end + _CONTEXT_CHARS], start=self.start - left, end=self.end - left
        )


def located(examples: Sequence[Example]) -> Iterator[tuple[Morphemes, TokenSpans]]:
    """The examples a batch at a time, each with its one span."""
    for at in range(0, len(examples), _BATCH):
        texts, starts, ends, *_ = zip(*examples[at : at + _BATCH], strict=True)
        morphemes = analyse(texts)
        yield morphemes, locate(morphemes, np.arange(len(texts)), np.array(starts), np.array(ends))


def allowed_categories(examples: Sequence[Example], categories: Categories) -> Bools2d:
    """(example, category)."""
    allowed = np.zeros((len(examples), len(categories)), np.bool_)
    for row, example in enumerate(examples):
        for category in example.categories:
            allowed[row, categories.index(category)] = True
    return allowed
