"""Category sets. A model carries its own; the default one is `data/categories.tsv`."""

import csv
import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from typing import Literal

from msgspec import Struct, convert

from hatsumimi.errors import HatsumimiError

OTHER = "other"

Group = Literal["person", "organisation", "place", "facility", "product", "event", "term", "none"]
"""The coarse kinds that the span finder tells apart and that exports map to parts of speech.

A `term` is a common noun of a category, such as a food; `none` stands for `other` and for an unstated group.
"""


class Category(Struct, frozen=True):
    key: str
    ja: str = ""
    group: Group = "none"
    covers: str = ""


class Categories:
    """An ordered set of categories; a category's position is its column in the model's arrays."""

    def __init__(self, categories: Iterable[Category]) -> None:
        self._categories = tuple(categories)
        self.keys = tuple(category.key for category in self._categories)
        self._positions = {key: position for position, key in enumerate(self.keys)}

    def __iter__(self) -> Iterator[Category]:
        return iter(self._categories)

    def __len__(self) -> int:
        return len(self._categories)

    def __contains__(self, key: object) -> bool:
        return key in self._positions

    def __getitem__(self, key: str) -> Category:
        return self._categories[self.index(key)]

    def index(self, key: str) -> int:
        """The position of a key; an unknown key is the user's error."""
        if key not in self._positions:
            close = self.meant_by(key.lower())
            cure = f"did you mean '{close[0]}'?" if close else f"use one of: {', '.join(self.keys)}"
            raise HatsumimiError(f"unknown category {key!r}; {cure}")
        return self._positions[key]

    def meant_by(self, word: str) -> list[str]:
        """Keys that the word misspells, labels or describes. By its letters alone, "company" would be `compound`."""
        plurals = {f"{word}s", f"{word[:-1]}ies"}
        described = [c.key for c in self if word == c.ja != "" or plurals & set(re.findall(r"\w+", c.covers.lower()))]
        return get_close_matches(word, self.keys, n=1, cutoff=0.8) or described


@cache
def default_categories() -> Categories:
    """The 46 categories of Muramoto et al. 2011."""
    lines = files("hatsumimi").joinpath("data/categories.tsv").read_text("utf-8").splitlines()
    return Categories(convert(row, Category) for row in csv.DictReader(lines, delimiter="\t"))
