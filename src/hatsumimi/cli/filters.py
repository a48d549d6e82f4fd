"""The options with which `kb list` and `export` choose entries, and `discover` reports."""

from collections.abc import Sequence
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from hatsumimi.errors import HatsumimiError

if TYPE_CHECKING:
    from hatsumimi.kb import Filter


class StatusChoice(StrEnum):
    FOUND = "found"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


class NoveltyChoice(StrEnum):
    EMERGING = "emerging"
    ESTABLISHED = "established"


NeededDbOption = Annotated[Path, Option("--db", metavar="FILE", help="The knowledge base.")]
CategoriesOption = Annotated[
    list[str] | None, Option("--category", metavar="KEY", help="Only this category. Repeats, or takes KEY,KEY.")
]
StatusOption = Annotated[list[StatusChoice] | None, Option("--status", help="Only this status. Repeats.")]
MinScoreOption = Annotated[float | None, Option("--min-score", min=0, max=1, metavar="P", help="Only from this score.")]
SinceOption = Annotated[
    str | None, Option("--since", metavar="DATE", help="Only names detected or added from this day.")
]
UntilOption = Annotated[str | None, Option("--until", metavar="DATE", help="Only those up to and including this day.")]
NoveltyOption = Annotated[
    NoveltyChoice | None, Option("--novelty", help="Only names that are new to the world, or only old ones.")
]
NamesOnlyOption = Annotated[bool, Option("--names-only", help="Leave out terms, such as buzzwords.")]


def split_keys(values: Sequence[str] | None) -> tuple[str, ...]:
    return tuple(key.strip() for value in values or () for key in value.split(","))


def day_from(option: str, text: str | None) -> date | None:
    from hatsumimi.kb import day_of
    from hatsumimi.sources import parse_time

    try:
        return None if text is None else day_of(parse_time(text))
    except ValueError as error:
        raise HatsumimiError(f"{option}: {error}") from None


def filter_from(
    categories: Sequence[str] | None,
    statuses: Sequence[StatusChoice] | None,
    min_score: float | None,
    since: str | None,
    until: str | None,
    novelty: NoveltyChoice | None,
    names_only: bool,
    search: str = "",
    listed: bool | None = None,
) -> "Filter":
    from hatsumimi.kb import Filter

    return Filter(
        search=search,
        categories=split_keys(categories),
        statuses=tuple(status.value for status in statuses or ()),
        min_score=min_score,
        since=day_from("--since", since),
        until=day_from("--until", until),
        listed=listed,
        novelty=novelty.value if novelty else None,
        names_only=names_only,
    )
