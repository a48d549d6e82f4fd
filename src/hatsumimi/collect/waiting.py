"""Documents that wait in a temporary file until their names are registered."""

import pickle
import sqlite3
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from hatsumimi.kb.posts import key_of
from hatsumimi.records import Post
from hatsumimi.text.native import Array

_CHARS_AT_A_TIME, _POSTS_AT_A_TIME = 4_000_000, 50_000
_MENTION_BYTES = 5 * 4


class Waiting:
    def __init__(self) -> None:
        self._sql = sqlite3.connect("")
        self._sql.execute("CREATE TABLE posts (seconds, key, post, mentions)")

    def close(self) -> None:
        self._sql.close()

    def add(self, posts: Sequence[Post], mentions: Array) -> None:
        """With the mentions as `KnowledgeBase.store_posts` takes them, in order."""
        bounds = pairwise(np.searchsorted(mentions[:, 0], np.arange(len(posts) + 1)).tolist())
        rows = (
            (post.time and post.time.timestamp(), key_of(post), pickle.dumps(post), mentions[first:stop].tobytes())
            for post, (first, stop) in zip(posts, bounds, strict=True)
        )
        self._sql.executemany("INSERT INTO posts VALUES (?, ?, ?, ?)", rows)

    def portions(self) -> Iterator[tuple[list[Post], Array]]:
        """Oldest first, in one order however they came, since ties between aliases go to the earlier post."""
        self._sql.execute("CREATE INDEX by_time ON posts (seconds, key)")
        rows = self._sql.execute("SELECT post, mentions FROM posts ORDER BY seconds, key")
        while True:
            posts: list[Post] = []
            packed, chars = [], 0
            while chars < _CHARS_AT_A_TIME and len(posts) < _POSTS_AT_A_TIME and (row := rows.fetchone()):
                posts.append(pickle.loads(row[0]))
                packed.append(row[1])
                chars += len(posts[-1].text)
            if not posts:
                return
            mentions = np.frombuffer(bytearray().join(packed), np.int32).reshape(-1, 5)
            mentions[:, 0] = np.repeat(np.arange(len(posts)), [len(its) // _MENTION_BYTES for its in packed])
            yield posts, mentions
