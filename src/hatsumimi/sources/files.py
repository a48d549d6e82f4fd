"""A file or a pipe as a source."""

import pickle
import sys
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from tempfile import SpooledTemporaryFile
from zlib import crc32

from hatsumimi.errors import HatsumimiError
from hatsumimi.records import Post
from hatsumimi.sources.base import Batch, Batches, Positions, ReadOptions, digest
from hatsumimi.sources.binary import STDIN, ByteStream, open_binary, size_of
from hatsumimi.sources.decoding import chunks_of
from hatsumimi.sources.formats import read_batches

_FALLS_PER_RISE = 3
"""A newest-first export may have a pinned post or a few out of place."""


class FileSource:
    def __init__(
        self, path: str, options: ReadOptions, positions: Positions | None, id_prefix: str = "", *, strict: bool
    ) -> None:
        """`id_prefix` goes before the numbers of posts that have no id. If `strict`, a wrong file stops the run."""
        self._path, self._options, self._positions = path, options, positions
        self._id_prefix, self._strict = id_prefix, strict
        self.live, self.size = options.follow, size_of(path)
        self.is_typed = path == STDIN and sys.stdin.isatty()

    def batches(self) -> Batches:
        count = 0
        try:
            with open_binary(self._path) as stream:
                for batch in file_batches(stream, chunks_of(stream), self._options, self._positions, []):
                    count = number_posts(batch.posts, self._id_prefix, count)
                    yield batch
        except HatsumimiError as error:
            if self._strict:
                raise
            yield Batch.broken(str(error))


def number_posts(posts: list[Post], prefix: str, count: int) -> int:
    for number, post in enumerate(posts, count + 1):
        if post.id is None:
            post.id = f"{prefix}{number}" if prefix else number
    return count + len(posts)


def file_batches(
    stream: ByteStream, chunks: Iterator[bytes], options: ReadOptions, positions: Positions | None, header: list[str]
) -> Batches:
    batches = read_batches(stream, chunks, options, header)
    if positions is not None:
        batches = _with_last_line(batches, stream, positions)
    counted = 0
    for batch in _oldest_first(batches) if options.chronological and stream.is_file else batches:
        batch.bytes_read, counted = stream.bytes_read - counted, stream.bytes_read
        yield batch


def _with_last_line(batches: Iterable[Batch], stream: ByteStream, positions: Positions) -> Batches:
    """Note a last line that may be half written and, if the one noted before has grown, give its earlier form."""
    is_named = Path(stream.label).is_file()
    key = f"unfinished:{digest(Path(stream.label).resolve() if is_named else STDIN)}"
    place, mark, text_chars, author_chars, time = positions.get(key) or (-1, "", 0, 0, None)
    count = checksum = 0

    def with_texts(posts: list[Post]) -> int:
        return crc32("".join([f"{post.text}\n" for post in posts]).encode("utf-8", "surrogatepass"), checksum)

    for batch in batches:
        posts = batch.posts
        if 0 <= (row := place - count) < len(posts):
            text, author, now = posts[row].text, posts[row].author or "", posts[row].time
            old = Post(text[:text_chars], None, time and datetime.fromisoformat(time), author[:author_chars] or None)
            if mark == digest(with_texts([*posts[:row], old]), old.author):
                batch.positions[key] = None
                batch.superseded += [old] * (old != Post(text, None, now, author or None))
        count, checksum = count + len(posts), with_texts(posts)
        # One line on a pipe has nothing to tell it from the next pipe's.
        if batch.unfinished and posts and (is_named or count > 1):
            last = posts[-1]
            shape = len(last.text), len(last.author or ""), last.time and last.time.isoformat()
            batch.positions[key] = [count - 1, digest(checksum, last.author), *shape]
        yield batch


def _oldest_first(batches: Iterator[Batch]) -> Batches:
    """Pass the batches on, backwards if their times fall. A file whose first times rise is not read ahead."""
    rises = falls = 0
    ends: list[datetime] = []
    with SpooledTemporaryFile(16_000_000) as spool:
        offsets = []
        for batch in batches:
            times = [post.time for post in batch.posts if post.time]
            for earlier, later in pairwise(ends[-1:] + times):
                rises, falls = rises + (earlier < later), falls + (earlier > later)
            # The second time as well, since the first may be an old post pinned to the top.
            ends = (ends + times)[:2] + (ends + times)[-1:]
            offsets.append(spool.tell())
            pickle.dump(batch, spool)
            if batch.caught_up or rises * _FALLS_PER_RISE > falls or (batch.posts and not ends):
                break
        is_turned = bool(ends) and falls >= rises * _FALLS_PER_RISE and max(ends[:2]) > ends[-1]
        for offset in reversed(offsets) if is_turned else offsets:
            spool.seek(offset)
            batch = pickle.load(spool)
            if is_turned:
                batch.posts, batch.caught_up = batch.posts[::-1], False
            yield batch
    # A newest-first file grows at its top, so there is no end to follow.
    yield from () if is_turned else batches
