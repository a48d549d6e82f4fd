"""The records that pass between stages and out to users."""

from collections.abc import Sequence
from datetime import datetime, timedelta, timezone
from typing import Literal, Self

from msgspec import Struct

JAPAN = timezone(timedelta(hours=9))
"""The zone of a time that is read or shown without one."""

REPORT_EVIDENCE_CHARS = 5000

Novelty = Literal["emerging", "established"]
"""Whether a name came into the world as it came into the stream, or is an old one that the lists lack."""
EMERGING_FROM = 0.5


AliasKind = Literal[
    "spelling", "legal_form", "look_alike", "script", "short_form", "surname", "usual", "former_name", "given"
]
ALIAS_REASONS: dict[str, tuple[AliasKind, str]] = {
    "spelling": ("spelling", "another spelling"),
    "title": ("spelling", "the name with a title"),
    "legal_form": ("legal_form", "the same but for the legal form"),
    "other_legal_form": ("legal_form", "the same name, but there are several legal forms"),
    "other_category": ("spelling", "the same name in another category"),
    "look_alike": ("look_alike", "looks or sounds alike"),
    "usual": ("usual", "a usual name of a well-known thing"),
    "same_reading": ("script", "read alike in another script"),
    "stated_script": ("script", "given in brackets in another script"),
    "stated_short": ("short_form", "given in brackets, and comes from the long form"),
    "stated_called": ("short_form", "a post says that it is called so"),
    "stated_former": ("former_name", "a post gives it as a former name"),
    "initials": ("short_form", "the initials"),
    "clipped": ("short_form", "a regular short form"),
    "without_maker": ("short_form", "the same but for its maker or family"),
    "surname": ("surname", "the surname"),
    "given": ("given", "given by a person"),
    "listed": ("given", "came with the name"),
}
"""Why two names may be one thing: the kind of alias, and words for people."""


class Post(Struct, gc=False):
    """One text of a stream. A reader fills `id` with the post's position if the input has none."""

    text: str
    id: str | int | None = None
    time: datetime | None = None
    """Always with a zone."""
    author: str | None = None
    url: str | None = None


class Mention(Struct, frozen=True, omit_defaults=True, gc=False):
    """A typed span. Offsets count code points of the text as given, so `text[start:end] == name`."""

    start: int
    end: int
    name: str
    category: str
    score: float
    entity: str | None = None
    """With a knowledge base, the main name of its entry, if it has one."""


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
    entity: str | None = None
    senses: tuple[Sense, ...] | None = None
    clues: tuple[tuple[str, float], ...] | None = None

    @classmethod
    def of(cls, id: str | int | None, text: str, mention: Mention) -> Self:
        return cls(id, text, mention.start, mention.end, mention.name, mention.category, mention.score, mention.entity)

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
    novelty: Novelty = "emerging"
    novelty_score: float = 1.0
    """The probability that it is emerging."""
    is_term: bool = False
    """A coinage, such as a buzzword, and no proper name."""

    def passes(self, novelty: Novelty | None, names_only: bool) -> bool:
        return novelty in (None, self.novelty) and not (names_only and self.is_term)


def novelty_of(score: float) -> Novelty:
    return "emerging" if score >= EMERGING_FROM else "established"


class Match(Struct, frozen=True, gc=False):
    """A result of `match`."""

    name: str
    group: str
    """The main name of the thing."""
    score: float
    reason: str
    """Why the name is in that group, or may belong to the suggested one; empty for a main name."""
    suggestion: str | None = None
    """Another group that may be the same thing."""


class Subject(Struct, frozen=True):
    """A thing to watch, and all that a person has said of it."""

    spellings: tuple[str, ...]
    """The main name first."""
    category: str
    group: str
    about: str = ""
    excluded: tuple[str, ...] = ()
    """Strings that hold a spelling and are never the thing."""
    examples: tuple[tuple[str, bool], ...] = ()
    """Posts, and whether each is about it."""
