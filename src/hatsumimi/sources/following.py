"""A file or a folder as a source without end, through rewriting and rotation.

A file that grows is read on. Any other change, and any new file, is read from its start, less the posts that were
given. So the lines that `copytruncate` moved before we saw them come from the copy, compressed or not.
"""

import os
import re
from array import array
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from time import monotonic, sleep, time_ns
from typing import Any
from weakref import WeakKeyDictionary

from hatsumimi.errors import HatsumimiError
from hatsumimi.records import Post
from hatsumimi.sources.base import Batch, Batches, Positions, ReadOptions
from hatsumimi.sources.binary import BLOCK_BYTES, ROTATION, open_binary, suffix_of
from hatsumimi.sources.decoding import chunks_of
from hatsumimi.sources.files import FileSource, file_batches, number_posts
from hatsumimi.sources.folders import files_in, is_posts
from hatsumimi.sources.formats import HTML, MARKDOWN
from hatsumimi.sources.merging import merged, start_of

POLL_SECONDS = 0.1
_GRACE_POLLS = 600
"""How long a file is kept after its name has gone, since its writer may still add to it."""
_MOST_OPEN = 100
_CHECKED_BYTES = 1 << 16

State = tuple[int, int, int]
"""A file's inode, size and time of change."""


class _RewrittenError(Exception):
    """What was read is no longer there."""


def _tail(file: Any) -> Iterator[bytes]:
    """A file's bytes without end, with an empty chunk whenever there are no more for now."""
    offset, last = 0, b""
    while True:
        # One read both checks and takes, so that no truncation comes between the two.
        file.seek(offset - len(last))
        if not (data := file.read(len(last) + BLOCK_BYTES)).startswith(last):
            raise _RewrittenError
        yield data[len(last) :]
        offset, last = offset + len(data) - len(last), data[-_CHECKED_BYTES:]


class _Reading:
    """One pass through a file, which knows the posts that other passes gave."""

    def __init__(self, path: str, name: str, state: State) -> None:
        """`name` is the path that the file had before any rotation."""
        self.path, self.name, self.state, self.unseen_polls = path, name, state, 0
        self.batches: Batches | None = None
        self.file: Any = None
        self.marks = array("q")
        """The hashes of its posts, in order. A copy of the file shares them."""
        self.given: Counter[int] = Counter()
        """Posts that were given, and may now stand anywhere in it."""
        self._count = 0

    def _may_be_copy_of(self, other: "_Reading") -> bool:
        one_is_rotated = self.path != self.name or other.path != other.name
        return self.name == other.name or (one_is_rotated and Path(self.name).name == Path(other.name).name)

    def is_new(self, post: Post, others: "list[_Reading]") -> bool:
        mark, place = hash((post.text, post.id, post.time, post.author)), self._count
        self._count += 1
        if not place:
            # A bare line, with no time or id, may well begin two files that have nothing else in common.
            kin = [it for it in others if post.time or post.id or self._may_be_copy_of(it)]
            self.marks = next((it.marks for it in reversed(kin) if it.marks and it.marks[0] == mark), self.marks)
        if place < len(self.marks) and self.marks[place] != mark:
            self.marks, self.given = self.marks[:place], self.given | Counter(self.marks[place:])
        if is_new := place == len(self.marks):
            self.marks.append(mark)
        if was_given := self.given.get(mark):
            self.given[mark] -= 1
        return is_new and not was_given


