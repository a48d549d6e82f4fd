"""`hatsumimi collect`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from hatsumimi.cli import options
from hatsumimi.cli.filters import NeededDbOption
from hatsumimi.cli.output import Column, Format, Output, note
from hatsumimi.collect.settings import THRESHOLD, Tokenizer
from hatsumimi.errors import HatsumimiError

if TYPE_CHECKING:
    from hatsumimi.kb import Entry
    from hatsumimi.runners import Runner

_COLUMNS = (
    Column("name", 30),
    Column("category", 18),
    Column("count", 6),
    Column("score", 5),
    Column("reading"),
    Column("hypernym", only=Format.CSV),
    Column("variants", only=Format.CSV),
)
_ROWS_ON_A_SCREEN = 40


def collect(
    db: NeededDbOption,
    sources: Annotated[
        list[str] | None,
        Argument(metavar="[SOURCE]...", help="Files, folders or feed URLs, in any order. None or - is standard input."),
    ] = None,
    wikipedia: Annotated[
        list[Path] | None,
        Option(metavar="DUMP", help="Register the subjects of a dump's articles. A file or a folder; repeats."),
    ] = None,
    tokenizer: Annotated[Tokenizer, Option(help="The tokenizer whose gaps are wanted.")] = Tokenizer.IPADIC,
    threshold: Annotated[
        float, Option(min=0, max=1, metavar="P", help="The least score to register. Lower it for more entries.")
    ] = THRESHOLD,
    min_count: Annotated[int, Option(min=1, metavar="N", help="Only what stands in so many documents.")] = 1,
    format: options.FormatOption = Format.TABLE,
    out: options.OutOption = None,
    model: options.ModelOption = None,
    jobs: options.JobsOption = 1,
    ray: options.RayOption = None,
    encoding: options.EncodingOption = None,
    text_column: options.TextColumnOption = None,
    time_column: options.TimeColumnOption = None,
) -> None:
    """Register every name and term of some documents that a tokenizer cuts into pieces, however old it is."""
    from hatsumimi.cli.reading import Reading
    from hatsumimi.collect.documents import collect_batches
    from hatsumimi.runners import runner_for
    from hatsumimi.sources import ReadOptions, in_order, open_sources

    runner = runner_for(jobs, ray)
    how = ReadOptions(encoding=encoding, text_column=text_column, time_column=time_column, titles=True)
    opened = open_sources(sources, how) if sources or not wikipedia else []
    if any(source.live for source in opened):
        raise HatsumimiError("collect needs sources that end; read a live stream with `discover`")
    # Wikipedia goes first, since its categories and readings are stated, and an entry keeps what it was given.
    if wikipedia:
        _collect_wikipedia(wikipedia, db, tokenizer, model, runner)
    if not opened:
        return
    with Reading(opened) as reading:
        batches = in_order(opened)
        entries, added = collect_batches(batches, db, tokenizer, threshold, min_count, model, runner, reading.count)
        reading.results.update({"results": len(entries), "new": added})
        is_screen = format is Format.TABLE and out is None and sys.stdout.isatty()
        reading.write(_encoded(entries[:_ROWS_ON_A_SCREEN] if is_screen else entries, format))
        if is_screen and len(entries) > _ROWS_ON_A_SCREEN:
            note(f"hatsumimi: these are the first {_ROWS_ON_A_SCREEN}; `-o names.csv` writes them all")


def _encoded(entries: "Sequence[Entry]", format: Format) -> bytes:
    output = Output(format, _COLUMNS)
    rows = ((e.name, e.category, e.count, e.score, e.reading, e.hypernym, "|".join(e.variants)) for e in entries)
    return output.header() + output.encode(entries, rows)


def _collect_wikipedia(
    dumps: Sequence[Path], db: Path, tokenizer: Tokenizer, model: Path | None, runner: "Runner"
) -> None:
    from hatsumimi.cli.reading import progress_bar
    from hatsumimi.collect.wikipedia import collect_dumps

    subjects = collect_dumps(dumps, db, tokenizer, model, runner, progress_bar)
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in subjects.skipped.most_common())
    note(
        f"Pages: {subjects.pages:,} read, {subjects.skipped.total():,} skipped{f' ({reasons})' * bool(reasons)}. "
        f"Subjects: {subjects.subjects:,}, of which {subjects.added:,} new. Aliases: {subjects.aliases:,}"
    )
