"""Posts in the shapes that X, Mastodon, Misskey and Bluesky give them. services.toml says where their parts are."""

import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from typing import Any

from hatsumimi.records import Post
from hatsumimi.sources.base import NO_TEXT, Deletion, Outcome, digest
from hatsumimi.sources.markup import html_to_text, mfm_to_text
from hatsumimi.sources.times import parse_time, post_time

Record = dict[str, Any]

REPOST = "repost"
BLUESKY_POSTS, _BLUESKY_REPOSTS = "app.bsky.feed.post", "app.bsky.feed.repost"

_SHAPES = tomllib.loads((files("hatsumimi.sources") / "services.toml").read_text("utf-8"))
_TID_DIGITS = str.maketrans("234567abcdefghijklmnopqrstuvwxyz", "0123456789abcdefghijklmnopqrstuv")
_SYNCS_REMEMBERED = 500


def at(value: Any, path: str) -> Any:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _first(record: Any, paths: str) -> str:
    """The first value at these paths that is a string or a whole number and is not empty."""
    values = (at(record, path) for path in paths.split())
    return next((str(value) for value in values if type(value) in (str, int) and value != ""), "")


def _parts(record: Record, service: str) -> dict[str, str]:
    return {part: _first(record, paths) for part, paths in _SHAPES[service].items() if isinstance(paths, str)}


def jetstream_parts(message: Record) -> tuple[Record, Record]:
    """The event and its commit. Version 1 nests the commit in the event; version 2 wraps both in a payload."""
    event = message["payload"] if isinstance(message.get("payload"), dict) else message
    return event, event["commit"] if isinstance(event.get("commit"), dict) else event


class Services:
    """Has a reader for each service of services.toml, under its name."""

    def __init__(self, chronological: bool, synced: dict[str, float]) -> None:
        """`synced` keeps when accounts had a `#sync` event, after which all their posts come again as if new."""
        self._chronological, self._synced = chronological, synced

    def reader_for(self, record: Record) -> Callable[[Record], Outcome] | None:
        def has_any(groups: list[str]) -> bool:
            return any(record.keys() >= set(group.split()) for group in groups)

        known = (name for name, shape in _SHAPES.items() if has_any(shape["told_by"]) and not has_any(shape["unless"]))
        return next((getattr(self, name) for name in known), None)

    def _post(self, text: str, id: str, time: str, author: str, url: str, warning: str = "") -> Outcome:
        if not (text := "\n".join(filter(None, [warning, text]))):
            return NO_TEXT
        when = post_time(time, self._chronological)
        return Post(text, id.strip() or None, when, author.strip() or None, url.strip() or None)

    def x(self, post: Record) -> Outcome:
        parts, references = _parts(post, "x"), post.get("referenced_tweets") or post.get("referenced_posts")
        kinds = [at(reference, "type") for reference in references] if isinstance(references, list) else []
        if post.get("retweeted_status") or "retweeted" in kinds or "reposted" in kinds or parts["text"][:4] == "RT @":
            return REPOST
        parts["text"] = parts["text"].replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
        status = _first(post, "id_str id")
        return self._post(**parts, url=status and f"https://x.com/i/status/{status}")

    def mastodon(self, item: Record) -> Outcome:
        """A status, or an activity of the archive, whose object is the status."""
        status = item.get("object", item) if "actor" in item else item
        if not isinstance(status, dict) or status.get("reblog") or item.get("type") == "Announce":
            return REPOST
        parts = _parts(status, "mastodon")
        return self._post(**parts | {"text": html_to_text(parts["text"])})

    def misskey(self, note: Record) -> Outcome:
        parts = _parts(note, "misskey")
        outcome = self._post(**parts | {part: mfm_to_text(parts[part]) for part in ("warning", "text")})
        return REPOST if outcome == NO_TEXT and (note.get("renoteId") or note.get("renote")) else outcome

    def bluesky(self, view: Record) -> Outcome:
        parts = _parts(view, "bluesky")
        author, collection, key, *_ = *parts["id"].removeprefix("at://").split("/"), "", ""
        url = f"https://bsky.app/profile/{author}/post/{key}"
        return REPOST if collection == _BLUESKY_REPOSTS else self._post(**parts, author=author, url=url)

    def jetstream(self, message: Record) -> Outcome:
        event, commit = jetstream_parts(message)
        author, time, key = _first(event, "did account.did"), _first(event, "time_us time"), _first(commit, "rkey")
        account = event.get("account") or event
        if author and at(account, "active") is False and at(account, "status") in ("deleted", "takendown"):
            return Deletion(author=author)
        if _first(event, "$type").endswith("#sync"):
            self._synced[digest(author)] = parse_time(time).timestamp()
            if len(self._synced) > _SYNCS_REMEMBERED:
                del self._synced[min(self._synced, key=self._synced.__getitem__)]
        collection, operation = commit.get("collection"), commit.get("operation")
        uri = f"at://{author}/{collection}/{key}"
        if collection == BLUESKY_POSTS and operation != "create":
            return Deletion(id=uri) if operation == "delete" else "edited"
        if collection not in (BLUESKY_POSTS, _BLUESKY_REPOSTS) or operation != "create":
            return None
        with suppress(ValueError):
            written = parse_time(at(commit, "record.createdAt")).timestamp()
            if written < self._synced.get(digest(author), 0) or _is_old(key, written, time):
                return "replayed"
        # Otherwise the author's own clock, in the record, is not believed.
        return self.bluesky({"uri": uri, "record": commit.get("record"), "indexedAt": time})


def _is_old(key: str, written: float, seen: str) -> bool:
    """The `#sync` event may have been missed, but a post's key holds the microsecond when it was made."""
    made = (int(key.translate(_TID_DIGITS), 32) >> 10) / 1e6 if re.fullmatch("3[2-7a-z]{12}", key) else None
    return made is not None and max(written, made) < parse_time(seen).timestamp() - 86_400
