"""The category dictionary: which categories a string can have, and who says so."""

from collections.abc import Iterable, Sequence
from enum import IntFlag
from typing import NamedTuple

import numpy as np

from hatsumimi.errors import HatsumimiError
from hatsumimi.text.arrays import Bytes2d, Keys1d
from hatsumimi.text.keys import name_keys
from hatsumimi.text.table import Table

_MOST_PROFILES = 0xFFFF


class SenseSource(IntFlag):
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
    TAUGHT = 128
    """A label given to `train`. Only an adapter reads it."""

    def words(self) -> tuple[str, ...]:
        return tuple(str(source.name).lower().replace("_", " ") for source in self)


WRITTEN_SOURCES = (SenseSource.WRITTEN_USUAL | SenseSource.WRITTEN).value
PEOPLES_SOURCES = (SenseSource.KNOWLEDGE_BASE | SenseSource.TAUGHT).value


class SenseDictionary(NamedTuple):
    table: Table
    """A string's key to its profile. Strings with the same senses share one."""
    senses: Bytes2d
    """(profile, category): `SenseSource` bits. Row 0 is empty."""

    @classmethod
    def build(cls, entries: Iterable[tuple[str, int, int]], columns: int) -> "SenseDictionary":
        """From (string, category's position, `SenseSource` bits)."""
        rows = list(entries)
        categories, sources = np.array([row[1:] for row in rows], np.int64).reshape(-1, 2).T
        keys, row_of_entry = np.unique(name_keys([name for name, _, _ in rows]), return_inverse=True)
        senses = np.zeros((len(keys) + 1, columns), np.uint8)
        np.bitwise_or.at(senses, (row_of_entry + 1, categories), sources.astype(np.uint8))
        profiles, profile_of_row = np.unique(senses.view(f"V{columns}").ravel(), return_inverse=True)
        if len(profiles) > _MOST_PROFILES:
            raise HatsumimiError(f"over {_MOST_PROFILES:,} combinations of senses; raise the dictionary's threshold")
        return cls(Table.build(keys, profile_of_row[1:]), profiles.view(np.uint8).reshape(-1, columns))

    def widened(self, columns: int) -> "SenseDictionary":
        """With empty columns for the categories that were added after it was built."""
        return self._replace(senses=np.pad(self.senses, ((0, 0), (0, max(columns - self.senses.shape[1], 0)))))

    def look_up(self, keys: Keys1d) -> Bytes2d:
        """`SenseSource` bits, one row a key and one column a category."""
        return self.senses.take(self.table.get(keys), axis=0)


def look_up_all(dictionaries: Sequence[SenseDictionary], keys: Keys1d) -> Bytes2d:
    """The senses that any of one or more dictionaries gives."""
    senses = dictionaries[0].look_up(keys)
    for dictionary in dictionaries[1:]:
        senses |= dictionary.look_up(keys)
    return senses
