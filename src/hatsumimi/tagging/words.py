"""Word vectors. Rare words share the vector of their nearest frequent word, which keeps half a million small."""

from typing import NamedTuple

from hatsumimi.text.arrays import Quantised2d
from hatsumimi.text.table import Table

ROWS = 20_001
"""Row 0 is for words with no vector."""
FREQUENCY_CLASSES = 3
"""A word has a vector of its own, borrows one, or borrows one and is very rare."""
VECTOR_SCALE = 1 / 40
"""What brings the vectors' elements to about 1."""


class Words(NamedTuple):
    table: Table
    """A token's key to its word id: `frequency class * ROWS + row`."""
    vectors: Quantised2d
    """(row, dimension), most frequent word first."""
