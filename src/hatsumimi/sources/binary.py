"""Files and standard input as streams of bytes, decompressed."""

import bz2
import gzip
import io
import lzma
import os
import stat
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from hatsumimi.errors import HatsumimiError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

STDIN = "-"
BLOCK_BYTES = 1 << 18

_DECOMPRESSORS: dict[tuple[bytes, ...], Callable[[Any], Any]] = {
    (b"\x1f\x8b",): gzip.open,
    tuple(b"BZh%d" % level for level in range(1, 10)): bz2.open,
    (b"\xfd7zXZ",): lzma.open,
    (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"): zstd.open,
}
_COMPRESSED_SUFFIXES = {".gz", ".bz2", ".xz", ".zst"}


class _Tap(io.RawIOBase):
    """Passes on what one read gives, so that a pipe is never waited for, and leaves its stream open."""

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        self.count += len(data)
        return len(data)


class ByteStream(io.BufferedReader):
    """Decompressed bytes that know where they come from."""

    def __init__(self, path: Path | str, read: Callable[[int], bytes]) -> None:
        self.label = label_of(path)
        self.size = size_of(path)
        self.suffix = next((s for s in reversed(Path(str(path).lower()).suffixes) if s not in _COMPRESSED_SUFFIXES), "")
        self._stored = _Tap(read)
        stored = io.BufferedReader(self._stored, BLOCK_BYTES)
        magic = stored.peek()
        decompress = next((opener for marks, opener in _DECOMPRESSORS.items() if magic.startswith(marks)), None)
        self.compressed = decompress is not None
        # A decompressor's single read gives a few kilobytes, which is a waste unless a pipe is behind it.
        source = decompress(stored) if decompress else stored
        super().__init__(_Tap(source.read1 if self.size is None else _filling(source.read1)), BLOCK_BYTES)

    @property
    def bytes_read(self) -> int:
        """Of the file as stored, to set against `size`."""
        return self._stored.count


def _filling(read: Callable[[int], bytes]) -> Callable[[int], bytes]:
    """Read until the size is reached; what precedes a truncation is handed over before the error is."""

    def fill(size: int) -> bytes:
        data = read(size)
        with suppress(EOFError):
            while 0 < len(data) < size and (more := read(size - len(data))):
                data += more
        return data

    return fill


def label_of(path: Path | str) -> str:
    return "standard input" if str(path) == STDIN else str(path)


def size_of(path: Path | str) -> int | None:
    """The size of a regular file, and None for a pipe or a terminal."""
    try:
        status = os.fstat(sys.stdin.fileno()) if str(path) == STDIN else Path(path).stat()
    except io.UnsupportedOperation:
        return None
    except FileNotFoundError:
        raise HatsumimiError(f"{path}: no such file; check the path") from None
    if stat.S_ISDIR(status.st_mode):
        raise HatsumimiError(f"{label_of(path)}: this is a folder; name a file in it")
    return status.st_size if stat.S_ISREG(status.st_mode) else None


@contextmanager
def open_binary(path: Path | str) -> Iterator[ByteStream]:
    """Open a file, or standard input for `-`. Gzip, bzip2, xz and Zstandard are told by their first bytes."""
    size_of(path)
    with ExitStack() as stack:
        if str(path) == STDIN:
            # Unbuffered, since a thread that waits in the buffer holds a lock that the interpreter needs to exit.
            raw = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
        else:
            raw = stack.enter_context(Path(path).open("rb", buffering=0))
        try:
            yield ByteStream(path, raw.read)
        except (EOFError, OSError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
            if getattr(error, "errno", None):
                raise
            raise HatsumimiError(
                f"{label_of(path)}: the compressed data is truncated or damaged ({error}); download or copy it again"
            ) from None
