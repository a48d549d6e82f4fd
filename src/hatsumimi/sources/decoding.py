"""From bytes to blocks of whole lines."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from hatsumimi.errors import HatsumimiError
from hatsumimi.sources import limits
from hatsumimi.sources.binary import BLOCK_BYTES, ByteStream, open_binary

UNDECODABLE = "\udcff"
"""Stands for bytes that are not text. Nothing decodes to a lone surrogate, so it cannot be mistaken."""
UNDECODABLE_MESSAGE = "some bytes are not text in the file's encoding; save it as UTF-8 or give --encoding"

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932", "euc_jis_2004")
_DECLARED = re.compile(rb"""<(?:\?xml[^<>]*?encoding|meta[^<>]*?charset)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)


class Block(NamedTuple):
    """Lines that end in `\\n`, except for a file's unfinished last one. No text means a pause in a followed file."""

    text: str
    line: int
    """The number of the first line."""

    def lines(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.text.removesuffix("\n").split("\n"), self.line)


def _mend(error: Any) -> tuple[str, int]:
    """As in browsers, EUC-JP has Windows' characters, such as ① and 髙, in the same rows as CP932."""
    pair = error.object[error.start : error.start + 2]
    if error.encoding == "euc_jp" and len(pair) == 2 and min(pair) > 0xA0:
        lead, trail = divmod((pair[0] - 0xA1) * 94 + pair[1] - 0xA1, 188)
        with suppress(UnicodeError):
            shifted = bytes([lead + (0x81 if lead < 31 else 0xC1), trail + (0x40 if trail < 63 else 0x41)])
            return shifted.decode("cp932"), error.start + 2
    return UNDECODABLE, error.end


codecs.register_error("hatsumimi", _mend)


def _fits(head: bytes, encoding: str) -> bool:
    with suppress(UnicodeError):
        return bool(codecs.getincrementaldecoder(encoding)().decode(head))
    return False


def _detect(head: bytes, label: str) -> str:
    # The first line of a followed file may be too short for statistics.
    likely = next((name for name in ("utf-8", "euc_jp", "cp932") if _fits(head, name)), None)
    if likely == "utf-8" and b"\0" not in head:
        return likely
    import chardet

    found = chardet.detect(
        head, include_encodings=_ENCODINGS, no_match_encoding="utf-8", compat_names=False, max_bytes=len(head)
    )
    if not (name := found["encoding"]):
        raise HatsumimiError(f"{label}: this is not text; give a text, CSV, JSON or .xlsx file, or --encoding")
    return likely if likely and name == "utf-8" else name.replace("euc_jis_2004", "euc_jp")


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    # What Windows and the web call Shift_JIS has more characters, such as 髙 and ①.
    name = re.sub(r"^x-|(shift.?jis|sjis|windows.31j)$", lambda alias: "cp932" if alias[1] else "", encoding.lower())
    try:
        b"\n".decode(name, "ignore")
    except (LookupError, ValueError):
        raise HatsumimiError(f"unknown encoding {encoding!r}; use one such as utf-8, cp932 or euc-jp") from None
    return codecs.getincrementaldecoder(name)("hatsumimi")


def chunks_of(stream: ByteStream) -> Iterator[bytes]:
    return iter(partial(stream.read1, BLOCK_BYTES), b"")


def decode_blocks(chunks: Iterable[bytes], label: str, encoding: str | None) -> Iterator[Block]:
    """Decode as the chunks come. An empty chunk is a pause, and passes as an empty block."""
    decoder, line_ends = None, io.IncrementalNewlineDecoder(None, translate=True)
    line, rest = 1, ""
    for chunk in chunks:
        if not chunk:
            yield Block("", line)
        # A log that is truncated under its writer may begin with a hole.
        chunk = chunk.lstrip(b"\0") if decoder is None and chunk.startswith(bytes(4)) else chunk
        # An ASCII header says nothing of the rows to come.
        if decoder is None and (encoding or not chunk.isascii() or b"\0" in chunk):
            decoder = _decoder(encoding or _detect(chunk, label))
        try:
            whole, end, last = line_ends.decode(decoder.decode(chunk) if decoder else chunk.decode()).rpartition("\n")
        except UnicodeError:
            raise HatsumimiError(f"{label}: {UNDECODABLE_MESSAGE}") from None
        if end:
            yield Block(f"{rest}{whole}\n".removeprefix("\ufeff"), line)
            line, rest = line + whole.count("\n") + 1, ""
        rest += last
        if len(rest) > limits.LINE_CHARS:
            raise HatsumimiError(f"{label}:{line}: the line is over {limits.LINE_CHARS:,} characters; split it")
    rest += line_ends.decode(decoder.decode(b"", final=True) if decoder else "", final=True)
    if rest := rest.removeprefix("\ufeff").rstrip("\x1a"):
        yield Block(rest, line)


def decode_markup(data: bytes, label: str, encoding: str | None, charset: str | None = None) -> str:
    """A feed or a page. HTTP's `charset` outranks the declaration, and either gives way if the bytes belie it."""
    claims = [charset, *(name.decode() for name in _DECLARED.findall(data[:4096])[:1])]
    # No bytes belie Latin-1, which is many servers' default. Other encodings are never valid UTF-8 by chance.
    names = [name for name in claims if name and not re.search("8859|1252|latin|16", name, re.IGNORECASE)]
    texts: list[str] = []
    for name in [encoding] if encoding else [*["utf-8"] * (not data.isascii()), *names, None]:
        try:
            texts.append("".join(block.text for block in decode_blocks([data], label, name)))
        except HatsumimiError:
            if name == encoding:
                raise
        if texts and UNDECODABLE not in texts[-1]:
            break
    return min(texts, key=lambda text: text.count(UNDECODABLE)).replace(UNDECODABLE, "\ufffd")


def join_blocks(blocks: Iterable[Block], label: str) -> str:
    """The whole text, for formats that cannot be read in part."""
    parts, chars = [], 0
    for text, line in blocks:
        if (bad := text.find(UNDECODABLE)) >= 0:
            raise HatsumimiError(f"{label}:{line + text.count(chr(10), 0, bad)}: {UNDECODABLE_MESSAGE}")
        parts.append(text)
        if (chars := chars + len(text)) > limits.DOCUMENT_CHARS:
            raise HatsumimiError(f"{label}: the file is over {limits.DOCUMENT_CHARS:,} characters; split it")
    return "".join(parts)


def text_of(stream: ByteStream, encoding: str | None) -> str:
    return join_blocks(decode_blocks(chunks_of(stream), stream.label, encoding), stream.label)


def read_text(path: Path | str, encoding: str | None = None) -> str:
    """A whole file, whatever its compression and encoding, with `\\n` for every line end."""
    with open_binary(path) as stream:
        return text_of(stream, encoding)
