"""Several sources as one stream."""

import heapq
from collections.abc import Callable, Sequence
from contextlib import closing
from math import inf

from hatsumimi.records import Post
from hatsumimi.sources.background import Background
from hatsumimi.sources.base import Batch, Batches, Source


class _Backlog:
    """What a followed file holds already, which takes its turn like any file."""

    live = False
    size: int | None = None

    def __init__(self, batches: Batches) -> None:
        self._batches = batches

    def batches(self) -> Batches:
        for batch in self._batches:
            yield batch
            if batch.caught_up:
                return


def in_order(sources: Sequence[Source]) -> Batches:
    """One source after another, then the live ones as their posts arrive."""
    return _then_live(sources, _chained)


def by_time(sources: Sequence[Source]) -> Batches:
    """Always the earliest of the sources' next posts, then the live ones as their posts arrive.

    Each source keeps its own order, and ties go to the earlier source. The choice depends only on the next
    posts, so a resumed run takes the same order as an unbroken one.
    """
    return _then_live(sources, _merged)


def _then_live(sources: Sequence[Source], combine: Callable[[list[Source]], Batches]) -> Batches:
    live = {source: source.batches() for source in sources if source.live}
    at_rest = [source for source in sources if not source.live or source.size is not None]
    yield from combine([_Backlog(live[source]) if source.live else source for source in at_rest])
    with Background(live.values(), ahead=4) as arriving:
        yield from arriving


def _chained(sources: list[Source]) -> Batches:
    for source in sources:
        yield from source.batches()


def seconds_of(post: Post) -> float:
    """A sort key under which a post without a time waits for nothing."""
    return post.time.timestamp() if post.time else -inf


def _start_of(source: Source) -> float:
    """When to open a source. Files wait closed for their turn, since a folder may hold thousands."""
    if source.size is None:
        return -inf
    with closing(source.batches()) as batches:
        return next((seconds_of(batch.posts[0]) for batch in batches if batch.posts), -inf)


def _merged(sources: list[Source]) -> Batches:
    if len(sources) == 1:
        yield from sources[0].batches()
        return
    streams = [source.batches() for source in sources]
    heap = sorted((_start_of(source), index) for index, source in enumerate(sources))
    current: dict[int, Batch] = {}
    taken: dict[int, int] = {}
    merged = Batch()
    while heap:
        index = heap[0][1]
        if index not in current:
            if (batch := next(streams[index], None)) is None:
                heapq.heappop(heap)
            elif batch.posts:
                current[index], taken[index] = batch, 0
                heapq.heapreplace(heap, (seconds_of(batch.posts[0]), index))
            else:
                merged.absorb(batch)
            continue
        batch = current[index]
        merged.posts.append(batch.posts[taken[index]])
        taken[index] += 1
        if taken[index] < len(batch.posts):
            heapq.heapreplace(heap, (seconds_of(batch.posts[taken[index]]), index))
            continue
        # Hand over before reading on, which may block.
        merged.absorb(current.pop(index))
        for other, cut in current.items():
            if taken[other] and cut.positions_after:
                merged.positions |= cut.positions_after(taken[other])
        yield merged
        merged = Batch()
    yield merged
