"""`hatsumimi grep`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from hatsumimi.cli import options
from hatsumimi.cli.output import Column, Format, Highlighted, Output
from hatsumimi.errors import HatsumimiError

if TYPE_CHECKING:
    from hatsumimi.records import Mention, Post

POST_COLUMNS = (
    Column("id", 12),
    Column("time", only=Format.CSV),
    Column("author", only=Format.CSV),
    Column("url", only=Format.CSV),
    Column("category", 19),
    Column("score", 5),
    Column("text"),
)
_SENSE_COLUMNS = (Column("category", 19), Column("count", 7), Column("example"))

Match = tuple["Post", list["Mention"]]


def grep(
    name: Annotated[str, Argument(metavar="NAME", help="The name to look for, in any width or case.")],
    files: options.FilesArgument = None,
    category: Annotated[
        str | None, Option(metavar="KEY", help="Print the posts that use NAME so. Commas separate several keys.")
    ] = None,
    min_score: options.MinScoreOption = 0,
    format: options.FormatOption = Format.TABLE,
    out: options.OutOption = None,
    db: options.DbOption = None,
    model: options.ModelOption = None,
    jobs: options.JobsOption = 1,
    follow: options.FollowOption = False,
    encoding: options.EncodingOption = None,
    text_column: options.TextColumnOption = None,
    time_column: options.TimeColumnOption = None,
) -> None:
    """Keep the posts that use a name in one sense, or count the posts of each sense. Only whole words match."""
    from hatsumimi.cli.reading import Reading
    from hatsumimi.cli.stages import results_of, write_results
    from hatsumimi.sources import ReadOptions, open_sources

    keys = options.split_keys(category)
    if not name.strip():
        raise HatsumimiError("the name is empty; give the name to look for")
    how = ReadOptions(
        encoding=encoding,
        text_column=text_column,
        time_column=time_column,
        follow=follow,
        other_columns=format is Format.CSV,
    )
    sources = open_sources(files, how)
    if not keys and any(source.live for source in sources):
        raise HatsumimiError("senses are counted at the end, and this input has none; add --category KEY")
    output = Output(format, POST_COLUMNS if keys else _SENSE_COLUMNS)
    with Reading(sources) as reading:
        make_stage = partial(GrepStage, model, db, name, keys, min_score)
        matches = results_of(sources, reading, make_stage, attrgetter("posts"), jobs)
        results = encoded_posts(matches, output) if keys else _senses(matches, output, name)
        write_results(results, reading, output, "matching posts")


class GrepStage:
    """From posts to those that use the name, each with its uses."""

    def __init__(
        self, folder: Path | None, db: Path | None, name: str, keys: list[str] | None, min_score: float = 0
    ) -> None:
        from hatsumimi.current_model import CurrentModel

        self._model = CurrentModel(folder, db)
        self._model.check_keys(keys)
        if not self._model().uses([name], name)[0]:
            raise HatsumimiError(f"cannot look for {name!r}: addresses, @mentions and bare separators are no names")
        self._name = name
        self._keys, self._min_score = keys, min_score

    def __call__(self, posts: "list[Post]") -> list[Match]:
        uses = self._model().uses([post.text for post in posts], self._name)
        return [
            (post, wanted)
            for post, mentions in zip(posts, uses, strict=True)
            if mentions and (wanted := [*filter(self._is_wanted, mentions)])
        ]

    def _is_wanted(self, use: "Mention") -> bool:
        return use.score >= self._min_score and (not self._keys or use.category in self._keys)


def _sourced(post: "Post") -> tuple[object, ...]:
    return post.id, post.time, post.author, post.url


def _highlighted(text: str, mentions: "Sequence[Mention]") -> Highlighted:
    """The first use, and those close enough after it to share its line."""
    return Highlighted(text, [(use.start, use.end) for use in mentions if use.start < mentions[0].end + 60], around=30)


def encoded_posts(batches: Iterable[list[Match]], output: Output) -> Iterator[tuple[bytes, int]]:
    """The cell after the text is left empty, for an answer."""
    from hatsumimi.records import Tagged

    for matches in batches:
        rows = (
            (*_sourced(post), best.category, best.score, _highlighted(post.text, uses), None, cells)
            for (post, uses), cells in zip(matches, output.carry([post for post, _ in matches]), strict=True)
            for best in [max(uses, key=attrgetter("score"))]
        )
        yield output.encode([Tagged(post.id, post.text, uses) for post, uses in matches], rows), len(matches)


def _senses(batches: Iterable[list[Match]], output: Output, name: str) -> Iterator[tuple[bytes, int]]:
    """One result, which holds all senses."""
    from hatsumimi.tagging.sense_counts import count_senses

    senses, total = count_senses(name, chain.from_iterable(batches))
    # CSV has a row for each sense, so that its counts can be summed.
    shown = None if output.format is Format.TABLE else 1
    rows = (
        (*((None, None) if place else (sense.category, sense.count)), _highlighted(example.text, example.mentions))
        for sense in senses
        for place, example in enumerate(sense.examples[:shown])
    )
    yield output.encode(senses, rows), total
