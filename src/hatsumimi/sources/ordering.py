"""Turns a file that is sorted newest first."""

from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise

from hatsumimi.sources.base import Batch, Batches, Problem
from hatsumimi.sources.spool import Spool

_FALLS_PER_RISE = 3
"""A newest-first export may have a pinned post or a few out of place."""


def oldest_first(batches: Iterator[Batch]) -> Batches:
    """Pass the batches on, backwards if their times fall. A file whose first times rise is not read ahead."""
    rises = falls = 0
    ends: list[datetime] = []
    with Spool() as spool:
        for batch in batches:
            times = [post.time for post in batch.posts if post.time]
            for earlier, later in pairwise(ends[-1:] + times):
                rises += earlier < later
                falls += earlier > later
            # The second time as well, since the first may be an old post pinned to the top.
            ends = (ends + times)[:2] + (ends + times)[-1:]
            if batch.caught_up or rises * _FALLS_PER_RISE > falls or (batch.posts and not ends):
                break
            spool.append(batch)
        else:
            batch = Batch()
        if ends and falls >= rises * _FALLS_PER_RISE and max(ends[:2]) > ends[-1]:
            # Such a file grows at its top, so there is no end to follow.
            yield from map(_turned, spool.replay(backwards=True))
            return
        yield from spool.replay()
    yield batch
    yield from batches


def _turned(batch: Batch) -> Batch:
    batch.posts.reverse()
    batch.problems = [Problem(problem.message, len(batch.posts) - problem.posts_before) for problem in batch.problems]
    return batch
