"""What every source is, and what it yields."""

from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any, Protocol

from msgspec import Struct, field

from hatsumimi.records import Post

Positions = Mapping[str, Any]
"""What sources keep from one run to the next, under keys of their choosing. The values are JSON, and hold no text."""

BROKEN = "broken"
ALREADY_READ = "already read"
NO_TEXT = "without text"


class ReadOptions(Struct, frozen=True, kw_only=True):
    encoding: str | None = None
    text_column: str | None = None
    time_column: str | None = None
    follow: bool = False
    """Wait for files to grow and poll feeds again, without end."""
    chronological: bool = False
    """Times matter: read a newest-first file from its end, and call a line with a wrong time broken."""
    titles: bool = False
    """Put a row's title on a line before its text, as `chronological` does too."""
    text_only: bool = False
    """Only ids and texts are wanted, so times, authors and links need not be read."""
    spans: bool = False
    """Rows mark a span, and come as `MarkedPost`."""
    other_columns: bool = False
    """Rows come as `RowPost`, with the cells that no field of a post took."""
    feeds: Sequence[Path] = ()
    """Files that list feed URLs."""


class RowPost(Post, gc=False):
    """A post with the rest of its row."""

    others: Mapping[str, object] | None = None
    """By header."""


class MarkedPost(RowPost, gc=False):
    """A post with one span to classify."""

    start: int = 0
    end: int = 0
    name: str | None = None
    """Set if the row gave a name and no offsets; the span is then its first place."""


class Deletion(Struct, frozen=True):
    """A post that its author withdrew, or an author whose every post is withdrawn."""

    id: str | None = None
    author: str | None = None


class ReadProblem(Struct, frozen=True):
    """A fault that costs one line or one fetch, not the run."""

    message: str


Outcome = Post | Deletion | str | None
"""What a record comes to. A string is the reason for skipping a post; None is an event that concerns no post."""


class Batch(Struct):
    """Posts in order, with all else that was met while reading them."""

    posts: list[Post] = []
    positions: dict[str, Any] = {}
    """Save these with the batch's results, and open the sources with them next time."""
    deletions: list[Deletion] = []
    """To apply after the posts."""
    superseded: list[Post] = []
    """Earlier forms of posts, which a former run read while they were half written."""
    skipped: Counter[str] = field(default_factory=Counter)
    problems: list[ReadProblem] = []
    bytes_read: int = 0
    """This batch's share of the source's size."""
    caught_up: bool = False
    """A followed file has no more for now."""
    unfinished: bool = False
    """The last post is from a line without its line end."""

    @classmethod
    def broken(cls, message: str, reason: str = BROKEN) -> "Batch":
        return cls(skipped=Counter([reason]), problems=[ReadProblem(message)])

    def add(self, outcome: Outcome) -> None:
        if isinstance(outcome, Post):
            self.posts.append(outcome)
        elif isinstance(outcome, Deletion):
            self.deletions.append(outcome)
        elif outcome:
            self.skipped[outcome] += 1

    def report_broken(self, message: str) -> None:
        self.skipped[BROKEN] += 1
        self.problems.append(ReadProblem(message))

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
        """Yield each post once, without waiting to fill a batch. Posts of an earlier run may come again."""


class Given:
    """A batch that is at hand, as a source."""

    live = False
    size: int | None = 0

    def __init__(self, batch: Batch) -> None:
        self._batch = batch

    def batches(self) -> Batches:
        yield self._batch


def digest(*parts: object) -> str:
    return blake2b(" ".join(map(str, parts)).encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()


def user_agent() -> str:
    from importlib.metadata import version

    return f"hatsumimi/{version('hatsumimi')}"
