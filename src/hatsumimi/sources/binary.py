"""Files and standard input as streams of bytes, decompressed."""

import io
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from xopen import xopen

from hatsumimi.errors import HatsumimiError

STDIN = "-"
BLOCK_BYTES = 1 << 18
ROTATION = r"(?:[.-]\d[\d_.-]*(?:backup)?)?(?:\.(?:gz|bz2|xz|zst))?"
"""What rotation and compression add to a file's name."""


class _Tap(io.RawIOBase):
    """Passes on what one read gives, so that a pipe is never waited for, and counts it."""

    def __init__(self, read: Callable[[int], bytes], label: str) -> None:
        self._read, self._label, self.count = read, label, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._read(len(buffer))
        except Exception as error:  # Each decompressor has errors of its own.
            if getattr(error, "errno", None):
                raise
            raise HatsumimiError(
                f"{self._label}: the compressed data is truncated or damaged ({error}); download or copy it again"
            ) from None
        buffer[: len(data)] = data
        self.count += len(data)
        return len(data)


class ByteStream(io.BufferedReader):
    """Decompressed bytes that know where they come from."""

    def __init__(self, path: Path | str, file: Any) -> None:
        self.label = "standard input" if str(path) == STDIN else str(path)
        self.suffix, self.file, self._stored = suffix_of(path), file, _Tap(file.read, self.label)
        stored = io.BufferedReader(self._stored, BLOCK_BYTES)
        # xopen does not know the frame that pzstd puts first.
        source: Any = xopen(stored, "rb", threads=0, format="zst" if stored.peek()[:4] == b"P*M\x18" else None)
        self.compressed = source is not stored
        self.is_file = isinstance(file, io.FileIO) and stat.S_ISREG(os.fstat(file.fileno()).st_mode)
        super().__init__(_Tap(source.read if self.is_file else source.read1, self.label), BLOCK_BYTES)

    @property
    def bytes_read(self) -> int:
        """Of the file as stored, to set against its size."""
        return self._stored.count


def suffix_of(path: Path | str) -> str:
    return Path(re.sub(f"{ROTATION}$", "", Path(path).name.lower(), count=1)).suffix


def size_of(path: Path | str) -> int | None:
    """The size of a regular file, and None for standard input, a pipe or a terminal."""
    if str(path) == STDIN:
        return None
    if (file := Path(path)).is_dir():
        raise HatsumimiError(f"{path}: this is a folder; name a file in it")
    if not file.exists():
        raise HatsumimiError(f"{path}: no such file; check the path")
    return file.stat().st_size if file.is_file() else None


@contextmanager
def open_binary(path: Path | str) -> Iterator[ByteStream]:
    """Open a file, or standard input for `-`. Gzip, bzip2, xz and Zstandard are told by their first bytes."""
    size_of(path)
    if str(path) == STDIN:
        # Unbuffered, since a thread that waits in the buffer holds a lock that the interpreter needs to exit.
        yield ByteStream(path, getattr(sys.stdin.buffer, "raw", sys.stdin.buffer))
    else:
        with Path(path).open("rb", buffering=0) as file:
            yield ByteStream(path, file)
