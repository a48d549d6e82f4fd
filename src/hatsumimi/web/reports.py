"""Routes that give reports."""

from datetime import date
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response
from msgspec import Struct

from hatsumimi.reports.building import build, profile
from hatsumimi.reports.choices import Language
from hatsumimi.reports.periods import Periods, date_of
from hatsumimi.reports.records import Profile, Report
from hatsumimi.web.filters import CategoriesQuery, Day
from hatsumimi.web.schema import documented
from hatsumimi.web.service import Served
from hatsumimi.web.wire import answer, blaming

router = APIRouter(tags=["reports"])

_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

Limit = Annotated[int, Query(ge=1, le=100_000, description="The most topics in each list.")]


class TopicReport(Struct):
    since: date
    until: date
    step_days: int
    steps: list[date]
    profile: Profile


async def _days(
    since: Annotated[Day | None, Query(description="By default, the period is a week.")] = None,
    until: Annotated[Day | None, Query(description="By default, the latest day with a post.")] = None,
) -> tuple[date | None, date | None]:
    with blaming("since"):
        Periods.of(since, until, date.min)
    return since, until


Days = Annotated[tuple[date | None, date | None], Depends(_days)]


def _a_file(media_type: str) -> dict[str, Any]:
    options = documented(None)
    options["responses"][200]["content"] = {media_type: {}}
    return options


@router.get("/report", **documented(Report))
def report(service: Served, days: Days, categories: CategoriesQuery = (), limit: Limit = 50) -> Response:
    """What was talked about in a period, beside the one before: most mentioned, rising, emerged and watched."""
    return answer(_built(service, days, categories, limit))


@router.get("/report.html", response_class=Response, **_a_file("text/html"))
def report_page(
    service: Served, days: Days, categories: CategoriesQuery = (), limit: Limit = 15, language: Language = Language.JA
) -> Response:
    """The same as one HTML file."""
    made = _built(service, days, categories, limit)
    return _attached(made.html(language), "text/html", f"report-{made.since}-{made.until}.html")


@router.get("/report.xlsx", response_class=Response, **_a_file(_WORKBOOK))
def report_workbook(
    service: Served, days: Days, categories: CategoriesQuery = (), limit: Limit = 1000, language: Language = Language.JA
) -> Response:
    """The same as a workbook."""
    made = _built(service, days, categories, limit)
    return _attached(made.workbook(language), _WORKBOOK, f"report-{made.since}-{made.until}.xlsx")


@router.get("/report/topic", **documented(TopicReport))
def report_topic(
    service: Served,
    days: Days,
    name: Annotated[str, Query(min_length=1, max_length=1000)],
    category: Annotated[str | None, Query(description="Tells a name from a term that is written alike.")] = None,
) -> Response:
    """One thing of a report, entry or not, with what stands beside it and typical posts."""
    with service.reading() as kb, blaming("category"):
        found, periods = profile(kb, name, category, *days)
    since, until, steps = date_of(periods.first), date_of(periods.stop - 1), [*map(date_of, periods.edges[:-1])]
    return answer(TopicReport(since, until, periods.step_days, steps, found))


def _built(service: Served, days: Days, categories: CategoriesQuery, limit: int) -> Report:
    with service.reading() as kb, blaming("category"):
        return build(kb, *days, categories, limit)


def _attached(content: str | bytes, media_type: str, name: str) -> Response:
    return Response(content, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'})
