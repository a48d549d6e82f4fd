"""Several sources as one stream."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, starmap, takewhile
from math import inf
from operator import itemgetter

from hatsumimi.records import Post
from hatsumimi.sources.background import Background
from hatsumimi.sources.base import Batch, Batches, Source


def in_order(sources: Sequence[Source]) -> Batches:
    """One source after another, then the live ones as their posts arrive."""
    return _then_live(sources, merge=False)


def by_time(sources: Sequence[Source]) -> Batches:
    """Always the earliest of the sources' next posts, then the live ones. Ties go to the earlier source."""
    return _then_live(sources, merge=len(sources) > 1)


def _then_live(sources: Sequence[Source], *, merge: bool) -> Batches:
    live = {source: source.batches() for source in sources if source.live}
    # What a followed file holds already takes its turn like any file.
    at_rest = {
        source: takewhile(lambda batch: not batch.caught_up, live[source]) if source.live else source.batches()
        for source in sources
        if not source.live or source.size is not None
    }
    yield from merged(zip(map(start_of, at_rest), at_rest.values(), strict=True)) if merge else chain(*at_rest.values())
    with Background(live.values(), ahead=4) as arriving:
        yield from arriving


def seconds_of(post: Post) -> float:
    """A sort key under which a post without a time waits for nothing."""
    return post.time.timestamp() if post.time else -inf


def start_of(source: Source) -> float:
    """When to open a source. Files wait closed for their turn, since a folder may hold thousands."""
    if source.size is None or source.live:
        return -inf
    with closing(source.batches()) as batches:
        return next((seconds_of(batch.posts[0]) for batch in batches if batch.posts), -inf)


def merged(streams: Iterable[tuple[float, Iterable[Batch]]]) -> Batches:
    """Merge streams that each come with their start."""

    def timed(seconds: float, batches: Iterable[Batch]) -> Iterator[tuple[float, Post | Batch | None]]:
        yield seconds, None
        for batch in batches:
            for post in batch.posts:
                yield (seconds := seconds_of(post)), post
            yield seconds, batch

    gathered = Batch()
    for _, item in heapq.merge(*starmap(timed, streams), key=itemgetter(0)):
        if isinstance(item, Post):
            gathered.posts.append(item)
        elif item:
            # Hand over before reading on, which may block.
            gathered.absorb(item)
            yield gathered
            gathered = Batch()
