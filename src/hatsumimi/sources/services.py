"""Posts in the shapes that X, Mastodon, Misskey and Bluesky give them, turned into plain records."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from hatsumimi.sources.base import Deletion, digest
from hatsumimi.sources.markup import html_to_text, mfm_to_text
from hatsumimi.sources.times import parse_time

Record = dict[str, Any]
Plain = Record | Deletion | str | None
"""An `Outcome` whose post is still a record of `FIELDS`."""

FIELDS = ("text", "id", "time", "author", "url")
REPOST = "repost"
NO_TEXT = "without text"
BLUESKY_POSTS = "app.bsky.feed.post"

_X_FIELDS = {"id_str", "retweeted_status", "extended_tweet", "edit_history_tweet_ids", "edit_history_post_ids"}
_X_FIELDS |= {"referenced_tweets", "referenced_posts", "note_tweet", "note_post", "noteTweetId"}
_TID_DIGITS = str.maketrans("234567abcdefghijklmnopqrstuvwxyz", "0123456789abcdefghijklmnopqrstuv")
_SYNCS_REMEMBERED = 500


def reader_for(fields: Collection[str], synced: dict[str, float]) -> Callable[[Record], Plain] | None:
    """The reader of the service whose records have these fields."""

    def has(*groups: str) -> bool:
        return any(set(group.split()).issubset(fields) for group in groups)

    if has("text time"):
        return None
    if has(*_X_FIELDS, "author_id created_at text", "id full_text"):
        return _x_post
    if has("content reblog", "content spoiler_text", "content created_at account", "content created_at uri"):
        return _mastodon_status
    if has("type actor object", "attributedTo content"):
        return _activity
    if has("createdAt renoteId", "createdAt renote", "createdAt cw", "createdAt userId text"):
        return _misskey_note
    if has("did kind", "$type payload") and not has("text"):
        return lambda message: jetstream_event(message, synced)
    return _bluesky_view if has("uri record", "uri value") and not has("text") else None


def at(value: Any, path: str) -> Any:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _first(record: Any, paths: str) -> str:
    """The first value at these paths that is a string or a whole number and is not empty."""
    values = (at(record, path) for path in paths.split())
    return next((str(value) for value in values if type(value) in (str, int) and value != ""), "")


def _plain(texts: list[str], *others: str) -> Plain:
    text = "\n".join(filter(None, texts))
    return dict(zip(FIELDS, (text, *others), strict=True)) if text else NO_TEXT


def _x_post(post: Record) -> Plain:
    text = _first(post, "note_tweet.text note_post.text core.text extended_tweet.full_text full_text text")
    references = post.get("referenced_tweets") or post.get("referenced_posts")
    kinds = [at(reference, "type") for reference in references] if isinstance(references, list) else []
    if post.get("retweeted_status") or "retweeted" in kinds or "reposted" in kinds or text.startswith("RT @"):
        return REPOST
    text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    author, status = _first(post, "author_id user.id_str user.screen_name"), _first(post, "id_str id")
    url = status and f"https://x.com/i/status/{status}"
    return _plain([text], status or _first(post, "noteTweetId"), _first(post, "created_at createdAt"), author, url)


def _mastodon_status(status: Record) -> Plain:
    texts = [_first(status, "spoiler_text summary"), html_to_text(_first(status, "content"))]
    paths = "uri id", "created_at published", "account.url account.acct account.id attributedTo", "url uri"
    return REPOST if status.get("reblog") else _plain(texts, *(_first(status, path) for path in paths))


def _activity(activity: Record) -> Plain:
    """An item of Mastodon's archive, `outbox.json`."""
    note = activity.get("object", activity)
    return _mastodon_status(note) if isinstance(note, dict) and activity.get("type") != "Announce" else REPOST


def _misskey_note(note: Record) -> Plain:
    texts = [mfm_to_text(_first(note, part)) for part in ("cw", "text")]
    if not any(texts) and (note.get("renoteId") or note.get("renote")):
        return REPOST
    return _plain(texts, *(_first(note, path) for path in ("id", "createdAt", "userId", "url uri")))


def _bluesky_post(uri: str, text: str, time: str) -> Plain:
    author, collection, key, *_ = *uri.removeprefix("at://").split("/"), "", ""
    url = f"https://bsky.app/profile/{author}/post/{key}"
    return REPOST if collection == "app.bsky.feed.repost" else _plain([text], uri, time, author, url)


def _bluesky_view(view: Record) -> Plain:
    """A post of a timeline, a search result or a repository listing."""
    paths = "uri", "record.text value.text", "indexedAt record.createdAt value.createdAt"
    return _bluesky_post(*(_first(view, path) for path in paths))


def jetstream_parts(message: Record) -> tuple[Record, Record]:
    """The event and its commit. Version 1 nests the commit in the event; version 2 wraps both in a payload."""
    event = message["payload"] if isinstance(message.get("payload"), dict) else message
    return event, event["commit"] if isinstance(event.get("commit"), dict) else event


def jetstream_event(message: Record, synced: dict[str, float]) -> Plain:
    """`synced` keeps when accounts had a `#sync` event, after which all their posts come again as if new."""
    event, commit = jetstream_parts(message)
    author, time, key = _first(event, "did account.did"), _first(event, "time_us time"), _first(commit, "rkey")
    account = event.get("account") or event
    if author and at(account, "active") is False and at(account, "status") in ("deleted", "takendown"):
        return Deletion(author=author)
    if _first(event, "$type").endswith("#sync"):
        synced[digest(author)] = parse_time(time).timestamp()
        if len(synced) > _SYNCS_REMEMBERED:
            del synced[min(synced, key=synced.__getitem__)]
    collection, operation = commit.get("collection"), commit.get("operation")
    uri = f"at://{author}/{collection}/{key}"
    if collection == BLUESKY_POSTS and operation != "create":
        return Deletion(id=uri) if operation == "delete" else "edited"
    if collection not in (BLUESKY_POSTS, "app.bsky.feed.repost") or operation != "create":
        return None
    is_replay = False
    if (synced and digest(author) in synced) or re.fullmatch("3[2-7a-z]{12}", key):
        with suppress(ValueError):
            written = parse_time(at(commit, "record.createdAt")).timestamp()
            # The event may have been missed, but a post's key holds the microsecond when it was made.
            is_replay = written < synced.get(digest(author), 0) or (
                max(written, (int(key.translate(_TID_DIGITS), 32) >> 10) / 1e6) < parse_time(time).timestamp() - 86_400
            )
    # Otherwise the author's own clock, in the record, is not believed.
    return "replayed" if is_replay else _bluesky_post(uri, _first(commit, "record.text"), time)
