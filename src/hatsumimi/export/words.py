"""What every target is written from."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any, Literal

from msgspec import Struct

from hatsumimi.categories import Group

FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}

Track = Callable[[Sequence[Any], str, int], Iterable[Any]]
"""Goes through the batches of a labelled step over so many names, and may show progress."""


class Word(Struct, gc=False):
    """One spelling of an entry. Millions are held at once, so it keeps only what the writers need."""

    surface: str
    name: str
    """The entry's."""
    entry: int
    category: str
    group: Group
    reading: str | None
    is_reading_sure: bool
    """A person gave it, or a text did."""
    is_accepted: bool
    posts: int

    @property
    def is_attested(self) -> bool:
        """The user has it in a text or asked for it; a name from a list has neither."""
        return self.is_accepted or self.posts > 0


Kind = Literal[
    "word", "sentence", "amount", "symbols", "common", "often_ordinary", "stops_short", "breaks_words", "longer_number",
    "short", "no_reading", "stop_word", "format",
]  # fmt: skip

_REASONS: dict[Kind, str] = {
    "word": "also ordinary text: an everyday word",
    "sentence": "also ordinary text: an everyday sentence",
    "amount": "also ordinary text: a number, amount or date",
    "symbols": "also ordinary text: one character, or symbols only",
    "common": "also ordinary text: a common word or phrase",
    "often_ordinary": "also ordinary text: not the name in {} posts",
    "stops_short": "it stops short of {}",
    "breaks_words": "an entry would cut “{}” wrongly",
    "longer_number": "an entry would cut a longer number, as in {}",
    "short": "no post has it, and it is short enough to stand inside other words",
    "no_reading": "it has no reading",
    "stop_word": "a stop filter would drop one of its words, and Lucene would then refuse the file",
    "format": "{}",
}


class LeftOut(Struct, frozen=True, order=True, gc=False):
    name: str
    reason: str
    kind: Kind
    example: str

    @property
    def is_for_harm(self) -> bool:
        """The target could hold it, and would if asked to keep ordinary text."""
        return self.kind not in ("no_reading", "stop_word", "format")


def left_out(name: str, kind: Kind, example: str = "") -> LeftOut:
    return LeftOut(name, _REASONS[kind].format(example) if example else _REASONS[kind], kind, example)


def in_order(words: Iterable[Word]) -> list[Word]:
    """By code point, each surface once."""
    surface = attrgetter("surface")
    return [next(same) for _, same in groupby(sorted(words, key=surface), surface)]


def csv_text(rows: Iterable[Iterable[object]]) -> bytes:
    """CSV as tokenizers want it: LF, no BOM, quotes only where needed."""
    buffer = io.BytesIO()
    with io.TextIOWrapper(buffer, "utf-8", newline="") as text:
        csv.writer(text, lineterminator="\n").writerows(rows)
        text.flush()
        return buffer.getvalue()
