"""The query parameters that choose entries."""

from datetime import date
from typing import Annotated

from fastapi import Depends, Query
from pydantic import BeforeValidator

from hatsumimi.kb import Filter, Status
from hatsumimi.records import Novelty

# Left alone, Pydantic would read a number as Unix time.
Day = Annotated[date, BeforeValidator(date.fromisoformat)]
CategoriesQuery = Annotated[tuple[str, ...], Query(alias="category", max_length=200, description="Repeats.")]


async def _filter(
    search: Annotated[str, Query(max_length=255, description="Part of a spelling or of the reading.")] = "",
    categories: CategoriesQuery = (),
    statuses: Annotated[tuple[Status, ...], Query(alias="status", description="Repeats.")] = (),
    min_score: Annotated[float | None, Query(ge=0, le=1)] = None,
    since: Annotated[Day | None, Query(description="Detected or added on this day or later.")] = None,
    until: Day | None = None,
    listed: Annotated[bool | None, Query(description="Whether an imported title list has the name.")] = None,
    novelty: Novelty | None = None,
    names_only: Annotated[bool, Query(description="Leave out terms.")] = False,
    watched: Annotated[bool, Query(description="Only watched entries.")] = False,
) -> Filter:
    return Filter(
        search=search,
        categories=categories,
        statuses=statuses,
        min_score=min_score,
        since=since,
        until=until,
        listed=listed,
        novelty=novelty,
        names_only=names_only,
        watched=watched,
    )


Where = Annotated[Filter, Depends(_filter)]
