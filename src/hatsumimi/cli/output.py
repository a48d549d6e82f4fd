"""Results on standard output or in a file, as a table, JSON Lines or CSV, and messages on standard error."""

import codecs
import errno
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from hatsumimi.errors import HatsumimiError

if TYPE_CHECKING:
    from hatsumimi.records import Post

_BOLD, _HIGHLIGHT, _PLAIN = "\x1b[1m", "\x1b[1;36m", "\x1b[0m"
_ONE_LINE = str.maketrans("\t\n\r\u2028\u2029", "     ")
_MOST_CARRIED = 1000
_NEGATIVE = re.compile(r"-(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")

_open_file: Callable[[], BinaryIO] | None = None
"""Gives the file of `-o`, while a command has one."""


class Format(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    CSV = "csv"


class OutputClosedError(Exception):
    """The reader of standard output, such as `head`, wants no more."""


class Column(NamedTuple):
    header: str
    width: int = 0
    """In terminal cells. Widths are fixed so that rows can stream; a longer value is never cut."""
    only: Format | None = None


class Highlighted(NamedTuple):
    """A text with its names marked in a table, and whole and unmarked in CSV."""

    text: str
    spans: Sequence[tuple[int, int]]
    around: int | None = None
    """A table shows only so many characters before the first span and after the last."""


class OtherCells(tuple[object, ...]):
    """As the last item of a row, the cells of the input's other columns."""


class Output:
    """Encodes results in one format. It can be pickled, so that workers do the encoding."""

    def __init__(self, format: Format, columns: Sequence[Column]) -> None:
        self.format = format
        self._shown = [(place, column) for place, column in enumerate(columns) if column.only in (None, format)]
        self._colour = (
            not _open_file and sys.stdout.isatty() and not os.environ.get("NO_COLOR") and _understands_colour()
        )
        self._others: list[str] | None = None
        self._met: set[str] = set()

    def carry(self, posts: "Sequence[Post]") -> list[OtherCells]:
        """Each post's other cells. The header cannot change once it is written, so the first posts decide it."""
        if self.format is not Format.CSV or not posts:
            return [OtherCells()] * len(posts)
        rows = [getattr(post, "others", None) or {} for post in posts]
        new = [header for header in dict.fromkeys(chain.from_iterable(rows)) if header not in self._met]
        self._met.update(new)
        if self._others is None:
            self._others = new[:_MOST_CARRIED]
            del new[:_MOST_CARRIED]
        if new:
            note(f"hatsumimi: the CSV has no column for {', '.join(map(repr, new[:5]))}; its header was set before")
        return [OtherCells([_carried(row.get(header)) for header in self._others]) for row in rows]

    def header(self) -> bytes:
        from hatsumimi.serialise import csv_lines

        headers = [column.header for _, column in self._shown]
        if self.format is Format.TABLE:
            line = self._line(headers)
            return (f"{_BOLD}{line}{_PLAIN}\n" if self._colour else f"{line}\n").encode()
        for header in self._others or ():
            while header in headers:
                header = f"input_{header}"
            headers.append(header)
        return codecs.BOM_UTF8 + csv_lines([headers]) if self.format is Format.CSV else b""

    def encode(self, records: Sequence[object], rows: Iterable[Sequence[object]]) -> bytes:
        """JSON Lines shows the records; a table and CSV show the rows, which have a cell for every column."""
        from hatsumimi.serialise import csv_lines, json_lines

        if self.format is Format.JSONL:
            return json_lines(records)
        shown = ([row[place] for place, _ in self._shown] + _other_cells(row) for row in rows)
        if self.format is Format.CSV:
            return csv_lines([cell.text if isinstance(cell, Highlighted) else cell for cell in row] for row in shown)
        return "".join(f"{self._line(row)}\n" for row in shown).encode()

    def _line(self, cells: Sequence[object]) -> str:
        from rich.cells import cell_len

        parts, overflow = [], 0
        for cell, (_, column) in zip(cells, self._shown, strict=True):
            text = self._marked(cell) if isinstance(cell, Highlighted) else _cell_text(cell)
            if column.width:
                # A long value borrows from the padding after it, so that later columns line up again.
                spare = column.width - overflow - cell_len(text.replace(_HIGHLIGHT, "").replace(_PLAIN, ""))
                text, overflow = text + " " * spare, max(0, -spare)
            parts.append(text)
        return "  ".join(parts).rstrip(" ")

    def _marked(self, cell: Highlighted) -> str:
        text, spans, around = cell
        opening, closing = (_HIGHLIGHT, _PLAIN) if self._colour else ("[", "]")
        first, last = (spans[0][0], spans[-1][1]) if spans else (0, 0)
        done, stop = (0, len(text)) if around is None else (max(0, first - around), last + around)
        parts = ["…" * (done > 0)]
        for start, end in spans:
            parts += _harmless(text[done:start]), opening, _harmless(text[start:end]), closing
            done = end
        return "".join([*parts, _harmless(text[done:stop]), "…" * (stop < len(text))])


def _other_cells(row: Sequence[object]) -> list[object]:
    return [*row[-1]] if isinstance(row[-1], OtherCells) else []


def _carried(cell: object) -> object:
    if isinstance(cell, list | dict):
        from hatsumimi.serialise import json_lines

        return json_lines([cell]).decode().rstrip()
    # As text, -3 would be disarmed like a formula.
    return Decimal(cell) if isinstance(cell, str) and _NEGATIVE.fullmatch(cell) else cell


def _understands_colour() -> bool:
    from rich.console import Console

    console = Console()
    return console.color_system is not None and not console.legacy_windows


def _harmless(text: str) -> str:
    from hatsumimi.serialise import printable

    return text if text.isprintable() else printable(text.translate(_ONE_LINE))


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.2f}"
    if isinstance(cell, datetime):
        from hatsumimi.records import JAPAN

        return f"{cell.astimezone(JAPAN):%Y-%m-%d %H:%M}"
    return "" if cell is None else _harmless(str(cell))


@contextmanager
def results_to(path: Path, inputs: Callable[[], Iterable[Path]]) -> Iterator[None]:
    """Send results to a file. It is opened for the first of them, so a failed start leaves it as it was."""
    global _open_file

    @cache
    def open_file() -> BinaryIO:
        for read in inputs():
            if read.exists() and (read.resolve() in path.resolve().parents or (path.is_file() and path.samefile(read))):
                raise HatsumimiError(f"{path}: the command reads {read}; give -o a file elsewhere")
        return stack.enter_context(path.open("wb"))

    with ExitStack() as stack:
        _open_file = open_file
        try:
            yield
            open_file()  # No results must not leave those of an earlier run.
        finally:
            _open_file = None


def write(data: bytes) -> None:
    """Send results out at once."""
    stream = _open_file() if _open_file else sys.stdout.buffer
    try:
        stream.write(data)
        stream.flush()
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        if error.errno in (errno.EPIPE, errno.EINVAL):
            raise OutputClosedError from None
        raise


def note(message: str) -> None:
    """One line for the user on standard error."""
    print(_harmless(message), file=sys.stderr, flush=True)
