"""Routes that watch a thing, and teach which posts are about it. Each edit is one step for `undo`."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query, Response
from msgspec import Meta, Struct

from hatsumimi.kb import Addition
from hatsumimi.kb.spellings import checked_about
from hatsumimi.kb.subjects import MAX_EXAMPLE_CHARS, MAX_EXAMPLES
from hatsumimi.records import Tagged
from hatsumimi.web.edits import Seen, check_seen, edited
from hatsumimi.web.entries import Details, Limit, with_details
from hatsumimi.web.schema import documented
from hatsumimi.web.service import Served
from hatsumimi.web.texts import Text, Texts, ids_of
from hatsumimi.web.wire import Refusal, answer, blaming, body_of

router = APIRouter(tags=["watching"])


class WatchRequest(Struct, forbid_unknown_fields=True):
    """`category` and `aliases` are for a name that has no entry yet."""

    name: str
    about: str = ""
    category: str | None = None
    aliases: Annotated[tuple[str, ...], Meta(max_length=200)] = ()
    seen: Seen | None = None


class Example(Struct, forbid_unknown_fields=True):
    text: str
    about: bool


class Examples(Struct, forbid_unknown_fields=True):
    examples: Annotated[list[Example], Meta(min_length=1, max_length=MAX_EXAMPLES)]
    seen: Seen | None = None


class Question(Struct):
    """A post, and the chance that it is about the thing."""

    id: str | int | None
    time: datetime | None
    text: str
    score: float


@router.post("/watched", **documented(Details, takes=WatchRequest))
def watch(body: Annotated[WatchRequest, body_of(WatchRequest)], service: Served) -> Response:
    """Count for a name only the posts about the thing that `about` describes."""
    with service.editing() as kb:
        with blaming("about"):
            checked_about(body.about)
        for present in kb.entries_named([body.name]):
            check_seen(kb, present.id, body.seen)
            return edited(kb, with_details(kb, [kb.watch(present.id, body.about)])[0])
        if body.category is None:
            raise Refusal(422, "the name has no entry yet; give its category", "category")
        with blaming("category"):
            kb.check_categories([body.category])
        with blaming("name"):
            (entry,) = kb.add([Addition(body.name, body.category, variants=body.aliases, about=body.about)])
        return edited(kb, with_details(kb, [kb.entry(entry)])[0])


@router.delete("/watched/{id}", **documented(Details))
def unwatch(
    id: int, service: Served, seen_name: Annotated[str | None, Query(description="Refused if it has another.")] = None
) -> Response:
    """Count its spellings again. The entry stays, and so does what it was taught."""
    with service.editing() as kb:
        check_seen(kb, id, Seen(seen_name) if seen_name else None)
        return edited(kb, with_details(kb, [kb.unwatch(id)])[0])


@router.get("/entries/{id}/questions", **documented(list[Question]))
def questions(id: int, service: Served, limit: Limit = 10) -> Response:
    """The stored posts whose answers would teach most."""
    with service.reading() as kb:
        asked = [(post, uses[0].score) for post, uses in kb.questions(id, limit) if len(post.text) <= MAX_EXAMPLE_CHARS]
    return answer([Question(post.id, post.time, post.text, score) for post, score in asked])


@router.post("/entries/{id}/examples", **documented(Details, takes=Examples))
def teach(id: int, body: Annotated[Examples, body_of(Examples)], service: Served) -> Response:
    """Say of texts whether they are about the entry's thing, as `kb teach` does."""
    with service.editing() as kb, blaming("examples"):
        check_seen(kb, id, body.seen)
        return edited(kb, with_details(kb, [kb.teach(id, [(it.text, it.about) for it in body.examples])])[0])


@router.post("/entries/{id}/judge", **documented(list[Tagged], takes=Texts))
def judge(
    id: int,
    body: Annotated[Texts, body_of(Texts)],
    service: Served,
    min_score: Annotated[float, Query(ge=0, le=1)] = 0.5,
) -> Response:
    """As `watch` does, those of the texts that are about the entry's thing."""
    with service.reading() as kb:
        its_judge = kb.judge(id)
    posts = [Text(text) if isinstance(text, str) else text for text in body.texts]
    judged = zip(ids_of(posts), posts, its_judge.uses([post.text for post in posts], min_score), strict=True)
    return answer([Tagged(its_id, post.text, uses) for its_id, post, uses in judged if uses])
