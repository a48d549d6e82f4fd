"""Routes that correct the knowledge base. Each is one step for `undo`."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from msgspec import Meta, Struct

from hatsumimi.kb import Addition, KnowledgeBase, Status
from hatsumimi.kb.spellings import checked_reading
from hatsumimi.web.edits import Seen, check_seen, edited
from hatsumimi.web.entries import Details, with_details
from hatsumimi.web.schema import documented
from hatsumimi.web.service import Served
from hatsumimi.web.wire import Refusal, answer, blaming, body_of

router = APIRouter(tags=["knowledge base"])


class NewEntry(Struct, forbid_unknown_fields=True):
    """With `only_new`, a name that has an entry is refused."""

    name: str
    category: str
    reading: str | None = None
    only_new: bool = False


class Correction(Struct, forbid_unknown_fields=True):
    """Only what is given changes. The main category comes first; an empty reading removes the reading."""

    name: str | None = None
    categories: Annotated[list[str], Meta(min_length=1, max_length=200)] | None = None
    reading: str | None = None
    status: Status | None = None
    seen: Seen | None = None


class Names(Struct, forbid_unknown_fields=True):
    """With `only_new`, a name that has an entry is refused."""

    names: Annotated[list[str], Meta(min_length=1, max_length=1000)]
    only_new: bool = False


class Merger(Struct, forbid_unknown_fields=True):
    """`status` is given to the entry `into` in the same step."""

    into: int
    status: Status | None = None
    seen: Seen | None = None
    seen_into: Seen | None = None


class Undone(Struct):
    """`action` is null if nothing was left to undo."""

    action: str | None
    entries: list[Details]


@router.post("/entries", **documented(Details, takes=NewEntry, status=201))
def add_entry(body: Annotated[NewEntry, body_of(NewEntry)], service: Served) -> Response:
    """Add a name as accepted, or give a present one another sense."""
    with service.editing() as kb:
        _check(kb, "category", [body.category], body.reading)
        if body.only_new:
            _check_new(kb, "name", [body.name])
        with blaming("name"):
            (entry,) = kb.add([Addition(body.name, body.category, body.reading)])
        return edited(kb, with_details(kb, [kb.entry(entry)])[0], 201)


@router.patch("/entries/{id}", **documented(Details, takes=Correction))
def correct_entry(id: int, body: Annotated[Correction, body_of(Correction)], service: Served) -> Response:
    """Accept or reject an entry, or change its name, categories or reading."""
    if body == Correction(seen=body.seen):
        raise Refusal(422, "nothing to change; give name, categories, reading or status", "body")
    with service.editing() as kb:
        check_seen(kb, id, body.seen)
        _check(kb, "categories", body.categories or [], body.reading)
        for other in kb.entries_named([body.name] if body.name else []):
            if other.id != kb.entry(id).id:
                raise Refusal(422, f"{body.name!r} belongs to another entry; merge the two", "name", other.id)
        with blaming("name"):
            if body.status and body == Correction(status=body.status, seen=body.seen):
                (entry,) = kb.set_status([id], body.status)
            else:
                entry = kb.correct(
                    id, name=body.name, categories=body.categories, reading=body.reading, status=body.status
                )
        return edited(kb, with_details(kb, [entry])[0])


@router.post("/rejected", **documented(list[Details], takes=Names))
def reject_names(body: Annotated[Names, body_of(Names)], service: Served) -> Response:
    """Reject any strings, entries or not, so that they are neither tagged nor in reports."""
    with service.editing() as kb, blaming("names"):
        if body.only_new:
            _check_new(kb, "names", body.names)
        return edited(kb, with_details(kb, kb.reject(body.names)))


@router.post("/entries/{id}/merge", **documented(Details, takes=Merger))
def merge_entry(id: int, body: Annotated[Merger, body_of(Merger)], service: Served) -> Response:
    """Make an entry a variant of another, and give that other."""
    with service.editing() as kb, blaming("into"):
        check_seen(kb, id, body.seen)
        check_seen(kb, body.into, body.seen_into, "seen_into")
        return edited(kb, with_details(kb, [kb.merge([id], into=body.into, status=body.status)])[0])


@router.delete("/entries/{id}", **documented(None, status=204))
def forget_entry(id: int, service: Served) -> Response:
    """Erase an entry and its evidence for good, and the undo history with it."""
    service.forget(id)
    return Response(status_code=204)


@router.post("/undo", **documented(Undone))
def undo(
    service: Served,
    edit: Annotated[int | None, Query(ge=1, lt=2**63, description="The `Edit-Id` header of an edit's answer.")] = None,
) -> Response:
    """Take back an edit, unless a later one changed the same entry. By default the latest, whoever made it."""
    with service.editing() as kb, blaming("edit", status=409):
        action, entries = kb.undo(edit) or (None, [])
        return answer(Undone(action, with_details(kb, entries)))


def _check_new(kb: KnowledgeBase, field: str, names: list[str]) -> None:
    for entry in kb.entries_named(names):
        raise Refusal(409, f"the knowledge base has {entry.name!r} already", field, entry.id)


def _check(kb: KnowledgeBase, field: str, categories: list[str], reading: str | None) -> None:
    """The knowledge base checks these too, but cannot say which field they came from."""
    with blaming(field):
        kb.check_categories(categories)
    if reading:
        with blaming("reading"):
            checked_reading(reading)
