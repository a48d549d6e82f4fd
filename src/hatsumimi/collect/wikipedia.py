"""`collect --wikipedia`: the subjects of a dump's articles, with those of their redirects that are aliases."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from os import PathLike
from pathlib import Path

from msgspec import Struct, field
from msgspec.json import decode

from hatsumimi.collect.destination import check_destination, open_destination
from hatsumimi.collect.judge import holds_names
from hatsumimi.collect.settings import Tokenizer
from hatsumimi.collect.subjects import Subject, SubjectReader
from hatsumimi.collect.tokenizers import cutter
from hatsumimi.kb import Collected
from hatsumimi.names import SURE, alias_chance, usual_aliases
from hatsumimi.runners import InProcess, Runner, map_paired, runner_for
from hatsumimi.sources.binary import size_of
from hatsumimi.tagging.folder import BUNDLED
from hatsumimi.tagging.model import Model
from hatsumimi.wikipedia.dumps import check_dump, dump_files, shards_of

Bar = Callable[[str, float | None], AbstractContextManager[Callable[[float], None]]]
"""From a label and a total to a function that advances it."""

_SCHEMA = f"""
CREATE TABLE subjects ({", ".join(Subject._fields)}, PRIMARY KEY (title)) WITHOUT ROWID;
CREATE TABLE redirects (title, key, target);
"""
# A redirect that is also an article's name, or that leads to two articles, is the alias of neither.
_JOIN = """
CREATE INDEX by_name ON subjects (key, weight DESC, title);
CREATE TABLE candidates AS
    SELECT min(title) AS title, target FROM redirects WHERE key NOT IN (SELECT key FROM subjects)
    GROUP BY key HAVING min(target) = max(target);
CREATE INDEX by_target ON candidates (target, title);
"""
_SUBJECTS = """
SELECT *, (SELECT json_group_array(title) FROM candidates WHERE target = subjects.title)
FROM subjects ORDER BY key, weight DESC, title
"""


class Subjects(Struct):
    """What a run made of its dumps."""

    pages: int = 0
    """But for redirects."""
    skipped: Counter[str] = field(default_factory=Counter)
    subjects: int = 0
    aliases: int = 0
    added: int = 0
    """The subjects that the knowledge base lacked."""


def collect_wikipedia(
    dumps: str | PathLike[str] | Iterable[str | PathLike[str]],
    db: str | PathLike[str],
    *,
    tokenizer: Tokenizer | str = Tokenizer.IPADIC,
    model: str | PathLike[str] | None = None,
    jobs: int = 1,
) -> Subjects:
    """Register the subjects of the articles in some dumps, unless the tokenizer's own dictionary has them."""
    paths = [Path(dump) for dump in ([dumps] if isinstance(dumps, str | PathLike) else dumps)]
    return collect_dumps(paths, Path(db), tokenizer, None if model is None else Path(model), runner_for(jobs))


def collect_dumps(
    dumps: Sequence[Path],
    db: Path,
    tokenizer: Tokenizer | str,
    folder: Path | None,
    runner: Runner,
    bar: Bar = lambda *_: nullcontext(lambda _: None),
) -> Subjects:
    """Nothing is written until every dump has been read."""
    sizes = {file: size_of(file) for file in dump_files(dumps)}
    for file in (file for file, size in sizes.items() if size is not None and str(file) != "-"):
        check_dump(file)
    cutter(tokenizer)
    model, totals = Model(folder or BUNDLED), Subjects()
    check_destination(db)
    make_stage = partial(SubjectReader, model if isinstance(runner, InProcess) else folder or BUNDLED, tokenizer)
    shards = (shard for file in sizes for shard in shards_of(file))
    # A database with no name is a temporary file. A redirect may come gigabytes before its article.
    with closing(sqlite3.connect("")) as scratch:
        scratch.executescript(_SCHEMA)
        insert = f"INSERT OR IGNORE INTO subjects VALUES ({', '.join('?' * len(Subject._fields))})"
        with bar("reading", sum(size or 0 for size in sizes.values()) or None) as advance:
            for shard, pages in map_paired(runner, make_stage, shards, lambda shard: shard):
                scratch.executemany(insert, pages.subjects)
                scratch.executemany("INSERT INTO redirects VALUES (?, ?, ?)", pages.redirects)
                totals.pages += pages.read
                totals.skipped += pages.skipped
                advance(shard.bytes_read)
        scratch.executescript(_JOIN)
        count = scratch.execute("SELECT count(*) FROM subjects").fetchone()[0]
        with bar("registering", count) as advance, open_destination(db, model) as kb:
            totals.added = kb.register(_entries(scratch, model, totals, advance))
    return totals


def _entries(
    scratch: sqlite3.Connection, model: Model, totals: Subjects, advance: Callable[[float], None]
) -> Iterator[Collected]:
    last_key = None
    for number, (*columns, redirects) in enumerate(scratch.execute(_SUBJECTS), 1):
        subject = Subject(*columns)
        if not number % 10_000:
            advance(10_000)
        if subject.key == last_key:
            totals.skipped["namesake of another article"] += 1
            continue
        last_key = subject.key
        chance = partial(alias_chance, subject.name, category=subject.category, reading=subject.reading)
        aliases = sorted(title for title in decode(redirects) if chance(title) >= SURE)
        is_term = not holds_names(model.categories[subject.category])
        # 友達 (映画) is no reason to enter a word that the tokenizer has.
        is_main = subject.title.lower() == subject.name.lower()
        if subject.standing == "known" and not (is_main and (aliases or usual_aliases(subject.name, subject.category))):
            totals.skipped["known to the tokenizer"] += 1
            continue
        totals.subjects += 1
        totals.aliases += len(aliases)
        yield Collected(
            name=subject.name,
            category=subject.category,
            score=subject.score,
            reading=subject.reading,
            reading_source=subject.reading_source,
            variants=aliases,
            hypernym=subject.hypernym,
            reasons=("wikipedia", "term") if is_term else ("wikipedia",),
        )
