"""Storing each post once, and reading posts back."""

import sqlite3
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime, timedelta, timezone
from enum import IntEnum
from hashlib import blake2b
from itertools import chain
from typing import Any

from msgspec.json import decode, encode

from hatsumimi.kb.database import GIVEN, insert_all, meta, set_meta, to_json
from hatsumimi.kb.spellings import storable
from hatsumimi.records import Post

POST_COLUMNS = "texts.text, texts.id, seconds, zone, texts.author, texts.url"
"""For `post_from`, from `posts` joined with `texts`."""
ROW_BYTES = "length(CAST(text AS BLOB))"

_UTC = timedelta()
_HASH_BITS, _DAY_BITS = 51, 12
_PORTION_CHARS = 300_000
_READABLE_TEXTS = "SELECT post, text FROM texts WHERE typeof(text) = 'text' AND"

Texts = tuple[Sequence[int], Sequence[str]]
"""Some posts' ids, ascending, and their texts."""


class State(IntEnum):
    READABLE = 0
    ERASED = 1
    """Its row of `texts` is overwritten."""
    EXPIRED = 2
    """Its row of `texts` is gone."""
    FOLDED = 3
    """It stands for all the expired posts of its day with the same uses."""


def key_of(post: Post) -> int:
    """What a post is: its second, its author and its text, however that is spaced. Without a time, the last two."""
    second = "" if post.time is None else int(post.time.timestamp() // 1)
    facts = f"{second}\0{post.author or ''}\0{' '.join(post.text.split())}"
    number = int.from_bytes(blake2b(facts.encode("utf-8", "surrogatepass"), digest_size=8).digest())
    if isinstance(second, str):
        return ~(number >> 1)
    # The day leads, so that a night's keys fall on a few pages however many are stored.
    return (second // 86_400 % (1 << _DAY_BITS)) << _HASH_BITS | number >> (64 - _HASH_BITS)


def stored_keys(sql: sqlite3.Connection, keys: Sequence[int]) -> dict[int, int | None]:
    """Those of the keys that are stored, each with its post if discovery has yet to read that."""
    query = "SELECT k.key, undiscovered FROM json_each(?) CROSS JOIN post_keys k ON k.key = value"
    return dict(sql.execute(query, (to_json(keys),)).fetchall())


def insert(sql: sqlite3.Connection, posts: Sequence[Post], keys: Sequence[int], *, discovered: bool) -> range:
    """Store posts that are not stored yet, and give their ids."""
    first, now = meta(sql, "posts") + 1, time.time()
    ids = range(first, first + len(posts))
    times: list[object] = []
    texts: list[object] = []
    for id, post in zip(ids, posts, strict=True):
        when, author, url = post.time, post.author, post.url
        times += (id, when.timestamp(), (when.utcoffset() or _UTC).total_seconds()) if when else (id, now, None)
        texts += id, storable(post.text), _storable_id(post.id), author and storable(author), url and storable(str(url))
    if discovered:
        insert_all(sql, "INSERT INTO post_keys (key)", 1, sorted(keys))
    else:
        insert_all(sql, "INSERT INTO post_keys", 2, [*chain.from_iterable(zip(keys, ids, strict=True))])
    insert_all(sql, "INSERT INTO posts (id, seconds, zone)", 3, times)
    insert_all(sql, "INSERT INTO texts", 5, texts)
    added = sql.execute(f"SELECT total({ROW_BYTES}) FROM texts WHERE post >= ?", (first,)).fetchone()[0]
    set_meta(sql, posts=ids.stop - 1, text_bytes=meta(sql, "text_bytes") + int(added))
    return ids


def by_id(sql: sqlite3.Connection, ids: Collection[int]) -> dict[int, Post]:
    """Those whose text is there."""
    rows = sql.execute(
        f"SELECT post, {POST_COLUMNS} FROM json_each(?) CROSS JOIN posts ON posts.id = value"
        f" CROSS JOIN texts ON post = posts.id WHERE state = {State.READABLE}",
        (to_json(list(ids)),),
    )
    return {id: post_from(*columns) for id, *columns in rows}


def latest_before(sql: sqlite3.Connection, before: int) -> dict[int, Post]:
    query = "SELECT post FROM texts WHERE post < ? AND typeof(text) = 'text' ORDER BY post DESC LIMIT 500"
    return by_id(sql, [post for (post,) in sql.execute(query, (before,))])


def by_serial(sql: sqlite3.Connection, serial: int) -> Post | None:
    query = f"SELECT {POST_COLUMNS} FROM posts CROSS JOIN texts ON post = posts.id WHERE serial = ?"
    row = sql.execute(query, (serial,)).fetchone()
    return row and post_from(*row)


def texts_after(sql: sqlite3.Connection, after: int) -> Iterator[Texts]:
    """The readable posts that arrived after one."""
    return _in_portions(sql.execute(f"{_READABLE_TEXTS} post > ? ORDER BY post", (after,)))


def texts_of(sql: sqlite3.Connection, ids: Iterable[int]) -> Iterator[Texts]:
    return _in_portions(sql.execute(f"{_READABLE_TEXTS} post {GIVEN} ORDER BY post", (to_json(list(ids)),)))


def _in_portions(rows: sqlite3.Cursor) -> Iterator[Texts]:
    count = 50
    while portion := rows.fetchmany(count):
        ids, texts = zip(*portion, strict=True)
        yield ids, texts
        count = max(1, min(4 * count, len(ids) * _PORTION_CHARS // (sum(map(len, texts)) + len(ids))))


def post_from(text: str, id: Any, seconds: float, zone: int | None, author: str | None, url: str | None) -> Post:
    return Post(text, decode(id) if isinstance(id, bytes) else id, time_from(seconds, zone), author, url)


def time_from(seconds: float, zone: int | None) -> datetime | None:
    if zone is None:
        return None
    return datetime.fromtimestamp(0, timezone(timedelta(seconds=zone))) + timedelta(seconds=seconds)


def _storable_id(id: object) -> object:
    if isinstance(id, str):
        return storable(id)
    return id if id is None or (type(id) is int and abs(id) < 2**63) else encode(id, enc_hook=str)
