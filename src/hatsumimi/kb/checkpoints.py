"""Storing what `discover` read and found."""

import sqlite3
import time
from collections.abc import Iterable, Sequence
from typing import get_args

import msgspec
import numpy as np

from hatsumimi.kb import counts, detector_state, erasure, outbox, posts, uses
from hatsumimi.kb.database import bump, meta, to_json
from hatsumimi.kb.records import Checkpoint, Collected, Found, ReadingSource, Revision
from hatsumimi.kb.spellings import add_spellings, is_linked_spelling, owner_of, storable
from hatsumimi.records import NewName, Post, novelty_of
from hatsumimi.text.fold import fold
from hatsumimi.text.native import Array

_TRUST = {source: rank for rank, source in enumerate((None, *get_args(ReadingSource)))}


def store(sql: sqlite3.Connection, checkpoint: Checkpoint, searcher: uses.Searcher) -> list[NewName]:
    latest = meta(sql, "posts")
    ids = store_posts(sql, checkpoint.posts, checkpoint.keys, checkpoint.mentions, discovered=True)
    sql.executemany("UPDATE posts SET counted_before = 1 WHERE id = ?", [(ids[i],) for i in checkpoint.counted_before])
    witnesses = [(serial, ids[index]) for serial, index in checkpoint.witnesses.items()]
    sql.executemany(f"UPDATE posts SET serial = ? WHERE id = ? AND state = {posts.State.READABLE}", witnesses)
    searcher.count_posts(sql, after=latest)

    news = []
    for found in checkpoint.found:
        if entry := _store_report(sql, found):
            query = "SELECT id FROM posts WHERE serial IN (SELECT value FROM json_each(?)) ORDER BY serial"
            evidence = [post for (post,) in sql.execute(query, (to_json(found.witnesses),))]
            evidence += [] if found.post is None else [ids[found.post]]
            outbox.put(sql, entry, found.report, evidence, checkpoint.request)
            news.append(found.report)
    for key, revision in checkpoint.revisions.items():
        _revise(sql, storable(key), revision)
    uses.count_new_spellings(sql)

    detector_state.save(sql, checkpoint.state)
    positions = [(source, to_json(position)) for source, position in checkpoint.positions.items()]
    sql.executemany("REPLACE INTO positions VALUES (?, ?)", positions)
    for post in checkpoint.superseded:
        erasure.retract(sql, post)
    return news


def store_posts(
    sql: sqlite3.Connection, given: Sequence[Post], keys: Sequence[int], mentions: Array | None, *, discovered: bool
) -> list[int]:
    """Store those that are new, with their mentions. Gives each post's id; 0 for one that discovery had read."""
    keys = keys or [*map(posts.key_of, given)]
    stored = posts.stored_keys(sql, keys)
    new = sorted({key: index for index, key in reversed([*enumerate(keys)]) if key not in stored}.values())
    new_keys = [keys[index] for index in new]
    id_of = stored | dict(
        zip(new_keys, posts.insert(sql, [given[index] for index in new], new_keys, discovered=discovered), strict=True)
    )
    ids = [id_of[key] or 0 for key in keys]
    if mentions is not None:
        uses.store_mentions(sql, ids, given, mentions[np.isin(mentions[:, 0], new)])
    if discovered:
        sql.executemany("UPDATE post_keys SET undiscovered = NULL WHERE key = ?", [(key,) for key in stored])
    return ids


def register(sql: sqlite3.Connection, names: Iterable[Collected]) -> int:
    count = sum(bool(_enter(sql, name)) for name in names)
    uses.count_new_spellings(sql)
    return count


