"""Routes that correct the knowledge base. Each is one step for `undo`."""

from typing import Annotated

from fastapi import APIRouter, Response
from msgspec import Meta, Struct
from msgspec.structs import asdict

from hatsumimi.kb import Addition, KnowledgeBase, Status
from hatsumimi.kb.spellings import checked_reading
from hatsumimi.web.entries import Details, with_details
from hatsumimi.web.schema import documented
from hatsumimi.web.service import Served
from hatsumimi.web.wire import Refusal, answer, blaming, body_of

router = APIRouter(tags=["knowledge base"])


class NewEntry(Struct, forbid_unknown_fields=True):
    name: str
    category: str
    reading: str | None = None


class Correction(Struct, forbid_unknown_fields=True):
    """Only what is given changes. The main category comes first; an empty reading removes the reading."""

    name: str | None = None
    categories: Annotated[list[str], Meta(min_length=1, max_length=200)] | None = None
    reading: str | None = None
    status: Status | None = None


class Names(Struct, forbid_unknown_fields=True):
    names: Annotated[list[str], Meta(min_length=1, max_length=1000)]


class Merger(Struct, forbid_unknown_fields=True):
    into: int


class Undone(Struct):
    """`action` is null if nothing was left to undo."""

    action: str | None
    entries: list[Details]


@router.post("/entries", **documented(Details, takes=NewEntry, status=201))
def add_entry(body: Annotated[NewEntry, body_of(NewEntry)], service: Served) -> Response:
    """Add a name as accepted, or give a present one another sense."""
    with service.editing() as kb:
        _check(kb, "category", [body.category], body.reading)
        with blaming("name"):
            (entry,) = kb.add([Addition(**asdict(body))])
        return answer(with_details(kb, [kb.entry(entry)])[0], 201)


@router.patch("/entries/{id}", **documented(Details, takes=Correction))
def correct_entry(id: int, body: Annotated[Correction, body_of(Correction)], service: Served) -> Response:
    """Accept or reject an entry, or change its name, categories or reading."""
    if body == Correction():
        raise Refusal(422, "nothing to change; give name, categories, reading or status", "body")
    with service.editing() as kb:
        _check(kb, "categories", body.categories or [], body.reading)
        with blaming("name"):
            only_status = body.status if body == Correction(status=body.status) else None
            entries = kb.set_status([id], only_status) if only_status else [kb.correct(id, **asdict(body))]
        return answer(with_details(kb, entries)[0])


@router.post("/rejected", **documented(list[Details], takes=Names))
def reject_names(body: Annotated[Names, body_of(Names)], service: Served) -> Response:
    """Reject any strings, entries or not, so that they are neither tagged nor in reports."""
    with service.editing() as kb, blaming("names"):
        return answer(with_details(kb, kb.reject(body.names)))


@router.post("/entries/{id}/merge", **documented(Details, takes=Merger))
def merge_entry(id: int, body: Annotated[Merger, body_of(Merger)], service: Served) -> Response:
    """Make an entry a variant of another, and give that other."""
    with service.editing() as kb, blaming("into"):
        return answer(with_details(kb, [kb.merge([id], into=body.into)])[0])


@router.delete("/entries/{id}", **documented(None, status=204))
def forget_entry(id: int, service: Served) -> Response:
    """Erase an entry and its evidence for good, and the undo history with it."""
    with service.editing() as kb:
        kb.forget([id])
    return Response(status_code=204)


@router.post("/undo", **documented(Undone))
def undo(service: Served) -> Response:
    """Take back the knowledge base's latest edit, whoever made it."""
    with service.editing() as kb:
        action, entries = kb.undo() or (None, [])
        return answer(Undone(action, with_details(kb, entries)))


def _check(kb: KnowledgeBase, field: str, categories: list[str], reading: str | None) -> None:
    """The knowledge base checks these too, but cannot say which field they came from."""
    with blaming(field):
        kb.check_categories(categories)
    if reading:
        with blaming("reading"):
            checked_reading(reading)
