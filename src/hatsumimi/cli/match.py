"""`hatsumimi match`."""

from typing import Annotated

from typer import Argument, Option

from hatsumimi.cli import options
from hatsumimi.cli.output import Column, Format, Output, note, write
from hatsumimi.errors import HatsumimiError

_COLUMNS = (Column("name", 30), Column("group", 30), Column("score", 5), Column("reason", 42), Column("suggestion"))
_ROWS_AT_A_TIME = 10_000


def match(
    files: Annotated[
        list[str] | None,
        Argument(metavar="[FILE]...", help="One name a line, or CSV, TSV, JSON or .xlsx. None or - is standard input."),
    ] = None,
    column: Annotated[
        str | None, Option("--column", metavar="HEADER", help="The column of names, if its header is unusual.")
    ] = None,
    category: Annotated[
        str | None, Option("--category", metavar="KEY", help="What the names are, such as corporation or person.")
    ] = None,
    db: options.DbOption = None,
    format: options.FormatOption = Format.TABLE,
    out: options.OutOption = None,
    encoding: options.EncodingOption = None,
    model: options.ModelOption = None,
) -> None:
    """Group the names of a list that are one thing (名寄せ). Rows keep their order."""
    from hatsumimi.categories import default_categories
    from hatsumimi.kb.match import match as match_names
    from hatsumimi.names.lists import read_things

    if category:
        default_categories().index(category)
    things = [thing for file in files or ["-"] for thing in read_things(file, column, category, encoding)]
    if not any(thing.name for thing in things):
        raise HatsumimiError("no names to match; give one name a line, or a table with a column of names")
    rows = match_names(things, db=db)
    output = Output(format, _COLUMNS)
    write(output.header())
    for first in range(0, len(rows), _ROWS_AT_A_TIME):
        some = rows[first : first + _ROWS_AT_A_TIME]
        write(output.encode(some, ((row.name, row.group, row.score, row.reason, row.suggestion) for row in some)))
    groups, doubtful = len({row.group for row in rows if row.name}), sum(bool(row.suggestion) for row in rows)
    note(f"{len(rows):,} names, {groups:,} groups, {doubtful:,} with a suggestion")
