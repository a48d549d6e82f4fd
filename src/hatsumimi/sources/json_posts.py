"""Posts from JSON Lines and from JSON documents."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from hatsumimi.errors import HatsumimiError
from hatsumimi.sources.base import Batch, Batches, Outcome, ReadOptions
from hatsumimi.sources.columns import Layout, LayoutError, roles_in
from hatsumimi.sources.decoding import UNDECODABLE, UNDECODABLE_MESSAGE, Block
from hatsumimi.sources.privacy import AUDIENCE_FIELDS, NOT_PUBLIC, is_public
from hatsumimi.sources.services import REPOST, Record, Services, at

_ENVELOPES = ["data", "tweet", "statuses", "tweets", "posts", "feed", "records", "notes", "items", "results"]
_ENVELOPES += ["noteTweet", "orderedItems", "post"]
_RECORDS_PER_BATCH = 2000
_TOO_DEEP = "the JSON is nested too deeply; flatten it"
_PADDING = " \t\f\v\u3000\xa0\ufeff,"
"""What editors, joined files and arrays leave around a line."""
_SPACE = re.compile(r"[\s;]*")
_DECODER = json.JSONDecoder(strict=False)
"""Takes the lone surrogates, NaN and raw tabs that real writers leave in JSON."""


def load_json(text: str | bytes) -> Any:
    """Parse one JSON value. Raises ValueError."""
    try:
        return json.loads(text, strict=False)
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(_cause(error)) from None


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno}); mend or remove it"
    # Python's own advice on a number that is too long is for programmers.
    return _TOO_DEEP if isinstance(error, RecursionError) else re.sub("use sys.set_int.*", "quote it", str(error))


def json_values(text: str, label: str, start: int = 0) -> Iterator[Any]:
    """The values of a document, or of several end to end; an array gives its items."""
    while (space := _SPACE.match(text, start)) and space.end() < len(text):
        try:
            value, start = _DECODER.raw_decode(text, space.end())
        except (ValueError, RecursionError) as error:
            place = f"{label}:{error.lineno}" if isinstance(error, json.JSONDecodeError) else label
            raise HatsumimiError(f"{place}: {_cause(error)}") from None
        yield from value if isinstance(value, list) else [value]


class Records:
    """Makes posts of the JSON values of one source."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._services = Services(options.chronological, {})
        self._readers: dict[tuple[str, ...], Callable[[Record], Outcome]] = {}
        self._any_post = False
        self._no_layout: str | None = None

    def add(self, batch: Batch, value: Any, label: str, place: int, depth: int = 0) -> None:
        """A fault costs one record, even inside an array or an envelope."""
        try:
            if type(value) is dict and (read := self._readers.get(tuple(value))):
                batch.add(read(value))
            elif depth > 8:
                raise ValueError(_TOO_DEEP)
            elif isinstance(value, list):
                for item in value:
                    self.add(batch, {"text": item} if isinstance(item, str) else item, label, place, depth + 1)
            elif not isinstance(value, dict):
                raise ValueError('not a JSON object; write each post as {"text": "…"}')
            elif not is_public(value):
                batch.add(NOT_PUBLIC)
            elif str(at(value, "reason.$type")).endswith("#reasonRepost"):
                batch.add(REPOST)
            elif (inner := self._unwrapped(value)) is not None:
                self.add(batch, inner, label, place, depth + 1)
            else:
                batch.add(self._reader(value)(value))
        except ValueError as error:
            batch.report_broken(f"{label}{place}: {error}")
            if isinstance(error, LayoutError):
                self._no_layout = self._no_layout or batch.problems[-1].message

    def checked(self, batch: Batch) -> Batch:
        """A file in which no record has a text is one mistake, not one for each line."""
        self._any_post |= bool(batch.posts or batch.deletions) or batch.skipped.total() > len(batch.problems)
        if self._no_layout and not self._any_post:
            raise HatsumimiError(self._no_layout)
        return batch

    def _service(self, record: Record) -> Callable[[Record], Outcome] | None:
        return None if self._options.text_column or self._options.spans else self._services.reader_for(record)

    def _reader(self, record: Record) -> Callable[[Record], Outcome]:
        """Records with the same fields are read alike, so the choice is made once for them."""
        service = self._service(record)
        read = service or Layout({key: key for key in record}, self._options, [record]).post
        if len(self._readers) < 1000 and (service or record.keys().isdisjoint(_ENVELOPES)):
            self._readers[tuple(record)] = read if AUDIENCE_FIELDS.isdisjoint(record) else partial(_if_public, read)
        return read

    def _unwrapped(self, record: Record) -> list[Any] | None:
        """The posts inside an API's answer or an archive, or None if the record is no envelope."""
        keys = [key for key in _ENVELOPES if isinstance(record.get(key), list | dict)]
        if not keys:
            return [] if "meta" in record and record.keys() <= {"meta", "errors"} else None
        roles = roles_in(record.keys() - {*keys, "description", "summary"}, self._options)
        if "text" in roles or self._service(record):
            return None
        items = inner if isinstance(inner := record[keys[0]], list) else [inner]
        if keys[0] == "orderedItems":
            return [item for item in items if isinstance(item, dict)]  # Likes and bookmarks are bare addresses.
        return list(_with_x_users(items, at(record, "includes.users"))) if "data" in keys else items


def _if_public(read: Callable[[Record], Outcome], record: Record) -> Outcome:
    return read(record) if is_public(record) else NOT_PUBLIC


def _with_x_users(items: list[Any], users: Any) -> Iterator[Any]:
    """By default X's API gives a post no field that is its own, and says elsewhere whether its author is locked."""
    by_id = {str(at(user, "id")): user for user in users} if isinstance(users, list) else {}
    for item in items:
        is_x = isinstance(item, dict) and "text" in item and str(item.get("id")).isdecimal() and "time" not in item
        yield {"note_tweet": None, "user": by_id.get(str(item.get("author_id")))} | item if is_x else item


def json_line_batches(blocks: Iterable[Block], label: str, options: ReadOptions) -> Batches:
    records, label = Records(options), f"{label}:"
    for block in blocks:
        batch, is_damaged = Batch(caught_up=not block.text), UNDECODABLE in block.text
        for number, line in block.lines():
            try:
                if is_damaged and UNDECODABLE in line:
                    raise ValueError(UNDECODABLE_MESSAGE)
                if line := line.strip(_PADDING):
                    value, end = _DECODER.raw_decode(line)
                    if end < len(line):
                        raise json.JSONDecodeError("Extra data", line, end)
                    records.add(batch, value, label, number)
            except (ValueError, RecursionError) as error:
                batch.report_broken(f"{label}{number}: {_cause(error)}")
        yield records.checked(batch)


def json_document_batches(text: str, label: str, options: ReadOptions, start: int = 0) -> Batches:
    records, batch = Records(options), Batch()
    for number, value in enumerate(json_values(text, label, start), 1):
        records.add(batch, value, f"{label}: item ", number)
        if number % _RECORDS_PER_BATCH == 0:
            yield records.checked(batch)
            batch = Batch()
    yield records.checked(batch)
