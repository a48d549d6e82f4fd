"""`hatsumimi rules`."""

from typing import Annotated

from typer import Option

from hatsumimi.cli import corpus as shared
from hatsumimi.cli import options
from hatsumimi.cli.output import Column, Format, Output, write
from hatsumimi.errors import HatsumimiError

_COLUMNS = (
    Column("hypernym", 20),
    Column("category", 19),
    Column("score", 5),
    Column("links", 7),
    Column("articles", 8),
    Column("samples"),
)


def rules(
    wikipedia: shared.WikipediaOption = None,
    rules: shared.RulesOption = None,
    hypernyms: shared.HypernymsOption = None,
    limit: Annotated[int, Option(min=1, max=10_000, metavar="N", help="How many hypernyms to list.")] = 50,
    builtin: Annotated[bool, Option("--builtin", help="Print the built-in rules, to edit for --rules.")] = False,
    format: options.FormatOption = Format.TABLE,
    out: options.OutOption = None,
    work: shared.WorkOption = None,
    model: options.ModelOption = None,
    jobs: options.JobsOption = 0,
) -> None:
    """List the hypernyms that no seed rule maps, most linked first, each with a suggested category."""
    import hatsumimi
    from hatsumimi.rules import default_rules_text
    from hatsumimi.sources import ReadOptions
    from hatsumimi.training.suggestions import unmapped_hypernyms

    if builtin:
        write(default_rules_text().encode())
        return
    if not wikipedia:
        raise HatsumimiError("no articles to look at; give --wikipedia DUMP, or --builtin to see the rules")
    judge = hatsumimi.load(model)
    with shared.open_corpus(wikipedia, None, rules, hypernyms, work, jobs, ReadOptions()) as corpus:
        found = unmapped_hypernyms(corpus, judge, limit)
    rows = ((row.hypernym, row.category, row.score, row.links, row.articles, "、".join(row.samples)) for row in found)
    output = Output(format, _COLUMNS)
    write(output.header() + output.encode(found, rows))
