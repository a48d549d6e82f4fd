"""`hatsumimi tag`."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from hatsumimi.cli import options
from hatsumimi.cli.output import Column, Format, Highlighted, OtherCells, Output
from hatsumimi.errors import HatsumimiError

if TYPE_CHECKING:
    from hatsumimi.current_model import Names
    from hatsumimi.records import Mention, Tagged
    from hatsumimi.sources import Batch

    Unencoded = tuple[list[Tagged], list[OtherCells]]

_COLUMNS = (
    Column("id", 12),
    Column("start", only=Format.CSV),
    Column("end", only=Format.CSV),
    Column("name", 24),
    Column("category", 19),
    Column("score", 5),
    Column("text"),
)
_WHOLE_TEXT_CHARS = 2000
"""CSV repeats a post for each mention, so of a longer one it gives only the neighbourhood."""
_ROWS_AT_A_TIME = 10_000

Texts = tuple[list[str | int | None], list[str], list[OtherCells]]


def tag(
    files: options.FilesArgument = None,
    text: Annotated[str | None, Option("--text", metavar="TEXT", help="Tag this text instead of files.")] = None,
    category: Annotated[str | None, Option(metavar="KEY[,KEY]", help="Only names of these categories.")] = None,
    min_score: options.MinScoreOption = 0,
    format: options.FormatOption = Format.TABLE,
    out: options.OutOption = None,
    db: options.DbOption = None,
    model: options.ModelOption = None,
    jobs: options.JobsOption = 1,
    ray: options.RayOption = None,
    follow: options.FollowOption = False,
    encoding: options.EncodingOption = None,
    text_column: options.TextColumnOption = None,
    time_column: options.TimeColumnOption = None,
) -> None:
    """Find every name in each post, and say what kind of thing it is."""
    from hatsumimi.cli.reading import Reading
    from hatsumimi.cli.stages import results_of, sources_for, write_results
    from hatsumimi.current_model import names_in
    from hatsumimi.records import Post
    from hatsumimi.sources import ReadOptions

    if ray and db and follow:
        raise HatsumimiError("Ray's workers cannot follow a knowledge base; use --jobs with --follow and --db")
    how = ReadOptions(
        encoding=encoding,
        text_column=text_column,
        time_column=time_column,
        follow=follow,
        text_only=True,
        other_columns=format is Format.CSV,
    )
    sources = sources_for(files, None if text is None else Post(text, 1), how)
    output = Output(format, [*_COLUMNS, *[Column("entity", only=Format.CSV)] * bool(db)])
    make_stage = partial(
        TagStage, model, names_in(db) if db and ray else db, output, options.split_keys(category), min_score
    )
    with Reading(sources) as reading:
        results = results_of(sources, reading, make_stage, partial(texts_of, output), jobs, ray)
        write_results(_encoded(results, output), reading, output, "mentions")


def texts_of(output: Output, batch: "Batch") -> Texts:
    return [post.id for post in batch.posts], [post.text for post in batch.posts], output.carry(batch.posts)


class TagStage:
    """From ids and texts to encoded results and the number of mentions."""

    def __init__(
        self,
        folder: Path | None,
        db: "Path | Names | None",
        output: Output,
        keys: list[str] | None = None,
        min_score: float = 0,
    ) -> None:
        from hatsumimi.current_model import CurrentModel

        self._model = CurrentModel(folder, db)
        self._model.check_keys(keys)
        self._output, self._keys, self._min_score = output, keys, min_score

    def __call__(self, item: Texts) -> "tuple[bytes | Unencoded, int]":
        """Rows repeat the text, so results with very many are left for `_encoded` to write a piece at a time."""
        from hatsumimi.records import Tagged

        ids, texts, others = item
        mentions = self._model().tag_many(texts)
        if self._keys or self._min_score:
            mentions = [[*filter(self._is_wanted, some)] for some in mentions]
        records, count = list(map(Tagged, ids, texts, mentions)), sum(map(len, mentions))
        if count > _ROWS_AT_A_TIME and self._output.format is not Format.JSONL:
            return (records, others), count
        return self._output.encode(records, _rows(records, others)), count

    def _is_wanted(self, mention: "Mention") -> bool:
        return mention.score >= self._min_score and (not self._keys or mention.category in self._keys)


def _encoded(results: "Iterator[tuple[bytes | Unencoded, int]]", output: Output) -> Iterator[tuple[bytes, int]]:
    for result, count in results:
        if isinstance(result, bytes):
            yield result, count
            continue
        rows = _rows(*result)
        while piece := output.encode((), islice(rows, _ROWS_AT_A_TIME)):
            yield piece, 0
        yield b"", count


def _rows(records: "Sequence[Tagged]", others: Sequence[OtherCells]) -> Iterator[Sequence[object]]:
    for post, cells in zip(records, others, strict=True):
        if not post.mentions:
            yield post.id, None, None, None, None, None, Highlighted(post.text, [], around=40), None, cells
        for mention in post.mentions:
            skip = max(0, mention.start - 100) if len(post.text) > _WHOLE_TEXT_CHARS else 0
            shown = post.text[skip : mention.end + 100] if len(post.text) > _WHOLE_TEXT_CHARS else post.text
            context = Highlighted(shown, [(mention.start - skip, mention.end - skip)], around=16)
            found = mention.start, mention.end, mention.name, mention.category, mention.score
            yield post.id, *found, context, mention.entity, cells
