"""Signatures: a few words that go with one sense of one word, such as 戦艦 and 海軍 for 金剛 the ship.

The context expert knows what sentences about vehicles look like; a signature says which vehicle this word names.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.words import ROWS, Words
from hatsumimi.text.arrays import Bytes1d, Floats1d, Ints1d
from hatsumimi.text.keys import name_keys
from hatsumimi.text.table import Table

MOST_WORDS = 6


class Signatures(NamedTuple):
    table: Table
    """A word's key to its number, from 1."""
    first: Ints1d
    """Where each word's senses start in the arrays below, and the end."""
    category: Bytes1d
    rows: np.ndarray[tuple[int, int], np.dtype[np.uint16]]
    """(sense, word): the signature's rows in `Words.vectors`; 0 pads."""
    scale: Floats1d
    """What makes the sum of those vectors a unit vector."""

    @classmethod
    def build(cls, senses: Iterable[tuple[str, int, Sequence[str]]], words: Words) -> "Signatures":
        """From (word, category's position, signature words)."""
        senses = list(senses)
        found = iter((words.table.get(name_keys([w for _, _, signature in senses for w in signature])) % ROWS).tolist())
        by_sense: dict[tuple[int, int], list[int]] = {}
        for key, (_, category, signature) in zip(
            name_keys([word for word, _, _ in senses]).tolist(), senses, strict=True
        ):
            if known := list(filter(None, [next(found) for _ in signature])):
                by_sense.setdefault((key, category), (known + [0] * MOST_WORDS)[:MOST_WORDS])
        ordered = sorted(by_sense)
        keys, counts = np.unique(np.array([key for key, _ in ordered], np.uint64), return_counts=True)
        rows = np.array([by_sense[sense] for sense in ordered], np.uint16).reshape(-1, MOST_WORDS)
        return cls(
            Table.build(keys, np.arange(len(keys)) + 1),
            np.cumsum([0, 0, *counts], dtype=np.int32),
            np.array([category for _, category in ordered], np.uint8),
            rows,
            1 / np.linalg.norm(words.vectors[rows].sum(axis=1, dtype=np.float32), axis=1),
        )
