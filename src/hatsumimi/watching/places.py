"""Where a thing's spellings stand in texts, in other words too."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.name_search import NameSearch
from hatsumimi.text.keys import name_keys
from hatsumimi.text.normalise import normalise
from hatsumimi.text.spans import given_offsets

_CONTEXT_CHARS = 150


class Place(NamedTuple):
    text: int
    start: int
    end: int
    spelling: int
    """Which of the spellings."""


class PlaceFinder:
    def __init__(self, spellings: Sequence[str], excluded: Sequence[str]) -> None:
        self._search = NameSearch.build([*spellings, *excluded])
        self._spelling = {key: at for at, key in enumerate(name_keys(spellings).tolist())}
        self._spelling |= dict.fromkeys(name_keys(excluded).tolist(), -1)

    def places(self, texts: Sequence[str]) -> list[Place]:
        """In order, and none within another or within an excluded string."""
        normal = normalise(texts)
        start, end, keys = self._search.matches(normal.chars)
        text = np.searchsorted(normal.first_char, start, "right") - 1
        start, end = given_offsets(normal.origin, start.copy(), end.copy())
        order = np.lexsort((-end, start, text))
        places: list[Place] = []
        reached: defaultdict[int, int] = defaultdict(int)
        for index, first, stop, key in zip(
            *(column[order].tolist() for column in (text, start, end, keys)), strict=True
        ):
            if stop > reached[index]:
                reached[index] = stop
                if (spelling := self._spelling[key]) >= 0:
                    places.append(Place(index, first, stop, spelling))
        return places


def window(text: str, place: Place) -> tuple[str, int, int]:
    """The part of a text that bears on a place, and the place within it. Near places share one."""
    left = max(place.start // _CONTEXT_CHARS - 1, 0) * _CONTEXT_CHARS
    right = (place.end // _CONTEXT_CHARS + 2) * _CONTEXT_CHARS
    return text[left:right], place.start - left, place.end - left
