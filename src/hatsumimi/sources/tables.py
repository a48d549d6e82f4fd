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
from hatsumimi.sources.binary import BLOCK_BYTES, ByteStream
from hatsumimi.sources.decoding import Block

HEADER_ROWS = 20
"""How far down a header is looked for."""

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARS))


class Row(NamedTuple):
    line: int
    cells: list[str]
    bad_quotes: bool = False
    """The line is not valid CSV, and was split at every delimiter."""
    unfinished: bool = False
    """The file ends in this row without a line end, so it may be half written."""


def choose_delimiter(lines: Sequence[str], score: Callable[[list[str]], int]) -> tuple[str, int, str]:
    """The delimiter under which one of the first lines scores best as a header, with that score and line."""
    ranked = [
        (score(cells), len(cells), delimiter, line)
        for delimiter in ",\t;|"
        for line in lines[:HEADER_ROWS]
        for cells in csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True)
    ]
    best, _, delimiter, line = max(ranked, key=lambda entry: entry[:2], default=(0, 0, ",", ""))
    return delimiter, best, line


def delimited_rows(blocks: Iterable[Block], delimiter: str) -> Iterator[list[Row]]:
    """The rows that each block completes; an empty list is a pause."""
    pending: list[str] = []
    pending_chars = open_chars = 0
    first_line, spaced = 1, False
    for number, block in enumerate(blocks):
        if not block.text:
            yield []
            continue
        spaced = spaced if number else _is_spaced(block.text, delimiter)
        first_line = first_line if pending else block.line
        pending += io.StringIO(block.text).readlines()
        pending_chars += len(block.text)
        unfinished = not block.text.endswith("\n")
        give_up = unfinished or pending_chars > limits.LINE_CHARS
        # A long cell that is still open is parsed again only when it has doubled, which keeps the time linear.
        if open_chars > BLOCK_BYTES and pending_chars < 2 * open_chars and not give_up:
            continue
        rows = _parse(pending, first_line, delimiter, spaced=spaced, final=give_up)
        first_line = block.line + block.text.count("\n") - len(pending)
        pending_chars = open_chars = sum(map(len, pending))
        if rows:
            yield [*rows[:-1], rows[-1]._replace(unfinished=unfinished)]
    if pending:
        yield _parse(pending, first_line, delimiter, spaced=spaced, final=True)


def _is_spaced(text: str, delimiter: str) -> bool:
    """Whether the file puts a space after each delimiter. Elsewhere such a space is text, and offsets count it."""
    line = next((line for line in text.split("\n", HEADER_ROWS) if delimiter in line), "")
    return line.count(delimiter) == line.count(f"{delimiter} ") > 0


def _parse(lines: list[str], first_line: int, delimiter: str, *, spaced: bool, final: bool) -> list[Row]:
    """Take whole rows out of `lines`. A stray quote spoils its own line, never the ones after it."""
    rows: list[Row] = []
    used = swallowed = 0
    while used < len(lines):
        # The lines that a stray quote swallowed are tried one by one, so that none is parsed many times.
        start, stop = used, used + 1 if used < swallowed else len(lines)
        # One more line tells a quote that is still open from one that is wrong on the last line.
        rest = chain(map(lines.__getitem__, range(start, stop)), [""])
        reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=spaced)
        try:
            for cells in reader:
                if used < stop:
                    rows.append(Row(first_line + used, cells))
                    used = start + reader.line_num
        except csv.Error:
            if start + reader.line_num > len(lines) and not final:
                break
            swallowed = max(swallowed, start + reader.line_num - 1)
            rows.append(Row(first_line + used, lines[used].rstrip("\n").split(delimiter), bad_quotes=True))
            used += 1
    del lines[:used]
    return rows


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
        sheets = {
            name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in names
        }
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
