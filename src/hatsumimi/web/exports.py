"""Routes that give dictionaries."""

from io import BytesIO
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from msgspec import Struct

from hatsumimi.export.dictionary import Dictionary, build_dictionary
from hatsumimi.export.targets import USES, Language, Target
from hatsumimi.export.words import LeftOut
from hatsumimi.web.filters import Where
from hatsumimi.web.schema import documented
from hatsumimi.web.service import Served
from hatsumimi.web.wire import answer, blaming

router = APIRouter(tags=["export"])

_LINES_SHOWN = 8


class Offer(Struct):
    target: Target
    consumer: str
    file_name: str
    language: Language
    install: str


class Preview(Struct):
    """`head` holds the first few lines, and `left_out` those from `left_out_offset` on, up to `left_out_limit`."""

    entries: int
    lines: int
    head: list[str]
    left_out_count: int
    left_out: list[LeftOut]


def _build(
    target: Target,
    service: Served,
    where: Where,
    keep_ordinary: Annotated[bool, Query(description="Also export names that would swallow ordinary text.")] = False,
    whole: Annotated[bool, Query(description="kuromoji and sudachi: one token a name.")] = False,
) -> Dictionary:
    is_ordinary = None if keep_ordinary else service.model().is_ordinary
    with service.reading() as kb, blaming("status" if "rejected" in where.statuses else "category"):
        return build_dictionary(kb, target, where, is_ordinary=is_ordinary, whole=whole)


Built = Annotated[Dictionary, Depends(_build)]
_A_FILE = documented(None)
_A_FILE["responses"][200]["content"] = {"text/plain": {"schema": {"type": "string"}}}


@router.get("/export", **documented(list[Offer]))
def list_targets() -> Response:
    """The targets, each with the lines that install its file."""
    return answer(
        [Offer(target, use.consumer, use.file_name, use.language, use.install()) for target, use in USES.items()]
    )


@router.get("/export/{target}", response_class=Response, **_A_FILE)
def export(dictionary: Built) -> Response:
    """The file that `export` writes. With no names it is 404, since an empty file crashes most consumers."""
    with blaming("target", status=404):
        content = dictionary.require_content()
    disposition = f'attachment; filename="{USES[dictionary.target].file_name}"'
    return Response(content, media_type="text/plain", headers={"Content-Disposition": disposition})


@router.get("/export/{target}/preview", **documented(Preview))
def preview_export(
    dictionary: Built,
    left_out_offset: Annotated[int, Query(ge=0)] = 0,
    left_out_limit: Annotated[int, Query(ge=1)] = 1000,
) -> Response:
    """The size and first lines of that file, and the names left out of it, with the reasons."""
    content, left_out = dictionary.content, dictionary.left_out
    head = [line.decode("utf-8-sig").rstrip("\r\n") for line in islice(BytesIO(content), _LINES_SHOWN)]
    return answer(
        Preview(
            dictionary.entries, content.count(b"\n"), head, len(left_out), left_out[left_out_offset:][:left_out_limit]
        )
    )
