"""Bluesky's Jetstream, versions 1 and 2, as a source of Japanese posts."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import parse_qsl, urlencode, urlsplit

from msgspec import Struct, convert, to_builtins
from websockets.exceptions import InvalidStatus, InvalidURI, WebSocketException
from websockets.sync.client import ClientConnection, connect

from hatsumimi.errors import HatsumimiError
from hatsumimi.records import Post
from hatsumimi.sources import limits
from hatsumimi.sources.base import ALREADY_READ, Batch, Batches, Positions, Problem, user_agent
from hatsumimi.sources.bookmarks import digest
from hatsumimi.sources.json_posts import add_outcome, load_json
from hatsumimi.sources.services import BLUESKY_POSTS, Record, jetstream_event, jetstream_parts
from hatsumimi.sources.times import parse_time

FIRST_RETRY_SECONDS = 1.0
_LONGEST_RETRY_SECONDS = 60.0
_SILENCE_SECONDS = 60.0
_BATCH_SECONDS = 0.25
_REMEMBERED = 500

_KANA = re.compile("[ぁ-ゖァ-ヺｦ-ﾝ]")


class _Position(Struct):
    sequence: int | None = None
    """Version 2 only."""
    microseconds: int | None = None
    recent: list[str] = []
    """The latest posts, since delivery is at least once."""


class JetstreamSource:
    live = True
    size: int | None = None

    def __init__(self, url: str, positions: Positions) -> None:
        try:
            parts = urlsplit(url)
        except ValueError as error:
            raise HatsumimiError(f"{url}: {error}; check the address") from None
        self._url = parts._replace(path=parts.path.rstrip("/") or "/subscribe")
        self._label = self._url._replace(query="").geturl()
        # A cursor in the URL is where to begin; it does not make another source.
        filters = urlencode([pair for pair in parse_qsl(parts.query) if pair[0] != "cursor"])
        self._key = f"jetstream:{self._url._replace(query=filters).geturl()}"
        self._position = convert(positions.get(self._key, {}), _Position)
        self._recent = dict.fromkeys(self._position.recent)

    def batches(self) -> Batches:
        wait = FIRST_RETRY_SECONDS
        while True:
            try:
                with connect(self._address(), user_agent_header=user_agent(), max_size=limits.EVENT_BYTES) as socket:
                    for batch in self._receive(socket):
                        wait = wait if batch.problems else FIRST_RETRY_SECONDS
                        yield batch
            except InvalidURI as error:
                raise HatsumimiError(f"{error}; check the address") from None
            except (WebSocketException, OSError) as error:
                fault = str(error)
                if isinstance(error, InvalidStatus) and b"CursorTooOld" in (error.response.body or b""):
                    # With a time for a cursor, the server begins at the oldest event that it has.
                    self._position.sequence = None
                    fault = "the server no longer has the posts since the last run"
                yield Batch(problems=[Problem(f"{self._label}: {fault}; connecting again in {wait:g} s")])
            time.sleep(wait)
            wait = min(2 * wait, _LONGEST_RETRY_SECONDS)

    def _address(self) -> str:
        query = parse_qsl(self._url.query)
        filter_name = "collections" if "/xrpc/" in self._url.path else "wantedCollections"
        if filter_name not in dict(query):
            query.append((filter_name, BLUESKY_POSTS))
        if "maxMessageSizeBytes" not in dict(query):
            query.append(("maxMessageSizeBytes", str(limits.EVENT_BYTES)))
        if cursor := self._position.sequence or self._position.microseconds:
            query = [*(pair for pair in query if pair[0] != "cursor"), ("cursor", str(cursor))]
        return self._url._replace(query=urlencode(query)).geturl()

    def _receive(self, socket: ClientConnection) -> Iterator[Batch]:
        """Batches until the connection fails. What came before the failure is handed over first."""
        resumed_at = self._position.sequence, self._position.microseconds
        while True:
            batch = Batch()
            self._add(batch, socket.recv(_SILENCE_SECONDS), *resumed_at)
            deadline = time.monotonic() + _BATCH_SECONDS
            with suppress(WebSocketException, OSError):
                while (left := deadline - time.monotonic()) > 0:
                    self._add(batch, socket.recv(left), *resumed_at)
            self._position.recent = list(self._recent)
            batch.positions[self._key] = to_builtins(self._position)
            yield batch

    def _add(self, batch: Batch, frame: str | bytes, from_sequence: int | None, from_microseconds: int | None) -> None:
        try:
            message = load_json(frame)
            if not isinstance(message, dict):
                raise ValueError("a message is not a JSON object")
            event, commit = jetstream_parts(message)
            if message.get("$type") == "error" or str(event.get("$type")).endswith("#info"):
                said = " ".join(str(event[key])[:200] for key in ("error", "name", "message") if key in event)
                batch.problems.append(Problem(f"{self._label}: the server says {said}"))
                return
            sequence, microseconds = _place_of(event)
            outcome = jetstream_event(message)
        except ValueError as error:
            batch.report_broken(self._label, error)
            return
        is_replay = sequence <= from_sequence if sequence and from_sequence else microseconds < (from_microseconds or 0)
        if not is_replay:
            self._position.sequence = max(sequence, self._position.sequence or 0) or None
            self._position.microseconds = max(microseconds, self._position.microseconds or 0)
        if isinstance(outcome, Post):
            if not _is_japanese(commit["record"], outcome.text):
                outcome = "not Japanese"
            elif is_replay or not self._remember(outcome):
                outcome = ALREADY_READ
        add_outcome(batch, outcome)

    def _remember(self, post: Post) -> bool:
        """Whether the post is new."""
        mark = digest(str(post.id))
        if mark in self._recent:
            return False
        self._recent[mark] = None
        if len(self._recent) > _REMEMBERED:
            del self._recent[next(iter(self._recent))]
        return True


def _place_of(event: Record) -> tuple[int, int]:
    """The event's sequence number, or 0 in version 1, and its time in Unix microseconds."""
    sequence, microseconds = event.get("seq"), event.get("time_us")
    if not isinstance(microseconds, int):
        microseconds = round(parse_time(event.get("time")).timestamp() * 1e6)
    return sequence if isinstance(sequence, int) else 0, microseconds


def _is_japanese(record: Record, text: str) -> bool:
    languages = record.get("langs")
    if isinstance(languages, list) and languages:
        return any(str(language).lower().partition("-")[0] == "ja" for language in languages)
    return bool(_KANA.search(text))
