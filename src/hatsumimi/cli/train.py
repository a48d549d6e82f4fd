"""`hatsumimi train`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from hatsumimi.cli import corpus as shared
from hatsumimi.cli import detector_options as detector
from hatsumimi.cli import options
from hatsumimi.cli.output import note
from hatsumimi.discovery.settings import FREQUENT, Frequent
from hatsumimi.errors import HatsumimiError
from hatsumimi.training.settings import PER_CATEGORY, Mapper, Method, Settings


def train(
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The model folder to write or replace.")],
    wikipedia: shared.WikipediaOption = None,
    text: shared.TextOption = None,
    rules: shared.RulesOption = None,
    hypernyms: shared.HypernymsOption = None,
    stream: detector.StreamOption = None,
    known: detector.KnownOption = None,
    added: detector.AddedOption = None,
    ngram: detector.NgramOption = FREQUENT.ngram,
    min_count: detector.MinCountOption = FREQUENT.min_count,
    method: shared.MethodOption = Method.DEFAULT,
    dictionary: Annotated[Mapper, Option(help="How the patterns' pairs become senses.")] = Mapper.THRESHOLD,
    threshold: Annotated[
        float | None, Option(min=0, max=1, metavar="P", help="The least score of a sense; `eval` sweeps it.")
    ] = None,
    stop_words: Annotated[Path | None, Option(metavar="FILE", help="For --method paper: a word a line.")] = None,
    max_examples: shared.PerCategoryOption = PER_CATEGORY,
    seed: shared.SeedOption = 0,
    work: shared.WorkOption = None,
    model: Annotated[
        Path | None, Option(metavar="DIR", help="Take what is not trained from this model, not the bundled one.")
    ] = None,
    jobs: options.JobsOption = 0,
    ray: options.RayOption = None,
    encoding: options.EncodingOption = None,
    text_column: options.TextColumnOption = None,
) -> None:
    """Build a model from Wikipedia and other text, with no labelling. Run it again to resume."""
    from hatsumimi import load
    from hatsumimi.sources import ReadOptions, read_text
    from hatsumimi.training.detector import train_detectors
    from hatsumimi.training.draft import Draft
    from hatsumimi.training.pipeline import Training

    if not (wikipedia or text or stream or known or added):
        raise HatsumimiError("nothing to train from; give --wikipedia DUMP, --text FILE or --stream FILE")
    if method is Method.PAPER and not wikipedia and (text or not stream):
        raise HatsumimiError("the paper's method learns from links; give --wikipedia DUMP")
    if stop_words and method is not Method.PAPER:
        raise HatsumimiError("only the paper's method has stop words; add --method paper or drop --stop-words")
    words = read_text(stop_words).split() if stop_words else None
    settings = Settings(method, dictionary, threshold, max_examples, words, seed, shared.threads_for(jobs))
    how = ReadOptions(encoding=encoding, text_column=text_column)
    draft = Draft(output, model)
    posts, titles = detector.open_stream(stream, known, added, how) or (None, None)
    if wikipedia or text:
        with shared.open_corpus(wikipedia, text, rules, hypernyms, work or draft.work, jobs, how, ray) as corpus:
            draft.add(Training(corpus, settings, shared.PROGRESS).parts(), [*(wikipedia or ()), *(text or ())])
            draft.categories = list(corpus.categories)
            titles = titles and detector.with_redirects(titles, corpus)
    elif rules:
        raise HatsumimiError("--rules needs text to learn the categories from; add --wikipedia DUMP or --text FILE")
    if posts and titles:
        note("training the detectors")
        draft.add(train_detectors(posts, titles, load(model), Frequent(ngram, min_count), seed), stream or ())
    draft.write()
    note(f"wrote {output}; use it with --model {output}")
