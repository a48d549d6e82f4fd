"""RSS and Atom feeds as a source."""

import asyncio
import html
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path
from threading import Event, Semaphore

import httpx2
from msgspec import Struct, convert, to_builtins

from hatsumimi.errors import HatsumimiError
from hatsumimi.sources import limits
from hatsumimi.sources.background import Background
from hatsumimi.sources.base import ALREADY_READ, Batch, Batches, Positions, ReadOptions, digest, user_agent
from hatsumimi.sources.decoding import read_text
from hatsumimi.sources.feed_entries import feed_batch
from hatsumimi.sources.merging import seconds_of
from hatsumimi.sources.privacy import blanked, public_address

POLL_SECONDS = 900.0
_LONGEST_WAIT_SECONDS = 86_400.0
_GATHER_SECONDS = 1.0
"""Feeds that answer within this time of each other are put in time order together."""
_CONNECTIONS = 16
_REMEMBERED = 2000
"""Entries that have left a feed are remembered, since they may come back."""

_VALIDATORS = ("etag", "last-modified")
_OPML_URL = re.compile(r"""xmlUrl=(["'])(.*?)\1""")


class _FeedPosition(Struct):
    etag: str | None = None
    modified: str | None = None
    seen: list[str] = []


def read_feed_list(path: Path) -> list[str]:
    """The URLs of an OPML file, or of a text file with one on each line."""
    text = read_text(path)
    urls = [html.unescape(match[2]) for match in _OPML_URL.finditer(text)]
    for number, line in enumerate([] if urls else text.split("\n"), 1):
        if (line := line.strip().strip('"')) and not line.startswith("#"):
            if not line.lower().startswith(("http://", "https://")):
                raise HatsumimiError(f"{path}:{number}: not a URL; write one that starts with https://, or a # comment")
            urls.append(line.split()[0])
    if not urls:
        raise HatsumimiError(f"{path}: no feed is listed; write a URL on each line")
    return urls


class FeedsSource:
    """Fetches each feed once or, to follow it, again and again. Each has a thread, so none waits for another."""

    size: int | None = None

    def __init__(self, urls: Sequence[str], options: ReadOptions, positions: Positions) -> None:
        self._urls, self._positions, self.live = list(dict.fromkeys(urls)), positions, options.follow
        self._options = ReadOptions(chronological=options.chronological)

    def batches(self) -> Batches:
        stop, connections = Event(), Semaphore(_CONNECTIONS)
        try:
            with Background([self._poll(url, connections, stop) for url in self._urls], len(self._urls)) as arriving:
                while fetched := arriving.take(len(self._urls), _GATHER_SECONDS):
                    merged = Batch()
                    for batch in sorted(fetched, key=lambda batch: list(batch.positions)):
                        merged.posts += batch.posts
                        merged.absorb(batch)
                    merged.posts.sort(key=seconds_of)
                    yield merged
        finally:
            stop.set()

    def _poll(self, url: str, connections: Semaphore, stop: Event) -> Iterator[Batch]:
        label, key = public_address(url), f"feed:{digest(url)}"
        position = convert(self._positions.get(key, {}), _FeedPosition)
        wait = POLL_SECONDS
        while True:
            asked_wait = 0.0
            try:
                with connections:
                    response, data = asyncio.run(_fetch(url, label, position))
                if response.is_error:
                    asked_wait = _retry_seconds(response.headers.get("retry-after", ""))
                    raise HatsumimiError(f"{label}: HTTP {response.status_code}; check the address or try later")
                batch, wait = Batch(), POLL_SECONDS
                if response.status_code != httpx2.codes.NOT_MODIFIED:
                    batch = feed_batch(data, label, self._options, response.charset_encoding)
                    # A feed that came damaged must come whole next time, changed or not.
                    validators = ("" if batch.problems else response.headers.get(name, "") for name in _VALIDATORS)
                    etag, modified = (value if value.isascii() else None for value in validators)
                    position = _FeedPosition(etag, modified, _keep_new_posts(batch, url, position.seen))
                    batch.positions[key] = to_builtins(position)
            except HatsumimiError as error:
                batch = Batch.broken(blanked(str(error), url), "failed feed")
                wait = min(max(2 * wait, asked_wait), _LONGEST_WAIT_SECONDS)
            yield batch
            if not self.live or stop.wait(wait):
                return


def _keep_new_posts(batch: Batch, url: str, seen: list[str]) -> list[str]:
    """Returns the entries to remember. Their times are left out, since some feeds stamp them anew at every fetch."""
    marks = {digest(str(post.id).removesuffix(f"#{digest(post.text)}"), post.text): post for post in batch.posts[::-1]}
    known = set(seen)
    new = [post for mark, post in marks.items() if mark not in known]
    batch.skipped[ALREADY_READ] += len(batch.posts) - len(new)
    for post in new:
        post.text, post.id = blanked(post.text, url), blanked(str(post.id), url)
        post.url = post.url and blanked(post.url, url)
    batch.posts = new
    return list(dict.fromkeys([*marks, *seen]))[: len(marks) + _REMEMBERED]


async def _fetch(url: str, label: str, position: _FeedPosition) -> tuple[httpx2.Response, bytes]:
    """One conditional request. It is asynchronous so that one time limit covers a server that drips its answer."""
    conditions = {"If-None-Match": position.etag, "If-Modified-Since": position.modified}
    headers = {"User-Agent": user_agent()} | {name: value for name, value in conditions.items() if value}
    data = bytearray()
    try:
        async with (
            asyncio.timeout(limits.FEED_SECONDS),
            httpx2.AsyncClient(follow_redirects=True, max_redirects=5, timeout=None) as client,
            client.stream("GET", url, headers=headers) as response,
        ):
            async for chunk in response.aiter_bytes():
                data += chunk
                if len(data) > limits.FEED_BYTES:
                    break
    except TimeoutError:
        raise HatsumimiError(f"{label}: no whole answer in {limits.FEED_SECONDS:g} seconds; try later") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        raise HatsumimiError(f"{label}: {str(error) or type(error).__name__}; check the address or try later") from None
    return response, bytes(data)


def _retry_seconds(header: str) -> float:
    try:
        if header.isdecimal():
            return float(header)
        return (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError):
        return 0
