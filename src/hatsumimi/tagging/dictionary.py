"""The category dictionary: which categories a string can have, and who says so."""

from collections.abc import Iterable, Sequence
from enum import IntFlag
from typing import NamedTuple

import numpy as np

from hatsumimi.errors import HatsumimiError
from hatsumimi.text.keys import name_keys
from hatsumimi.text.native import Array
from hatsumimi.text.table import Table

_MOST_PROFILES = 0xFFFF


class Source(IntFlag):
    WRITTEN_USUAL = 1
    """The first sense in a written list of all of a word's senses."""
    WRITTEN = 2
    LIST = 4
    """A list of names of one kind."""
    WIKIPEDIA = 8
    """An article's hypernym, a title's qualifier, or a link."""
    PATTERN = 16
    """A pattern such as wなどのh in running text."""
    COARSE_LIST = 32
    """A list that gives only the rough kind, such as a surname or a place."""
    KNOWLEDGE_BASE = 64

    def words(self) -> tuple[str, ...]:
        return tuple(str(source.name).lower().replace("_", " ") for source in self)


WRITTEN_SOURCES = (Source.WRITTEN_USUAL | Source.WRITTEN).value


class Dictionary(NamedTuple):
    table: Table
    """A string's key to its profile. Strings with the same senses share one."""
    senses: Array
    """uint8 `Source` bits, one row a profile and one column a category. Row 0 is empty."""

    @classmethod
    def build(cls, entries: Iterable[tuple[str, int, int]], columns: int) -> "Dictionary":
        """From (string, category's position, `Source` bits)."""
        rows = list(entries)
        categories, sources = np.array([row[1:] for row in rows], np.int64).reshape(-1, 2).T
        keys, row_of_entry = np.unique(name_keys([name for name, _, _ in rows]), return_inverse=True)
        senses = np.zeros((len(keys) + 1, columns), np.uint8)
        np.bitwise_or.at(senses, (row_of_entry + 1, categories), sources.astype(np.uint8))
        profiles, profile_of_row = np.unique(senses.view(f"V{columns}").ravel(), return_inverse=True)
        if len(profiles) > _MOST_PROFILES:
            raise HatsumimiError(f"over {_MOST_PROFILES:,} combinations of senses; raise the dictionary's threshold")
        return cls(Table.build(keys, profile_of_row[1:]), profiles.view(np.uint8).reshape(-1, columns))

    def look_up(self, keys: Array) -> Array:
        """`Source` bits, one row a key and one column a category."""
        return self.senses.take(self.table.get(keys), axis=0)


def look_up_all(dictionaries: Sequence[Dictionary], keys: Array) -> Array:
    """The senses that any of one or more dictionaries gives."""
    senses = dictionaries[0].look_up(keys)
    for dictionary in dictionaries[1:]:
        senses |= dictionary.look_up(keys)
    return senses
