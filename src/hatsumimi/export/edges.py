"""Where a name's string stands in the user's text without being the name: it ends inside a word or a number."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hatsumimi.export import lattice
from hatsumimi.export.search_trial import batches_of
from hatsumimi.export.segments import is_telling

CONTEXT_CHARS = 12

_MOST_PASSAGES = 20
_DIGITS_AFTER, _DIGITS_BEFORE = re.compile(r"(?:[.．]?\d)+"), re.compile(r"(?:\d[.．]?)+$")


class Edges(NamedTuple):
    """Each is by a name's place in the list."""

    in_words: dict[int, list[str]]
    """Passages in which an entry for the name would break a known word."""
    in_numbers: dict[str, int]
    """Strings such as GPT-4.5, each with a name that would cut its number."""


def edges_in(texts: Sequence[str], surfaces: Sequence[str]) -> Edges:
    """The surfaces are in code point order."""
    edges = Edges(defaultdict(list), {})
    entries = lattice.entries_of(surfaces) if texts else lattice.NO_ENTRIES
    for batch in batches_of(texts):
        joined, text = lattice.texts_of(batch), "\n".join([*batch, ""])
        tokens = lattice.tokens(lattice.cut(joined, search=False))
        is_inside = np.repeat(is_telling(tokens, joined.chars), tokens.ends - tokens.starts)
        is_inside[tokens.starts] = False
        starts, rows = lattice.occurrences(joined.chars, entries).T
        ends = starts + np.diff(entries.starts)[rows] - 1
        breaks = is_inside[starts] | is_inside[ends]
        for start, end, row in zip(starts[breaks].tolist(), ends[breaks].tolist(), rows[breaks].tolist(), strict=True):
            if len(edges.in_words[row]) < _MOST_PASSAGES:
                before = text[max(0, start - CONTEXT_CHARS) : start].rpartition(surfaces[row])[2]
                after = text[end : end + CONTEXT_CHARS].partition(surfaces[row])[0]
                edges.in_words[row].append(" ".join(f"{before}{surfaces[row]}{after}".split()))
        is_digit = np.isin(joined.chars, list(map(ord, "0123456789０１２３４５６７８９")))
        digits = is_digit[starts] | is_digit[ends - 1]
        for start, end, row in zip(starts[digits].tolist(), ends[digits].tolist(), rows[digits].tolist(), strict=True):
            more = is_digit[end - 1] and _DIGITS_AFTER.match(text, end, end + CONTEXT_CHARS)
            earlier = is_digit[start] and _DIGITS_BEFORE.search(text, max(0, start - CONTEXT_CHARS), start)
            if more or earlier:
                edges.in_numbers[text[earlier.start() if earlier else start : more.end() if more else end]] = row
    return edges
