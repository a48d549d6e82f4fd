"""A report, and its rows."""

from datetime import date
from os import PathLike
from pathlib import Path
from typing import Any

from msgspec import Struct

from hatsumimi.categories import Category
from hatsumimi.errors import HatsumimiError
from hatsumimi.records import Evidence
from hatsumimi.reports.choices import Language, Section


class Topic(Struct, gc=False):
    """A thing that posts mention, under all its names."""

    name: str
    category: str
    count: int
    """Posts in the period."""
    previous: int
    """Posts in the equally long period before."""
    burst: float
    """The rise, in standard deviations of what chance would bring."""
    rising: bool
    emerged: bool
    watched: bool
    aliases: tuple[str, ...]
    entry: int | None
    """Its id, if the knowledge base has an entry for it."""
    curve: tuple[int, ...] = ()
    """Posts in each of the report's `steps`. Far down a list it is left out."""
    post: Evidence | None = None
    """A typical post, for the first few of a list; among the names that emerged, the first post."""


class Companion(Struct, gc=False):
    """A thing or word that stands with a topic more often than chance would have it."""

    name: str
    category: str | None
    """None for a word."""
    count: int
    """Posts with both. For a word beside a much mentioned topic, it is scaled up from a sample."""
    lift: float
    """How many times the count that chance would give."""
    entry: int | None = None


class Profile(Struct):
    """A closer look at one topic."""

    topic: Topic
    share: float | None
    """Of voice: its posts over the sum of all watched things' posts. None if it is not watched, or they have none."""
    previous_share: float | None
    things: list[Companion]
    words: list[Companion]
    posts: list[Evidence]
    """Typical ones, each unlike those before it."""


class CategoryTopics(Struct):
    category: Category
    things: int
    top: list[Topic]
    rising: list[Topic]


class Totals(Struct):
    """They do not depend on a limit."""

    posts: int
    previous_posts: int
    expired_posts: int
    """Those of both periods whose text is gone. They count, but a thing that only they name is left out."""
    things: int
    rising: int
    emerged: int
    curve: tuple[int, ...]


class Report(Struct, kw_only=True):
    """What was talked about from `since` to `until`. Days are Japan's, and both ends are included."""

    since: date
    until: date
    previous_since: date
    latest: date
    """The latest day with a post, in the period or not."""
    step_days: int
    steps: list[date]
    """The first day of each step of a curve: half for the period before, and half for this one."""
    totals: Totals
    top: list[Topic]
    rising: list[Topic]
    emerged: list[Topic]
    watched: list[Profile]
    categories: list[CategoryTopics]
    """The most mentioned first."""
    only: list[str]
    """The categories that the report was limited to, if any."""

    def rows(self, section: Section | str = Section.TOP) -> list[dict[str, Any]]:
        """One section as flat records, for `pandas.DataFrame`."""
        from hatsumimi.reports.rows import rows_of

        if section not in tuple(Section):
            raise HatsumimiError(f"unknown section {section!r}; use one of: {', '.join(Section)}")
        return rows_of(self, Section(section))

    def html(self, language: Language | str = Language.JA) -> str:
        """One page that needs no other file."""
        from hatsumimi.reports.page import page_of

        return page_of(self, Language.checked(language))

    def workbook(self, language: Language | str = Language.JA) -> bytes:
        from hatsumimi.reports.workbook import workbook_of

        return workbook_of(self, Language.checked(language))

    def save(self, path: str | PathLike[str], language: Language | str = Language.JA) -> None:
        """As a page or a workbook, by the name's ending."""
        file = Path(path)
        if (ending := file.suffix.lower()) not in (".html", ".htm", ".xlsx"):
            raise HatsumimiError(f"{file}: name a file that ends in .html or .xlsx")
        file.write_bytes(self.workbook(language) if ending == ".xlsx" else self.html(language).encode())

    def __repr__(self) -> str:
        return f"<Report of {self.since} to {self.until}: {self.totals.posts:,} posts, {self.totals.things:,} things>"
