"""Keeping `uses` whole: new posts are searched for every spelling, and all posts for a new spelling."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from random import getrandbits

import numpy as np

from hatsumimi.kb import counts, judging, posts, sieve, subjects
from hatsumimi.kb.database import bump, insert_all, meta, set_meta, to_json
from hatsumimi.kb.matching import Matcher, are_plain, hashes_of
from hatsumimi.kb.records import ORDINARY
from hatsumimi.kb.spellings import checked_name, is_a_name, storable
from hatsumimi.records import Post
from hatsumimi.text.native import Array

_NAMES_AT_A_TIME = 100_000


def store_mentions(sql: sqlite3.Connection, ids: Sequence[int], given: Sequence[Post], mentions: Array) -> None:
    """From rows of (index among the posts, start, end, category, score in thousandths)."""
    names = [given[post].text[start:end] for post, start, end in mentions[:, :3].tolist()]
    rows = np.column_stack([np.asarray(ids, np.int64)[mentions[:, 0]], mentions[:, 1:], hashes_of(names)])
    insert_all(
        sql, "INSERT OR IGNORE INTO mentions (post, start, stop, category, score, hash)", 6, rows.ravel().tolist()
    )


class Searcher:
    """Remembers its matcher for as long as the file's spellings stay the same."""

    def __init__(self) -> None:
        self._version: int | None = None
        self._matcher: Matcher | None = None

    def count_posts(self, sql: sqlite3.Connection, after: int) -> None:
        """Count the posts that arrived after one."""
        sieve.extend(sql)
        if self._version != (version := meta(sql, "search")):
            rows = sql.execute("SELECT spelling, is_plain FROM spellings WHERE hash IS NOT NULL GROUP BY hash")
            columns = list(zip(*rows, strict=True))
            self._version, self._matcher = version, Matcher(*columns) if columns else None
        if self._matcher:
            _search(sql, self._matcher, posts.texts_after(sql, after))
            for head, subject in subjects.watched(sql).items():
                judging.judge(sql, head, judging.watch_of(subject), posts.texts_after(sql, after))
            counts.add_posts(sql, after)


def count_new_spellings(sql: sqlite3.Connection) -> None:
    """Give each spelling that has not been searched for its whole history."""
    if not meta(sql, "posts"):
        return
    subjects.unsettle_changed(sql)
    query = "SELECT spelling, coalesce(merged_into, id) FROM spellings CROSS JOIN entries ON id = entry"
    if not (new := sql.execute(f"{query} WHERE hash IS NULL").fetchall()):
        return
    names, is_plain = [name for name, _ in new], []
    for first in range(0, len(names), _NAMES_AT_A_TIME):
        some = names[first : first + _NAMES_AT_A_TIME]
        hashes, plain = hashes_of(some).tolist(), are_plain(some).tolist()
        rows = zip(hashes, plain, some, strict=True)
        sql.executemany("UPDATE spellings SET hash = ?, is_plain = ? WHERE spelling = ?", rows)
        is_plain += plain
    # Random, so that a version that was rolled back never comes again.
    set_meta(sql, search=getrandbits(63))
    _search(sql, Matcher(names, is_plain), sieve.texts_that_may_hold(sql, names))
    heads = {head for _, head in new}
    for head, subject in subjects.watched(sql).items():
        if head in heads:
            watch = judging.watch_of(subject)
            judging.judge(sql, head, watch, sieve.texts_that_may_hold(sql, watch.spellings))
    counts.recount(sql, heads)


def posts_holding(sql: sqlite3.Connection, names: Sequence[str]) -> Iterator[int]:
    """The readable posts in which any of the strings stands, as a name or not."""
    matcher = Matcher(names, [False] * len(names))
    for ids, texts in sieve.texts_that_may_hold(sql, names):
        yield from (ids[text] for text in matcher.texts_with_any(texts))


def _search(sql: sqlite3.Connection, matcher: Matcher, portions: Iterable[posts.Texts]) -> None:
    written: set[tuple[str, int]] = set()
    for ids, texts in portions:
        uses = matcher.uses(texts, partial(_mentions_in, sql, np.array(ids)))
        rows = np.column_stack([np.array(ids)[uses.text], uses.hash, uses.category])
        rows = rows[np.lexsort(rows.T[::-1])]
        is_new = np.diff(rows, axis=0, prepend=-1).any(axis=1)
        insert_all(sql, "INSERT OR IGNORE INTO uses", 3, rows[is_new].ravel().tolist())
        text, start, end, hashes, category = (column.tolist() for column in uses)
        places = zip(text, start, end, hashes, category, strict=True)
        written |= {(texts[index][first:stop], hash) for index, first, stop, hash, kind in places if kind != ORDINARY}
    query = "SELECT value FROM json_each(?) CROSS JOIN spellings ON spelling = value"
    known = {spelling for (spelling,) in sql.execute(query, (to_json([storable(name) for name, _ in written]),))}
    variants = sql.executemany(
        "INSERT OR IGNORE INTO spellings SELECT ?1, key, entry, 0, hash, is_plain FROM spellings"
        " WHERE hash = ?2 AND NOT retired LIMIT 1",
        sorted((checked_name(name), hash) for name, hash in written if name not in known and is_a_name(name)),
    )
    if variants.rowcount > 0:
        bump(sql, "names")


def _mentions_in(sql: sqlite3.Connection, ids: Array, texts: Array) -> Array:
    rows = sql.execute(
        "SELECT post, start, stop, hash, category FROM json_each(?) CROSS JOIN mentions ON post = value",
        (to_json(ids[texts].tolist()),),
    )
    mentions = np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, 5)
    mentions[:, 0] = np.searchsorted(ids, mentions[:, 0])
    return mentions[np.lexsort((mentions[:, 1], mentions[:, 0]))]
