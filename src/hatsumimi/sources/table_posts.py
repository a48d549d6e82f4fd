"""Posts from the rows of a table."""

from collections.abc import Iterable, Sequence

from hatsumimi.errors import HatsumimiError
from hatsumimi.sources.base import Batch, Batches, ReadOptions
from hatsumimi.sources.binary import ByteStream
from hatsumimi.sources.columns import Layout, LayoutError, header_score, roles_in
from hatsumimi.sources.decoding import UNDECODABLE, UNDECODABLE_MESSAGE
from hatsumimi.sources.tables import HEADER_ROWS, Row, workbook_sheets

_ROWS_PER_BATCH = 2000


def _find_header(rows: Sequence[Row], options: ReadOptions) -> Row:
    """The first of the likeliest rows, or else the fullest; what stands above it is a title."""
    return max(
        rows[:HEADER_ROWS], key=lambda row: header_score(row.cells, options) or -1 / (2 + sum(map(bool, row.cells)))
    )


def workbook_batches(stream: ByteStream, options: ReadOptions) -> Batches:
    """Every sheet that has a text column; if none has, the first one explains why."""
    sheets = workbook_sheets(stream)
    with_text = [it for it in sheets if {"text", "title"} & roles_in(_find_header(it[1], options).cells, options)]
    for name, rows in with_text or sheets[:1]:
        blocks = (rows[start : start + _ROWS_PER_BATCH] for start in range(0, len(rows), _ROWS_PER_BATCH))
        yield from table_batches(blocks, f"{stream.label}[{name}]", options)


def table_batches(blocks: Iterable[list[Row]], label: str, options: ReadOptions, delimiter: str = "") -> Batches:
    header = layout = None
    for block in blocks:
        batch = Batch(caught_up=not block)
        for row in (rows := [row for row in block if any(map(str.strip, row.cells))]):
            header = header or _find_header(rows, options)
            width = len(header.cells)
            try:
                if layout is None and row.line >= header.line:
                    sample = [it.cells for it in rows[:50] if it.line > header.line and len(it.cells) >= width]
                    layout = Layout(dict(enumerate(header.cells)), options, sample)
                # Files that were joined end to end repeat their header.
                if layout and row.cells != header.cells:
                    batch.add(outcome := layout.post(_fitted(row, width, layout.columns["text"], delimiter)))
                    batch.unfinished = row.unfinished and not isinstance(outcome, str)
            except LayoutError as error:
                raise HatsumimiError(f"{label}:{row.line}: {error}") from None
            except ValueError as error:
                batch.report_broken(f"{label}:{row.line}: {error}")
        yield batch


def _fitted(row: Row, width: int, text_place: int, delimiter: str) -> list[str | None]:
    """The row's cells, one for each column. An empty text is none, as in a row of units or totals."""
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
    fitted: list[str | None] = [*cells, *[""] * (width - len(cells))]
    if not cells[text_place].strip():
        fitted[text_place] = None
    return fitted
