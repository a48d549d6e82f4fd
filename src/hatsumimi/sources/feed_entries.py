"""Posts from the bytes of an RSS or Atom feed."""

import io
import re
from collections import Counter
from contextlib import suppress
from typing import Any

import feedparser

from hatsumimi.errors import HatsumimiError
from hatsumimi.records import Post
from hatsumimi.sources import limits
from hatsumimi.sources.base import NO_TEXT, Batch, ReadOptions, digest
from hatsumimi.sources.columns import with_title
from hatsumimi.sources.decoding import decode_markup
from hatsumimi.sources.markup import html_to_text
from hatsumimi.sources.privacy import without_secrets
from hatsumimi.sources.times import check_time, parse_time

_LONG_ENTITY = re.compile(r"<!ENTITY[^>]{300}")
_END = re.compile(r"</(?:\w+:)?(?:rss|feed|RDF|channel)\s*>|<(?:rss|feed)\b[^<>]*/>")


def feed_batch(data: bytes, label: str, options: ReadOptions, charset: str | None = None) -> Batch:
    """A post for each entry, in the feed's order: its title and, on the next line, its content or summary."""
    if len(data) > limits.FEED_BYTES:
        raise HatsumimiError(f"{label}: the feed is over {limits.FEED_BYTES:,} bytes; use one with fewer entries")
    text = decode_markup(data, label, options.encoding, charset)
    if _LONG_ENTITY.search(text):
        raise HatsumimiError(f"{label}: the feed defines long XML entities, which could fill memory; use another")
    feed: Any = {}
    # The parser promises to raise nothing, but on damaged markup it raises errors of many kinds.
    with suppress(Exception):
        headers = {"content-type": "application/xml; charset=utf-8"}
        file = io.BytesIO(text.strip().encode())
        feed = feedparser.parse(file, response_headers=headers, sanitize_html=False, resolve_relative_uris=False)
    if not feed.get("version") and not feed.get("entries"):
        raise HatsumimiError(f"{label}: this is not an RSS or Atom feed; check the address")
    batch, entries = Batch(), feed.entries
    if feed.bozo and not _END.search(text, max(0, text.rfind("</item>"), text.rfind("</entry>"))):
        batch.report_broken(f"{label}: the feed is cut off in the middle; fetch it again")
        entries = entries[: text.count("</item>") + text.count("</entry>")]
    uses = Counter(entry.get("id") or entry.get("link") for entry in entries)
    for number, entry in enumerate(entries, 1):
        try:
            post = _post(entry)
            if post.time and options.chronological:
                check_time(post.time)
        except ValueError as error:
            batch.report_broken(f"{label}: entry {number}: {error}")
            continue
        # Only a guid identifies an entry, and some feeds use one again.
        if not post.id or uses[entry.get("id") or entry.get("link")] > 1:
            post.id = f"{post.id or label}#{digest(post.text)}"
        batch.add(post if post.text else NO_TEXT)
    return batch


def _post(entry: Any) -> Post:
    title = _words(entry.get("title_detail"))
    body = max(map(_words, [entry.get("summary_detail"), *entry.get("content", ())]), key=len)
    link = without_secrets(entry.get("link", "")) or None
    post = Post(
        with_title(title, body), without_secrets(entry.get("id", "")) or link, None, entry.get("author") or None, link
    )
    # The parser's own reading takes a zone that it does not know, and no zone, for UTC.
    with suppress(ValueError):
        post.time = parse_time(entry.get("published" if "published" in entry else "updated"))
    return post


def _words(detail: Any) -> str:
    value: str = detail.get("value", "") if detail else ""
    return html_to_text(value) if value and "html" in detail.get("type", "") else value.strip()
