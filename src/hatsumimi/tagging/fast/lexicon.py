"""The bundled index of known strings. It holds hashes only; no list can be read back from it."""

from typing import NamedTuple

from hatsumimi.tagging.dictionary import SenseDictionary
from hatsumimi.tagging.gazetteer import Gazetteer
from hatsumimi.text.arrays import Bytes1d, Ints1d, Ints2d
from hatsumimi.text.morphemes import Morphemes


class HashedLexicon(NamedTuple):
    dictionary: SenseDictionary
    prefixes: Bytes1d
    """See `Gazetteer`."""
    kind_of_profile: Ints1d
    """The coarser view of each of the dictionary's profiles that the span finder has."""
    first_typed_kind: int

    def matches(self, morphemes: Morphemes) -> Ints2d:
        found = Gazetteer(self.dictionary.table, self.prefixes).matches(morphemes)
        found[:, 2] = self.kind_of_profile.take(found[:, 2])
        return found
