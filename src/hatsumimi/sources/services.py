"""Posts in the shapes that X, Mastodon, Misskey and Bluesky give them."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from hatsumimi.records import Post
from hatsumimi.sources.base import Deletion
from hatsumimi.sources.markup import html_to_text, mfm_to_text
from hatsumimi.sources.times import parse_time

Record = dict[str, Any]
Outcome = Post | Deletion | str | None
"""A string is the reason for skipping a post; None is an event that concerns no post."""

REPOST = "repost"
NO_TEXT = "without text"
BLUESKY_POSTS = "app.bsky.feed.post"

_X_FIELDS = {"id_str", "retweeted_status", "extended_tweet", "edit_history_tweet_ids", "edit_history_post_ids"}
_X_FIELDS |= {"referenced_tweets", "referenced_posts", "note_tweet", "note_post"}


def reader_for(record: Record) -> Callable[[Record], Outcome] | None:
    """The reader of the service whose shape this is."""
    keys = record.keys()
    if keys >= {"text", "time"}:
        return None
    if not keys.isdisjoint(_X_FIELDS) or keys >= {"author_id", "created_at", "text"} or keys >= {"id", "full_text"}:
        return x_post
    if "content" in keys and not keys.isdisjoint({"reblog", "spoiler_text"}):
        return _mastodon_status
    if keys >= {"content", "created_at"} and not keys.isdisjoint({"account", "uri"}):
        return _mastodon_status
    if "createdAt" in keys and (not keys.isdisjoint({"renoteId", "renote", "cw"}) or keys >= {"userId", "text"}):
        return _misskey_note
    if "text" in keys:
        return None
    if keys >= {"did", "kind"} or keys >= {"$type", "payload"}:
        return jetstream_event
    if _at(record, "post", "record") or (_at(record, "uri") and (_at(record, "record") or _at(record, "value"))):
        return _bluesky_view
    return None


def _at(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _first(*values: Any) -> str:
    """The first value that is a string or a whole number and is not empty."""
    return next((str(value) for value in values if type(value) in (str, int) and value != ""), "")


def _time(*values: Any) -> datetime | None:
    return parse_time(value) if (value := _first(*values)) else None


def _post(texts: list[str], identifier: str, time: datetime | None, author: str, url: str) -> Outcome:
    text = "\n".join(filter(None, texts))
    return Post(text, identifier or None, time, author or None, url or None) if text else NO_TEXT


def x_post(post: Record) -> Outcome:
    long_texts = (
        _at(post, "note_tweet", "text"),
        _at(post, "note_post", "text"),
        _at(post, "extended_tweet", "full_text"),
    )
    text = _first(*long_texts, post.get("full_text"), post.get("text"))
    references = post.get("referenced_tweets") or post.get("referenced_posts")
    kinds = [_at(reference, "type") for reference in references] if isinstance(references, list) else []
    if post.get("retweeted_status") or "retweeted" in kinds or "reposted" in kinds or text.startswith("RT @"):
        return REPOST
    text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    identifier = _first(post.get("id_str"), post.get("id"))
    author = _first(post.get("author_id"), _at(post, "user", "id_str"), _at(post, "user", "screen_name"))
    url = identifier and f"https://x.com/i/status/{identifier}"
    return _post([text], identifier, _time(post.get("created_at")), author, url)


def _mastodon_status(status: Record) -> Outcome:
    if status.get("reblog"):
        return REPOST
    return _post(
        [_first(status.get("spoiler_text")), html_to_text(_first(status.get("content")))],
        _first(status.get("uri"), status.get("id")),
        _time(status.get("created_at")),
        _first(_at(status, "account", "url"), _at(status, "account", "acct"), _at(status, "account", "id")),
        _first(status.get("url"), status.get("uri")),
    )


def _misskey_note(note: Record) -> Outcome:
    texts = [mfm_to_text(_first(note.get(part))) for part in ("cw", "text")]
    if not any(texts) and (note.get("renoteId") or note.get("renote")):
        return REPOST
    url = _first(note.get("url"), note.get("uri"))
    return _post(texts, _first(note.get("id")), _time(note.get("createdAt")), _first(note.get("userId")), url)


def _bluesky_post(uri: str, record: Any, time: datetime | None) -> Outcome:
    author, _, rest = uri.removeprefix("at://").partition("/")
    collection, _, key = rest.partition("/")
    if collection == "app.bsky.feed.repost":
        return REPOST
    return _post([_first(_at(record, "text"))], uri, time, author, f"https://bsky.app/profile/{author}/post/{key}")


def _bluesky_view(item: Record) -> Outcome:
    """An item of a timeline, a search result or a repository listing."""
    if _first(_at(item, "reason", "$type")).endswith("#reasonRepost"):
        return REPOST
    view = item["post"] if _at(item, "post", "record") else item
    record = view.get("record") or view.get("value")
    return _bluesky_post(_first(view.get("uri")), record, _time(view.get("indexedAt"), _at(record, "createdAt")))


def jetstream_parts(message: Record) -> tuple[Record, Record]:
    """The event and its commit. Version 1 nests the commit in the event; version 2 wraps both in a payload."""
    event = message["payload"] if isinstance(message.get("payload"), dict) else message
    return event, event["commit"] if isinstance(event.get("commit"), dict) else event


def jetstream_event(message: Record) -> Outcome:
    event, commit = jetstream_parts(message)
    author = _first(event.get("did"), _at(event, "account", "did"))
    account = event.get("account") or event
    if author and _at(account, "active") is False and _at(account, "status") in ("deleted", "takendown"):
        return Deletion(author=author)
    collection, operation = commit.get("collection"), commit.get("operation")
    uri = f"at://{author}/{_first(collection)}/{_first(commit.get('rkey'))}"
    if collection == BLUESKY_POSTS and operation != "create":
        return Deletion(id=uri) if operation == "delete" else "edited"
    if collection not in (BLUESKY_POSTS, "app.bsky.feed.repost") or operation != "create":
        return None
    # The author's own clock, in the record, can say anything.
    return _bluesky_post(uri, commit.get("record"), _time(event.get("time_us"), event.get("time")))
