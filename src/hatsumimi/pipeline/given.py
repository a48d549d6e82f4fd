"""What callers give in Python or as options, checked and turned into records."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any

from msgspec.structs import replace

from hatsumimi.discovery.settings import parse_duration
from hatsumimi.errors import HatsumimiError
from hatsumimi.kb import Keep
from hatsumimi.records import JAPAN, Post
from hatsumimi.sources import check_time, is_public, parse_time

PostLike = Post | str | Mapping[str, Any]
"""A post, its text alone, or a mapping with `text` and any of `id`, `time`, `author` and `url`."""

_SIZE = re.compile(r"(\d{1,6}(?:\.\d+)?)\s*([kmg])b")
_BYTES = {"k": 10**3, "m": 10**6, "g": 10**9}


def several(posts: Iterable[PostLike]) -> Iterable[PostLike]:
    """One post may be given by itself."""
    return [posts] if isinstance(posts, Post | str | Mapping) else posts


def post_of(given: PostLike, number: int) -> Post | None:
    """A copy of the post; None if it is not public."""
    if isinstance(given, Post):
        post = given
    elif isinstance(given, Mapping):
        if not is_public(given):
            return None
        if "text" not in given:
            raise HatsumimiError(f"post {number} has no 'text'; give each post its text under that key")
        author = given.get("author")
        post = Post(given["text"], given.get("id"), given.get("time"), author and str(author), given.get("url"))
    else:
        post = Post(given)
    try:
        time = post.time and (with_zone(post.time) if isinstance(post.time, datetime) else parse_time(post.time))
        time = check_time(time) if time else None
    except ValueError as error:
        raise HatsumimiError(f"post {number}: {error}") from None
    return replace(post, text=post.text if isinstance(post.text, str) else "", time=time)


def with_zone(time: datetime) -> datetime:
    return time if time.tzinfo else time.replace(tzinfo=JAPAN)


def parse_keep(keep: str | timedelta) -> Keep:
    if isinstance(keep, timedelta):
        return Keep(seconds=keep.total_seconds())
    text = keep.strip().lower()
    if text == "all":
        return Keep()
    if size := _SIZE.fullmatch(text):
        return Keep(bytes=int(float(size[1]) * _BYTES[size[2]]))
    try:
        return Keep(seconds=parse_duration(text).total_seconds())
    except HatsumimiError:
        raise HatsumimiError(f"--keep {keep!r} is unclear; give a period (30d), a size (2GB) or all") from None
