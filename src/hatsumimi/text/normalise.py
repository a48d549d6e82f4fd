"""NFKC for a batch of texts, with offsets that lead back to the texts as given."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hatsumimi.text.arrays import Chars1d, Ints1d, Longs1d
from hatsumimi.text.characters import DROPPED, EXPANDED, TABLE_SIZE, Characters, characters
from hatsumimi.text.native import bisect, helper, int64, kernel

NEWLINE = ord("\n")


class Normalised(NamedTuple):
    chars: Chars1d
    """Code points of all texts, each text followed by a newline."""
    origin: Ints1d
    """For each of `chars`, the offset in its own text as given."""
    first_char: Ints1d
    """Where each text starts in `chars`, and the end."""


def normalise(texts: Sequence[str]) -> Normalised:
    given = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    lengths = np.fromiter(map(len, texts), dtype=np.int64, count=len(texts))
    return Normalised(*_normalise(given, lengths, characters()))


def decode(chars: Chars1d) -> str:
    return str(chars.data, "utf-32-le")


@helper
def _composition(table: Characters, base: int, mark: int) -> int:
    pair = int64(base) << 32 | mark
    at = bisect(table.pairs, pair, int64(0), len(table.pairs) - 1)
    return int(table.composed[at]) if table.pairs[at] == pair else 0


@kernel
def _normalise(given: Chars1d, lengths: Longs1d, table: Characters) -> tuple[Chars1d, Ints1d, Ints1d]:
    size = len(given) + len(lengths)
    for code in given:
        if code < TABLE_SIZE and table.normal[code] >= EXPANDED:
            at = table.normal[code] - EXPANDED
            while table.expansions[at]:
                at += 1
                size += 1
    chars = np.empty(size, np.uint32)
    origin = np.empty(size, np.int32)
    first_char = np.empty(len(lengths) + 1, np.int32)
    read = written = 0
    for text in range(len(lengths)):
        first_char[text] = written
        for offset in range(lengths[text]):
            code = given[read + offset]
            if code < TABLE_SIZE:
                code = table.normal[code]
            elif code >= 0xE0000:  # variation selectors and tags
                continue
            if code >= EXPANDED:
                at = code - EXPANDED
                while table.expansions[at]:
                    chars[written], origin[written] = table.expansions[at], offset
                    written += 1
                    at += 1
                continue
            if written and (0x3099 <= code <= 0x309A or 0x300 <= code < 0x370):
                joined = _composition(table, chars[written - 1], code)
                if joined:
                    chars[written - 1] = joined
                    continue
            if code != DROPPED:
                chars[written], origin[written] = code, offset
                written += 1
        chars[written], origin[written] = NEWLINE, lengths[text]
        written += 1
        read += lengths[text]
    first_char[len(lengths)] = written
    return chars[:written], origin[:written], first_char
