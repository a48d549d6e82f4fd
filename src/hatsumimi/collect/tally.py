"""From occurrences to what is known of each string. Nothing here depends on the order of the documents."""

from typing import NamedTuple

import numpy as np

from hatsumimi.collect import occurrences as o
from hatsumimi.text.native import Array


class StringTally(NamedTuple):
    """A row for each string. A witness is a use between other words than those of any other use."""

    key: Array
    uses: Array
    documents: Array
    witnesses: Array
    marked: Array
    """How many witnesses have each of `occurrences.MARKS`."""
    free: Array
    """How many are part of no longer run of words."""
    strength: Array
    """The sum of the span finder's probabilities over the witnesses."""
    free_strength: Array
    category: Array
    """The category of most mentions."""
    example: Array
    """A witness in the commonest spelling."""
    first_witness: Array
    """Where the string's rows start in the witnesses that come with the tally."""

    def take(self, rows: Array) -> "StringTally":
        return StringTally(*(column[rows] for column in self))

    def having(self, mark: int) -> Array:
        return self.marked[:, mark.bit_length() - 1]


def tally_of(rows: Array, categories: int) -> tuple[StringTally, Array]:
    """The tally of some occurrences, which hold all those of their strings, and the witnesses."""
    keys, string, uses = np.unique(rows["key"], return_inverse=True, return_counts=True)
    pairs = np.sort(rows["document"] << 24 | string.astype(np.uint64))
    documents = np.bincount((pairs[np.append(True, np.diff(pairs) > 0)] & 0xFFFFFF).astype(np.int64))

    # The sort is stable, so uses in one document stay in their order.
    setting = string.astype(np.uint64) << 32 | rows["context"]
    order = np.lexsort((rows["document"], setting))
    order = order[np.append(True, np.diff(setting[order]) > 0)]
    witnesses, string = rows.take(order), string[order]
    first = np.flatnonzero(np.diff(string, prepend=-1))
    marks, strength = witnesses["marks"], witnesses["strength"].astype(np.float64)

    def count(is_counted: Array) -> Array:
        return np.bincount(string[is_counted], minlength=len(keys))

    is_mention, is_free = marks & o.MENTION > 0, marks & (o.GLUED | o.JOINED) == 0
    votes, counts = np.unique(string[is_mention] * categories + witnesses["category"][is_mention], return_counts=True)
    best = np.zeros(len(keys), np.int64)
    np.maximum.at(best, votes // categories, counts * categories + votes % categories)
    tally = StringTally(
        key=keys,
        uses=uses,
        documents=documents,
        witnesses=np.diff(first, append=len(string)),
        marked=np.column_stack([count(marks >> bit & 1 > 0) for bit in range(o.MARKS)]),
        free=count(is_free),
        strength=np.add.reduceat(strength, first),
        free_strength=np.add.reduceat(strength * is_free, first),
        category=best % categories,
        example=_examples(string, witnesses),
        first_witness=first,
    )
    return tally, witnesses


def _examples(string: Array, witnesses: Array) -> Array:
    """A spelling that was a mention or a compound goes before one that took in a stray dot or hyphen."""
    spelt = string.astype(np.uint64) << 32 | witnesses["spelling"]
    _, first, spelling = np.unique(spelt, return_index=True, return_inverse=True)
    votes = np.bincount(spelling, np.where(witnesses["marks"] & (o.MENTION | o.COMPOUND), 16, 1)).astype(np.int64)
    best = np.zeros(string[-1] + 1, np.int64)
    np.maximum.at(best, string[first], votes << 32 | first)
    return best & 0xFFFFFFFF
