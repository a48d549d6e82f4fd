"""What every target is written from."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct

from hatsumimi.categories import Group
from hatsumimi.export.analysis import Token
from hatsumimi.kb import Entry

Track = Callable[[Sequence[Any], str], Iterable[Any]]
"""Goes through the items of a labelled step, and may show progress."""


class Word(Struct, gc=False):
    """One spelling of an entry."""

    surface: str
    entry: Entry
    group: Group
    tokens: list[Token]
    """How IPADIC cuts it today."""
    reading: str | None
    """The entry's, or else the one that its tokens have."""


class LeftOut(Struct, frozen=True, order=True):
    name: str
    reason: str


def csv_text(rows: Iterable[Iterable[object]]) -> bytes:
    """CSV as tokenizers want it: LF, no BOM, quotes only where needed."""
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(rows)
    return buffer.getvalue().encode()
