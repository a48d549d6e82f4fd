"""Routes that read the knowledge base."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated, get_args

from fastapi import APIRouter, Query, Response
from msgspec import Struct
from msgspec.structs import asdict

from hatsumimi.categories import Category
from hatsumimi.kb import Alias, DayCount, Entry, Filter, KnowledgeBase, Sort, Status, Trend, day_of
from hatsumimi.records import Evidence
from hatsumimi.web.filters import CategoriesQuery, Day, Where
from hatsumimi.web.schema import documented
from hatsumimi.web.service import Served
from hatsumimi.web.wire import Refusal, answer, blaming

router = APIRouter(tags=["knowledge base"])

Limit = Annotated[int, Query(ge=1, le=1000)]
_DEFAULT_PERIOD_DAYS = 7


class Details(Entry, kw_only=True):
    """An entry as `kb show` gives it."""

    aliases: list[Alias]
    days: list[DayCount]
    evidence: list[Evidence]


class Page(Struct):
    total: int
    entries: list[Details]


class Summary(Struct):
    name: str
    latest_day: date | None
    counts: dict[Status, int]
    categories: list[Category]
    suggestions: int
    """Aliases that wait for review."""
    path: str
    revision: str
    """Differs whenever entries, aliases or posts do."""


class Trends(Struct):
    """`days` holds, by entry id, the posts of the period and of the one before it."""

    first: date
    last: date
    trends: list[Trend]
    days: dict[int, list[DayCount]]


@router.get("/summary", **documented(Summary))
def summary(service: Served) -> Response:
    """The file's name, its latest day, its entries by status, and its categories."""
    with service.reading() as kb:
        counts = {status: kb.count(Filter(statuses=(status,))) for status in get_args(Status)}
        suggestions, path = kb.alias_count(["suggested"]), str(kb.path.absolute())
        return answer(
            Summary(kb.path.name, kb.latest_day(), counts, list(kb.categories), suggestions, path, kb.revision())
        )


@router.get("/entries", **documented(Page))
def list_entries(
    service: Served, where: Where, sort: Sort = "date", limit: Limit = 50, offset: Annotated[int, Query(ge=0)] = 0
) -> Response:
    """The entries that pass the filters, a page at a time."""
    with service.reading() as kb, blaming("category"):
        return answer(Page(kb.count(where), with_details(kb, kb.entries(where, sort=sort, limit=limit, offset=offset))))


@router.get("/named", **documented(list[Entry]))
def entry_named(service: Served, name: Annotated[str, Query(max_length=1000)]) -> Response:
    """The entry that has this spelling, in a list of one or none."""
    with service.reading() as kb:
        return answer(kb.entries_named([name]))


@router.get("/entries/{id}", **documented(Details))
def show_entry(id: int, service: Served) -> Response:
    """One entry. The id of a merged entry leads to the entry that took it in."""
    with service.reading() as kb:
        return answer(with_details(kb, [kb.entry(id)])[0])


@router.get("/trends", **documented(Trends))
def trends(
    service: Served,
    first: Annotated[Day | None, Query(description="By default, the period is a week.")] = None,
    last: Annotated[Day | None, Query(description="By default, the latest day with a post.")] = None,
    categories: CategoriesQuery = (),
    limit: Limit = 50,
) -> Response:
    """The names that rose most in a period, against the equally long one before it."""
    with service.reading() as kb, blaming("category"):
        last = last or kb.latest_day() or day_of(None)
        first = first or _days_before(last, _DEFAULT_PERIOD_DAYS - 1)
        if first > last:
            raise Refusal(422, f"the period starts after its last day, {last}", "first")
        rising = kb.trends(first, last, categories=categories, limit=limit)
        days = kb.days([trend.entry.id for trend in rising], since=_days_before(first, (last - first).days + 1))
    within = {entry: [count for count in counts if count.day <= last] for entry, counts in days.items()}
    return answer(Trends(first, last, rising, within))


def with_details(kb: KnowledgeBase, entries: Sequence[Entry]) -> list[Details]:
    ids = [entry.id for entry in entries]
    aliases, days, evidence = kb.aliases(ids), kb.days(ids), kb.evidence(ids)
    return [
        Details(**asdict(entry), aliases=aliases[entry.id], days=days[entry.id], evidence=evidence[entry.id])
        for entry in entries
    ]


def _days_before(day: date, days: int) -> date:
    return date.fromordinal(max(1, day.toordinal() - days))
