"""Bringing a file of format 1, which kept totals and no posts, up to the present format."""

import sqlite3
import time
from datetime import datetime

import msgspec

from hatsumimi.kb import counts, detector_state, posts
from hatsumimi.kb.database import schema, set_meta
from hatsumimi.kb.spellings import add_spellings
from hatsumimi.names import fits_reading, reading_of, spelling_key, statements_in
from hatsumimi.names.short_forms import abbreviates
from hatsumimi.records import Post
from hatsumimi.sources import load_json, without_secrets
from hatsumimi.text.fold import fold

_EVIDENCE_CHARS = 1000
# The bytes in a saved row of each of the detector's tables, and which of them make up today's row. The hours of posts
# are no longer kept, and the counts of the newer cues (None) begin at zero.
_ROWS: dict[str, tuple[int, list[int | None]]] = {
    "candidates": (380, [*range(180), *[None] * 32, *range(180, 200), *range(232, 380)]),
    "seedlings": (52, [*range(52)]),
}
_ENTRY_COLUMNS = (
    "id, name, categories, categories_given, status, score, reading, reading_source, hypernym, full_form, new_sense,"
    " reasons, first_seen, detected_at, entered, listed_day, merged_into, count, heat, ordinary_count"
)
_COPY = f"""
    REPLACE INTO meta SELECT * FROM old_meta;
    INSERT INTO entries ({_ENTRY_COLUMNS}) SELECT {_ENTRY_COLUMNS} FROM old_entries;
    DELETE FROM sqlite_sequence WHERE name IN ('entries', 'journal');
    INSERT INTO sqlite_sequence SELECT substr(name, 5), seq FROM sqlite_sequence WHERE name LIKE 'old%';
    INSERT INTO reports SELECT *, 0 FROM old_reports;
    INSERT INTO spellings (spelling, key, entry, retired) SELECT spelling, fold(spelling), entry, retired
        FROM old_spellings;
    INSERT INTO journal SELECT * FROM old_journal;
    INSERT INTO titles SELECT * FROM old_titles;
    INSERT INTO format_1_entries SELECT id, coalesce(merged_into, id), first_seen, ordinary_count FROM old_entries
        WHERE count + ordinary_count OR first_seen IS NOT NULL;
    INSERT INTO format_1_days SELECT * FROM old_days;
    INSERT INTO format_1_wordings SELECT hash FROM old_counted_posts;
    INSERT OR IGNORE INTO positions SELECT without_secrets(source), position FROM old_positions
        WHERE source LIKE 'jetstream:%';
"""


def migrate(sql: sqlite3.Connection) -> None:
    """Begins a transaction, and leaves it for the caller to commit. Foreign keys must be off."""
    objects = sql.execute("SELECT type, name FROM sqlite_schema WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite%'")
    named = [(kind, name) for kind, name in objects.fetchall() if _is_ours(kind, name)]
    tables = [name for kind, name in named if kind == "table"]
    set_aside = [f"DROP INDEX {name};" for kind, name in named if kind == "index"]
    set_aside += [f"ALTER TABLE {name} RENAME TO old_{name};" for name in tables]
    sql.create_function("fold", 1, fold)
    sql.create_function("without_secrets", 1, without_secrets)
    sql.executescript(f"BEGIN IMMEDIATE; {''.join(set_aside)} {schema()} {_COPY}")

    stored: dict[int, int] = {}
    _move_detector(sql, stored)
    _move_evidence(sql, stored)
    _judge_descriptions(sql)
    counts.recount(sql, [entry for (entry,) in sql.execute("SELECT entry FROM format_1_entries")])
    for name in tables:
        sql.execute(f"DROP TABLE old_{name}")
    # The old pages may hold stray copies of text and of feeds' keys.
    set_meta(sql, residue=1)


def _is_ours(kind: str, name: str) -> bool:
    """A user may have added tables of their own."""
    tables = [
        "meta",
        "entries",
        "reports",
        "spellings",
        "days",
        "evidence",
        "journal",
        "detector",
        "positions",
        "counted_posts",
        "titles",
    ]
    return (name if kind == "table" else name.partition("_by_")[0]) in tables


