"""`hatsumimi kb`: read and correct the knowledge base."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from hatsumimi.cli.filters import (
    CategoriesOption,
    MinScoreOption,
    NamesOnlyOption,
    NeededDbOption,
    NoveltyOption,
    SinceOption,
    StatusOption,
    UntilOption,
    day_from,
    filter_from,
    split_keys,
)
from hatsumimi.cli.kb_output import CAUGHT_UP_COLUMNS, print_aliases, print_details, print_entries
from hatsumimi.cli.options import EncodingOption, FormatOption, ModelOption, OutOption
from hatsumimi.cli.output import Format, note
from hatsumimi.errors import HatsumimiError

if TYPE_CHECKING:
    from hatsumimi.categories import Categories
    from hatsumimi.kb import AliasStatus, KnowledgeBase

app = typer.Typer(help="Read and correct the knowledge base.", no_args_is_help=True, rich_markup_mode=None)

NameArgument = Annotated[str, Argument(metavar="NAME", help="Any spelling of the entry.")]
NamesArgument = Annotated[list[str], Argument(metavar="NAME...", help="Any spelling of each entry.")]
AliasesArgument = Annotated[list[str], Argument(metavar="ALIAS...", help="The other names.")]
ReadingOption = Annotated[str | None, Option("--reading", metavar="KANA", help="In hiragana or katakana.")]
AboutOption = Annotated[
    str | None, Option("--about", metavar="TEXT", help="A few words on which thing it is. The entry is then watched.")
]


class SortChoice(StrEnum):
    DATE = "date"
    TREND = "trend"
    SCORE = "score"
    COUNT = "count"
    NAME = "name"


class AliasChoice(StrEnum):
    SUGGESTED = "suggested"
    LINKED = "linked"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


def _open(db: Path, *, create: bool = False, categories: "Categories | None" = None) -> "KnowledgeBase":
    from hatsumimi.kb import KnowledgeBase

    return KnowledgeBase.open(db, create=create, categories=categories)


@app.command("list")
def list_entries(
    db: NeededDbOption,
    search: Annotated[str, Option("--search", metavar="TEXT", help="Part of a spelling or of the reading.")] = "",
    category: CategoriesOption = None,
    status: StatusOption = None,
    min_score: MinScoreOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    novelty: NoveltyOption = None,
    names_only: NamesOnlyOption = False,
    listed: Annotated[
        bool | None, Option("--listed/--unlisted", help="Only names that an imported title list has, or lacks.")
    ] = None,
    watched: Annotated[bool, Option("--watched", help="Only watched entries.")] = False,
    sort: Annotated[SortChoice, Option("--sort", help="Newest or highest first; names ascend.")] = SortChoice.DATE,
    limit: Annotated[int | None, Option("--limit", min=0, metavar="N", help="At most so many.")] = None,
    format: FormatOption = Format.TABLE,
    out: OutOption = None,
    model: ModelOption = None,
) -> None:
    """List entries."""
    from msgspec.structs import replace

    where = filter_from(category, status, min_score, since, until, novelty, names_only, search, listed)
    where = replace(where, watched=watched)
    with _open(db) as kb:
        entries = kb.entries(where, sort=sort.value, limit=limit)
        total = kb.count()
    print_entries(entries, format, CAUGHT_UP_COLUMNS if listed else None)
    note(f"entries: {len(entries):,} of {total:,}")


@app.command()
def show(
    name: NameArgument,
    db: NeededDbOption,
    format: FormatOption = Format.TABLE,
    out: OutOption = None,
    model: ModelOption = None,
) -> None:
    """Show one entry with its aliases, its counts by day and its evidence."""
    with _open(db) as kb, kb.snapshot():
        entry = kb.entry(name)
        days, evidence = kb.days([entry.id])[entry.id], kb.evidence([entry.id])[entry.id]
        its_aliases = kb.aliases([entry.id])[entry.id]
    print_details(entry, its_aliases, days, evidence, format)


@app.command()
def add(
    db: NeededDbOption,
    name: Annotated[str | None, Argument(metavar="[NAME]", help="The name, as it is written.")] = None,
    category: Annotated[
        str | None, Option("--category", metavar="KEY", help="Its category; with --file, that of rows without one.")
    ] = None,
    reading: ReadingOption = None,
    variant: Annotated[
        list[str] | None, Option("--variant", "--alias", metavar="NAME", help="Another spelling. Repeats.")
    ] = None,
    about: AboutOption = None,
    exclude: Annotated[
        list[str] | None, Option("--exclude", metavar="TEXT", help="A string that is never this thing. Repeats.")
    ] = None,
    file: Annotated[
        str | None,
        Option("--file", "--csv", metavar="FILE", help="CSV, TSV or .xlsx with name, category, reading, variants."),
    ] = None,
    encoding: EncodingOption = None,
    model: ModelOption = None,
) -> None:
    """Add one name, or a table of them, as accepted. Creates the knowledge base if need be."""
    import hatsumimi
    from hatsumimi.kb import Addition
    from hatsumimi.kb.additions import checked, read_additions

    of_model = hatsumimi.load(model).categories if model else None
    categories = of_model or _categories_of(db)
    # All is checked before the file is made, so that a mistake leaves nothing behind.
    if file and not (name or reading or variant or about or exclude):
        additions = read_additions(file, categories, category, encoding)
    elif name is not None and category and not file:
        keys = split_keys([category])
        details = reading, tuple(variant or ()), about, tuple(exclude or ())
        additions = [checked(Addition(name, key, *details), categories) for key in keys]
    else:
        raise HatsumimiError("give either NAME with --category KEY, or --file FILE")
    with _open(db, create=True, categories=of_model) as kb:
        ids = set(kb.add(additions))
    note(f"added {additions[0].name}" if len(ids) == 1 else f"added {len(ids):,} names")


def _categories_of(db: Path) -> "Categories":
    from hatsumimi.categories import default_categories

    if not db.exists():
        return default_categories()
    with _open(db, create=True) as kb:
        return kb.categories


@app.command()
def accept(names: NamesArgument, db: NeededDbOption, model: ModelOption = None) -> None:
    """Confirm names."""
    with _open(db) as kb:
        note(f"accepted {', '.join(entry.name for entry in kb.set_status(names, 'accepted'))}")


@app.command()
def reject(names: NamesArgument, db: NeededDbOption, model: ModelOption = None) -> None:
    """Mark names or any strings as wrong: they are not tagged, exported or reported again."""
    with _open(db) as kb:
        note(f"rejected {', '.join(entry.name for entry in kb.reject(names))}")


@app.command()
def teach(
    name: NameArgument,
    file: Annotated[str, Argument(metavar="FILE", help="Rows of text and about, which is true or false.")],
    db: NeededDbOption,
    encoding: EncodingOption = None,
    model: ModelOption = None,
) -> None:
    """Give example posts that are, or are not, about an entry's thing."""
    from hatsumimi.kb.subjects import read_examples

    examples = read_examples(file, encoding)
    with _open(db) as kb:
        entry = kb.teach(name, examples)
        unused = len(examples) - len(kb.judge(entry.id).texts_with_any([text for text, _ in examples]))
    note(f"taught {entry.name}: {sum(is_about for _, is_about in examples):,} of {len(examples):,} posts are about it")
    if unused:
        note(f"hatsumimi: {unused:,} of them hold none of its spellings and teach nothing; add one with `kb link`")


