"""Tells the format of a stream from its name and its first lines, and reads its posts in file order."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, takewhile

from hatsumimi.errors import HatsumimiError
from hatsumimi.records import Post
from hatsumimi.sources.base import Batch, Batches, ReadOptions
from hatsumimi.sources.binary import ByteStream
from hatsumimi.sources.columns import roles_in
from hatsumimi.sources.decoding import UNDECODABLE, UNDECODABLE_MESSAGE, Block, decode_blocks, join_blocks
from hatsumimi.sources.json_posts import json_document_batches, json_line_batches, load_json
from hatsumimi.sources.table_posts import find_header, header_score, table_batches
from hatsumimi.sources.tables import (
    HEADER_ROWS,
    choose_delimiter,
    delimited_rows,
    in_blocks,
    is_workbook,
    workbook_sheets,
)

_X_ARCHIVE = re.compile(r"\s*window\.YTD\.[\w.]+\s*=")
JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:\{|"[^"]*"\s*(?:,|\]\s*\Z)|\]\s*\Z)|[{\[]\s*\Z)')
_FEED_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[?!][^<>]*>\s*)*<(?:rss|feed|rdf:RDF)\b")
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_TABLE_SUFFIXES = (".csv", ".tsv")


def read_batches(stream: ByteStream, chunks: Iterator[bytes], options: ReadOptions) -> Batches:
    """`chunks` are the stream's bytes, with an empty one wherever a followed file pauses."""
    if is_workbook(stream):
        yield from _workbook_batches(stream, options)
    elif _FEED_START.match(stream.peek()):
        from hatsumimi.sources.feed_entries import saved_feed_batch

        yield saved_feed_batch(stream, options.encoding)
    else:
        blocks = decode_blocks(chunks, stream.label, options.encoding)
        for first in blocks:
            if first.text.strip():
                yield from _text_batches(first, chain([first], blocks), stream, options)
                return
            yield Batch(caught_up=not first.text)


def _text_batches(first: Block, blocks: Iterable[Block], stream: ByteStream, options: ReadOptions) -> Batches:
    label = stream.label
    head = first.text.lstrip().split("\n", HEADER_ROWS)[:HEADER_ROWS]
    archive = _X_ARCHIVE.match(first.text)
    if archive or (JSON_START.match(first.text) and _is_document(head)):
        text = join_blocks(takewhile(lambda block: block.text, blocks), label)
        return json_document_batches(text, label, options, archive.end() if archive else 0)
    objects = sum(line.startswith('{"') for line in head)
    if JSON_START.match(head[0]) or 2 * objects >= len(head) or stream.suffix in _JSON_SUFFIXES:
        return json_line_batches(blocks, label, options)
    score = partial(header_score, options=options)
    delimiter, best = choose_delimiter(head, score)
    # One telling word such as タイトル makes a header only on the first line; below, it is more likely a post.
    is_lone_word = stream.suffix == ".txt" and delimiter not in head[0]
    has_header = best >= 3 or (choose_delimiter(head[:1], score)[1] >= 2 and not is_lone_word)
    if has_header or stream.suffix in _TABLE_SUFFIXES or options.text_column or options.time_column:
        return table_batches(delimited_rows(blocks, delimiter), label, options, delimiter)
    if options.spans:
        raise HatsumimiError(f"{label}:{first.line}: plain text marks no span; give --name, or rows with start and end")
    return _line_batches(blocks, label)


def _is_document(head: list[str]) -> bool:
    """Whether JSON runs over several lines or is one array, rather than a value a line."""
    first = head[0].rstrip()
    if first.startswith("["):
        return True
    try:
        load_json(first.removesuffix(","))
    except ValueError:
        next_is_record = "".join(head[1:2]).startswith('{"')
        return first.endswith("[") or (first.endswith(("{", ",")) and not next_is_record)
    return False


def _line_batches(blocks: Iterable[Block], label: str) -> Batches:
    for block in blocks:
        batch = Batch(caught_up=not block.text)
        for number, line in enumerate(block.lines(), block.line):
            if UNDECODABLE in line:
                batch.report_broken(f"{label}:{number}", UNDECODABLE_MESSAGE)
            elif line and not line.isspace():
                batch.posts.append(Post(line))
        yield batch


def _workbook_batches(stream: ByteStream, options: ReadOptions) -> Batches:
    """Every sheet that has a text column; if none has, the first one explains why."""
    sheets = workbook_sheets(stream)
    with_text = [sheet for sheet in sheets if "text" in roles_in(find_header(sheet[1], options).cells, options)]
    for name, rows in with_text or sheets[:1]:
        yield from table_batches(in_blocks(rows), f"{stream.label}[{name}]", options)
