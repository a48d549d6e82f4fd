"""Taking text out of the file: on request, and when it has been kept for long enough.

SQLite zeroes a deleted row, but when it moves rows between pages it may leave a copy behind. So text is overwritten
where it stands, which moves nothing. Only expiry deletes rows of `texts`; it notes how far it has `rearranged` them,
and erasing a row within that range marks the file as holding `residue`, for `Database.scrub` to rebuild it.
"""

import sqlite3
from collections.abc import Callable, Collection, Sequence
from datetime import date
from random import getrandbits

from msgspec.json import decode

from hatsumimi.kb import counts, queries
from hatsumimi.kb.database import GIVEN, bump, meta, set_meta, to_json
from hatsumimi.kb.posts import ROW_BYTES, State, texts_of
from hatsumimi.kb.records import Keep
from hatsumimi.kb.spellings import storable
from hatsumimi.kb.trend import DAY_NUMBER_SQL, day_number, start_of
from hatsumimi.records import Post
from hatsumimi.text.fold import fold

DEFAULT_KEEP = Keep(bytes=500_000_000)

_ROWS_IN_THREE_PAGES = 2000
_HAS_TEXT = f"state IN ({State.READABLE}, {State.ERASED})"
_IS_EVIDENCE = "EXISTS (SELECT 1 FROM evidence WHERE evidence.post = posts.id)"
_SLACK = 0.02


def withdrawn(sql: sqlite3.Connection, ids: Sequence[str | int], authors: Sequence[str]) -> list[int]:
    """The posts with these ids or authors."""
    found = []
    for column, values in ("id", ids), ("author", authors):
        if values:
            # Only streams that have deletions pay for the index.
            sql.execute(f"CREATE INDEX IF NOT EXISTS texts_by_{column} ON texts ({column})")
            given = to_json([storable(value) if isinstance(value, str) else value for value in values])
            found += [post for (post,) in sql.execute(f"SELECT post FROM texts WHERE {column} {GIVEN}", (given,))]
    return found


def erase(sql: sqlite3.Connection, posts: Collection[int]) -> None:
    """Overwrite the posts' text, ids, authors and addresses. They stay counted."""
    if not posts:
        return
    given = to_json(list(posts))
    shown_by = [entry for (entry,) in sql.execute(f"DELETE FROM evidence WHERE post {GIVEN} RETURNING entry", (given,))]
    if sql.execute("SELECT 1 FROM examples").fetchone():
        texts = {" ".join(text.split()) for _, some in texts_of(sql, posts) for text in some}
        _erase_examples(sql, texts.__contains__)
    _overwrite(sql, posts, State.ERASED)
    counts.recount(sql, shown_by)
    if min(posts) <= meta(sql, "rearranged"):
        set_meta(sql, residue=1)


def forget(sql: sqlite3.Connection, entries: Sequence[int]) -> None:
    """Delete entries, and erase every post in which one of their spellings stands."""
    names = [name for some in queries.spellings_of(sql, entries, retired=True).values() for name in some]
    sql.execute(f"DELETE FROM entries WHERE id {GIVEN}", (to_json(entries),))
    if meta(sql, "posts"):
        from hatsumimi.kb import uses
        from hatsumimi.kb.matching import hashes_of

        erase(sql, list(uses.posts_holding(sql, names)))
        sql.execute(f"DELETE FROM uses WHERE hash {GIVEN}", (to_json(hashes_of(names).tolist()),))
    keys = {*map(fold, names)}
    _erase_examples(sql, lambda text: any(key in fold(text) for key in keys))
    for column in "full_form", "hypernym":
        sql.execute(f"UPDATE entries SET {column} = NULL WHERE {column} {GIVEN}", (to_json(names),))
    # Earlier steps and answers may speak of these entries, and would keep their names in the file.
    sql.execute("DELETE FROM journal")
    sql.execute("DELETE FROM outbox WHERE request IS NOT NULL")
    bump(sql, "names", "decisions")
    set_meta(sql, search=getrandbits(63), residue=1)


def retract(sql: sqlite3.Connection, half_written: Post) -> None:
    """Take back a post that turned out to be the start of a longer one."""
    query = "SELECT post FROM texts CROSS JOIN posts ON posts.id = post WHERE text = ? AND author IS ?"
    query += " AND coalesce(seconds = ?, zone IS NULL) ORDER BY post DESC LIMIT 1"
    time, author = half_written.time, half_written.author
    facts = storable(half_written.text), author and storable(author), time and time.timestamp()
    for (post,) in sql.execute(query, facts).fetchall():
        entries = counts.entries_in(sql, [post])
        erase(sql, [post])
        sql.execute("DELETE FROM uses WHERE post = ?", (post,))
        counts.recount(sql, entries)


