"""Storing what `discover` found."""

import sqlite3
import time
from collections.abc import Sequence
from typing import get_args

import msgspec

from hatsumimi.kb.database import bump, to_json
from hatsumimi.kb.records import Checkpoint, Found, ReadingSource, Sighting
from hatsumimi.kb.spellings import add_spellings, owner_of, storable
from hatsumimi.kb.trend import add_heat, day_of
from hatsumimi.records import Evidence, NewName
from hatsumimi.text.fold import fold

FIRST_EVIDENCE = 5
LATEST_EVIDENCE = 5
MAX_EVIDENCE_CHARS = 1000

_TRUST = {source: rank for rank, source in enumerate((None, *get_args(ReadingSource)))}


def store(sql: sqlite3.Connection, checkpoint: Checkpoint) -> list[NewName]:
    news = [found.report for found in checkpoint.found if _store_report(sql, found)]
    for key, sighting in checkpoint.sightings.items():
        _store_sighting(sql, storable(key), sighting)
    state = checkpoint.state.items()
    sql.executemany("DELETE FROM detector WHERE key = ?", [(key,) for key, blob in state if blob is None])
    sql.executemany("REPLACE INTO detector VALUES (?, ?)", [row for row in state if row[1] is not None])
    positions = [(source, to_json(position)) for source, position in checkpoint.positions.items()]
    sql.executemany("REPLACE INTO positions VALUES (?, ?)", positions)
    hashes = to_json(sorted(checkpoint.post_hashes))
    sql.execute("INSERT OR IGNORE INTO counted_posts SELECT value FROM json_each(?)", (hashes,))
    sql.executemany("DELETE FROM evidence WHERE post = ?", [(_post_id(post),) for post in checkpoint.deleted_posts])
    sql.executemany("DELETE FROM evidence WHERE author = ?", [(storable(a),) for a in checkpoint.deleted_authors])
    return news


def _store_report(sql: sqlite3.Connection, found: Found) -> bool:
    report = found.report
    name = storable(report.name)
    if owner := owner_of(sql, fold(name)):
        # Its posts are being counted as sightings already.
        return report.new_sense and _add_sense(sql, owner.head, report.category)
    if sql.execute("SELECT 1 FROM spellings WHERE key = ?", (fold(name),)).fetchone():
        return False  # A boundary that a person has mended.
    entry = sql.execute(
        "INSERT INTO entries (name, categories, status, score, full_form, new_sense, reasons, first_seen, detected_at,"
        " entered) VALUES (?, ?, 'found', ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        (
            name,
            to_json([report.category]),
            float(report.score),
            report.full_form and storable(report.full_form),
            bool(report.new_sense),
            to_json(report.reasons),
            report.first_seen and report.first_seen.isoformat(),
            report.detected_at and report.detected_at.isoformat(),
            report.detected_at.timestamp() if report.detected_at else time.time(),
        ),
    ).fetchone()[0]
    sql.execute("INSERT INTO reports VALUES (?, ?, ?, ?)", (entry, name, report.category, found.features))
    add_spellings(sql, entry, [name])
    first_sighting = Sighting(
        days=found.days or {(day_of(report.detected_at), report.category): report.count},
        variants=report.variants,
        evidence=report.evidence,
        ordinary_count=found.ordinary_count,
        hypernym=report.hypernym,
        reading=report.reading,
        reading_source=report.reading_source,
    )
    _store_sighting(sql, fold(name), first_sighting)
    bump(sql, "names")
    return True


def _open_categories(sql: sqlite3.Connection, entry: int) -> list[str]:
    """An entry's categories, or none if a person has had the last word on them."""
    query = "SELECT categories FROM entries WHERE id = ? AND status = 'found' AND NOT categories_given"
    row = sql.execute(query, (entry,)).fetchone()
    return msgspec.json.decode(row[0], type=list[str]) if row else []


