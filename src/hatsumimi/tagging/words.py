"""Word vectors. Rare words share the vector of their nearest frequent word, which keeps half a million small."""

from typing import NamedTuple

from hatsumimi.text.native import Array
from hatsumimi.text.table import Table

ROWS = 20_001
"""Row 0 is for words with no vector."""
BANDS = 3
"""A word has a vector of its own, borrows one, or borrows one and is very rare."""


class Words(NamedTuple):
    table: Table
    """A token's key to `band * ROWS + row`."""
    vectors: Array
    """int8, one row a frequent word, most frequent first."""
