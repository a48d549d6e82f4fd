"""Posts from JSON Lines and from JSON documents."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import lru_cache, partial
from typing import Annotated, Any

import msgspec

from hatsumimi.errors import HatsumimiError
from hatsumimi.records import Post
from hatsumimi.sources.base import Batch, Batches, Deletion, ReadOptions
from hatsumimi.sources.columns import Layout, LayoutError, roles_in
from hatsumimi.sources.decoding import UNDECODABLE, UNDECODABLE_MESSAGE, Block
from hatsumimi.sources.privacy import NOT_PUBLIC, is_public
from hatsumimi.sources.services import NO_TEXT, Outcome, Record, reader_for, x_post

_ENVELOPES = ("data", "tweet", "statuses", "tweets", "posts", "feed", "records", "notes", "items", "results")
_ENVELOPE_DEPTH = 8
_RECORDS_PER_BATCH = 2000
_TOO_DEEP = "the JSON is nested too deeply; flatten it"
_SPACE = re.compile(r"[\s;]*")
_LENIENT = json.JSONDecoder(strict=False)

# Values that the general path would leave just as they are.
_Tidy = Annotated[str, msgspec.Meta(min_length=1)]
_FAST_TYPES: dict[str, Any] = {
    "text": str,
    "id": _Tidy | int | None,
    "time": Annotated[datetime, msgspec.Meta(tz=True)] | None,
    "author": _Tidy | None,
    "url": _Tidy | None,
}


def load_json(text: str | bytes) -> Any:
    """Parse JSON, with the lone surrogates, NaN and raw tabs that real writers leave in it. Raises ValueError."""
    try:
        try:
            return msgspec.json.decode(text)
        except msgspec.DecodeError:
            return json.loads(text, strict=False)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise ValueError(_not_json(error)) from None


def _not_json(error: json.JSONDecodeError) -> str:
    return f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno}); mend or remove it"


def add_outcome(batch: Batch, outcome: Outcome) -> None:
    if isinstance(outcome, Post):
        batch.posts.append(outcome)
    elif isinstance(outcome, Deletion):
        batch.deletions.append(outcome)
    elif outcome:
        batch.skipped[outcome] += 1


class _RecordReader:
    """Makes posts of the JSON values of one file."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._layout = lru_cache(256)(partial(_layout_of, options))
        self._any_post = False
        self._no_layout: str | None = None

    def add(self, batch: Batch, value: Any, where: str) -> None:
        try:
            for outcome in self._outcomes(value, _ENVELOPE_DEPTH):
                self._any_post = True
                add_outcome(batch, outcome)
        except ValueError as error:
            if isinstance(error, LayoutError):
                self._no_layout = self._no_layout or f"{where}: {error}"
            batch.report_broken(where, error)

    def checked(self, batch: Batch) -> Batch:
        """A file in which no record has a text is one mistake, not one for each line."""
        if self._no_layout and not self._any_post and not batch.posts:
            raise HatsumimiError(self._no_layout)
        return batch

    def _outcomes(self, value: Any, depth: int) -> Iterator[Outcome]:
        if not depth:
            raise ValueError(_TOO_DEEP)
        if isinstance(value, list):
            for item in value:
                yield from self._outcomes(item, depth - 1)
        elif isinstance(value, str) and depth < _ENVELOPE_DEPTH and not self._options.spans:
            yield Post(value)
        elif not isinstance(value, dict):
            raise ValueError('not a JSON object; write each post as {"text": "…"}')
        elif not is_public(value):
            yield NOT_PUBLIC
        elif not (self._options.text_column or self._options.spans) and (read := reader_for(value)):
            yield read(value)
        elif (inner := _unwrapped(value, self._options)) is None:
            yield self._layout(tuple(value)).post(value) or NO_TEXT
        else:
            for item in inner:
                is_bare_x = "data" in value and isinstance(item, dict) and _is_bare_x(item, self._options)
                yield from [x_post(item)] if is_bare_x and is_public(item) else self._outcomes(item, depth - 1)

    def fast_decoder(self, line: str) -> msgspec.json.Decoder[Any] | None:
        """A decoder for lines with just the fields of this one, if it is a plain record."""
        try:
            record = load_json(line)
            if not isinstance(record, dict) or self._options.spans or reader_for(record):
                return None
            if _unwrapped(record, self._options) is not None or "visibility" in record:
                return None
            columns = self._layout(tuple(record)).columns
            names = {role: columns.get(role, f"\u00a0{role}") for role in _FAST_TYPES}
            names |= {f"other{place}": key for place, key in enumerate(record) if key not in names.values()}
            fields = [(name, _FAST_TYPES.get(name, msgspec.Raw), None) for name in names if name != "text"]
            row = msgspec.defstruct("Row", [("text", str), *fields], rename=names, forbid_unknown_fields=True, gc=False)
            decoder = msgspec.json.Decoder(row)
            decoder.decode(line)
        except ValueError:
            return None
        self._any_post = True
        return None if "date" in columns else decoder


