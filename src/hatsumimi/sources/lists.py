"""Users' lists and small tables: known names, rules, names to add."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from hatsumimi.errors import HatsumimiError
from hatsumimi.sources.binary import ByteStream, open_binary
from hatsumimi.sources.columns import header_key
from hatsumimi.sources.decoding import Block, text_of
from hatsumimi.sources.formats import JSON_START
from hatsumimi.sources.json_posts import json_values
from hatsumimi.sources.tables import HEADER_ROWS, Row, choose_delimiter, delimited_rows, is_workbook, workbook_sheets

Roles = Mapping[str, Sequence[str]]
"""Each column's name, with the other headers that it may have."""

_NAME: Roles = {"name": ("title", "word", "surface", "名前", "名称", "単語", "語", "表記", "見出し語", "タイトル")}
_COMMENT = re.compile(r"\s*#(?:\s|#|$)")
_ARTICLE = re.compile(r"^0\t(.*)", re.MULTILINE)
_INDEX_LINE = re.compile(r"^\d+:\d+:(.*)", re.MULTILINE)


def read_names(path: Path | str, encoding: str | None = None) -> str:
    """Names, one a line, in one string: a list may hold millions. Lines may be blank or padded.

    Takes a plain list, Wikipedia's title lists and multistream index, or a table with a column of names.
    """
    names = _names(path, encoding)
    if not names or names.isspace():
        raise HatsumimiError(f"{path}: the list has no names; download or export it again, or leave it out")
    return names


def _names(path: Path | str, encoding: str | None) -> str:
    with open_binary(path) as stream:
        text = None if is_workbook(stream) else text_of(stream, encoding)
        if text is not None:
            head = [line.rstrip(" ") for line in text[:10_000].split("\n")[:HEADER_ROWS]]
            if head[0] == "page_namespace\tpage_title":
                return "\n".join(_ARTICLE.findall(text)).replace("_", " ")
            if head[0] == "page_title":
                return text.partition("\n")[2].replace("_", " ")
            if _INDEX_LINE.match(head[0]) and all(_INDEX_LINE.match(line) for line in head[:-1]):
                return "\n".join(_INDEX_LINE.findall(text))
            if not (stream.suffix in (".csv", ".tsv") or "\t" in head[0].strip() or JSON_START.match(text)):
                is_title_list = "titles" in Path(path).name and " " not in text
                return text.replace("_", " ") if is_title_list else text
        return "\n".join(cells["name"] for _, cells in rows_by_role(stream, text, _NAME))


def read_table(
    path: Path | str, roles: Roles, *, required: int = 1, encoding: str | None = None
) -> list[tuple[int, dict[str, str]]]:
    """Each row's line and its cells by role, from CSV, TSV, a workbook or JSON.

    Without a header the columns stand in the order of `roles`. The first `required` roles must have a value.
    """
    with open_binary(path) as stream:
        records = rows_by_role(stream, None if is_workbook(stream) else text_of(stream, encoding), roles)
    needed = list(roles)[:required]
    for line, cells in records:
        if missing := [role for role in needed if not cells[role]]:
            raise HatsumimiError(
                f"{stream.label}:{line}: no {missing[0]}; give {' and '.join(needed)}, with a tab or a comma between"
            )
    return records


def rows_by_role(stream: ByteStream, text: str | None, roles: Roles) -> list[tuple[int, dict[str, str]]]:
    """The rows of a stream whose text has been read, or of a workbook if `text` is None."""
    role_of = {header_key(header): role for role, others in roles.items() for header in (role, *others)}

    def columns_in(cells: Sequence[str]) -> dict[str, int]:
        found = [(role_of.get(header_key(cell)), place) for place, cell in enumerate(cells)]
        columns = {role: place for role, place in reversed(found) if role}
        return columns if next(iter(roles)) in columns or len(columns) > 1 else {}

    if text is None:
        sheets = [rows for _, rows in workbook_sheets(stream)]
    elif JSON_START.match(text):
        sheets = [_json_rows(text, stream.label)]
    else:
        lines = [line for line in text[:100_000].split("\n") if line.strip() and not _COMMENT.match(line)]
        delimiter, known, _ = choose_delimiter(lines, lambda cells: len(columns_in(cells)))
        if not known:
            delimiter = max("\t,;", key=lambda mark: sum(mark in line for line in lines[:HEADER_ROWS]))
        sheets = [[row for block in delimited_rows([Block(text + "\n", 1)], delimiter) for row in block]]
    tables = [_below_header(rows, columns_in) for rows in sheets]
    in_order = {role: place for place, role in enumerate(roles)}
    # Beside sheets with a header, one without is a cover or notes.
    tables = [table for table in tables if table[0]] or [(in_order, rows) for _, rows in tables[:1]]
    return [
        (row.line, {role: _cell(row, columns.get(role)) for role in roles}) for columns, rows in tables for row in rows
    ]


def _below_header(
    rows: list[Row], columns_in: Callable[[list[str]], dict[str, int]]
) -> tuple[dict[str, int], list[Row]]:
    """The header's columns, or none if there is no header, and the rows of data."""
    rows = [row for row in rows if any(map(str.strip, row.cells)) and not _COMMENT.match(row.cells[0])]
    width = max((sum(map(bool, row.cells)) for row in rows[:HEADER_ROWS]), default=0)
    for place, row in enumerate(rows[:HEADER_ROWS]):
        # Below a full row, a cell such as 名前 is data, unless other headers stand beside it.
        is_top = all(sum(map(bool, above.cells)) < width for above in rows[:place])
        if len(found := columns_in(row.cells)) >= (1 if is_top else 2):
            return found, rows[place + 1 :]
    return {}, rows


def _cell(row: Row, place: int | None) -> str:
    cell = row.cells[place].strip() if place is not None and place < len(row.cells) else ""
    # Undo the guard that keeps a cell of our own CSV from being a formula.
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell


def _json_rows(text: str, label: str) -> list[Row]:
    """Objects as rows under a header of their fields; a bare value fills the first column."""
    values = list(json_values(text, label))
    fields = list(dict.fromkeys(key for value in values if isinstance(value, dict) for key in value))
    cells = ([value.get(field) for field in fields] if isinstance(value, dict) else [value] for value in values)
    return [Row(0, fields)] + [
        Row(number, ["" if cell is None else str(cell) for cell in row]) for number, row in enumerate(cells, 1)
    ]
