"""Making a watched entry's uses those that its judge finds, in place of those of its spellings."""

import sqlite3
from collections.abc import Iterable
from functools import lru_cache

from hatsumimi.kb import posts, subjects
from hatsumimi.kb.database import GIVEN, to_json
from hatsumimi.kb.matching import bundled_model, hashes_of
from hatsumimi.kb.records import ORDINARY, UNTYPED
from hatsumimi.records import Subject
from hatsumimi.watching.judge import Watch


@lru_cache(256)
def watch_of(subject: Subject) -> Watch:
    return Watch(subject, bundled_model())


def judge(sql: sqlite3.Connection, head: int, watch: Watch, portions: Iterable[posts.Texts]) -> None:
    """For posts that have been searched for its spellings."""
    hashes = subjects.note_judged(sql, head)
    (main,) = hashes_of(watch.subject.spellings[:1]).tolist()
    is_readable = f"(SELECT state FROM posts WHERE id = post) = {posts.State.READABLE}"
    for ids, texts in portions:
        sql.execute(
            f"UPDATE OR REPLACE uses SET category = {ORDINARY}"
            f" WHERE hash {GIVEN} AND post BETWEEN ? AND ? AND {is_readable}",
            (to_json(hashes), ids[0], ids[-1]),
        )
        found = [(post, uses[0].name) for post, uses in zip(ids, watch.uses(texts), strict=True) if uses]
        # A well-known alias that the entry lacks counts under its main name.
        used = [hash if hash in hashes else main for hash in hashes_of([name for _, name in found]).tolist()]
        rows = [(post, hash) for (post, _), hash in zip(found, used, strict=True)]
        sql.executemany(f"DELETE FROM uses WHERE post = ? AND hash = ? AND category = {ORDINARY}", rows)
        sql.executemany(f"INSERT INTO uses VALUES (?, ?, {UNTYPED})", rows)
