"""What goes into a knowledge base, and what comes out."""

from datetime import date, datetime
from typing import Any, Literal

from msgspec import Struct

from hatsumimi.records import Evidence, NewName

Status = Literal["found", "accepted", "rejected"]
Sort = Literal["trend", "score", "date", "count", "name"]
ReadingSource = Literal["guessed", "seen", "given"]
"""From least to most trusted; `given` is a person's."""

DayCounts = dict[tuple[date, str], int]
"""Posts by day (see `day_of`) and category."""


class Entry(Struct, kw_only=True, gc=False):
    """One name. Spellings that differ only in width, case, spacing or hyphens are one entry."""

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
    new_sense: bool
    reasons: list[str]
    first_seen: datetime | None
    detected_at: datetime | None
    ordinary_count: int
    """Posts in which the string was ordinary text, not this name."""
    listed_on: date | None
    """The date of the first imported title list that had the name."""
    days_ahead: int | None
    """From the report to `listed_on`."""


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
    listed: bool | None = None
    """Whether a title list has caught up with the name."""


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


class Found(Struct):
    """A report to store."""

    report: NewName
    features: bytes = b""
    """Opaque; handed back in `Decision`."""
    days: DayCounts = {}
    """The posts of `report.count`. If empty, they all go to the day of detection."""
    ordinary_count: int = 0


class Sighting(Struct):
    """What the posts of one checkpoint added to a name after its report."""

    days: DayCounts = {}
    variants: list[str] = []
    evidence: list[Evidence] = []
    """Oldest first."""
    ordinary_count: int = 0
    category: str | None = None
    """A revised main category; like the reading, it never replaces a person's."""
    hypernym: str | None = None
    reading: str | None = None
    reading_source: Literal["seen", "guessed"] | None = None


class Checkpoint(Struct, kw_only=True):
    """All that `discover` learnt since its last commit. It is stored whole or not at all, in this order."""

    found: list[Found] = []
    sightings: dict[str, Sighting] = {}
    """By the name's `fold` key. Keys without an entry are passed over."""
    state: dict[str, bytes | None] = {}
    """The detector's rows to store; None deletes one."""
    positions: dict[str, Any] = {}
    """By source, anything that JSON holds."""
    post_hashes: list[int] = []
    """Signed 64-bit."""
    deleted_posts: list[str | int] = []
    deleted_authors: list[str] = []