def _set_categories(sql: sqlite3.Connection, entry: int, categories: list[str]) -> None:
    sql.execute("UPDATE entries SET categories = ? WHERE id = ?", (to_json(categories), entry))
    sql.execute("UPDATE reports SET category = ? WHERE entry = ?", (categories[0], entry))
    bump(sql, "names")


def _add_sense(sql: sqlite3.Connection, entry: int, category: str) -> bool:
    categories = _open_categories(sql, entry)
    if not categories or category in categories:
        return False
    _set_categories(sql, entry, [*categories, category])
    return True


def _store_sighting(sql: sqlite3.Connection, key: str, sighting: Sighting) -> None:
    owner = owner_of(sql, key)
    if owner is None:
        return
    entry, head = owner
    days = [(entry, day.toordinal(), category, int(n)) for (day, category), n in sighting.days.items() if n]
    sql.executemany(
        "INSERT INTO days VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count", days
    )
    for total in {entry, head}:
        (heat,) = sql.execute("SELECT heat FROM entries WHERE id = ?", (total,)).fetchone()
        heat = add_heat(heat, [(day, posts) for _, day, _, posts in days])
        sql.execute(
            "UPDATE entries SET count = count + ?, heat = ?, ordinary_count = ordinary_count + ?,"
            " hypernym = coalesce(?, hypernym) WHERE id = ?",
            (
                sum(posts for *_, posts in days),
                heat,
                int(sighting.ordinary_count),
                storable(sighting.hypernym) if sighting.hypernym and total == entry else None,
                total,
            ),
        )
    if sighting.variants and add_spellings(sql, entry, sighting.variants):
        bump(sql, "names")
    if sighting.category and (old := _open_categories(sql, entry)) and old[0] != sighting.category:
        _set_categories(sql, entry, [sighting.category, *(c for c in old[1:] if c != sighting.category)])
    if sighting.reading:
        _improve_reading(sql, entry, sighting.reading, sighting.reading_source or "guessed")
    if sighting.evidence:
        _add_evidence(sql, entry, sighting.evidence)


def _improve_reading(sql: sqlite3.Connection, entry: int, reading: str, source: ReadingSource) -> None:
    (old_source,) = sql.execute("SELECT reading_source FROM entries WHERE id = ?", (entry,)).fetchone()
    if _TRUST[source] > _TRUST[old_source]:
        sql.execute("UPDATE entries SET reading = ?, reading_source = ? WHERE id = ?", (reading, source, entry))


def _add_evidence(sql: sqlite3.Connection, entry: int, posts: Sequence[Evidence]) -> None:
    """Keep the first and the latest posts: the same ones, wherever the checkpoints fall."""
    (name,) = sql.execute("SELECT name FROM entries WHERE id = ?", (entry,)).fetchone()
    kept = [row[0] for row in sql.execute("SELECT id FROM evidence WHERE entry = ? ORDER BY id", (entry,))]
    room = max(0, FIRST_EVIDENCE - len(kept))
    latest = posts[room:][-LATEST_EVIDENCE:]
    replaceable = kept[FIRST_EVIDENCE:]
    dropped = replaceable[: max(0, len(replaceable) + len(latest) - LATEST_EVIDENCE)]
    sql.executemany("DELETE FROM evidence WHERE id = ?", [(row,) for row in dropped])
    sql.executemany(
        "INSERT INTO evidence (entry, post, time, text, author, url) VALUES (?, ?, ?, ?, ?, ?)",
        [
            (
                entry,
                _post_id(post.id),
                post.time and post.time.isoformat(),
                storable(_around(name, post.text)),
                post.author and storable(post.author),
                post.url and storable(post.url),
            )
            for post in (*posts[:room], *latest)
        ],
    )


def _post_id(post: str | int | None) -> str:
    return to_json(storable(post) if isinstance(post, str) else post)


def _around(name: str, text: str) -> str:
    if len(text) <= MAX_EVIDENCE_CHARS:
        return text
    start = max(0, text.find(name) - MAX_EVIDENCE_CHARS // 2)
    return text[start : start + MAX_EVIDENCE_CHARS]