def _layout_of(options: ReadOptions, keys: tuple[str, ...]) -> Layout:
    return Layout({key: key for key in keys}, options)


def _is_bare_x(item: Record, options: ReadOptions) -> bool:
    """By default X's API gives a post no field that is its own."""
    return "text" in item and str(item.get("id")).isdecimal() and "time" not in item and not options.text_column


def _unwrapped(record: Record, options: ReadOptions) -> list[Any] | None:
    """The posts inside an API's answer, or None if the record is no envelope."""
    keys = [key for key in _ENVELOPES if isinstance(record.get(key), list | dict)]
    if not keys:
        return [] if "meta" in record and record.keys() <= {"meta", "errors"} else None
    if "text" in roles_in(record.keys() - {*keys, "title", "description"}, options):
        return None
    inner = record[keys[0]]
    return inner if isinstance(inner, list) else [inner]


def json_line_batches(blocks: Iterable[Block], label: str, options: ReadOptions) -> Batches:
    reader = _RecordReader(options)
    decoder = None
    for block in blocks:
        decoder = decoder or reader.fast_decoder(block.text.partition("\n")[0])
        if decoder and (posts := _decode_fast(decoder, block.text)):
            yield Batch(posts)
            continue
        batch = Batch(caught_up=not block.text)
        for number, line in enumerate(block.lines(), block.line):
            if decoder and (posts := _decode_fast(decoder, line)):
                batch.posts += posts
            elif UNDECODABLE in line:
                batch.report_broken(f"{label}:{number}", UNDECODABLE_MESSAGE)
            elif line := line.strip().removeprefix("\ufeff"):
                try:
                    reader.add(batch, load_json(line.removesuffix(",")), f"{label}:{number}")
                except ValueError as error:
                    batch.report_broken(f"{label}:{number}", error)
        yield reader.checked(batch)


def _decode_fast(decoder: msgspec.json.Decoder[Any], text: str) -> list[Post]:
    """All the posts, or none if any line needs the general path."""
    try:
        return [Post(row.text, row.id, row.time, row.author, row.url) for row in decoder.decode_lines(text)]
    except (ValueError, RecursionError):
        return []


def json_values(text: str, label: str, start: int = 0) -> Iterator[Any]:
    """The values of a document, or of several end to end; an array gives its items."""
    while (space := _SPACE.match(text, start)) and space.end() < len(text):
        try:
            value, start = _LENIENT.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            raise HatsumimiError(f"{label}:{error.lineno}: {_not_json(error)}") from None
        except RecursionError:
            raise HatsumimiError(f"{label}: {_TOO_DEEP}") from None
        except ValueError:
            raise HatsumimiError(f"{label}: a number has thousands of digits; put it in quotes") from None
        yield from value if isinstance(value, list) else [value]


def json_document_batches(text: str, label: str, options: ReadOptions, start: int = 0) -> Batches:
    reader = _RecordReader(options)
    batch = Batch()
    for number, value in enumerate(json_values(text, label, start), 1):
        reader.add(batch, value, f"{label}: item {number}")
        if number % _RECORDS_PER_BATCH == 0:
            yield reader.checked(batch)
            batch = Batch()
    yield reader.checked(batch)