def _move_detector(sql: sqlite3.Connection, stored: dict[int, int]) -> None:
    for key, data in sql.execute("SELECT key, state FROM old_detector"):
        if key.startswith("posts/"):
            for serial, fields in load_json(data):
                post = _store(sql, msgspec.convert(fields, Post), time.time(), stored)
                sql.execute("UPDATE posts SET serial = ? WHERE id = ?", (serial, post))
            continue
        if (table := key.partition("/")[0]) in _ROWS:
            width, places = _ROWS[table]
            data = b"".join(bytes(len(data) // width) if place is None else data[place::width] for place in places)
        elif key == "progress":
            progress = msgspec.json.decode(data, type=dict)
            latest = progress["latest"] if progress["latest"] < time.time() + 86_400 * 7 else time.time()
            set_meta(sql, format_1_until=latest)
            data = msgspec.json.encode(progress | {"version": 3, "latest": latest})
        detector_state.save(sql, {key: data})


def _move_evidence(sql: sqlite3.Connection, stored: dict[int, int]) -> None:
    for entry, id, when, text, author, url, entered in sql.execute(
        "SELECT entry, post, time, text, author, url, entered FROM old_evidence e"
        " CROSS JOIN old_entries ON old_entries.id = entry ORDER BY e.id"
    ):
        given = Post(text, msgspec.json.decode(id), when and datetime.fromisoformat(when), author, url)
        is_new = posts.key_of(given) not in stored
        post = _store(sql, given, entered, stored)
        if is_new and len(text) == _EVIDENCE_CHARS:  # Cut from a post that may be read again whole.
            sql.execute("UPDATE posts SET weight = 0 WHERE id = ?", (post,))
        sql.execute("INSERT OR IGNORE INTO evidence VALUES (?, ?)", (entry, post))


def _judge_descriptions(sql: sqlite3.Connection) -> None:
    """Format 1 took any X（Y） for an abbreviation and any kana in brackets for a reading, and guessed few readings."""
    query = "SELECT id, name, json_extract(categories, '$[0]'), reading, reading_source, full_form FROM entries"
    for entry, name, category, reading, source, full_form in sql.execute(query).fetchall():
        if full_form and not _is_full_form(sql, entry, name, full_form):
            sql.execute("UPDATE entries SET full_form = NULL WHERE id = ?", (entry,))
        elif full_form:
            row = entry, fold(full_form), full_form, "stated_short"
            is_free = len(name) > 2 and add_spellings(sql, entry, [full_form])
            status, score = ("linked", 0.95) if is_free else ("suggested", 0.85)
            sql.execute("INSERT INTO aliases VALUES (?1, ?2, ?3, ?5, ?4, ?6, '[]')", (*row, status, score))
        if source is None or (source == "seen" and not fits_reading(name, reading)):
            guess = reading_of(name, category)
            query = "UPDATE entries SET reading = ?, reading_source = ? WHERE id = ?"
            sql.execute(query, (guess, guess and "guessed", entry))


def _is_full_form(sql: sqlite3.Connection, entry: int, name: str, full_form: str) -> bool:
    texts = sql.execute("SELECT text FROM old_evidence WHERE entry = ?", (entry,))
    stated = {
        (fold(long), fold(short)) for (text,) in texts for long, short, how in statements_in(text) if how != "former"
    }
    is_spelling = spelling_key(name) == spelling_key(full_form)
    return is_spelling or abbreviates(name, full_form) or (fold(full_form), fold(name)) in stated


def _store(sql: sqlite3.Connection, post: Post, read_at: float, stored: dict[int, int]) -> int:
    key = posts.key_of(post)
    if key not in stored:
        post.id = without_secrets(post.id) if isinstance(post.id, str) else post.id
        post.url = post.url and without_secrets(post.url)
        (stored[key],) = posts.insert(sql, [post], [key], discovered=True)
        query = "UPDATE posts SET counted_before = 1, seconds = iif(zone IS NULL, ?, seconds) WHERE id = ?"
        sql.execute(query, (read_at, stored[key]))
    return stored[key]
