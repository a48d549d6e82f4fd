"""What every source is, and what it yields."""

from collections import Counter
from collections.abc import Callable, Generator, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from msgspec import Struct, field

from hatsumimi.records import Post

Positions = Mapping[str, Any]
"""How far each source has been read, under keys of the sources' choosing. The values are JSON."""

BROKEN = "broken"
ALREADY_READ = "already read"


class ReadOptions(Struct, frozen=True, kw_only=True):
    encoding: str | None = None
    text_column: str | None = None
    time_column: str | None = None
    follow: bool = False
    """Wait for files to grow and poll feeds again, without end."""
    chronological: bool = False
    """Times matter: read a newest-first file from its end, and call a line with an unreadable time broken."""
    spans: bool = False
    """Rows mark a span, and come as `MarkedPost`."""
    feeds: Sequence[Path] = ()
    """Files that list feed URLs."""


class MarkedPost(Post, gc=False):
    """A post with one span to classify."""

    start: int = 0
    end: int = 0
    name: str | None = None
    """Set if the row gave a name and no offsets; the span is then its first place."""


class Deletion(Struct, frozen=True):
    """A post that its author withdrew, or an author whose every post is withdrawn."""

    id: str | None = None
    author: str | None = None


class Problem(Struct, frozen=True):
    """A fault that costs one line or one fetch, not the run."""

    message: str
    posts_before: int = 0
    """How many of its batch's posts stand before it."""


class Batch(Struct):
    """Posts in order, with all else that was met while reading them."""

    posts: list[Post] = []
    positions: dict[str, Any] = {}
    """Save these with the batch's results; a source opened with them goes on after this batch."""
    deletions: list[Deletion] = []
    """To apply after the posts."""
    superseded: list[Post] = []
    """Earlier forms of this batch's posts, which a former run read while they were half written."""
    skipped: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = []
    bytes_read: int = 0
    """This batch's share of the source's size."""
    caught_up: bool = False
    """A followed file has no more for now."""
    positions_after: Callable[[int], dict[str, Any]] | None = None
    """The positions after the first so many posts, from a source whose batches can be cut."""

    def report_broken(self, where: str, what: object) -> None:
        self.skipped[BROKEN] += 1
        self.problems.append(Problem(f"{where}: {what}", len(self.posts)))

    def absorb(self, other: "Batch") -> None:
        """Take over all of another batch but its posts."""
        self.positions |= other.positions
        self.deletions += other.deletions
        self.superseded += other.superseded
        self.skipped += other.skipped
        self.problems += other.problems
        self.bytes_read += other.bytes_read


Batches = Generator[Batch, None, None]


class Source(Protocol):
    """Somewhere that posts come from."""

    live: bool
    """Its posts come when they come, so other sources must not wait for them."""
    size: int | None
    """In bytes, for a file, which can also be read again. If it is live, a `caught_up` batch ends what it holds now."""

    def batches(self) -> Batches:
        """Yield each post that the saved positions do not cover, once, without waiting to fill a batch."""


def user_agent() -> str:
    """How we introduce ourselves to servers."""
    from importlib.metadata import version

    return f"hatsumimi/{version('hatsumimi')}"
