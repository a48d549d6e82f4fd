"""`hatsumimi discover`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from hatsumimi.cli import options
from hatsumimi.cli.detector_options import KnownOption, MinCountOption, NgramOption
from hatsumimi.cli.filters import NamesOnlyOption, NoveltyOption
from hatsumimi.cli.output import Column, Format, Highlighted, Output
from hatsumimi.discovery.settings import FREQUENT, Frequent, Method, parse_duration

if TYPE_CHECKING:
    from hatsumimi.records import NewName

_COLUMNS = (
    Column("detected_at", 16),
    Column("name", 26),
    Column("category", 16),
    Column("score", 5),
    Column("novelty", 16, only=Format.TABLE),
    Column("count", 5),
    *(
        Column(header, only=Format.CSV)
        for header in ("first_seen", "new_sense", "reading", "hypernym", "full_form", "variants", "reasons")
    ),
    Column("evidence"),
    *(Column(header, only=Format.CSV) for header in ("novelty", "novelty_score", "is_term")),
)

BuiltinOption = Annotated[bool, Option(help="Whether the model's own names count as known.")]
KeepOption = Annotated[
    str | None,
    Option(metavar="30d", help="The text that --db keeps from now on: a period, a size (at first 500MB) or all."),
]
ThresholdOption = Annotated[
    float | None,
    Option(min=0, max=1, metavar="P", help="The least score to report, 0.85 by default. Lower it for more names."),
]


def discover(
    sources: Annotated[
        list[str] | None,
        Argument(metavar="[SOURCE]...", help="Files, folders, feed URLs or `bluesky`. None or - is standard input."),
    ] = None,
    known: KnownOption = None,
    builtin: BuiltinOption = True,
    db: options.DbOption = None,
    keep: KeepOption = None,
    format: options.FormatOption = Format.TABLE,
    out: options.OutOption = None,
    threshold: ThresholdOption = None,
    novelty: NoveltyOption = None,
    names_only: NamesOnlyOption = False,
    warm_up: Annotated[
        str | None,
        Option(metavar="PERIOD", help="Names in this first part count as known: 7d, 12h, 2026-04-01 or 500posts."),
    ] = None,
    follow: options.FollowOption = False,
    feeds: options.FeedsOption = None,
    model: options.ModelOption = None,
    jobs: options.JobsOption = 1,
    ray: options.RayOption = None,
    encoding: options.EncodingOption = None,
    text_column: options.TextColumnOption = None,
    time_column: options.TimeColumnOption = None,
    method: Annotated[Method, Option(help="`paper` is the method of Maki et al. 2015.")] = Method.DEFAULT,
    ngram: NgramOption = FREQUENT.ngram,
    min_count: MinCountOption = FREQUENT.min_count,
    period: Annotated[
        str, Option(metavar="7d", help="The 2015 method: the period that those posts must fall in.")
    ] = "7d",
) -> None:
    """Report each name that no dictionary has yet, once, as soon as it is sure."""
    from hatsumimi.cli.reading import Reading
    from hatsumimi.pipeline import Discoverer
    from hatsumimi.runners import runner_for
    from hatsumimi.sources import ReadOptions, open_sources

    how = ReadOptions(
        encoding=encoding,
        text_column=text_column,
        time_column=time_column,
        follow=follow,
        chronological=True,
        feeds=feeds or (),
    )
    open_sources(sources, how)  # so that a slip in an argument leaves no new database behind
    output, runner = Output(format, _COLUMNS), runner_for(jobs, ray)
    with Discoverer(
        known_files=known or (),
        builtin=builtin,
        db=db,
        keep=keep,
        model=model,
        threshold=threshold,
        novelty=novelty.value if novelty else None,
        names_only=names_only,
        warm_up=warm_up,
        method=method,
        frequent=Frequent(ngram, min_count, parse_duration(period)),
        guess_readings=db is not None or format is not Format.TABLE,
    ) as discoverer:
        opened = open_sources(sources, how, discoverer.positions())
        with Reading(opened) as reading:
            header = output.header()
            for batch, news in discoverer.run(opened, runner):
                reading.count(batch)
                reading.results["new names"] += len(news)
                if batch.posts or news:
                    reading.write(header + output.encode(news, (_row(name, format) for name in news)))
                    header = b""


def _row(name: "NewName", format: Format) -> Sequence[object]:
    text = name.evidence[-1].text if name.evidence else ""  # A late report's posts may have been erased.
    start, spelling = max((text.find(spelling), spelling) for spelling in (name.name, *name.variants))
    mark = " (new sense)" if name.new_sense else " (term)" if name.is_term else ""
    return (
        name.detected_at,
        name.name + mark if format is Format.TABLE else name.name,
        name.category,
        name.score,
        f"{name.novelty} {name.novelty_score:.2f}",
        name.count,
        name.first_seen,
        name.new_sense,
        name.reading,
        name.hypernym,
        name.full_form,
        "|".join(name.variants),
        "|".join(name.reasons),
        Highlighted(text, [(start, start + len(spelling))] * (start >= 0), around=14),
        name.novelty,
        name.novelty_score,
        name.is_term,
    )
