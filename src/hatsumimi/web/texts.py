"""Routes that take text: `tag`, `classify` and `discover`."""

from collections.abc import Callable, Sequence
from typing import Annotated

from fastapi import APIRouter, Response
from msgspec import Meta, Struct
from msgspec.structs import asdict

from hatsumimi.records import Classified, NewName, Novelty, Post, Tagged
from hatsumimi.sources import check_time, is_public, parse_time
from hatsumimi.sources.columns import locate
from hatsumimi.tagging.model import Model, check_span
from hatsumimi.text.fold import fold
from hatsumimi.web.schema import documented
from hatsumimi.web.service import Served
from hatsumimi.web.wire import Refusal, answer, blaming, body_of

MAX_BATCH = 10_000
MAX_EXPLAINED = 200

router = APIRouter(tags=["text"])

Id = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | str | None
_BATCH = Meta(max_length=MAX_BATCH)


class Text(Struct):
    """Without an id, a text gets its position, from 1."""

    text: str
    id: Id = None


class Texts(Struct):
    texts: Annotated[list[str | Text], _BATCH]


class Span(Text):
    """Give `start` and `end` in code points, or `name` for its first use."""

    name: str | None = None
    start: int | None = None
    end: int | None = None


class OneSpan(Span):
    among: list[str] | None = None
    explain: bool = False


class Spans(Struct):
    spans: Annotated[list[Span], _BATCH]
    among: list[str] | None = None
    explain: bool = False


class RejectedUse(Struct, order=True):
    start: int
    end: int
    name: str
    entry: int


class Submitted(Text):
    """A time may have any form that `discover` reads; without a zone it is Japan's. Only public posts are read."""

    time: str | float | None = None
    author: str | int | None = None
    url: str | None = None
    visibility: str | None = None


class Submission(Struct):
    """`novelty` and `names_only` choose among the reports in the answer. All are stored."""

    posts: Annotated[list[Submitted], _BATCH]
    novelty: Novelty | None = None
    names_only: bool = False


@router.post("/tag", **documented(Tagged, takes=Text))
def tag(body: Annotated[Text, body_of(Text)], service: Served) -> Response:
    """Find and type every name in one text."""
    return answer(_tagged(service.model(), [body])[0])


@router.post("/tag/batch", **documented(list[Tagged], takes=Texts))
def tag_batch(body: Annotated[Texts, body_of(Texts)], service: Served) -> Response:
    """Find and type every name in each text."""
    return answer(_tagged(service.model(), [Text(text) if isinstance(text, str) else text for text in body.texts]))


@router.post("/tag/rejected", **documented(list[RejectedUse], takes=Text))
def tag_rejected(body: Annotated[Text, body_of(Text)], service: Served) -> Response:
    """Where a text uses rejected names, which `tag` leaves out."""
    folded, model = fold(body.text), service.model()
    with service.reading() as kb:
        entries = {key: kb.entry(key).id for key in kb.rejected_keys() if key in folded}
    uses = [(use, entry) for key, entry in entries.items() for use in model.uses([body.text], key)[0]]
    return answer(sorted(RejectedUse(use.start, use.end, use.name, entry) for use, entry in uses))


@router.post("/classify", **documented(Classified, takes=OneSpan))
def classify(body: Annotated[OneSpan, body_of(OneSpan)], service: Served) -> Response:
    """Type one given name in its sentence."""
    return answer(_classified(service.model(), Spans([body], body.among, body.explain), lambda _: "")[0])


@router.post("/classify/batch", **documented(list[Classified], takes=Spans))
def classify_batch(body: Annotated[Spans, body_of(Spans)], service: Served) -> Response:
    """Type one given name in each text."""
    if body.explain and len(body.spans) > MAX_EXPLAINED:
        raise Refusal(422, f"with `explain`, send at most {MAX_EXPLAINED} at a time", "spans")
    return answer(_classified(service.model(), body, "spans[{}].".format))


@router.post("/discover", **documented(list[NewName], takes=Submission))
def discover(body: Annotated[Submission, body_of(Submission)], service: Served) -> Response:
    """Go on with discovery from these posts, and give the names that they make sure. 409 while `discover` runs."""
    posts = [_post(post, row) for row, post in enumerate(body.posts) if is_public(asdict(post))]
    return answer([report for report in service.discover(posts) if report.passes(body.novelty, body.names_only)])


def ids_of(texts: Sequence[Text]) -> list[Id]:
    return [position if text.id is None else text.id for position, text in enumerate(texts, 1)]


def _tagged(model: Model, given: Sequence[Text]) -> list[Tagged]:
    texts = [text.text for text in given]
    return list(map(Tagged, ids_of(given), texts, model.tag_many(texts)))


def _classified(model: Model, body: Spans, path_of: Callable[[int], str]) -> list[Classified]:
    ids, texts = ids_of(body.spans), [span.text for span in body.spans]
    spans = [_offsets(model, span, path_of(row)) for row, span in enumerate(body.spans)]
    with blaming("among"):
        if not body.explain:
            return list(map(Classified.of, ids, texts, model.classify_many(texts, spans, among=body.among)))
        reasons = [model.explain(text, *span, among=body.among) for text, span in zip(texts, spans, strict=True)]
    return list(map(Classified.explained, ids, texts, reasons))


def _offsets(model: Model, span: Span, path: str) -> tuple[int, int]:
    if span.start is not None and span.end is not None:
        with blaming(path + ("end" if 0 <= span.start < len(span.text) else "start")):
            check_span(span.text, span.start, span.end)
        return span.start, span.end
    with blaming(f"{path}name"):
        if span.name is None:
            raise ValueError("give the name to classify, or both `start` and `end`")
        first = locate(span.text, span.name)
        if span.text.count(span.name) <= 1:
            return first
        use = model.classify(span.text, span.name)
        return use.start, use.end


def _post(given: Submitted, row: int) -> Post:
    with blaming(f"posts[{row}].time"):
        time = check_time(parse_time(given.time)) if given.time else None
    return Post(given.text, given.id, time, None if given.author is None else str(given.author), given.url)
