"""What the user is told while posts are read: progress, broken lines, and a closing count."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self

import typer

from hatsumimi.cli.output import note, write

if TYPE_CHECKING:
    from rich.progress import Progress

    from hatsumimi.sources import Batch, Source

_PROBLEMS_SHOWN = 20


def _new_bar(label: str, total: float | None) -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task(label, total=total)
    return bar


@contextmanager
def progress_bar(label: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Show a bar if standard error is a terminal; gives the function that advances it."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    with _new_bar(label, total) as bar:
        yield lambda amount: bar.advance(bar.task_ids[0], amount)


class Reading:
    """Counts what is read. On leaving, prints the counts, and exits with 1 if a line or a feed was broken."""

    def __init__(self, sources: "Sequence[Source]") -> None:
        self.posts = 0
        self.skipped: Counter[str] = Counter()
        self.results: Counter[str] = Counter()
        """What the command made, under plural labels such as `new names`."""
        self._problems = 0
        self._live = any(source.live for source in sources)
        sizes = [source.size for source in sources if source.size is not None]
        total = sum(sizes) if len(sizes) == len(sources) and not self._live else None
        # A bar would draw over what is being typed.
        is_typed = any(getattr(source, "is_typed", False) for source in sources)
        if is_typed:
            note("hatsumimi: no file was given; type a post on each line, and end with Ctrl-C")
        self._bar = _new_bar("reading", total) if sys.stderr.isatty() and not is_typed else None

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self.end_progress()
        if kind in (None, KeyboardInterrupt):
            note(self._summary())
        if kind is None and self._problems:
            raise typer.Exit(1)

    def end_progress(self) -> None:
        if self._bar:
            self._bar.stop()

    def count(self, batch: "Batch") -> None:
        self.posts += len(batch.posts)
        self.skipped += batch.skipped
        for problem in batch.problems:
            self._problems += 1
            if self._problems <= _PROBLEMS_SHOWN or self._live:
                note(f"hatsumimi: {problem.message}")
            elif self._problems == _PROBLEMS_SHOWN + 1:
                note("hatsumimi: further broken lines are only counted")
        if self._bar:
            self._bar.update(self._bar.task_ids[0], advance=batch.bytes_read, description=f"{self.posts:,} posts")

    def write(self, data: bytes) -> None:
        """Write results without disturbing the bar."""
        if self._bar and data and sys.stdout.isatty():
            self._bar.stop()
            write(data)
            self._bar.start()
        else:
            write(data)

    def _summary(self) -> str:
        skipped = +self.skipped
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.most_common())
        parts = [
            f"{counted(self.posts, 'posts')} read",
            f"{skipped.total():,} skipped" + f" ({reasons})" * bool(reasons),
            *(counted(count, label) for label, count in self.results.items()),
        ]
        return ", ".join(parts)


def counted(count: int, plural: str) -> str:
    return f"{count:,} {plural.removesuffix('s') if count == 1 else plural}"