def _enter(sql: sqlite3.Connection, name: Collected | NewName) -> int | None:
    """A new entry's id; None if the name is an entry's already, or a boundary that a person has mended."""
    spelling = storable(name.name)
    owner = owner_of(sql, key := fold(spelling))
    if owner and is_linked_spelling(sql, owner, key):
        # What is reported does not depend on when links are made. The new entry stays linked.
        sql.execute("DELETE FROM spellings WHERE key = ?", (key,))
    elif not key or sql.execute("SELECT 1 FROM spellings WHERE key = ?", (key,)).fetchone():
        return None
    entry: int = sql.execute(
        "INSERT INTO entries (name, categories, status, score, reading, reading_source, hypernym, reasons, is_term,"
        " entered) VALUES (?, ?, 'found', ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        (
            spelling,
            to_json([name.category]),
            float(name.score),
            name.reading,
            name.reading and (name.reading_source or "guessed"),
            name.hypernym and storable(name.hypernym),
            to_json(name.reasons),
            name.is_term if isinstance(name, NewName) else "term" in name.reasons,
            time.time(),
        ),
    ).fetchone()[0]
    if owner:
        sql.execute("UPDATE entries SET merged_into = ? WHERE id = ?", (owner.head, entry))
    add_spellings(sql, entry, [spelling, *name.variants])
    bump(sql, "names")
    return entry


def _store_report(sql: sqlite3.Connection, found: Found) -> int | None:
    """The entry, if the report is news."""
    report = found.report
    if (owner := owner_of(sql, key := fold(storable(report.name)))) and not is_linked_spelling(sql, owner, key):
        return owner.entry if report.new_sense and _add_sense(sql, owner.entry, report.category) else None
    if entry := _enter(sql, report):
        sql.execute(
            "UPDATE entries SET full_form = ?, new_sense = ?, old_senses = ?, novelty = ?, novelty_score = ?,"
            " detected_at = ?, entered = coalesce(?, entered) WHERE id = ?",
            (
                report.full_form and storable(report.full_form),
                bool(report.new_sense),
                to_json(found.old_senses),
                report.novelty,
                report.novelty_score,
                report.detected_at and report.detected_at.isoformat(),
                report.detected_at and report.detected_at.timestamp(),
                entry,
            ),
        )
        said = entry, storable(report.name), report.category, found.features, found.is_told
        sql.execute("INSERT INTO reports VALUES (?, ?, ?, ?, ?)", said)
    return entry


def _open_categories(sql: sqlite3.Connection, entry: int) -> list[str]:
    """An entry's categories, or none if a person has had the last word on them."""
    query = "SELECT categories FROM entries WHERE id = ? AND status = 'found' AND NOT categories_given"
    row = sql.execute(query, (entry,)).fetchone()
    return msgspec.json.decode(row[0], type=list[str]) if row else []


def _set_categories(sql: sqlite3.Connection, entry: int, categories: list[str]) -> None:
    query = "UPDATE entries SET categories = ? WHERE id = ? RETURNING new_sense"
    if sql.execute(query, (to_json(categories), entry)).fetchone()[0]:
        counts.recount(sql, [entry])
    sql.execute("UPDATE reports SET category = ? WHERE entry = ?", (categories[0], entry))
    bump(sql, "names")


def _add_sense(sql: sqlite3.Connection, entry: int, category: str) -> bool:
    categories = _open_categories(sql, entry)
    if not categories or category in categories:
        return False
    _set_categories(sql, entry, [*categories, category])
    return True


def _take_vote(sql: sqlite3.Connection, entry: int, categories: list[str]) -> None:
    if not sql.execute("SELECT 1 FROM reports WHERE entry = ? AND is_told", (entry,)).fetchone():
        _set_categories(sql, entry, categories)


def _revise(sql: sqlite3.Connection, key: str, revision: Revision) -> None:
    if not (owner := owner_of(sql, key)) or is_linked_spelling(sql, owner, key):
        return
    if revision.category and (old := _open_categories(sql, owner.entry)) and old[0] != revision.category:
        _take_vote(sql, owner.entry, [revision.category, *(c for c in old[1:] if c != revision.category)])
    if (score := revision.novelty_score) is not None:
        query = "UPDATE entries SET novelty = ?, novelty_score = ? WHERE id = ? AND novelty IS NOT NULL"
        sql.execute(query, (novelty_of(score), score, owner.entry))
    if revision.reading:
        (source,) = sql.execute("SELECT reading_source FROM entries WHERE id = ?", (owner.entry,)).fetchone()
        if _TRUST["seen"] > _TRUST[source]:
            query = "UPDATE entries SET reading = ?, reading_source = 'seen' WHERE id = ?"
            sql.execute(query, (revision.reading, owner.entry))
