"""The records that pass between stages and out to users."""

from datetime import datetime
from typing import Literal

from msgspec import Struct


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


class Evidence(Struct, frozen=True, omit_defaults=True, gc=False):
    """A post that supports a report."""

    id: str | int | None
    time: datetime | None
    text: str
    author: str | None = None
    url: str | None = None


class NewName(Struct, kw_only=True):
    """A report of `discover`. Times are None when the stream has none."""

    name: str
    category: str
    score: float
    first_seen: datetime | None
    detected_at: datetime | None
    count: int
    """Posts that used the name, up to the report."""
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
