"""Posts from the bytes of an RSS or Atom feed."""

import io
import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import feedparser

from hatsumimi.errors import HatsumimiError
from hatsumimi.records import Post
from hatsumimi.sources import limits
from hatsumimi.sources.base import Batch
from hatsumimi.sources.binary import ByteStream
from hatsumimi.sources.decoding import UNDECODABLE, decode_blocks
from hatsumimi.sources.markup import html_to_text
from hatsumimi.sources.times import parse_time

_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*?encoding=["']([\w-]+)""")
_LONG_ENTITY = re.compile(r"<!ENTITY[^>]{300}")


def feed_posts(data: bytes, label: str, encoding: str | None = None) -> list[Post]:
    """A post for each entry, in the feed's order: its title and, on the next line, its content or summary."""
    if len(data) > limits.FEED_BYTES:
        raise HatsumimiError(f"{label}: the feed is over {limits.FEED_BYTES:,} bytes; use one with fewer entries")
    declared = _DECLARED_ENCODING.match(data)
    blocks = decode_blocks(iter([data]), label, encoding or (declared[1].decode() if declared else None))
    text = "".join(block.text for block in blocks).replace(UNDECODABLE, "\ufffd")
    if _LONG_ENTITY.search(text):
        raise HatsumimiError(f"{label}: the feed defines long XML entities, which could fill memory; use another")
    not_a_feed = HatsumimiError(f"{label}: this is not an RSS or Atom feed; check the address")
    try:
        feed = feedparser.parse(
            io.BytesIO(text.strip().encode()),
            response_headers={"content-type": "application/xml; charset=utf-8"},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    # The parser promises to raise nothing, but on damaged markup it raises errors of many kinds.
    except Exception:
        raise not_a_feed from None
    if not feed.get("version") and not feed.entries:
        raise not_a_feed
    return [post for entry in feed.entries if (post := _post(entry)).text]


def _post(entry: Any) -> Post:
    title = _words(entry.get("title_detail"))
    body = max(map(_words, [entry.get("summary_detail"), *entry.get("content", ())]), key=len)
    text = body if body.startswith(title) else f"{title}\n{body}".strip()
    link = entry.get("link") or None
    return Post(text, entry.get("id") or link, _time(entry), entry.get("author") or None, link)


def _words(detail: Any) -> str:
    value: str = detail.get("value", "") if detail else ""
    return html_to_text(value) if value and "html" in detail.get("type", "") else value.strip()


def _time(entry: Any) -> datetime | None:
    key = "published" if "published" in entry else "updated"
    # The feed parser's own reading takes JST, and no zone, for UTC.
    with suppress(ValueError):
        return parse_time(entry.get(key))
    with suppress(ValueError, TypeError):
        return parse_time(datetime(*entry.get(f"{key}_parsed")[:6]).replace(tzinfo=UTC))
    return None


def saved_feed_batch(stream: ByteStream, encoding: str | None) -> Batch:
    return Batch(feed_posts(stream.read(limits.FEED_BYTES + 1), stream.label, encoding))
