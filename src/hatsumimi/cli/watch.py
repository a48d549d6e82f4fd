"""`hatsumimi watch`."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from hatsumimi.cli import options
from hatsumimi.cli.filters import NeededDbOption
from hatsumimi.cli.grep import POST_COLUMNS, Match, encoded_posts
from hatsumimi.cli.output import Column, Format, Output, note, write
from hatsumimi.errors import HatsumimiError

if TYPE_CHECKING:
    from hatsumimi.records import Post, Subject

_POSTS_AT_A_TIME = 1000


def watch(
    name: Annotated[str, Argument(metavar="NAME", help="Any spelling of the entry.")],
    db: NeededDbOption,
    files: options.FilesArgument = None,
    stored: Annotated[bool, Option("--stored", help="Read the knowledge base's own posts, the latest first.")] = False,
    unsure: Annotated[
        int | None, Option("--unsure", min=1, metavar="N", help="Only the N posts that it is least sure of, to teach.")
    ] = None,
    min_score: options.MinScoreOption = 0.5,
    format: options.FormatOption = Format.TABLE,
    out: options.OutOption = None,
    model: options.ModelOption = None,
    jobs: options.JobsOption = 1,
    follow: options.FollowOption = False,
    encoding: options.EncodingOption = None,
    text_column: options.TextColumnOption = None,
    time_column: options.TimeColumnOption = None,
) -> None:
    """Keep the posts about an entry's thing, under any spelling, and no others."""
    from functools import partial

    from hatsumimi.cli.reading import Reading, counted
    from hatsumimi.cli.stages import results_of, write_results
    from hatsumimi.kb import KnowledgeBase
    from hatsumimi.sources import ReadOptions, open_sources

    if stored and (files or follow):
        raise HatsumimiError("--stored reads the knowledge base's posts; give no file and no --follow with it")
    # The column is there for a person to fill, and for `kb teach` to read.
    output = Output(format, [*POST_COLUMNS, *[Column("about", only=Format.CSV)] * bool(unsure)])
    with KnowledgeBase.open(db) as kb:
        subject = kb.subject(name)
        if stored:
            matches = iter(kb.questions(name, unsure) if unsure else kb.judged_posts(name, min_score))
            batches, total = iter(lambda: [*islice(matches, _POSTS_AT_A_TIME)], []), 0
            write(output.header())
            for data, count in encoded_posts(batches, output):
                write(data)
                total += count
            note(counted(total, "matching posts"))
            return
    carries = format is Format.CSV and not unsure
    how = ReadOptions(
        encoding=encoding, text_column=text_column, time_column=time_column, follow=follow, other_columns=carries
    )
    sources = open_sources(files, how)
    if unsure and any(source.live for source in sources):
        raise HatsumimiError("--unsure chooses at the end, and this input has none; use --stored")
    with Reading(sources) as reading:
        make_stage = partial(WatchStage, subject, 0 if unsure else min_score, db if follow else None)
        found = results_of(sources, reading, make_stage, attrgetter("posts"), jobs)
        results = encoded_posts(_least_sure(found, unsure) if unsure else found, output)
        write_results(results, reading, output, "matching posts")


class WatchStage:
    """From posts to those about the thing, each with its uses. With `db`, it learns what is taught as it runs."""

    def __init__(self, subject: "Subject", min_score: float, db: Path | None) -> None:
        self._subject, self._min_score, self._db = subject, min_score, db

    def __call__(self, posts: "list[Post]") -> list[Match]:
        from hatsumimi.kb import KnowledgeBase
        from hatsumimi.kb.judging import watch_of

        if self._db:
            with KnowledgeBase.open(self._db) as kb:
                self._subject = kb.subject(self._subject.spellings[0])
        uses = watch_of(self._subject).uses([post.text for post in posts], self._min_score)
        return [(post, some) for post, some in zip(posts, uses, strict=True) if some]


def _least_sure(batches: Iterable[list[Match]], limit: int) -> Iterator[list[Match]]:
    from hatsumimi.watching.judge import least_sure

    yield least_sure(chain.from_iterable(batches), limit)
