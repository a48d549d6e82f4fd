"""The records that pass between stages and out to users."""

from collections.abc import Sequence
from datetime import datetime, timedelta, timezone
from typing import Literal, Self

from msgspec import Struct

JAPAN = timezone(timedelta(hours=9))
"""The zone of a time that is read or shown without one."""

REPORT_EVIDENCE_CHARS = 5000


class Post(Struct, gc=False):
    """One text of a stream. A reader fills `id` with the post's position if the input has none."""

    text: str
    id: str | int | None = None
    time: datetime | None = None
    """Always with a zone."""
    author: str | None = None
    url: str | None = None


class Mention(Struct, frozen=True, gc=False):
    """A typed span. Offsets count code points of the text as given, so `text[start:end] == name`."""

    start: int
    end: int
    name: str
    category: str
    score: float


class Sense(Struct, frozen=True):
    """One category that a mention could have."""

    category: str
    score: float
    sources: tuple[str, ...]
    """Where the dictionary has this sense from; empty if only the context or the name's shape suggests it."""


class Explanation(Struct, frozen=True):
    """Why a span got its category."""

    mention: Mention
    senses: tuple[Sense, ...]
    """Likeliest first."""
    clues: tuple[tuple[str, float], ...]
    """Context words, strongest first, with the log-odds that each adds over the runner-up."""


class Tagged(Struct, gc=False):
    """A result of `tag` or `grep`."""

    id: str | int | None
    text: str
    mentions: Sequence[Mention]


class Classified(Struct, omit_defaults=True, gc=False):
    """A result of `classify`. It has `senses` and `clues` only if an explanation was asked for."""

    id: str | int | None
    text: str
    start: int
    end: int
    name: str
    category: str
    score: float
    senses: tuple[Sense, ...] | None = None
    clues: tuple[tuple[str, float], ...] | None = None

    @classmethod
    def of(cls, id: str | int | None, text: str, mention: Mention) -> Self:
        return cls(id, text, mention.start, mention.end, mention.name, mention.category, mention.score)

    @classmethod
    def explained(cls, id: str | int | None, text: str, why: Explanation) -> Self:
        record = cls.of(id, text, why.mention)
        record.senses, record.clues = why.senses, why.clues
        return record


class Evidence(Struct, frozen=True, omit_defaults=True, gc=False):
    """A post that supports a report."""

    id: str | int | None
    time: datetime | None
    text: str
    author: str | None = None
    url: str | None = None

    @classmethod
    def of(cls, post: Post, start: int, most_chars: int) -> Self:
        """The whole post, or of a longer one the part around `start`."""
        skip = max(0, start - most_chars // 2) if len(post.text) > most_chars else 0
        return cls(post.id, post.time, post.text[skip : skip + most_chars], post.author, post.url)


class NewName(Struct, kw_only=True):
    """A report of `discover`. Times are None when the stream has none."""

    name: str
    category: str
    score: float
    first_seen: datetime | None
    detected_at: datetime | None
    count: int
    """Differently worded posts that used the name, up to the report."""
    new_sense: bool
    """The string was known, but not in this category."""
    evidence: list[Evidence]
    variants: list[str] = []
    """Other spellings seen."""
    full_form: str | None = None
    """The name that this one abbreviates."""
    hypernym: str | None = None
    reading: str | None = None
    """In katakana."""
    reading_source: Literal["seen", "guessed"] | None = None
    reasons: list[str] = []
    """Short keys for the evidence that weighed most, such as `announced` or `burst`."""
