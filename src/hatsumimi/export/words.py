"""What every target is written from."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct

from hatsumimi.categories import Group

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


class LeftOut(Struct, frozen=True, order=True):
    name: str
    reason: str


def csv_text(rows: Iterable[Iterable[object]]) -> bytes:
    """CSV as tokenizers want it: LF, no BOM, quotes only where needed."""
    buffer = io.BytesIO()
    with io.TextIOWrapper(buffer, "utf-8", newline="") as text:
        csv.writer(text, lineterminator="\n").writerows(rows)
        text.flush()
        return buffer.getvalue()
