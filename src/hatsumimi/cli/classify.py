"""`hatsumimi classify`."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from hatsumimi.cli import options
from hatsumimi.cli.output import Column, Format, Highlighted, OtherCells, Output
from hatsumimi.errors import HatsumimiError

if TYPE_CHECKING:
    from hatsumimi.records import Classified
    from hatsumimi.sources import Batch

_COLUMNS = (
    Column("id", 12),
    Column("start", only=Format.CSV),
    Column("end", only=Format.CSV),
    Column("name", 16),
    Column("category", 19),
    Column("score", 5),
    Column("text"),
)

Spans = tuple[list[str | int | None], list[str], list[tuple[int, int]], dict[int, str], list[OtherCells]]
"""Ids, texts, spans, by row any name that stands at more places than its span, and the input's other cells."""


def classify(
    files: options.FilesArgument = None,
    text: Annotated[
        str | None, Option("--text", metavar="TEXT", help="Classify --name in this text instead of reading files.")
    ] = None,
    name: Annotated[
        str | None,
        Option("--name", metavar="NAME", help="The name to classify. Without it, rows give start and end, or name."),
    ] = None,
    among: Annotated[str | None, Option(metavar="KEY,KEY", help="Choose only among these categories.")] = None,
    explain: Annotated[
        bool, Option("--explain", help="Show the candidates, their origins and the deciding words.")
    ] = False,
    format: options.FormatOption = Format.TABLE,
    out: options.OutOption = None,
    db: options.DbOption = None,
    model: options.ModelOption = None,
    jobs: options.JobsOption = 1,
    encoding: options.EncodingOption = None,
    text_column: options.TextColumnOption = None,
    time_column: options.TimeColumnOption = None,
) -> None:
    """Say what kind of thing a given name is in its sentence."""
    from hatsumimi.cli.reading import Reading
    from hatsumimi.cli.stages import results_of, sources_for, write_results
    from hatsumimi.records import Post
    from hatsumimi.sources import ReadOptions
    from hatsumimi.sources.columns import locate

    if text is not None:
        if name is None:
            raise HatsumimiError("--text needs the name to classify; add --name NAME")
        try:
            locate(text, name)
        except ValueError as error:
            raise HatsumimiError(f"--text: {error}") from None
    how = ReadOptions(
        encoding=encoding,
        text_column=text_column,
        time_column=time_column,
        spans=name is None,
        text_only=True,
        other_columns=format is Format.CSV,
    )
    sources = sources_for(files, None if text is None else Post(text, 1), how)
    output = Output(format, [*_COLUMNS, *[Column("explanation", only=Format.CSV)] * explain])
    make_stage = partial(ClassifyStage, model, db, output, options.split_keys(among), explain=explain)
    with Reading(sources) as reading:
        write_results(
            results_of(sources, reading, make_stage, partial(_spans_of, name, output), jobs), reading, output, "spans"
        )


def _spans_of(name: str | None, output: Output, batch: "Batch") -> Spans:
    """Posts that lack the name leave the batch, and are counted."""
    from hatsumimi.sources.base import MarkedPost
    from hatsumimi.sources.columns import locate

    kept, spans, repeated = [], [], {}
    for post in batch.posts:
        try:
            spans.append((post.start, post.end) if isinstance(post, MarkedPost) else locate(post.text, name or ""))
        except ValueError:
            batch.skipped["without the name"] += 1
            continue
        if (wanted := post.name if isinstance(post, MarkedPost) else name) and post.text.count(wanted) > 1:
            repeated[len(spans) - 1] = wanted
        kept.append(post)
    batch.posts = kept
    return [post.id for post in kept], [post.text for post in kept], spans, repeated, output.carry(kept)


class ClassifyStage:
    """From ids, texts and spans to encoded results and their number."""

    def __init__(
        self, folder: Path | None, db: Path | None, output: Output, among: list[str] | None, *, explain: bool
    ) -> None:
        from hatsumimi.current_model import CurrentModel

        self._model = CurrentModel(folder, db)
        self._model.check_keys(among)
        self._output = output
        self._among = among
        self._explain = explain

    def __call__(self, item: Spans) -> tuple[bytes, int]:
        from hatsumimi.records import Classified

        ids, texts, spans, repeated, others = item
        model = self._model()
        for row, name in repeated.items():
            # Only the model can tell 京都 as a word from the one inside 東京都.
            use = model.classify(texts[row], name)
            spans[row] = use.start, use.end
        if not self._explain:
            mentions = model.classify_many(texts, spans, among=self._among)
            records = list(map(Classified.of, ids, texts, mentions))
            plain = ([*_row(record), cells] for record, cells in zip(records, others, strict=True))
            return self._output.encode(records, plain), len(records)
        reasons = [model.explain(text, *span, among=self._among) for text, span in zip(texts, spans, strict=True)]
        records = list(map(Classified.explained, ids, texts, reasons))
        rows = (row for result in zip(records, others, strict=True) for row in self._explained(*result))
        return self._output.encode(records, rows), len(records)

    def _explained(self, record: "Classified", cells: OtherCells) -> Iterator[Sequence[object]]:
        """In a table the explanation takes rows under the result; in CSV, one cell."""
        senses = [(sense, f"from {', '.join(sense.sources) or 'the context alone'}") for sense in record.senses or ()]
        clues = "  ".join(f"{word} {weight:+.2f}" for word, weight in record.clues or ()) or "none"
        lines = [f"{sense.category} {sense.score:.2f} {origin}" for sense, origin in senses]
        yield *_row(record), "; ".join([*lines, f"deciding words: {clues}"]), cells
        if self._output.format is Format.TABLE:
            for sense, origin in senses:
                yield None, None, None, "  candidate", sense.category, sense.score, origin
            yield None, None, None, "  deciding words", None, None, clues


def _row(record: "Classified") -> Sequence[object]:
    context = Highlighted(record.text, [(record.start, record.end)], around=20)
    return [*(getattr(record, column.header) for column in _COLUMNS[:-1]), context]
