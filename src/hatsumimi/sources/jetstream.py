"""Bluesky's Jetstream, versions 1 and 2, as a source of Japanese posts."""

import re
import time
from contextlib import suppress
from urllib.parse import parse_qsl, urlencode, urlsplit

from msgspec import Struct, convert, to_builtins
from websockets.exceptions import InvalidURI, WebSocketException
from websockets.sync.client import ClientConnection, connect
from websockets.uri import parse_uri

from hatsumimi.errors import HatsumimiError
from hatsumimi.records import Post
from hatsumimi.sources import limits
from hatsumimi.sources.base import ALREADY_READ, Batch, Batches, Positions, ReadOptions, ReadProblem, digest, user_agent
from hatsumimi.sources.json_posts import load_json
from hatsumimi.sources.privacy import blanked, public_address
from hatsumimi.sources.services import BLUESKY_POSTS, Record, Services, jetstream_parts
from hatsumimi.sources.times import check_time, parse_time

FIRST_RETRY_SECONDS = 1.0
_LONGEST_RETRY_SECONDS = 60.0
_SILENCE_SECONDS = 60.0
_BATCH_SECONDS = 0.25
_REMEMBERED = 500


class _Position(Struct):
    microseconds: int | None = None
    """The cursor is a time, since a sequence number means nothing once another server answers at the address."""
    recent: list[str] = []
    """The latest posts, since delivery is at least once."""
    synced: dict[str, float] = {}


class JetstreamSource:
    live = True
    size: int | None = None

    def __init__(self, url: str, options: ReadOptions, positions: Positions) -> None:
        try:
            parse_uri(url)
        except (InvalidURI, ValueError):
            raise HatsumimiError(f"{public_address(url)}: not a WebSocket address; check it") from None
        parts = urlsplit(url)
        self._url = parts._replace(path=parts.path.rstrip("/") or "/subscribe")
        self._label = public_address(self._url._replace(query="").geturl())
        self._key = public_address(f"jetstream:{self._url._replace(query=urlencode(parse_qsl(parts.query))).geturl()}")
        self._position = convert(positions.get(self._key, {}), _Position)
        self._services = Services(options.chronological, self._position.synced)

    def batches(self) -> Batches:
        wait = FIRST_RETRY_SECONDS
        while True:
            try:
                with connect(self._address(), user_agent_header=user_agent(), max_size=limits.EVENT_BYTES) as socket:
                    while True:
                        batch = self._receive(socket)
                        wait = wait if batch.problems else FIRST_RETRY_SECONDS
                        yield batch
            except (WebSocketException, OSError) as error:
                yield Batch(problems=[self._problem(f"{error}; connecting again in {wait:g} s")])
            time.sleep(wait)
            wait = min(2 * wait, _LONGEST_RETRY_SECONDS)

    def _problem(self, said: str) -> ReadProblem:
        return ReadProblem(f"{self._label}: {blanked(said, self._url.geturl())}")

    def _address(self) -> str:
        given, filter_name = (
            parse_qsl(self._url.query),
            "collections" if "/xrpc/" in self._url.path else "wantedCollections",
        )
        defaults = {filter_name: BLUESKY_POSTS, "maxMessageSizeBytes": str(limits.EVENT_BYTES)}
        query = given + [pair for pair in defaults.items() if pair[0] not in dict(given)]
        if cursor := self._position.microseconds:
            query = [*(pair for pair in query if pair[0] != "cursor"), ("cursor", str(cursor))]
        return self._url._replace(query=urlencode(query)).geturl()

    def _receive(self, socket: ClientConnection) -> Batch:
        """What came before a failure is handed over first."""
        batch = Batch()
        self._add(batch, socket.recv(_SILENCE_SECONDS))
        deadline = time.monotonic() + _BATCH_SECONDS
        with suppress(WebSocketException, OSError):
            while (left := deadline - time.monotonic()) > 0:
                self._add(batch, socket.recv(left))
        del self._position.recent[:-_REMEMBERED]
        batch.positions[self._key] = to_builtins(self._position)
        return batch

    def _add(self, batch: Batch, frame: str | bytes) -> None:
        try:
            if not isinstance(message := load_json(frame), dict):
                raise ValueError("a message is not a JSON object")
            event, commit = jetstream_parts(message)
            if message.get("$type") == "error" or str(event.get("$type")).endswith("#info"):
                said = " ".join(str(event[key])[:200] for key in ("error", "name", "message") if key in event)
                batch.problems.append(self._problem(f"the server says {said}"))
                return
            seen = check_time(parse_time(event.get("witnessedAt") or event.get("time_us") or event.get("time")))
            self._position.microseconds = max(round(seen.timestamp() * 1e6), self._position.microseconds or 0)
            outcome = self._services.jetstream(message)
        except ValueError as error:
            batch.report_broken(f"{self._label}: {error}")
            return
        if isinstance(outcome, Post):
            if not _is_japanese(commit["record"], outcome.text):
                outcome = "not Japanese"
            elif digest(outcome.id) in self._position.recent:
                outcome = ALREADY_READ
            else:
                self._position.recent.append(digest(outcome.id))
        batch.add(outcome)


def _is_japanese(record: Record, text: str) -> bool:
    if isinstance(languages := record.get("langs"), list) and languages:
        return any(str(language).lower().partition("-")[0] == "ja" for language in languages)
    return bool(re.search("[ぁ-ゖァ-ヺｦ-ﾝ]", text))
