"""Dump files, cut into shards of whole pages that any process can read."""

import codecs
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

import msgspec
from msgspec import Struct

from hatsumimi.errors import HatsumimiError
from hatsumimi.sources import open_binary

SHARD_BYTES = 1 << 21
_LONGEST_PAGE = 1 << 26
_PAGE_START, _PAGE_END = b"<page>", b"</page>"
_XML_START = re.compile(rb"\s*(?:<\?xml[^>]*>\s*)?<mediawiki\b")
_PART = re.compile(r"[^.].*\.(?:xml|jsonl?|ndjson)(?:-p\d+p\d+)?(?:\.(?:bz2|gz|xz|zst))?")
_FORMS = "a pages-articles XML dump, a CirrusSearch dump, or UTF-8 JSON Lines of `title` and `text`"


class Shard(Struct):
    file: str
    form: Literal["xml", "json"]
    first_line: int
    data: bytes
    bytes_read: int
    """This shard's share of the file as stored."""


class _Redirect(Struct):
    title: str
    namespace: int = 0


class DumpPage(Struct):
    """A page in the fields of CirrusSearch, of which the other forms have a part."""

    title: str | None = None
    text: str | None = None
    namespace: int | None = None
    page_type: str | None = None
    source_text: str | None = None
    opening_text: str | None = None
    template: list[str] | None = None
    """Only CirrusSearch has it, and there `text` is plain."""
    redirect: list[_Redirect] = []
    index: dict[str, object] | None = None
    """Marks the line of instructions that CirrusSearch puts before each page."""


_DECODER = msgspec.json.Decoder(DumpPage)


def dump_files(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for the parts in it, without the checksums and indexes that Wikimedia puts beside them."""
    files = []
    for path in paths:
        parts = [file for file in sorted(path.iterdir()) if _PART.fullmatch(file.name)] if path.is_dir() else [path]
        if not parts:
            raise HatsumimiError(f"{path}: no .xml or .json files in this folder; name the dump")
        files += parts
    return files


def shards_of(path: Path) -> Iterator[Shard]:
    with open_binary(path) as stream:
        data = stream.read(SHARD_BYTES).removeprefix(codecs.BOM_UTF8)
        form = _form_of(data, stream.label)
        boundary = _PAGE_END if form == "xml" else b"\n"
        line, counted = 1, 0
        while more := stream.read(SHARD_BYTES):
            whole, found, rest = data.rpartition(boundary)
            if found:
                yield Shard(stream.label, form, line, whole + found, stream.bytes_read - counted)
                line, counted = line + whole.count(b"\n") + found.count(b"\n"), stream.bytes_read
            elif len(rest) > _LONGEST_PAGE:
                raise HatsumimiError(f"{stream.label}:{line}: a page of over 64 MB; give a dump without page histories")
            data = rest + more
        if form == "xml" and not data.rstrip().endswith(b"</mediawiki>"):
            raise HatsumimiError(f"{stream.label}: the dump is truncated before </mediawiki>; download it again")
        yield Shard(stream.label, form, line, data, stream.bytes_read - counted)


def check_dump(path: Path) -> None:
    """Refuse a wrong file now, and not when its turn comes."""
    with open_binary(path) as stream:
        _form_of(stream.read(1 << 12).removeprefix(codecs.BOM_UTF8), stream.label)


def pages_in(shard: Shard) -> Iterator[DumpPage]:
    return _xml_pages(shard) if shard.form == "xml" else _json_pages(shard)


def _form_of(head: bytes, file: str) -> Literal["xml", "json"]:
    if _XML_START.match(head):
        return "xml"
    if head.lstrip().startswith(b"{"):
        return "json"
    raise HatsumimiError(f"{file}: {'not a Wikipedia dump' if head else 'empty'}; give {_FORMS}")


def _xml_pages(shard: Shard) -> Iterator[DumpPage]:
    # Parsed apart from the root, a page has no namespace, whichever schema it is of, and can declare no entity.
    start = shard.data.find(_PAGE_START)
    while start >= 0:
        end = shard.data.find(_PAGE_END, start)
        try:
            page = ElementTree.fromstring(shard.data[start : end + len(_PAGE_END) if end >= 0 else None])
            namespace = int(page.findtext("ns", "0"))
        except (ElementTree.ParseError, ValueError):
            line = shard.first_line + shard.data.count(b"\n", 0, start)
            raise HatsumimiError(f"{shard.file}:{line}: this page's XML is damaged; download the dump again") from None
        yield DumpPage(page.findtext("title", ""), page.findtext("revision[last()]/text", ""), namespace)
        start = shard.data.find(_PAGE_START, end)


def _json_pages(shard: Shard) -> Iterator[DumpPage]:
    in_cirrus = False
    for line, data in enumerate(shard.data.split(b"\n"), shard.first_line):
        if not data.strip():
            continue
        try:
            page = _DECODER.decode(data)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise HatsumimiError(f"{shard.file}:{line}: truncated or not a page ({error}); give {_FORMS}") from None
        # CirrusSearch gives no text for a bad revision. Elsewhere, no text means that the field has another name.
        in_cirrus |= any(field is not None for field in (page.index, page.namespace, page.page_type, page.template))
        if page.title is not None and (in_cirrus or page.text is not None or page.source_text is not None):
            yield page
        elif page.index is None:
            lacking = "title" if page.title is None else "text"
            raise HatsumimiError(f"{shard.file}:{line}: no `{lacking}`; give {_FORMS}, and other text with --text")
