"""`hatsumimi train`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from hatsumimi.cli import corpus as shared
from hatsumimi.cli import options
from hatsumimi.cli.output import note
from hatsumimi.errors import HatsumimiError
from hatsumimi.training.settings import PER_CATEGORY, Mapper, Method, Settings


def train(
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The model folder to write or replace.")],
    wikipedia: shared.WikipediaOption = None,
    text: shared.TextOption = None,
    rules: shared.RulesOption = None,
    hypernyms: shared.HypernymsOption = None,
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
    encoding: options.EncodingOption = None,
    text_column: options.TextColumnOption = None,
) -> None:
    """Build a model from Wikipedia and other text, with no labelling. Run it again to resume."""
    from hatsumimi.sources import ReadOptions, read_text
    from hatsumimi.training.draft import Draft
    from hatsumimi.training.pipeline import Training

    if not (wikipedia or text):
        raise HatsumimiError("nothing to train from; give --wikipedia DUMP or --text FILE")
    if method is Method.PAPER and not wikipedia:
        raise HatsumimiError("the paper's method learns from links; give --wikipedia DUMP")
    if stop_words and method is not Method.PAPER:
        raise HatsumimiError("only the paper's method has stop words; add --method paper or drop --stop-words")
    words = read_text(stop_words).split() if stop_words else None
    settings = Settings(method, dictionary, threshold, max_examples, words, seed, shared.threads_for(jobs))
    how = ReadOptions(encoding=encoding, text_column=text_column)
    draft = Draft(output, model)
    with shared.open_corpus(wikipedia, text, rules, hypernyms, work or draft.work, jobs, how) as corpus:
        draft.add(Training(corpus, settings, shared.PROGRESS).parts(), [*(wikipedia or ()), *(text or ())])
        draft.categories = list(corpus.categories)
    draft.write()
    note(f"wrote {output}; use it with --model {output}")
