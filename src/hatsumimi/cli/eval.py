"""`hatsumimi eval`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from hatsumimi.cli import corpus as shared
from hatsumimi.cli import detector_options as detector
from hatsumimi.cli import options
from hatsumimi.cli.output import Column, Format, Output, note, write
from hatsumimi.discovery.settings import FREQUENT, Frequent, Method
from hatsumimi.errors import HatsumimiError
from hatsumimi.training.settings import PER_CATEGORY, TrainingSettings

if TYPE_CHECKING:
    from msgspec import Struct


def evaluate(
    gold: Annotated[
        Path | None, Argument(metavar="[GOLD]", help="Right answers for `classify` or for `tag`.", show_default=False)
    ] = None,
    wikipedia: shared.WikipediaOption = None,
    text: shared.TextOption = None,
    rules: shared.RulesOption = None,
    hypernyms: shared.HypernymsOption = None,
    stream: detector.StreamOption = None,
    known: detector.KnownOption = None,
    added: detector.AddedOption = None,
    ngram: detector.NgramOption = FREQUENT.ngram,
    min_count: detector.MinCountOption = FREQUENT.min_count,
    titles: Annotated[Path | None, Option(metavar="FILE", help="Count a list's titles by their morphemes.")] = None,
    method: shared.MethodOption = Method.DEFAULT,
    min_links: Annotated[int, Option(min=1, metavar="N", help="Links that each sense of a test word needs.")] = 10,
    words: Annotated[int, Option(min=1, metavar="N", help="Test words to draw from the dumps.")] = 30,
    plot: Annotated[Path | None, Option(metavar="FILE.svg", help="Draw the curve.")] = None,
    max_examples: shared.PerCategoryOption = PER_CATEGORY,
    seed: shared.SeedOption = 0,
    format: options.FormatOption = Format.TABLE,
    out: options.OutOption = None,
    work: shared.WorkOption = None,
    model: options.ModelOption = None,
    jobs: options.JobsOption = 0,
    encoding: options.EncodingOption = None,
    text_column: options.TextColumnOption = None,
) -> None:
    """Measure a model on a gold file, or by the papers' protocols.

    With --wikipedia or --text, a model is trained without the test words, and the dictionary's threshold is swept.
    The test words are GOLD's, or else ambiguous words drawn from the dumps' links.
    With --stream, --known and --added, the 2015 detector is trained on four names in five and tested on the rest.
    """
    import hatsumimi
    from hatsumimi.evaluation import detection
    from hatsumimi.evaluation.ambiguity import ambiguous_examples, sweep, sweep_chart
    from hatsumimi.evaluation.scores import accuracy, tagging
    from hatsumimi.papers.maki2015 import detector as paper
    from hatsumimi.sources import ReadOptions, read_names
    from hatsumimi.tagging.folder import ModelFolder
    from hatsumimi.training.gold import read_gold

    if plot and (plot.suffix.lower() != ".svg" or not plot.parent.is_dir()):
        raise HatsumimiError(f"{plot}: cannot draw there; name an .svg file in a folder that exists")
    how = ReadOptions(encoding=encoding, text_column=text_column)
    if titles:
        print_records(detection.title_lengths(read_names(titles, encoding)), format)
    if opened := detector.open_stream(stream, known, added, how):
        posts, lists = opened
        if wikipedia:
            with shared.open_corpus(wikipedia, None, rules, hypernyms, work, jobs, how) as corpus:
                lists = detector.with_redirects(lists, corpus)
        svm = ModelFolder(model).part(paper.PART, paper.Svm) if model else None
        result, curve = detection.measure_detection(posts, lists, Frequent(ngram, min_count), seed, svm)
        print_records([result, detection.PUBLISHED], format)
        if plot:
            plot.write_text(detection.curve_chart(curve), "utf-8")
    if titles or opened:
        return
    if not (gold or wikipedia):
        raise HatsumimiError(
            "nothing to measure on; give a gold file, --wikipedia DUMP, --stream FILE or --titles FILE"
        )
    trains = bool(wikipedia or text) and model is None
    if plot and not trains:
        raise HatsumimiError("--plot draws the sweep of a model that `eval` trains; give --wikipedia, and no --model")
    spans, texts = read_gold(gold) if gold else ([], [])
    if gold and not trains:
        if wikipedia or text:
            raise HatsumimiError("--model is measured as it is; drop it to train, or drop --wikipedia and --text")
        measured = hatsumimi.load(model)
        for scores in ([accuracy(measured, spans)] if spans else [], [tagging(measured, texts)] if texts else []):
            print_records(scores, format)
        return
    if texts:
        raise HatsumimiError(f"{gold}: the sweep needs one span a row; train a model, then give it with --model")
    given = None if trains else hatsumimi.load(model)
    with shared.open_corpus(wikipedia, text, rules, hypernyms, work, jobs, how) as corpus:
        spans = spans or ambiguous_examples(corpus, min_links, words, seed)
        note(f"test words: {len({span.name for span in spans}):,}, in {len(spans):,} sentences")
        if given:
            note("this model may have been trained on the test words; without --model they are kept out")
            print_records([accuracy(given, spans)], format)
            return
        settings = TrainingSettings(method, per_category=max_examples, seed=seed, threads=shared.threads_for(jobs))
        points = list(sweep(corpus, spans, settings, shared.PROGRESS))
    print_records(points, format)
    if plot:
        plot.write_text(sweep_chart(points), "utf-8")


def print_records(records: Sequence["Struct"], format: Format) -> None:
    """Records of one type, a column a field, with three decimals."""
    from msgspec.structs import astuple

    if records:
        output = Output(format, [Column(field, max(len(field), 11)) for field in records[0].__struct_fields__])
        rows = ([f"{cell:.3f}" if isinstance(cell, float) else cell for cell in astuple(row)] for row in records)
        write(output.header() + output.encode(records, rows))
