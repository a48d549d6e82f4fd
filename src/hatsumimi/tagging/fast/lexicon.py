"""The bundled index of known strings. It holds hashes only; no list can be read back from it."""

from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.dictionary import SenseDictionary
from hatsumimi.tagging.fast.recutting import recut
from hatsumimi.tagging.gazetteer import Gazetteer
from hatsumimi.tagging.protocols import Tokens
from hatsumimi.text.arrays import Bools1d, Bytes1d, Ints1d, Ints2d
from hatsumimi.text.morphemes import Morphemes


class HashedLexicon(NamedTuple):
    dictionary: SenseDictionary
    prefixes: Bytes1d
    """See `Gazetteer`."""
    kind_of_profile: Ints1d
    """The coarser view of each of the dictionary's profiles that the span finder has."""
    first_typed_kind: int
    cuts_tokens: Bools1d = np.zeros(0, np.bool_)
    """For each profile, whether its strings are names for which a token is cut. Empty leaves every token whole."""

    def recut(self, tokens: Tokens) -> Tokens:
        return recut(tokens, self.dictionary.table, self.cuts_tokens) if len(self.cuts_tokens) else tokens

    def matches(self, morphemes: Morphemes) -> Ints2d:
        found = Gazetteer(self.dictionary.table, self.prefixes).matches(morphemes)
        found[:, 2] = self.kind_of_profile.take(found[:, 2])
        return found
