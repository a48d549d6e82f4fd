"""The bundled index of known strings. It holds hashes only; no list can be read back from it."""

from typing import NamedTuple

from hatsumimi.tagging.dictionary import Dictionary
from hatsumimi.tagging.gazetteer import Gazetteer
from hatsumimi.text.native import Array


class Lexicon(NamedTuple):
    dictionary: Dictionary
    """Every known string, with its senses among the default categories if any are known."""
    prefixes: Array
    kind_of_profile: Array
    """The coarser view of each profile that the span finder has."""
    first_typed_kind: int

    @property
    def gazetteer(self) -> Gazetteer:
        return Gazetteer(self.dictionary.table, self.prefixes)