def expire(sql: sqlite3.Connection) -> bool:
    """Drop the text that the file no longer keeps, except evidence. Gives whether there was any."""
    keep = decode(meta(sql, "keep"), type=Keep | None) or DEFAULT_KEEP
    posts = _too_old(sql, keep.seconds) if keep.seconds is not None else _too_many(sql, keep.bytes)
    if not posts:
        return False
    given = to_json(posts)
    _overwrite(sql, posts, State.EXPIRED)
    freed = sum(
        size for (size,) in sql.execute(f"DELETE FROM texts WHERE post {GIVEN} RETURNING {ROW_BYTES}", (given,))
    )
    rearranged = max(meta(sql, "rearranged"), min(max(posts) + _ROWS_IN_THREE_PAGES, meta(sql, "posts")))
    set_meta(sql, text_bytes=meta(sql, "text_bytes") - freed, rearranged=rearranged)
    _fold_past_days(sql)
    return True


def _erase_examples(sql: sqlite3.Connection, is_meant: Callable[[str], bool]) -> None:
    if meant := [(example,) for example, text in sql.execute("SELECT id, text FROM examples") if is_meant(text)]:
        sql.executemany("DELETE FROM examples WHERE id = ?", meant)
        bump(sql, "names")
        set_meta(sql, residue=1)


def _overwrite(sql: sqlite3.Connection, ids: Collection[int], state: State) -> None:
    from hatsumimi.kb import sieve

    posts = to_json(list(ids))
    # A use that is there already may be a judgement against the mention.
    is_new = "NOT EXISTS (SELECT 1 FROM uses WHERE post = found.post AND hash = found.hash)"
    query = f"SELECT post, hash, category FROM mentions found WHERE post {GIVEN} AND {is_new}"
    sql.execute(f"INSERT OR IGNORE INTO uses {query}", (posts,))
    sql.execute(f"DELETE FROM mentions WHERE post {GIVEN}", (posts,))
    zeros = ", ".join(
        f"{column} = iif(typeof({column}) = 'text', zeroblob(length(CAST({column} AS BLOB))), {column})"
        for column in ("text", "id", "author", "url")
    )
    sql.execute(f"UPDATE texts SET {zeros} WHERE post {GIVEN}", (posts,))
    sql.execute(f"UPDATE posts SET state = {state}, serial = NULL WHERE id {GIVEN}", (posts,))
    sieve.refresh(sql, ids)


def _too_old(sql: sqlite3.Connection, seconds: float) -> list[int]:
    newest = "SELECT max(seconds) FROM posts WHERE state = ?"
    times = [time for state in State if (time := sql.execute(newest, (state,)).fetchone()[0]) is not None]
    query = f"SELECT id FROM posts WHERE {_HAS_TEXT} AND seconds < ? AND NOT {_IS_EVIDENCE}"
    return [post for (post,) in sql.execute(query, (max(times, default=0) - seconds,))]


def _too_many(sql: sqlite3.Connection, most_bytes: int | None) -> list[int]:
    """The erased posts and then the oldest, until there is some room again."""
    if most_bytes is None or meta(sql, "text_bytes") <= most_bytes:
        return []
    excess, posts = meta(sql, "text_bytes") - most_bytes * (1 - _SLACK), []
    query = f"SELECT post, {ROW_BYTES} FROM posts CROSS JOIN texts ON post = posts.id"
    for state in State.ERASED, State.READABLE:
        for post, size in sql.execute(f"{query} WHERE state = ? AND NOT {_IS_EVIDENCE} ORDER BY seconds", (state,)):
            if excess <= 0:
                break
            posts.append(post)
            excess -= size
    return posts


def _fold_past_days(sql: sqlite3.Connection) -> None:
    """Make one row of a day's expired posts that use the same names, and none of those that use no name."""
    (latest,) = sql.execute(f"SELECT max(seconds) FROM posts WHERE state = {State.EXPIRED}").fetchone()
    is_due = f"state = {State.EXPIRED} AND seconds < {start_of(date.fromordinal(day_number(latest)))}"
    groups = sql.execute(
        f"""SELECT sum(weight), id, min(seconds) FROM (
                SELECT *, (SELECT group_concat(hash || ' ' || category) FROM uses WHERE post = id) AS names
                FROM posts WHERE {is_due})
            WHERE names IS NOT NULL GROUP BY {DAY_NUMBER_SQL}, zone IS NULL, counted_before, names"""
    ).fetchall()
    sql.executemany(f"UPDATE posts SET state = {State.FOLDED}, weight = ? WHERE id = ?", [row[:2] for row in groups])
    sql.execute(f"DELETE FROM uses WHERE post IN (SELECT id FROM posts WHERE {is_due})")
    sql.execute(f"DELETE FROM posts WHERE {is_due}")
