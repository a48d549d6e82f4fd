"""What goes into a knowledge base, and what comes out."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, Literal

from msgspec import Struct

from hatsumimi.records import AliasKind, Evidence, NewName, Novelty, Post

Status = Literal["found", "accepted", "rejected"]
Sort = Literal["trend", "score", "date", "count", "name"]
AliasStatus = Literal["suggested", "linked", "accepted", "rejected"]
"""The first two are the program's, the others a person's. A linked or accepted alias is among the `variants`."""
ReadingSource = Literal["guessed", "seen", "given"]
"""From least to most trusted; `given` is a person's."""

UNTYPED, ORDINARY = -1, -2
"""In place of a use's category: the tagger passed the name over; the string was ordinary text."""


class Entry(Struct, kw_only=True, gc=False):
    """One thing, under its main name. `variants` holds its other spellings and its aliases."""

    id: int
    name: str
    category: str
    status: Status
    count: int
    score: float
    trend: float
    """Recent posts: each counts 1 on the knowledge base's latest day, and half as much every three days before."""
    categories: list[str]
    """`category` first."""
    variants: list[str]
    reading: str | None
    reading_source: ReadingSource | None
    hypernym: str | None
    full_form: str | None
    about: str | None
    """Which thing it is, perhaps in no words; None unless it is watched."""
    new_sense: bool
    novelty: Novelty | None
    """None unless discovery has judged the name."""
    novelty_score: float | None
    is_term: bool
    reasons: list[str]
    first_seen: datetime | None
    detected_at: datetime | None
    ordinary_count: int
    """Posts in which the string was ordinary text or in an old sense, not this name."""
    listed_on: date | None
    """The date of the first imported title list that had the name."""
    days_ahead: int | None
    """From the report to `listed_on`."""


class Alias(Struct, kw_only=True, gc=False):
    """Another name that an entry has, may have, or was said not to have."""

    name: str
    entry: int
    entry_name: str
    status: AliasStatus
    kind: AliasKind
    reason: str
    """A short key, such as `stated_short`."""
    score: float
    is_entry: bool
    """The name is or was an entry of its own."""
    evidence: list[Evidence]


class DayCount(Struct, frozen=True, gc=False):
    day: date
    category: str
    count: int


class Filter(Struct, frozen=True, kw_only=True):
    """Which entries to read. An empty field lets all through; dates are those of detection, both inclusive."""

    search: str = ""
    """Part of a spelling or of the reading."""
    categories: tuple[str, ...] = ()
    statuses: tuple[Status, ...] = ()
    min_score: float | None = None
    since: date | None = None
    until: date | None = None
    watched: bool = False
    listed: bool | None = None
    """Whether a title list has caught up with the name."""
    novelty: Novelty | None = None
    names_only: bool = False
    """Leave out terms."""


class Trend(Struct, frozen=True):
    entry: Entry
    count: int
    """Posts in the period."""
    before: int
    """Posts in the equally long period before it."""
    burst: float
    """The rise, in standard deviations of a steady rate."""


class Addition(Struct, frozen=True):
    """A name that a person gives."""

    name: str
    category: str
    reading: str | None = None
    variants: tuple[str, ...] = ()
    about: str | None = None
    """With it, the entry is watched."""
    excluded: tuple[str, ...] = ()


class Decision(Struct, frozen=True):
    """A report of the detector beside what a person made of it."""

    reported_name: str
    reported_category: str
    score: float
    features: bytes
    status: Status
    name: str
    category: str


class Changes(Struct, frozen=True):
    """Counters that only grow. Growing counts of posts move none of them."""

    names: int
    """Moves when `names()` or `keys()` may have changed."""
    decisions: int
    titles: int


class Keep(Struct, frozen=True):
    """Which posts keep their text: those within so many seconds of the newest, or the newest so many bytes, or all."""

    seconds: float | None = None
    bytes: int | None = None


class Collected(Struct, frozen=True, gc=False):
    """A name that was found by other means than discovery."""

    name: str
    category: str
    score: float
    reading: str | None = None
    reading_source: Literal["seen", "guessed"] | None = None
    variants: Sequence[str] = ()
    hypernym: str | None = None
    reasons: Sequence[str] = ()


class Found(Struct):
    """A report to store."""

    report: NewName
    features: bytes = b""
    """Opaque; handed back in `Decision`."""
    old_senses: list[str] = []
    """For a new sense, the categories that the string was known in."""
    witnesses: list[int] = []
    """The serial numbers of its earlier evidence."""
    post: int | None = None
    """Which of the checkpoint's posts brought it about."""
    is_told: bool = False
    """Its category comes from its own words or its posts', and later votes leave it alone."""


class Revision(Struct):
    """What later posts say of a reported name. It never replaces what a person gave."""

    category: str | None = None
    reading: str | None = None
    """As seen in a post."""
    novelty_score: float | None = None


class Checkpoint(Struct, kw_only=True):
    """All that `discover` read and learnt since its last commit. It is stored whole or not at all."""

    posts: list[Post] = []
    keys: list[int] = []
    """The posts' keys, if they are at hand."""
    mentions: Any = None
    """An array with rows of (index among the posts, start, end, index of the category, score in thousandths)."""
    counted_before: list[int] = []
    """The indices of posts that are in a format 1 file's totals."""
    witnesses: dict[int, int] = {}
    """The indices of posts that later reports may show, by serial number."""
    found: list[Found] = []
    revisions: dict[str, Revision] = {}
    """By the name's `fold` key. Keys without an entry are passed over."""
    state: dict[str, bytes | None] = {}
    """The detector's rows to store; None deletes one."""
    positions: dict[str, Any] = {}
    """By source, anything that JSON holds."""
    superseded: list[Post] = []
    deleted_posts: list[str | int] = []
    deleted_authors: list[str] = []
    request: int | None = None
    """Marks the reports as the answer to a request that may come again."""
