"""Posts from the rows of a table."""

from collections.abc import Iterable, Sequence

from hatsumimi.errors import HatsumimiError
from hatsumimi.sources.base import Batch, Batches, ReadOptions
from hatsumimi.sources.columns import Layout, LayoutError, roles_in
from hatsumimi.sources.decoding import UNDECODABLE, UNDECODABLE_MESSAGE
from hatsumimi.sources.tables import HEADER_ROWS, Row


def header_score(cells: Sequence[str], options: ReadOptions) -> int:
    """How much a row looks like a header: 2 for a text column, and 1 for each other known one."""
    roles = roles_in(cells[:1000], options)
    return len(roles) + ("text" in roles)


def find_header(rows: Sequence[Row], options: ReadOptions) -> Row:
    """The first of the likeliest rows; what stands above it is a title."""
    head = rows[:HEADER_ROWS]
    if max(header_score(row.cells, options) for row in head):
        return max(head, key=lambda row: header_score(row.cells, options))
    return max(head, key=lambda row: sum(map(bool, row.cells)))


def table_batches(blocks: Iterable[list[Row]], label: str, options: ReadOptions, delimiter: str = "") -> Batches:
    header: Row | None = None
    for block in blocks:
        batch = Batch(caught_up=not block)
        rows = [row for row in block if any(map(str.strip, row.cells))]
        if rows and header is None:
            header = find_header(rows, options)
            try:
                layout = Layout(dict(enumerate(header.cells)), options)
            except LayoutError as error:
                raise HatsumimiError(f"{label}:{header.line}: {error}") from None
        for row in rows:
            # Files that were joined end to end repeat their header.
            if header and row.line > header.line and row.cells != header.cells:
                try:
                    if post := layout.post(_fitted(row, len(header.cells), layout.columns["text"], delimiter)):
                        batch.posts.append(post)
                except ValueError as error:
                    batch.report_broken(f"{label}:{row.line}", error)
        yield batch


def _fitted(row: Row, width: int, text_place: int, delimiter: str) -> list[str]:
    """The row's cells, one for each column."""
    cells = row.cells
    if UNDECODABLE in "".join(cells):
        raise ValueError(UNDECODABLE_MESSAGE)
    if row.bad_quotes and (len(cells) != width or delimiter != "\t"):
        raise ValueError('a quote is not closed; put the cell in quotes and write each " in it as ""')
    if delimiter and any(map(str.strip, cells[width:])):
        if width == 1:
            return [delimiter.join(cells)]
        raise ValueError(f"{len(cells)} cells under {width} headers; put quotes round a cell that holds {delimiter!r}")
    if len(cells) <= text_place or (row.unfinished and len(cells) < width):
        raise ValueError(f"the row ends after {len(cells)} of {width} cells; finish or remove it")
    return cells + [""] * (width - len(cells))
