"""Rows from CSV, TSV and workbooks."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from hatsumimi.errors import HatsumimiError
from hatsumimi.sources import limits
from hatsumimi.sources.binary import ByteStream
from hatsumimi.sources.decoding import Block

HEADER_ROWS = 20
"""How far down a header is looked for."""

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ROWS_PER_BLOCK = 2000

csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARS))


class Row(NamedTuple):
    line: int
    cells: list[str]
    bad_quotes: bool = False
    """The line is not valid CSV, and was split at every delimiter."""
    unfinished: bool = False
    """The file ends in this row without a line end, so it may be half written."""


def choose_delimiter(lines: Sequence[str], score: Callable[[list[str]], int]) -> tuple[str, int]:
    """The delimiter under which one of the first lines scores best as a header, and that score."""
    head = [line[:10_000] for line in lines[:HEADER_ROWS]]
    ranked = [
        (score(cells), len(cells), delimiter)
        for delimiter in ",\t;|"
        for line in head
        for cells in csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    ]
    best, _, delimiter = max(ranked, key=lambda entry: entry[:2], default=(0, 0, ","))
    return delimiter, best


def delimited_rows(blocks: Iterable[Block], delimiter: str) -> Iterator[list[Row]]:
    """The rows that each block completes; an empty list is a pause."""
    pending: list[str] = []
    pending_chars, first_line, unfinished = 0, 1, False
    for block in blocks:
        if not block.text:
            yield []
            continue
        if not pending:
            pending_chars, first_line = 0, block.line
        was_open = bool(pending)
        pending += io.StringIO(block.text).readlines()
        pending_chars += len(block.text)
        unfinished = not block.text.endswith("\n")
        give_up = unfinished or pending_chars > limits.LINE_CHARS
        if was_open and '"' not in block.text and not give_up:
            continue
        rows, used = _parse(pending, first_line, delimiter, final=give_up)
        if used:
            pending, first_line = pending[used:], first_line + used
            pending_chars = sum(map(len, pending))
            yield [*rows[:-1], rows[-1]._replace(unfinished=unfinished)]
    if pending:
        yield _parse(pending, first_line, delimiter, final=True)[0]


def _parse(lines: list[str], first_line: int, delimiter: str, *, final: bool) -> tuple[list[Row], int]:
    """Rows, and the lines that they took. A stray quote spoils its own line, never the ones after it."""
    rows: list[Row] = []
    used = 0
    while used < len(lines):
        start = used
        rest = (lines[index] for index in range(start, len(lines)))
        # One more line tells a quote that is still open from one that is wrong on the last line.
        reader = csv.reader(chain(rest, [""]), delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")
        try:
            for cells in reader:
                if used < len(lines):
                    rows.append(Row(first_line + used, cells))
                    used = start + reader.line_num
        except csv.Error:
            if start + reader.line_num > len(lines) and not final:
                break
            rows.append(Row(first_line + used, lines[used].rstrip("\n").split(delimiter), bad_quotes=True))
            used += 1
    return rows, used


def is_workbook(stream: ByteStream) -> bool:
    return stream.peek().startswith(_WORKBOOK_MARKS)


def workbook_sheets(stream: ByteStream) -> list[tuple[str, list[Row]]]:
    """The name and rows of each visible sheet that is not empty."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    data = io.BytesIO(b"".join(islice(iter(lambda: stream.read(1_000_000), b""), limits.WORKBOOK_BYTES // 1_000_000)))
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(data) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise HatsumimiError(f"{stream.label}: it unpacks to over {limits.WORKBOOK_BYTES:,} bytes; save it as CSV")
    data.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(data)
        names = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = {name: workbook.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names}
    except CalamineError as error:
        raise HatsumimiError(
            f"{stream.label}: not a readable workbook ({error}); unpack it if it is a zip file, or save it as CSV"
        ) from None
    return [
        (name, [Row(line, [_cell_text(cell) for cell in cells]) for line, cells in enumerate(rows, 1)])
        for name, rows in sheets.items()
        if rows
    ]


def _cell_text(cell: object) -> str:
    """A cell as CSV would hold it."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return re.sub("\r\n?", "\n", str(cell))


def in_blocks(rows: list[Row]) -> Iterator[list[Row]]:
    return (rows[start : start + _ROWS_PER_BLOCK] for start in range(0, len(rows), _ROWS_PER_BLOCK))
