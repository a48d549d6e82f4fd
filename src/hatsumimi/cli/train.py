"""`hatsumimi train`."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from hatsumimi.cli import corpus as shared
from hatsumimi.cli import detector_options as detector
from hatsumimi.cli import options
from hatsumimi.cli.output import note
from hatsumimi.discovery.settings import FREQUENT, Frequent, Method
from hatsumimi.errors import HatsumimiError
from hatsumimi.training.settings import PER_CATEGORY, Mapper, TrainingSettings

if TYPE_CHECKING:
    from hatsumimi.training.draft import Draft


def train(
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The model folder to write or replace.")],
    labels: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Right answers to learn, as `eval` reads them. A new category is added. Repeats."),
    ] = None,
    db: Annotated[Path | None, Option(metavar="FILE", help="Learn what people decided in this knowledge base.")] = None,
    recipe: Annotated[
        Path | None, Option(metavar="FILE", help="Build every part from nothing, as this recipe says.")
    ] = None,
    data: Annotated[Path | None, Option(metavar="DIR", help="The folder of the recipe's sources.")] = None,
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
    model: Annotated[Path | None, Option(metavar="DIR", help="Start from this model, not the bundled one.")] = None,
    jobs: options.JobsOption = 0,
    ray: options.RayOption = None,
    encoding: options.EncodingOption = None,
    text_column: options.TextColumnOption = None,
) -> None:
    """Teach a model from your labels, or from Wikipedia and other text. It keeps what it knew."""
    from hatsumimi.categories import Categories
    from hatsumimi.kb import KnowledgeBase
    from hatsumimi.sources import ReadOptions, read_text
    from hatsumimi.tagging.model import Model
    from hatsumimi.training.detector import train_detectors
    from hatsumimi.training.draft import Draft, work_folder_for
    from hatsumimi.training.pipeline import Training
    from hatsumimi.training.teaching.labels import read_labels
    from hatsumimi.training.teaching.teach import Teacher

    if not (labels or db or recipe or wikipedia or text or stream or known or added):
        raise HatsumimiError(
            "nothing to train from; give --labels FILE, --db FILE, --wikipedia DUMP, --text FILE or --stream FILE"
        )
    if rules and not (wikipedia or text):
        raise HatsumimiError("--rules needs text to learn the categories from; add --wikipedia DUMP or --text FILE")
    if (recipe and model) or (data and not recipe):
        raise HatsumimiError("--recipe builds a model from nothing; it takes --data, and no --model")
    if method is Method.PAPER and not wikipedia and (text or labels or db or not stream):
        raise HatsumimiError("the paper's method learns from links; give --wikipedia DUMP")
    if stop_words and method is not Method.PAPER:
        raise HatsumimiError("only the paper's method has stop words; add --method paper or drop --stop-words")
    words = read_text(stop_words).split() if stop_words else None
    settings = TrainingSettings(method, dictionary, threshold, max_examples, words, seed, shared.threads_for(jobs))
    how = ReadOptions(encoding=encoding, text_column=text_column)
    partial, draft = work_folder_for(output), Draft(model)
    posts, titles = detector.open_stream(stream, known, added, how) or (None, None)
    # Read now, so that a slip costs no time, and again below if --rules may have changed the categories.
    taught = read_labels(Model(draft), labels or (), db) if labels or db else None
    if recipe:
        _build(draft, recipe, data, work or partial)
    if wikipedia or text:
        with shared.open_corpus(wikipedia, text, rules, hypernyms, work or partial, jobs, how, ray) as corpus:
            Training(draft, corpus, settings, shared.PROGRESS).train()
            titles = titles and detector.with_redirects(titles, corpus)
        taught = read_labels(Model(draft), labels or (), db) if taught and rules else taught
    if taught:
        Teacher(draft, seed, shared.PROGRESS).teach(taught)
    if posts and titles:
        note("training the detectors")
        draft.add(train_detectors(posts, titles, Model(draft), Frequent(ngram, min_count), seed))
    draft.credit(source for given in (wikipedia, text, labels, db and [db], stream) for source in given or ())
    draft.write(output)
    shutil.rmtree(partial, ignore_errors=True)
    if db:
        # So that `kb add` and the review page take the added categories.
        KnowledgeBase.open(db, categories=Categories(draft.manifest.categories)).close()
    note(f"wrote {output}; use it with --model {output}")


def _build(draft: "Draft", recipe: Path, data: Path | None, work: Path) -> None:
    from hatsumimi.training.recipe.schema import read_recipe

    read = read_recipe(recipe, data)
    try:
        from hatsumimi.training.recipe.build import Build
    except ModuleNotFoundError as error:
        raise HatsumimiError(f"--recipe needs {error.name}; install hatsumimi with its [recipe] extra") from None
    draft.add(Build(read, work, shared.PROGRESS).parts())
    draft.manifest.sources = [recipe.name]
