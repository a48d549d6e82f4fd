"""Routes for aliases and readings."""

from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Query, Response
from msgspec import Struct

from hatsumimi.kb import Alias, AliasStatus
from hatsumimi.kb.readings import guessed_reading, reading_after_renaming
from hatsumimi.kb.spellings import MAX_NAME_CHARS
from hatsumimi.web.entries import Details, Limit, with_details
from hatsumimi.web.schema import documented
from hatsumimi.web.service import Served
from hatsumimi.web.wire import answer, blaming, body_of

router = APIRouter(tags=["knowledge base"])


class AliasPage(Struct):
    total: int
    aliases: list[Alias]


class AliasDecision(Struct, forbid_unknown_fields=True):
    name: str
    status: Literal["accepted", "rejected"]


class GuessedReading(Struct):
    reading: str | None


@router.get("/reading", **documented(GuessedReading))
def read_name(
    service: Served,
    name: Annotated[str, Query(max_length=MAX_NAME_CHARS)] = "",
    category: str | None = None,
    entry: Annotated[int | None, Query(description="The entry that would be renamed so.")] = None,
) -> Response:
    """The reading that a name would be saved with; null if it would be a coin toss."""
    if entry is None:
        return answer(GuessedReading(guessed_reading(name, category)))
    with service.reading() as kb:
        old = kb.entry(entry)
    return answer(
        GuessedReading(reading_after_renaming(old.name, old.reading, old.reading_source, name, old.category)[0])
    )


@router.get("/aliases", **documented(AliasPage))
def list_aliases(
    service: Served,
    status: Annotated[tuple[AliasStatus, ...], Query(description="`suggested` waits for review. Repeats.")] = (),
    limit: Limit = 50,
    offset: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    """Aliases and suggestions, those of the most used entries first."""
    statuses = status or get_args(AliasStatus)
    with service.reading() as kb:
        return answer(AliasPage(kb.alias_count(statuses), kb.all_aliases(statuses, limit=limit, offset=offset)))


@router.post("/entries/{id}/aliases", **documented(Details, takes=AliasDecision))
def decide_alias(id: int, body: Annotated[AliasDecision, body_of(AliasDecision)], service: Served) -> Response:
    """Say that a name is, or is not, one of an entry's. An accepted name that is an entry is merged in."""
    with service.editing() as kb, blaming("name"):
        entry = kb.decide_aliases(id, [body.name], accepted=body.status == "accepted")
        return answer(with_details(kb, [entry])[0])
