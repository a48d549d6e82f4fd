"""Reading entries' aliases and the suggestions for more."""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.json import decode

from hatsumimi.kb import posts, queries
from hatsumimi.kb.database import GIVEN, to_json
from hatsumimi.kb.records import Alias, AliasStatus
from hatsumimi.records import ALIAS_REASONS
from hatsumimi.text.fold import fold

_EXCERPT_CHARS = 300
# A row stands only while the spellings bear it out: an undo or a merge may have settled it otherwise.
_STANDING = """
    FROM aliases CROSS JOIN entries own ON own.id = aliases.entry
    CROSS JOIN entries head ON head.id = coalesce(own.merged_into, own.id)
    LEFT JOIN entries other ON other.id = (SELECT entry FROM spellings WHERE key = aliases.key AND NOT retired)
    LEFT JOIN entries its_head ON its_head.id = coalesce(other.merged_into, other.id)
    WHERE (its_head.id IS head.id) = (aliases.status IN ('linked', 'accepted'))
    AND (aliases.status != 'suggested' OR head.status != 'rejected' AND its_head.status IS NOT 'rejected'
         AND NOT EXISTS (SELECT 1 FROM spellings WHERE key = aliases.key AND retired))"""
_MEMBERS = f"SELECT id FROM entries WHERE id {GIVEN} OR merged_into {GIVEN}"
_COLUMNS = "aliases.name, head.id, head.name, aliases.status, reason, aliases.score, posts, other.name"


def of_entries(sql: sqlite3.Connection, ids: Sequence[int]) -> dict[int, list[Alias]]:
    query = f"SELECT {_COLUMNS} {_STANDING} AND aliases.entry IN ({_MEMBERS}) ORDER BY aliases.score DESC, aliases.name"
    rows = {(row[1], fold(row[0])): row for row in sql.execute(query, [to_json(ids)] * 2)}
    # Variants that came with a name, and a former main name, have no row.
    names = dict(sql.execute(f"SELECT id, name FROM entries WHERE id {GIVEN}", (to_json(ids),)).fetchall())
    for entry, spellings in queries.spellings_of(sql, ids).items():
        for spelling in spellings:
            rows.setdefault((entry, fold(spelling)), (spelling, entry, names[entry], "linked", "listed", 1.0, "[]", ""))
    found: dict[int, list[Alias]] = {entry: [] for entry in ids}
    for alias in _aliases(sql, (row for (entry, key), row in rows.items() if key != fold(names[entry]))):
        found[alias.entry].append(alias)
    return found


def with_status(
    sql: sqlite3.Connection, statuses: Sequence[AliasStatus], limit: int | None, offset: int
) -> list[Alias]:
    query = f"SELECT {_COLUMNS} {_STANDING} AND aliases.status {GIVEN} ORDER BY head.count DESC, head.id, aliases.key"
    page = [min(number, 2**63 - 1) for number in (-1 if limit is None else limit, offset)]
    return _aliases(sql, sql.execute(f"{query} LIMIT ? OFFSET ?", (to_json(statuses), *page)))


def count(sql: sqlite3.Connection, statuses: Sequence[AliasStatus]) -> int:
    query = f"SELECT count(*) {_STANDING} AND aliases.status {GIVEN}"
    return int(sql.execute(query, (to_json(statuses),)).fetchone()[0])


def of_heads(sql: sqlite3.Connection, ids: Sequence[int]) -> list[Any]:
    """Rows of an alias, its entry and that entry's name, and the status, reason and score."""
    query = f"SELECT aliases.name, head.id, head.name, aliases.status, reason, aliases.score {_STANDING}"
    return sql.execute(f"{query} AND aliases.entry IN ({_MEMBERS})", [to_json(ids)] * 2).fetchall()


def forget(sql: sqlite3.Connection, entries: Sequence[int]) -> None:
    """Other entries' suggestions and likenesses would keep the names, and longer ones that hold them, in the file."""
    from hatsumimi.names.neighbours import likenesses
    from hatsumimi.names.things import Thing

    for names in queries.spellings_of(sql, entries, retired=True).values():
        keys = [(key,) for key in {*map(fold, names)}]
        sql.executemany("DELETE FROM aliases WHERE instr(key, ?) AND status IN ('suggested', 'rejected')", keys)
        sql.executemany("DELETE FROM aliases WHERE key = ?", keys)
        alike = [(key,) for name in names for key in likenesses(Thing(name))]
        sql.executemany("DELETE FROM likenesses WHERE likeness = ?", alike)


def _aliases(sql: sqlite3.Connection, rows: Iterable[Any]) -> list[Alias]:
    listed = [(*row[:6], decode(row[6]), row[7]) for row in rows]
    stored = posts.by_id(sql, {post for row in listed for post in row[6]})
    return [
        Alias(
            name=name,
            entry=entry,
            entry_name=entry_name,
            status=status,
            kind=ALIAS_REASONS[reason][0],
            reason=reason,
            score=score,
            is_entry=fold(owner or "") == fold(name),
            evidence=[queries.excerpt(stored[post], [name], _EXCERPT_CHARS) for post in shown if post in stored],
        )
        for name, entry, entry_name, status, reason, score, shown, owner in listed
    ]