class FollowedSource:
    live = True
    size: int | None = 0

    def __init__(self, path: str, options: ReadOptions, positions: Positions | None, *, is_alone: bool) -> None:
        self._path, self._options, self._positions, self._is_folder = path, options, positions, Path(path).is_dir()
        self._is_alone = is_alone and not self._is_folder
        self._readings: list[_Reading] = []
        self._kept: WeakKeyDictionary[_Reading, None] = WeakKeyDictionary()
        self._polls_since_cut = _GRACE_POLLS
        self._own_folders = {Path(path).parent}
        """Where a file is rotated to."""
        self._counts: Counter[str] = Counter()
        self._headers: dict[str, list[str]] = {}

    def batches(self) -> Batches:
        since = time_ns() - 10_000_000  # Files are stamped by a coarser clock.
        states = self._states(since)
        self._readings = [self._open(path, state, is_first=True) for path, state in states.items()]
        if self._options.chronological and len(states) > 1:
            starts = [start_of(FileSource(path, self._options, None, strict=False)) for path in states]
            yield from merged(zip(starts, map(self._drain, self._readings), strict=True))
        else:
            yield from (batch for reading in self._readings for batch in self._drain(reading))
        yield Batch(caught_up=True)
        while True:
            began = monotonic()
            before, states = states, self._states(since)
            # Listing a large folder takes a tenth of the time at most.
            pause = max(POLL_SECONDS, 9 * (monotonic() - began))
            yield from self._poll(states, before)
            sleep(pause)

    def _name(self, path: str) -> str:
        return re.sub(f"{ROTATION}$", "", path, count=1) if self._is_folder else self._path

    def _states(self, since: int) -> dict[str, State]:
        """The folder's files, or the file and what has been rotated out of it since the start."""
        file, states = Path(self._path), {}
        if self._is_folder:
            paths = [*filter(is_posts, files_in(self._path))]
        else:
            rotated = re.compile(f"{re.escape(file.name)}(?=.){ROTATION}")
            # After a truncation, the copy may be in logrotate's `olddir`.
            nearby = [it for folder in self._own_folders for it in folder.glob("*")]
            nearby += file.parent.glob("*/*") if self._polls_since_cut < 50 else ()
            paths = [self._path, *(str(it) for it in nearby if rotated.fullmatch(it.name))]
            self._polls_since_cut += 1
        for path in paths:
            with suppress(FileNotFoundError):
                status = Path(path).stat()
                if self._is_folder or path == self._path or status.st_mtime_ns >= since:
                    states[path] = _state(status)
        return states

    def _poll(self, states: dict[str, State], before: dict[str, State]) -> Batches:
        by_inode = {state[0]: state for state in states.values()}
        for reading in self._readings:
            state = by_inode.get(reading.state[0])
            reading.unseen_polls = 0 if state else reading.unseen_polls + 1
            if reading.batches and state != reading.state:
                reading.state = state or reading.state
                yield from self._drain(reading)
                if not reading.batches:
                    return  # List again, to see the copy that was made before a truncation.
        being_written = set()
        current = {reading.state[0]: reading for reading in self._readings}
        for path, state in sorted(states.items(), key=lambda item: (item[0] == self._name(item[0]), item[1][2])):
            if (known := current.get(state[0])) and (known.batches or known.state == state):
                known.path = path
            elif state != before.get(path) and _is_read_whole(path):
                being_written.add(self._name(path))
            elif state[1] and self._name(path) not in being_written:
                self._readings.append(self._open(path, state))
                yield from self._drain(self._readings[-1])
        self._readings = [reading for reading in self._readings if reading.unseen_polls < _GRACE_POLLS]

    def _open(self, path: str, state: State, *, is_first: bool = False) -> _Reading:
        reading = _Reading(path, self._name(path), state)
        reading.batches = self._read(reading, is_first)
        # A file that is read again may have been renamed since.
        same = (other for other in reversed(self._readings) if other.path == path or other.state[0] == state[0])
        if not is_first and (former := next(same, None)):
            is_moved = former.batches and os.fstat(former.file.fileno()).st_nlink
            if former.state[0] == state[0]:
                former.state = -1, 0, 0
            # Unless the old lines live on elsewhere, this is a rewrite, which may hold them in another order.
            if not is_moved and not any(it.marks is former.marks and it.path != former.path for it in self._readings):
                reading.given = Counter(former.marks) + (former.given if len(former.given) < 1e6 else Counter())
            former.given = Counter()
        return reading

    def _read(self, reading: _Reading, is_first: bool) -> Batches:
        name, folder = reading.name, Path(reading.path).parent
        with open_binary(reading.path) as stream:
            # The name may have passed to another file since it was listed.
            reading.file, reading.state = stream.file, _state(os.fstat(stream.file.fileno()))
            is_whole = stream.compressed or _is_read_whole(reading.path) or not stream.peek()
            chunks = chunks_of(stream) if is_whole else _tail(stream.file)
            header, positions = self._headers.setdefault(name, []), self._positions if is_first else None
            for batch in file_batches(stream, chunks, self._options, positions, header):
                # Files that are there at the start are each read whole, as without --follow.
                posts = [post for post in batch.posts if reading.is_new(post, [] if is_first else self._readings)]
                # Until a folder below has held a copy, a file of this name in it may be another program's.
                if batch.posts and not self._is_folder and folder not in self._own_folders:
                    if len(posts) == len(batch.posts):
                        reading.marks = array("q")
                        return
                    self._own_folders.add(folder)
                if posts or not batch.posts:
                    self._counts[name] = number_posts(posts, "" if self._is_alone else f"{name}:", self._counts[name])
                    batch.posts = posts
                    yield batch

    def _drain(self, reading: _Reading) -> Batches:
        """What the file holds for now. It is left open only if it can grow."""
        self._kept.pop(reading, None)
        try:
            for batch in reading.batches or ():
                if batch.caught_up:
                    self._kept[reading] = None
                    # The file that has been quiet longest is closed, and read again if it changes.
                    if len(self._kept) > _MOST_OPEN:
                        self._kept.pop(oldest := next(iter(self._kept)))
                        oldest.batches = None
                    return
                yield batch
        except _RewrittenError:
            reading.state, self._polls_since_cut = (reading.state[0], -1, 0), 0
        except (HatsumimiError, OSError) as error:
            if not self._is_folder and not self._counts and len(self._readings) == 1:
                raise
            if Path(reading.path).exists():
                yield Batch.broken(str(error))
            else:
                reading.state = reading.state[0], -1, 0
        reading.batches = None


def _state(status: os.stat_result) -> State:
    return status.st_ino, status.st_size, status.st_mtime_ns


def _is_read_whole(path: str) -> bool:
    """Such a file does not grow a line at a time, so its writer is waited for."""
    if suffix_of(path) == ".json":
        with suppress(OSError), Path(path).open("rb") as file:
            return not re.match(rb"\{.*\}\r?\n", file.readline(BLOCK_BYTES))
    return path.lower().endswith((".gz", ".bz2", ".xz", ".zst", ".js", ".xlsx", ".xml", *MARKDOWN, *HTML))
