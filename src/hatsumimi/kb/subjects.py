"""Watched entries: what people have said of them, and whether their posts were judged by just that."""

import sqlite3
from hashlib import blake2b
from pathlib import Path

from msgspec.json import decode, encode

from hatsumimi.categories import Category, default_categories
from hatsumimi.errors import HatsumimiError
from hatsumimi.kb.database import GIVEN, meta, to_json
from hatsumimi.kb.posts import State
from hatsumimi.records import Subject
from hatsumimi.text.fold import fold

MAX_EXAMPLES, MAX_EXAMPLE_CHARS = 1000, 100_000

_FAMILY = "entry IN (SELECT id FROM entries WHERE id = ?1 OR merged_into = ?1)"
_COLUMNS = {
    "text": ("post", "本文", "テキスト", "投稿", "投稿内容"),
    "about": ("label", "answer", "該当", "判定", "正解"),
}
_ANSWERS = {
    **dict.fromkeys(("true", "1", "yes", "y", "はい", "○", "〇", "◯", "o", "該当"), True),
    **dict.fromkeys(("false", "0", "no", "n", "いいえ", "×", "✕", "x", "非該当"), False),
}


def subject_of(sql: sqlite3.Connection, head: int) -> Subject:
    query = "SELECT name, json_extract(categories, '$[0]'), coalesce(about, '') FROM entries WHERE id = ?"
    name, category, about = sql.execute(query, (head,)).fetchone()
    query = f"SELECT key, min(spelling) FROM spellings WHERE {_FAMILY} AND NOT retired GROUP BY key ORDER BY key"
    spellings = dict(sql.execute(query, (head,)).fetchall())
    excluded = []
    # An alias stands as it was given, whatever spellings the posts have added since.
    for key, alias, status in sql.execute(
        f"SELECT key, name, status FROM aliases WHERE {_FAMILY} ORDER BY 1, 2", (head,)
    ):
        if key in spellings:
            spellings[key] = alias
        elif status == "rejected":
            excluded.append(alias)
    spellings.pop(fold(name), None)
    query = f"SELECT text, about FROM examples WHERE {_FAMILY} ORDER BY entry = ?1, text"
    examples = {text: bool(is_about) for text, is_about in sql.execute(query, (head,))}
    categories = decode(meta(sql, "categories"), type=list[Category]) or default_categories()
    group = next(known.group for known in categories if known.key == category)
    return Subject((name, *spellings.values()), category, group, about, tuple(excluded), tuple(examples.items()))


def watched(sql: sqlite3.Connection) -> dict[int, Subject]:
    query = "SELECT id FROM entries WHERE about IS NOT NULL AND merged_into IS NULL AND status != 'rejected'"
    return {head: subject_of(sql, head) for (head,) in sql.execute(query).fetchall()}


def unsettle_changed(sql: sqlite3.Connection) -> None:
    """Have the posts searched afresh for each entry that is newly watched, no longer, or described otherwise."""
    now = {head: blake2b(encode(subject), digest_size=8).digest() for head, subject in watched(sql).items()}
    then = {head: (digest, decode(hashes)) for head, digest, hashes in sql.execute("SELECT * FROM judged")}
    for head in now.keys() | then.keys():
        digest, hashes = then.get(head, (None, []))
        if digest == now.get(head):
            continue
        is_readable = f"(SELECT state FROM posts WHERE id = post) = {State.READABLE}"
        sql.execute(f"DELETE FROM uses WHERE hash {GIVEN} AND {is_readable}", (to_json(hashes),))
        query = f"UPDATE spellings SET hash = NULL WHERE {_FAMILY} OR hash IN (SELECT value FROM json_each(?2))"
        sql.execute(query, (head, to_json(hashes)))
        sql.execute("DELETE FROM judged WHERE entry = ?", (head,))
        if head in now:
            sql.execute("INSERT INTO judged VALUES (?, ?, '[]')", (head, now[head]))


def note_judged(sql: sqlite3.Connection, head: int) -> list[int]:
    """Record the hashes under which an entry's judgement is stored, and give them."""
    hashes = [hash for (hash,) in sql.execute(f"SELECT DISTINCT hash FROM spellings WHERE {_FAMILY} AND hash", (head,))]
    sql.execute("UPDATE judged SET hashes = ? WHERE entry = ?", (to_json(hashes), head))
    return hashes


def read_examples(path: Path | str, encoding: str | None = None) -> list[tuple[str, bool]]:
    """Rows of text and about. A row without an answer is passed over."""
    from hatsumimi.sources import read_table

    examples = []
    for line, cells in read_table(path, _COLUMNS, encoding=encoding):
        if answer := fold(cells["about"]):
            if answer not in _ANSWERS:
                raise HatsumimiError(f"{path}:{line}: `about` is {cells['about'][:20]!r}; write true or false")
            examples.append((cells["text"], _ANSWERS[answer]))
    if not examples:
        raise HatsumimiError(f"{path}: no answers; give rows of `text` and `about`, which is true or false")
    return examples
