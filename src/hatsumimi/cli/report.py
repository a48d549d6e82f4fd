"""`hatsumimi report`."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, CallbackParam, Context, Option

from hatsumimi.cli import filters, options
from hatsumimi.cli.output import Column, Format, Highlighted, Output, note, write
from hatsumimi.errors import HatsumimiError
from hatsumimi.reports.choices import Language, Section

if TYPE_CHECKING:
    from hatsumimi.reports.records import Profile, Report, Topic
    from hatsumimi.sources import ReadOptions


class ReportFormat(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    CSV = "csv"
    HTML = "html"
    XLSX = "xlsx"


_ENDINGS = {f".{format}": format for format in ReportFormat if format is not ReportFormat.TABLE}
_ENDINGS |= {".htm": ReportFormat.HTML, ".json": ReportFormat.JSONL, ".ndjson": ReportFormat.JSONL}
_LIMITS = {ReportFormat.TABLE: 20, ReportFormat.HTML: 15, ReportFormat.XLSX: 1000}
_COLUMNS = Column("name", 26), Column("category", 19), Column("count", 7), Column("previous", 8)


def _send_results(context: Context, option: CallbackParam, path: Path | None) -> Path | None:
    return options.send_results(context, option, path, (), "an .html file, which prints well, or .xlsx, .csv or .jsonl")


def report(
    files: Annotated[
        list[str] | None, Argument(metavar="FILE", help="Posts to report on, in place of --db. - is standard input.")
    ] = None,
    db: options.DbOption = None,
    since: Annotated[str | None, Option(metavar="DATE", help="The first day. By default the period is a week.")] = None,
    until: Annotated[str | None, Option(metavar="DATE", help="The last day. By default that of the last post.")] = None,
    categories: filters.CategoriesOption = None,
    section: Annotated[Section | None, Option(help="The list to give. JSON Lines and CSV hold one: `top`.")] = None,
    limit: Annotated[
        int | None, Option(min=0, metavar="N", help="The most rows in a list; 0 is all, as in JSON Lines and CSV.")
    ] = None,
    format: Annotated[ReportFormat | None, Option(help="By default a table, or what the ending of -o says.")] = None,
    out: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            callback=_send_results,
            is_eager=True,
            help="Write to this file: .html, .xlsx, .csv or .jsonl.",
        ),
    ] = None,
    language: Annotated[Language, Option("--language", "--lang", help="Of the page or the workbook.")] = Language.JA,
    model: options.ModelOption = None,
    jobs: options.JobsOption = 1,
    encoding: options.EncodingOption = None,
    text_column: options.TextColumnOption = None,
    time_column: options.TimeColumnOption = None,
) -> None:
    """Say what was talked about in a period: the most mentioned, the rising, the new and the watched things."""
    from hatsumimi.kb import KnowledgeBase
    from hatsumimi.reports.building import build
    from hatsumimi.reports.periods import Periods

    format = format or (out and _ENDINGS.get(out.suffix.lower())) or ReportFormat.TABLE
    is_document = format in (ReportFormat.HTML, ReportFormat.XLSX)
    if db and files:
        raise HatsumimiError("give either files or --db; to add the files to it, run `discover FILE --db` first")
    if is_document and section:
        raise HatsumimiError("a page or a workbook holds every section; leave out --section")
    if format is ReportFormat.XLSX and not out:
        raise HatsumimiError("a workbook needs a file; add -o report.xlsx")
    first, last = filters.day_from("--since", since), filters.day_from("--until", until)
    if first and last:
        Periods.of(first, last, last)
    keys = filters.split_keys(categories)
    if format in (ReportFormat.JSONL, ReportFormat.CSV):
        section = section or Section.TOP
    most = _LIMITS.get(format) if limit is None else limit or None
    with ExitStack() as stack:
        is_from_files = not db
        if not db:
            from hatsumimi.sources import ReadOptions

            how = ReadOptions(encoding=encoding, text_column=text_column, time_column=time_column, chronological=True)
            db = _read(stack, files, how, keys, model, jobs)
        with KnowledgeBase.open(db) as kb:
            made = build(kb, first, last, keys, most, sections=[section] if section else [*Section])
            outside = kb.post_count() - made.totals.posts
        if is_document:
            write(made.workbook(language) if format is ReportFormat.XLSX else made.html(language).encode())
        elif format is ReportFormat.TABLE and section is not Section.CURVES:
            write(b"\n".join(_tables(made, section)))
        else:
            write(_rows(made, section or Section.TOP, Format(format)))
        for line in _summary(made):
            note(line)
        if is_from_files and outside and not (since or until):
            note(f"hatsumimi: that is the latest week, without {outside:,} of the posts; --since makes it longer")


def _read(
    stack: ExitStack, files: list[str] | None, how: "ReadOptions", keys: Sequence[str], model: Path | None, jobs: int
) -> Path:
    """Into a scratch knowledge base. Broken lines fail the command only after the report is written."""
    from hatsumimi.cli.reading import Reading
    from hatsumimi.kb import KnowledgeBase
    from hatsumimi.pipeline import Discoverer
    from hatsumimi.reports.building import scratch_db
    from hatsumimi.runners import runner_for
    from hatsumimi.sources import open_sources

    sources = open_sources(files, how)
    if any(source.live for source in sources):
        raise HatsumimiError("a report needs an input that ends; store this one with `discover --db`, and give --db")
    db = stack.enter_context(scratch_db())
    with Discoverer(db=db, keep="all", model=model) as discoverer:
        with KnowledgeBase.open(db) as kb:
            kb.check_categories(keys)
        reading = stack.enter_context(Reading(sources))
        for batch, _ in discoverer.run(sources, runner_for(jobs)):
            reading.count(batch)
    reading.end_progress()
    return db


def _rows(made: "Report", section: Section, format: Format) -> bytes:
    from hatsumimi.reports.rows import COLUMNS, cells_of

    rows = made.rows(section)
    output = Output(format, [Column(header, 12) for header in COLUMNS[section]])
    return output.header() + output.encode(rows, map(cells_of, rows))


def _tables(made: "Report", only: Section | None) -> Iterator[bytes]:
    lists = {
        Section.TOP: ("Most mentioned", "also written", [_row(it, ", ".join(it.aliases[:5])) for it in made.top]),
        Section.RISING: ("Rising", "a typical post", [_row(it, _post(it)) for it in made.rising]),
        Section.EMERGED: ("Emerged", "first post", [_row(it, _post(it)) for it in made.emerged]),
        Section.WATCHED: ("Watched", "share of voice", [_row(it.topic, _company(it)) for it in made.watched]),
    }
    for section, (title, last_header, rows) in lists.items():
        if section is only or (not only and (rows or section is Section.TOP)):
            output = Output(Format.TABLE, [*_COLUMNS, Column(last_header)])
            yield f"{title}\n".encode() * (not only) + output.header() + output.encode((), rows)


def _row(topic: "Topic", last: object) -> Sequence[object]:
    return topic.name, topic.category, topic.count, topic.previous, last


def _post(topic: "Topic") -> Highlighted | None:
    if not topic.post:
        return None
    start, name = max((topic.post.text.find(name), name) for name in (topic.name, *topic.aliases))
    return Highlighted(topic.post.text, [(start, start + len(name))] * (start >= 0), around=20)


def _company(profile: "Profile") -> str:
    names = ", ".join(other.name for other in [*profile.things[:3], *profile.words[:3]])
    return f"{profile.share or 0:.0%}" + f", with {names}" * bool(names)


def _summary(made: "Report") -> Iterator[str]:
    from hatsumimi.cli.reading import counted

    totals = made.totals
    yield (
        f"{made.since} to {made.until}: {counted(totals.posts, 'posts')} "
        f"({totals.previous_posts:,} in the period before), "
        f"{counted(totals.things, 'things')}, {totals.rising:,} rising, {totals.emerged:,} emerged"
    )
    if not totals.posts and made.latest not in (made.since, made.until):
        yield f"hatsumimi: no posts in this period; the latest is of {made.latest}"
    if totals.expired_posts:
        yield "hatsumimi: the text of some posts is gone (see --keep); a thing that only they name is left out"