@app.command()
def unwatch(name: NameArgument, db: NeededDbOption, model: ModelOption = None) -> None:
    """Count every use of an entry's spellings again, whatever it is about."""
    with _open(db) as kb:
        note(f"{kb.unwatch(name).name} is no longer watched")


@app.command()
def forget(names: NamesArgument, db: NeededDbOption, model: ModelOption = None) -> None:
    """Erase names, every post that holds them, and the undo history. They may be found again."""
    with _open(db) as kb:
        kb.forget(names)
    note(f"forgot {', '.join(names)}")


@app.command()
def correct(
    name: NameArgument,
    db: NeededDbOption,
    new_name: Annotated[str | None, Option("--name", metavar="NAME", help="The right boundary or spelling.")] = None,
    category: Annotated[str | None, Option("--category", metavar="KEY[,KEY]", help="The main one first.")] = None,
    reading: ReadingOption = None,
    format: FormatOption = Format.TABLE,
    out: OutOption = None,
    model: ModelOption = None,
) -> None:
    """Change a name, its categories or its reading."""
    if new_name is None and not category and reading is None:
        raise HatsumimiError("nothing to correct; give --name, --category or --reading")
    with _open(db) as kb:
        entry = kb.correct(name, name=new_name, categories=split_keys([category] if category else []), reading=reading)
    print_entries([entry], format)


