"""What must never be stored or printed: posts that are not public, and the keys in addresses."""

import re
from collections.abc import Mapping
from typing import Any

NOT_PUBLIC = "not public"

_CLOSED = re.compile(
    "direct|private|followers|specified|limited|mutual|personal|circle|list|local|login|非公開|ダイレクト|フォロワー.*"
)
"""The visibilities of Mastodon, Misskey and their forks that keep a post from some readers."""
_MESSAGE_FIELDS = {"dmConversation", "dm_conversation_id", "message_create", "recipient_id_str", "toUserId", "toRoomId"}
AUDIENCE_FIELDS = {"visibility", "user", "type", "attributedTo", "event_type", "sender", *_MESSAGE_FIELDS}
"""A record without any of these is public."""
_EVERYONE = ("https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public")

_URL = re.compile(r"(feed:|jetstream:)?(\w+://)(?:[^/?#]*@)?([^/?#]*)([^?#]*)(\?[^#]*|)(.*)", re.DOTALL)
_SECRET_NAME = re.compile(r"[^=]*(?:key(?!w)|token|secret|pass|pwd|auth(?!or)|sig(?:nature)?=|credential|appid)", re.I)
_PLAIN_NAME = re.compile(r"(?:q|query|tag|category|feed|format|lang|kinds|(?:wanted)?(?:collections|dids))=", re.I)
_TOKEN = re.compile(r"(?=[\w-]*\d)(?=[\d_-]*[a-z])[\w-]{16,}", re.ASCII | re.I)


def is_public(record: Mapping[str, Any]) -> bool:
    """False for a direct message, or a post for followers only, in any service's shape."""
    visibility, user = record.get("visibility"), record.get("user")
    if isinstance(visibility, str) and _CLOSED.fullmatch(visibility.strip().lower()):
        return False
    if "attributedTo" in record or (record.get("type") in ("Create", "Update") and "object" in record):
        note = record["object"] if isinstance(record.get("object"), Mapping) else {}
        audience = [note.get(field, record.get(field)) for field in ("to", "cc")]
        return any(one in _EVERYONE for part in audience for one in (part if isinstance(part, list) else [part]))
    return (
        _MESSAGE_FIELDS.isdisjoint(record)
        and record.get("event_type") != "MessageCreate"
        and not ("sender" in record and "sentAt" in record and "rev" in record)
        and not (isinstance(user, Mapping) and user.get("protected") is True)
    )


def public_address(url: str) -> str:
    """How a feed or a server is named. A key may have any name, so only the parameters known to be plain stay."""
    if not (parts := _URL.fullmatch(url)):
        return url
    query = "&".join(filter(_PLAIN_NAME.match, parts[5][1:].split("&")))
    return f"{parts[1] or ''}{parts[2]}{parts[3]}{_TOKEN.sub('…', parts[4])}{'?' * bool(query)}{query}"


def without_secrets(text: str) -> str:
    """An address, or an id or a position's key made of one, without its password and keys. Other text stays."""
    if not (parts := _URL.fullmatch(text)):
        return text
    is_entry_id = re.fullmatch("#[0-9a-f]{16}", parts[6])
    if parts[1] or is_entry_id:
        return public_address(text) + (parts[6] if is_entry_id else "")
    # This may be a link to an article, which needs its other parameters.
    pairs = [pair for pair in parts[5][1:].split("&") if parts[5] and not _SECRET_NAME.match(pair)]
    return f"{parts[2]}{parts[3]}{parts[4]}{'?' * bool(pairs)}{'&'.join(pairs)}{parts[6]}"


def blanked(text: str, url: str) -> str:
    """A text without the keys of an address, which a server or an error may repeat. Words searched for stay."""
    for parameter, word in re.findall(r"(?:(?<=[?&])([^=&]*=)|(?<=[/:]))([^/:@?&=#]{8,}+)(?!=)", url):
        if word in text and word not in public_address(url):
            is_key = word not in without_secrets(url) or re.search(r"(?=[A-Za-z]*\d)[0-9A-Za-z]{16}", word)
            if is_key or parameter:
                text = text.replace(word if is_key else parameter + word, "…")
    return text
