"""What `train`, `rules` and `eval` share: the options that name a corpus, and its opening."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from hatsumimi.cli.output import note
from hatsumimi.cli.reading import progress_bar
from hatsumimi.discovery.settings import Method
from hatsumimi.training.progress import Progress

if TYPE_CHECKING:
    from hatsumimi.sources import ReadOptions
    from hatsumimi.training.corpus import Corpus

WikipediaOption = Annotated[
    list[Path] | None,
    Option(
        "--wikipedia", metavar="DUMP", help="An XML, CirrusSearch or JSON Lines dump, or a folder of them. Repeats."
    ),
]
TextOption = Annotated[
    list[str] | None,
    Option("--text", metavar="FILE", help="Any Japanese text, in the forms that `tag` reads. Repeats."),
]
RulesOption = Annotated[
    Path | None,
    Option("--rules", metavar="FILE", help="Rows of hypernym, category and optional group; replaces the seed rules."),
]
HypernymsOption = Annotated[
    list[Path] | None,
    Option("--hypernyms", metavar="FILE", help="Rows of title and hypernym, for titles that no dump has. Repeats."),
]
WorkOption = Annotated[
    Path | None,
    Option("--work", metavar="DIR", help="Keep what is extracted here, so that later runs skip the reading."),
]
MethodOption = Annotated[Method, Option("--method", help="`paper` is the configuration of Muramoto et al. 2011.")]
PerCategoryOption = Annotated[
    int, Option("--max-examples", min=1, metavar="N", help="The most examples of a category from links, and from text.")
]
SeedOption = Annotated[int, Option("--seed", min=0, metavar="N", help="For all that is random.")]

PROGRESS = Progress(note, progress_bar)


def threads_for(jobs: int) -> int:
    return jobs or os.cpu_count() or 1


@contextmanager
def open_corpus(
    dumps: list[Path] | None,
    texts: list[str] | None,
    rules_file: Path | None,
    hypernym_lists: list[Path] | None,
    work: Path | None,
    jobs: int,
    how: "ReadOptions",
    ray: str | None = None,
) -> Iterator["Corpus"]:
    """The small files are read first, so that a slip in one costs no time."""
    from hatsumimi.categories import default_categories
    from hatsumimi.rules import default_rules
    from hatsumimi.runners import runner_for
    from hatsumimi.training.corpus import Corpus
    from hatsumimi.training.rule_files import read_rules
    from hatsumimi.training.workspace import Workspace
    from hatsumimi.wikipedia.catalogue import read_hypernym_lists
    from hatsumimi.wikipedia.dumps import dump_files

    rules, categories = read_rules(rules_file) if rules_file else (default_rules(), default_categories())
    listed = read_hypernym_lists(hypernym_lists or ())
    with ExitStack() as stack:
        folder = work or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="hatsumimi-")))
        workspace = Workspace(folder, runner_for(jobs, ray), PROGRESS)
        workspace.extract(dump_files(dumps or ()), texts or (), how)
        corpus = Corpus(workspace, rules, categories, listed)
        if dumps:
            skipped = "".join(f", {count:,} {reason}" for reason, count in corpus.skipped.most_common())
            note(f"{len(corpus.catalogue.articles):,} articles read{skipped and '; pages skipped:' + skipped[1:]}")
        yield corpus
