"""From bytes to blocks of whole lines."""

import codecs
import io
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from hatsumimi.errors import HatsumimiError
from hatsumimi.sources import limits
from hatsumimi.sources.binary import BLOCK_BYTES, ByteStream, open_binary

UNDECODABLE = "\udcff"
"""Stands for bytes that are not text. Nothing decodes to a lone surrogate, so it cannot be mistaken."""
UNDECODABLE_MESSAGE = "some bytes are not text in the file's encoding; save it as UTF-8 or give --encoding"

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932", "euc_jis_2004")
_MARK_ERRORS = "hatsumimi.mark"
codecs.register_error(_MARK_ERRORS, lambda error: (UNDECODABLE, getattr(error, "end")))  # noqa: B009


class Block(NamedTuple):
    """Lines that end in `\\n`, except for a file's unfinished last one. No text means a pause in a followed file."""

    text: str
    line: int
    """The number of the first line."""

    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n") if self.text else []


def chunks_of(stream: ByteStream) -> Iterator[bytes]:
    return iter(partial(stream.read1, BLOCK_BYTES), b"")


def _decoder(head: bytes, label: str, encoding: str | None) -> io.IncrementalNewlineDecoder:
    if encoding is None:
        import chardet

        encoding = chardet.detect(
            head, include_encodings=_ENCODINGS, no_match_encoding="utf-8", compat_names=False, max_bytes=len(head)
        )["encoding"]
        if encoding is None:
            raise HatsumimiError(f"{label}: this is not text; give a text, CSV, JSON or .xlsx file, or --encoding")
    try:
        b"\n".decode(encoding, "ignore")
    except (LookupError, ValueError):
        raise HatsumimiError(f"unknown encoding {encoding!r}; use one such as utf-8, cp932 or euc-jp") from None
    # What Windows calls Shift_JIS has more characters, such as 髙 and ①.
    encoding = "cp932" if codecs.lookup(encoding).name == "shift_jis" else encoding
    return io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(_MARK_ERRORS), translate=True)


def _texts(chunks: Iterator[bytes], label: str, encoding: str | None) -> Iterator[str | None]:
    """Decoded chunks, and None for each pause."""
    for head in chunks:
        if head:
            break
        yield None
    else:
        return
    decoder = _decoder(head, label, encoding)
    try:
        for chunk in chain([head], chunks):
            yield decoder.decode(chunk) if chunk else None
        yield decoder.decode(b"", final=True)
    except UnicodeError:
        raise HatsumimiError(f"{label}: {UNDECODABLE_MESSAGE}") from None


def decode_blocks(chunks: Iterator[bytes], label: str, encoding: str | None) -> Iterator[Block]:
    """Decode as the chunks come. An empty chunk is a pause, and passes as an empty block."""
    line, waiting, waiting_chars = 1, list[str](), 0
    for text in _texts(chunks, label, encoding):
        if text is None:
            yield Block("", line)
            continue
        cut = text.rfind("\n") + 1
        if cut:
            whole = "".join([*waiting, text[:cut]]).removeprefix("\ufeff")
            waiting, waiting_chars = [], 0
            yield Block(whole, line)
            line += whole.count("\n")
        waiting.append(text[cut:])
        waiting_chars += len(text) - cut
        if waiting_chars > limits.LINE_CHARS:
            raise HatsumimiError(
                f"{label}:{line}: the line is over {limits.LINE_CHARS:,} characters; put each post on a line of its own"
            )
    if rest := "".join(waiting).removeprefix("\ufeff").rstrip("\x1a"):
        yield Block(rest, line)


def join_blocks(blocks: Iterable[Block], label: str) -> str:
    """The whole text, for formats that cannot be read in part."""
    texts, chars = [], 0
    for text, line in blocks:
        if (bad := text.find(UNDECODABLE)) >= 0:
            line += text.count("\n", 0, bad)
            raise HatsumimiError(f"{label}:{line}: {UNDECODABLE_MESSAGE}")
        chars += len(text)
        if chars > limits.DOCUMENT_CHARS:
            raise HatsumimiError(f"{label}: the file is over {limits.DOCUMENT_CHARS:,} characters; split it")
        texts.append(text)
    return "".join(texts)


def text_of(stream: ByteStream, encoding: str | None) -> str:
    return join_blocks(decode_blocks(chunks_of(stream), stream.label, encoding), stream.label)


def read_text(path: Path | str, encoding: str | None = None) -> str:
    """A whole file, whatever its compression and encoding, with `\\n` for every line end."""
    with open_binary(path) as stream:
        return text_of(stream, encoding)