@app.command()
def merge(
    names: NamesArgument,
    into: Annotated[str, Option("--into", metavar="NAME", help="The entry that stays.")],
    db: NeededDbOption,
    model: ModelOption = None,
) -> None:
    """Make entries variants of another, which then counts the posts of all."""
    with _open(db) as kb:
        entry = kb.merge(names, into=into)
    note(f"{entry.name} is now also written {', '.join(entry.variants)}")


@app.command()
def aliases(
    db: NeededDbOption,
    name: Annotated[str | None, Argument(metavar="[NAME]", help="Only this entry's.")] = None,
    status: Annotated[
        list[AliasChoice] | None, Option("--status", help="`suggested` lists what waits for review. Repeats.")
    ] = None,
    limit: Annotated[int | None, Option("--limit", min=0, metavar="N", help="At most so many.")] = None,
    format: FormatOption = Format.TABLE,
    out: OutOption = None,
    model: ModelOption = None,
) -> None:
    """List entries' aliases, and the suggestions for more."""
    statuses: list[AliasStatus] = [choice.value for choice in status or AliasChoice]
    with _open(db) as kb, kb.snapshot():
        if name is None:
            found = kb.all_aliases(statuses, limit=limit)
        else:
            (its_aliases,) = kb.aliases([kb.entry(name).id]).values()
            found = [alias for alias in its_aliases if alias.status in statuses][:limit]
    print_aliases(found, format)
    note(f"aliases: {len(found):,}")


@app.command()
def link(name: NameArgument, names: AliasesArgument, db: NeededDbOption, model: ModelOption = None) -> None:
    """Accept names as an entry's aliases. One that is an entry is merged into it."""
    with _open(db) as kb:
        entry = kb.decide_aliases(name, names, accepted=True)
    note(f"{entry.name} is now also written {', '.join(entry.variants)}")


@app.command()
def unlink(name: NameArgument, names: AliasesArgument, db: NeededDbOption, model: ModelOption = None) -> None:
    """Reject aliases or suggestions for good. One that was an entry is one again."""
    with _open(db) as kb:
        entry = kb.decide_aliases(name, names, accepted=False)
    note(f"{entry.name} is not {', '.join(names)}")


@app.command()
def relink(db: NeededDbOption, model: ModelOption = None) -> None:
    """Look for aliases in all the stored posts. `discover` looks in the latest."""
    with _open(db) as kb:
        kb.link(afresh=True)
        note(f"aliases: {kb.alias_count(['linked', 'accepted']):,}, suggestions: {kb.alias_count(['suggested']):,}")


@app.command()
def undo(db: NeededDbOption, model: ModelOption = None) -> None:
    """Take back the latest add, accept, reject, correct, merge, link, unlink, teach or unwatch."""
    with _open(db) as kb:
        undone = kb.undo()
    if undone is None:
        raise HatsumimiError(f"{db}: nothing to undo")
    action, entries = undone
    note(f"undone: {action} {', '.join(entry.name for entry in entries[:10])}".rstrip())


@app.command("import-titles")
def import_titles(
    file: Annotated[str, Argument(metavar="FILE", help="A Wikipedia title list, or one name a line.")],
    db: NeededDbOption,
    date: Annotated[
        str | None, Option("--date", metavar="DATE", help="The list's date. By default that in its name, else today.")
    ] = None,
    encoding: EncodingOption = None,
    format: FormatOption = Format.TABLE,
    out: OutOption = None,
    model: ModelOption = None,
) -> None:
    """Make a newer list's names known, and show the entries that it has caught up with."""
    from hatsumimi.kb.titles import day_of_list
    from hatsumimi.sources import read_names

    day = day_from("--date", date) or day_of_list(file)
    names = read_names(file, encoding).split("\n")
    with _open(db, create=True) as kb:
        entries = kb.import_titles(names, day)
    print_entries(entries, format, CAUGHT_UP_COLUMNS)
    note(f"entries that the list of {day} has caught up with: {len(entries):,}")
