"""Tells the format of a stream from its name and its first lines, and reads its posts in file order."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, takewhile

from hatsumimi.errors import HatsumimiError
from hatsumimi.records import Post
from hatsumimi.sources import limits
from hatsumimi.sources.base import NO_TEXT, Batch, Batches, ReadOptions
from hatsumimi.sources.binary import ByteStream
from hatsumimi.sources.columns import header_score
from hatsumimi.sources.decoding import (
    UNDECODABLE,
    UNDECODABLE_MESSAGE,
    Block,
    decode_blocks,
    decode_markup,
    join_blocks,
)
from hatsumimi.sources.json_posts import json_document_batches, json_line_batches, json_values
from hatsumimi.sources.markup import html_to_text, markdown_to_text
from hatsumimi.sources.privacy import NOT_PUBLIC
from hatsumimi.sources.table_posts import table_batches, workbook_batches
from hatsumimi.sources.tables import HEADER_ROWS, choose_delimiter, delimited_rows, is_workbook

JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:\{|"[^"]*"\s*(?:,|\]\s*\Z)|\]\s*\Z)|[{\[]\s*\Z)')
MARKDOWN, HTML = (".md", ".markdown", ".mdx"), (".html", ".htm", ".xhtml")

_X_ARCHIVE = re.compile(r"\s*window\.YTD\.([\w.]+)\s*=")
_ROOT = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[?!][^<>]*>\s*)*<(?:(rss|feed|rdf:RDF)|(?i:html))\b")
# An array, or an object that its first line leaves open and that no record follows.
_JSON_DOCUMENT = re.compile(r'\s*(?:\[|.*(?:\[ *(?:\n|\Z)|[{,] *(?:\n(?!\{")|\Z))(?<!\},\n))')


def read_batches(stream: ByteStream, chunks: Iterator[bytes], options: ReadOptions, header: list[str]) -> Batches:
    """`chunks` are the stream's bytes, with an empty one wherever a followed file pauses.

    `header` keeps a table's header line, for a file that is rotated and goes on without one.
    """
    label, root = stream.label, _ROOT.match(stream.peek())
    if is_workbook(stream):
        yield from workbook_batches(stream, options)
    elif root and root[1]:
        from hatsumimi.sources.feed_entries import feed_batch

        yield feed_batch(stream.read(limits.FEED_BYTES + 1), label, options)
    elif (root or stream.suffix in MARKDOWN + HTML) and not options.spans:
        yield _document(stream, options.encoding)
    else:
        blocks = decode_blocks(chunks, label, options.encoding)
        for first in blocks:
            if first.text.strip():
                yield from _text_batches(first, chain([first], blocks), stream, options, header)
                return
            yield Batch(caught_up=not first.text)


def _document(stream: ByteStream, encoding: str | None) -> Batch:
    if len(data := stream.read(limits.PAGE_BYTES + 1)) > limits.PAGE_BYTES:
        raise HatsumimiError(f"{stream.label}: the document is over {limits.PAGE_BYTES:,} bytes; split it")
    to_text = markdown_to_text if stream.suffix in MARKDOWN else partial(html_to_text, prose_only=True)
    try:
        text = to_text(decode_markup(data, stream.label, encoding))
    except ValueError as error:
        raise HatsumimiError(f"{stream.label}: {error}") from None
    batch = Batch()
    batch.add(Post(text, stream.label) if text else NO_TEXT)
    return batch


def _text_batches(
    first: Block, blocks: Iterable[Block], stream: ByteStream, options: ReadOptions, header: list[str]
) -> Iterable[Batch]:
    label, head = stream.label, first.text.lstrip().split("\n", HEADER_ROWS)[:HEADER_ROWS]
    archive = _X_ARCHIVE.match(first.text)
    if archive or (JSON_START.match(first.text) and _JSON_DOCUMENT.match(first.text)):
        text, start = join_blocks(takewhile(lambda block: block.text, blocks), label), archive.end() if archive else 0
        if archive and re.search("circle|deleted|direct_message", archive[1]):
            return [Batch(skipped=Counter(NOT_PUBLIC for _ in json_values(text, label, start)))]
        return json_document_batches(text, label, options, start)
    objects = sum(line.startswith('{"') for line in head)
    if JSON_START.match(head[0]) or 2 * objects >= len(head) or stream.suffix in (".jsonl", ".ndjson", ".json"):
        return json_line_batches(blocks, label, options)
    score = partial(header_score, options=options)
    delimiter, best, line = choose_delimiter(head, score)
    # One telling word such as タイトル makes a header only on the first line; below, it is more likely a post.
    has_header = best >= 3 or (best == 2 and line == head[0] and (stream.suffix != ".txt" or delimiter in line))
    if has_header:
        header[:] = delimiter, line
    elif header:
        delimiter, blocks = header[0], chain([Block(f"{header[1]}\n", 0)], blocks)
    if header or stream.suffix in (".csv", ".tsv") or options.text_column or options.time_column:
        return table_batches(delimited_rows(blocks, delimiter), label, options, delimiter)
    if options.spans:
        raise HatsumimiError(f"{label}:{first.line}: plain text marks no span; give --name, or rows with start and end")
    return _line_batches(blocks, label)


def _line_batches(blocks: Iterable[Block], label: str) -> Batches:
    for block in blocks:
        batch = Batch(caught_up=not block.text, unfinished=not block.text.endswith("\n"))
        for number, line in block.lines():
            if UNDECODABLE in line:
                batch.report_broken(f"{label}:{number}: {UNDECODABLE_MESSAGE}")
            elif line and not line.isspace():
                batch.posts.append(Post(line))
        yield batch
