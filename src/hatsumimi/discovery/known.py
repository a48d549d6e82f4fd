"""The names that are not news."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.model import Model
from hatsumimi.text.fold import without_qualifiers
from hatsumimi.text.keys import line_keys
from hatsumimi.text.native import Array
from hatsumimi.text.table import Table

_CHARS_AT_A_TIME = 200_000


class Known(NamedTuple):
    table: Table
    builtin: bool
    """Whether the model's lexicon counts too."""

    @classmethod
    def build(cls, lists: Iterable[str], *, builtin: bool) -> "Known":
        """From strings that hold a name a line. `オアシス (バンド)` makes オアシス known."""
        keys = np.concatenate([np.zeros(0, np.uint64), *map(keys_of_list, lists)])
        return cls(Table.build(keys, np.ones(len(keys), np.uint8)), builtin)

    def has(self, model: Model, keys: Array) -> Array:
        is_known = self.table.get(keys) > 0
        return np.asarray(is_known | (model.lexicon.dictionary.table.get(keys) > 0) if self.builtin else is_known)


def keys_of_list(text: str) -> Array:
    keys, start = [np.zeros(0, np.uint64)], 0
    while start < len(text):
        end = text.find("\n", start + _CHARS_AT_A_TIME) + 1 or len(text)
        keys.append(line_keys(without_qualifiers(text[start:end])))
        start = end
    return np.concatenate(keys)
