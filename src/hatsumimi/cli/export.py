"""`hatsumimi export`."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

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
    filter_from,
)
from hatsumimi.cli.options import ModelOption
from hatsumimi.cli.output import note, write
from hatsumimi.cli.reading import progress_bar
from hatsumimi.errors import HatsumimiError
from hatsumimi.export.targets import NEEDED_SUFFIXES, USES, Target

_LEFT_OUT_SHOWN = 20
_LONG_STEP = 5000


def export(
    target: Annotated[Target, Argument(metavar="TARGET", help=f"One of: {', '.join(Target)}.")],
    db: NeededDbOption,
    out: Annotated[
        Path | None, Option("--output", "-o", metavar="OUT", help="The file to write. None or - is standard output.")
    ] = None,
    category: CategoriesOption = None,
    status: StatusOption = None,
    min_score: MinScoreOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    novelty: NoveltyOption = None,
    names_only: NamesOnlyOption = False,
    keep_ordinary: Annotated[
        bool, Option("--keep-ordinary", help="Also export names that would swallow ordinary text.")
    ] = False,
    whole: Annotated[
        bool, Option("--whole", help="kuromoji, sudachi: one token a name; a search then misses its parts.")
    ] = False,
    dicdir: Annotated[
        Path | None, Option("--dicdir", metavar="DIR", help="unidic: the dictionary's folder. By default, fugashi's.")
    ] = None,
    report: Annotated[
        Path | None, Option("--report", metavar="FILE", help="Write every name left out, and why, as CSV.")
    ] = None,
    model: ModelOption = None,
) -> None:
    """Write the knowledge base as a dictionary for a tokenizer or search engine."""
    import hatsumimi
    from hatsumimi.export.dictionary import build_dictionary
    from hatsumimi.export.unidic import installed_unidic
    from hatsumimi.kb import KnowledgeBase

    def is_ordinary(names: Sequence[str]) -> Iterable[bool]:
        return map(bool, hatsumimi.load(model).is_ordinary(names))

    if dicdir and target is not Target.UNIDIC:
        raise HatsumimiError(f"--dicdir is for unidic only; leave it out for {target}")
    where = filter_from(category, status, min_score, since, until, novelty, names_only)
    with KnowledgeBase.open(db) as kb:
        for path in (out, report):
            if path and path.exists() and path.samefile(db):
                raise HatsumimiError(f"{path}: that is the knowledge base itself; write to another file")
        judge = None if keep_ordinary else is_ordinary
        dictionary = build_dictionary(kb, target, where, is_ordinary=judge, whole=whole, dicdir=dicdir, track=_track)
    for left in dictionary.left_out[:_LEFT_OUT_SHOWN]:
        note(f"left out {left.name}: {left.reason}")
    if any(left.is_for_harm for left in dictionary.left_out):
        note("--keep-ordinary exports those that could do harm")
    if target is Target.UNIDIC:
        note(f"its ids fit only {dicdir or installed_unidic() or 'UniDic 2.1.2'}; for another UniDic give --dicdir")
    if report:
        report.write_bytes(dictionary.report())
    elif len(dictionary.left_out) > _LEFT_OUT_SHOWN:
        note("--report FILE lists all that were left out")
    if out is None or str(out) == "-":
        write(dictionary.require_content())
    else:
        dictionary.save(out)
        if out.suffix != (suffix := NEEDED_SUFFIXES.get(target, out.suffix)):
            note(f"{USES[target].consumer} reads such a file only if its name ends in {suffix}")
        elif out.is_file() and not dicdir:
            for line in ("to use it:", *USES[target].install(str(out)).splitlines()):
                note(line)
    lines = dictionary.content.count(b"\n")
    note(f"entries: {dictionary.entries:,}; lines written: {lines:,}; left out: {len(dictionary.left_out):,}")


def _track(batches: Sequence[Any], label: str, names: int) -> Iterator[Any]:
    """A bar on a terminal; in a log, a line for each long step."""
    if names < _LONG_STEP:
        yield from batches
        return
    if not sys.stderr.isatty():
        note(f"{label}: {names:,} names")
    with progress_bar(label, len(batches)) as advance:
        for batch in batches:
            yield batch
            advance(1)
