"""How far a file has been read, told by its posts and not by its name or its bytes.

So a file is recognised after it was renamed, compressed, saved in another encoding or piped in, and one that
was replaced is not mistaken for the old one.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from hashlib import blake2b
from itertools import chain
from typing import Any
from zlib import crc32

from msgspec import Struct, convert, to_builtins
from msgspec.structs import replace

from hatsumimi.records import Post
from hatsumimi.sources.base import ALREADY_READ, BROKEN, Batch, Batches, Positions
from hatsumimi.sources.spool import Spool

_KEY_PREFIX = "file:"


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def digest(text: str) -> str:
    return blake2b(_bytes(text), digest_size=8).hexdigest()


def _fingerprint(post: Post, chars: int | None = None) -> str:
    seconds = post.time.timestamp() if post.time else ""
    return digest(f"{seconds} {post.text[:chars]}")


class Bookmark(Struct, frozen=True):
    path: str
    first: str
    """The first post's fingerprint."""
    posts: int = 0
    checksum: int = 0
    """Of the texts before the last, which may have been half written."""
    checksum_with_last: int = 0
    last: str = ""
    last_chars: int = 0
    last_seconds: float | None = None

    def after(self, posts: Sequence[Post]) -> "Bookmark":
        if not posts:
            return self
        last = posts[-1]
        checksum = crc32(_bytes("".join([f"{post.text}\n" for post in posts[:-1]])), self.checksum_with_last)
        return replace(
            self,
            posts=self.posts + len(posts),
            checksum=checksum,
            checksum_with_last=crc32(_bytes(f"{last.text}\n"), checksum),
            last=_fingerprint(last),
            last_chars=len(last.text),
            last_seconds=last.time.timestamp() if last.time else None,
        )

    def positions(self, posts: Sequence[Post] = (), count: int = 0) -> dict[str, Any]:
        """As saved, once `count` more of `posts` are read."""
        return {f"{_KEY_PREFIX}{self.first}:{self.path}": to_builtins(self.after(posts[:count]))}


class Bookmarks:
    """The saved positions of files, indexed, since a folder may hold thousands."""

    def __init__(self, positions: Positions) -> None:
        self.by_first: dict[str, list[Bookmark]] = {}
        self.by_path: dict[str, list[Bookmark]] = {}
        for key, position in positions.items():
            if key.startswith(_KEY_PREFIX):
                mark = convert(position, Bookmark)
                self.by_first.setdefault(mark.first, []).append(mark)
                self.by_path.setdefault(mark.path, []).append(mark)


class _Search:
    """Finds, batch by batch, how many of a file's posts the saved bookmarks cover."""

    def __init__(self, start: Bookmark, saved: Bookmarks, *, can_slide: bool) -> None:
        self._at = start
        self._same_start = list(saved.by_first.get(start.first, ()))
        # An export that is edited, or keeps only its latest posts, still holds the post that was read last.
        self._anchors = {
            mark.last for mark in saved.by_path.get(start.path, ()) if can_slide and mark.last_seconds is not None
        }
        self.covered = 0
        self.last_chars: int | None = None
        """How much of the last covered post was there when it was read."""

    @property
    def done(self) -> bool:
        return not self._anchors and not self._same_start

    def feed(self, posts: Sequence[Post]) -> None:
        before, self._at = self._at, self._at.after(posts)
        for mark in [mark for mark in self._same_start if mark.posts <= self._at.posts]:
            self._same_start.remove(mark)
            part = posts[: mark.posts - before.posts]
            if before.after(part).checksum == mark.checksum and _fingerprint(part[-1], mark.last_chars) == mark.last:
                self._anchors.clear()
                if (mark.posts, mark.last_chars) > (self.covered, self.last_chars or 0):
                    self.covered, self.last_chars = mark.posts, mark.last_chars
        for count, post in enumerate(posts if self._anchors else (), before.posts + 1):
            if _fingerprint(post) in self._anchors:
                self.covered, self.last_chars = count, None

    def finish(self) -> bool:
        """Whether the file is only the start of one that was read further; times must vouch for that."""
        seconds = self._at.last_seconds
        is_start = (
            not self.covered
            and seconds is not None
            and any(seconds < (mark.last_seconds or 0) for mark in self._same_start)
        )
        if is_start:
            self.covered = self._at.posts
        return is_start


def resume(batches: Iterator[Batch], path: str, saved: Bookmarks, *, can_slide: bool) -> Batches:
    """Drop the posts that were read before, and give each batch its position."""
    for first in batches:
        if first.posts:
            break
        yield first
    else:
        return
    mark = Bookmark(path, _fingerprint(first.posts[0]))
    search = _Search(mark, saved, can_slide=can_slide)
    batches = chain([first], batches)
    with Spool() as spool:
        while not search.done and (batch := next(batches, None)):
            spool.append(batch)
            search.feed(batch.posts)
            if batch.caught_up:
                break
        is_start = search.finish()
        for batch in chain(spool.replay(), batches):
            posts, old = batch.posts, max(0, search.covered - mark.posts)
            if old:
                old = _drop_old(batch, old, search.last_chars)
            start = mark.after(posts[:old])
            mark = start.after(posts[old:])
            # A position never moves back, or a run that is killed now would count posts again.
            if batch.posts or (posts and mark.posts == search.covered and not is_start):
                batch.positions = mark.positions()
                batch.positions_after = partial(start.positions, posts[old:])
            yield batch


def _drop_old(batch: Batch, old: int, last_chars: int | None) -> int:
    """Leave what is new in the batch, and return how many posts went."""
    posts = batch.posts
    batch.problems = [problem for problem in batch.problems if problem.posts_before >= old]
    batch.posts = posts[old:]
    if old <= len(posts) and last_chars is not None and (rest := posts[old - 1].text[last_chars:]):
        # The line was half written last time; only its remainder is new.
        batch.posts.insert(0, replace(posts[old - 1], text=rest))
    dropped = len(posts) - len(batch.posts)
    batch.skipped = Counter({ALREADY_READ: dropped, BROKEN: len(batch.problems)})
    return dropped
