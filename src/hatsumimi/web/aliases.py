"""Routes for aliases and readings."""

from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Query, Response
from msgspec import Struct
from rapidfuzz.fuzz import ratio

from hatsumimi.kb import Alias, AliasStatus, Entry, Filter
from hatsumimi.kb.readings import guessed_reading, reading_after_renaming
from hatsumimi.kb.spellings import MAX_NAME_CHARS
from hatsumimi.names.legal_forms import without_legal_form
from hatsumimi.text.fold import fold
from hatsumimi.web.edits import Seen, check_seen, edited
from hatsumimi.web.entries import Details, Limit, with_details
from hatsumimi.web.schema import documented
from hatsumimi.web.service import Served
from hatsumimi.web.wire import Refusal, answer, blaming, body_of

router = APIRouter(tags=["knowledge base"])

_LONGEST_PART, _SHARED_CHARS, _FROM_EACH_SEARCH = 30, 3, 200
_LEAST_LIKENESS = 60


class AliasPage(Struct):
    total: int
    aliases: list[Alias]


class AliasDecision(Struct, forbid_unknown_fields=True):
    """`seen` is the entry, and `seen_status` the alias's status, as the caller saw them."""

    name: str
    status: Literal["accepted", "rejected"]
    seen: Seen | None = None
    seen_status: AliasStatus | None = None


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
        check_seen(kb, id, body.seen)
        head = kb.entry(id).id
        statuses = [alias.status for alias in kb.aliases([head])[head] if fold(alias.name) == fold(body.name)]
        if body.seen_status and body.seen_status not in statuses:
            raise Refusal(409, "the alias has been decided since; read it again", "seen_status", head)
        entry = kb.decide_aliases(id, [body.name], accepted=body.status == "accepted")
        return edited(kb, with_details(kb, [entry])[0])


@router.get("/entries/{id}/alike", **documented(list[Entry]))
def alike_entries(id: int, service: Served, limit: Limit = 20) -> Response:
    """Entries that this one might be merged into: the suggested ones, then those whose names are most like its own."""
    with service.reading() as kb:
        entry = kb.entry(id)
        name = _bare(entry)
        suggested = kb.entries_named(it.name for it in kb.aliases([entry.id])[entry.id] if it.status == "suggested")
        parts = {name[at : at + length] for at in range(len(name)) for length in range(2, _LONGEST_PART)}
        found = [*suggested, *kb.entries_named(parts)]
        for search in filter(None, {name, name[:_SHARED_CHARS], name[-_SHARED_CHARS:], entry.reading}):
            found += kb.entries(Filter(search=search), sort="count", limit=_FROM_EACH_SEARCH)

    def likeness(other: Entry) -> tuple[bool, float, int]:
        by_reading = ratio(entry.reading, other.reading) if entry.reading and other.reading else 0
        return other in suggested, max(ratio(name, _bare(other)), by_reading), other.count

    def is_likely(other: Entry) -> bool:
        is_suggested, closeness, _ = likeness(other)
        return is_suggested or closeness >= _LEAST_LIKENESS or _bare(other) in name or name in _bare(other)

    others = {it.id: it for it in found if it.id != entry.id and it.status != "rejected" and is_likely(it)}
    return answer(sorted(others.values(), key=likeness, reverse=True)[:limit])


def _bare(entry: Entry) -> str:
    return fold(without_legal_form(entry.name))
