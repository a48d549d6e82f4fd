"""A file or a pipe as a source."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

from hatsumimi.sources.base import ALREADY_READ, Batch, Batches, ReadOptions
from hatsumimi.sources.binary import STDIN, ByteStream, open_binary, size_of
from hatsumimi.sources.bookmarks import Bookmarks, resume
from hatsumimi.sources.decoding import chunks_of
from hatsumimi.sources.formats import read_batches
from hatsumimi.sources.ordering import oldest_first

_POLL_SECONDS = 0.1
_HEAD_BYTES = 1024


class _RewrittenError(Exception):
    """The followed file was replaced or cut, and must be opened again."""


class FileSource:
    def __init__(self, path: str, options: ReadOptions, saved: Bookmarks | None, *, id_prefix: str = "") -> None:
        """`id_prefix` goes before the numbers of posts that have no id, to tell several files apart."""
        self._path = path
        self._options = options
        self._saved = saved
        self._id_prefix = id_prefix
        self._is_regular = size_of(path) is not None
        self._is_named = self._is_regular and path != STDIN
        self.is_typed = path == STDIN and sys.stdin.isatty()
        self.live = options.follow
        self.size = size_of(path) if self._is_named else None

    def batches(self) -> Batches:
        if not (self.live and self._is_named):
            yield from self._read(self._saved)
            return
        positions: dict[str, object] = {}
        is_first_reading = True
        while True:
            state = self._state()
            try:
                for batch in self._read(Bookmarks(positions) if positions or not self._saved else self._saved):
                    positions |= batch.positions
                    if not is_first_reading:
                        del batch.skipped[ALREADY_READ]
                    yield batch
            except _RewrittenError:
                state = None
            is_first_reading = False
            yield Batch(caught_up=True)
            # Wait for a change, and then for the writer to finish.
            seen = state
            while (now := self._state()) in (state, None) or now != seen:
                seen = now
                time.sleep(_POLL_SECONDS)

    def _state(self) -> tuple[int, int, int] | None:
        try:
            status = Path(self._path).stat()
        except FileNotFoundError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _read(self, saved: Bookmarks | None) -> Batches:
        with open_binary(self._path) as stream:
            # What does not grow line by line is read again whole when it changes.
            follows = self.live and self._is_named and not stream.compressed and stream.suffix not in (".json", ".js")
            chunks = self._tail(stream) if follows else chunks_of(stream)
            batches = _measured(read_batches(stream, chunks, self._options), stream)
            if self._options.chronological and self._is_regular:
                batches = oldest_first(batches)
            batches = self._numbered(batches)
            if saved:
                path = Path(self._path).resolve().as_uri() if self._is_named else STDIN
                batches = resume(batches, path, saved, can_slide=self._is_named)
            yield from batches

    def _tail(self, stream: ByteStream) -> Iterator[bytes]:
        """The file's bytes without end, with an empty chunk whenever there are no more for now."""
        opened, head = self._state(), b""
        while True:
            for chunk in chunks_of(stream):
                head += chunk[: _HEAD_BYTES - len(head)]
                yield chunk
            yield b""
            while (now := self._state()) is None or (now == opened and now[1] == stream.bytes_read):
                time.sleep(_POLL_SECONDS)
            if opened is None or now[0] != opened[0]:
                # Rotated: the old file may have had a last few lines.
                yield from chunks_of(stream)
                raise _RewrittenError
            with Path(self._path).open("rb") as file:
                if now[1] < stream.bytes_read or file.read(len(head)) != head:
                    raise _RewrittenError
            opened = now

    def _numbered(self, batches: Batches) -> Batches:
        count = 0
        for batch in batches:
            for number, post in enumerate(batch.posts, count + 1):
                if post.id is None:
                    post.id = f"{self._id_prefix}{number}" if self._id_prefix else number
            count += len(batch.posts)
            yield batch


def _measured(batches: Batches, stream: ByteStream) -> Batches:
    counted = 0
    for batch in batches:
        batch.bytes_read, counted = stream.bytes_read - counted, stream.bytes_read
        yield batch
