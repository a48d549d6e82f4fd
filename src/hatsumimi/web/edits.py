"""What all edits share: they may say what their caller saw, and they answer with an id for `undo`."""

from fastapi import Response
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict

from hatsumimi.kb import KnowledgeBase, Status
from hatsumimi.web.wire import Refusal, answer


class Seen(Struct):
    """An entry as the caller saw it, whole or in part. The edit is refused if any of these fields has changed."""

    name: str | UnsetType = UNSET
    categories: list[str] | UnsetType = UNSET
    status: Status | UnsetType = UNSET
    reading: str | UnsetType | None = UNSET
    variants: list[str] | UnsetType = UNSET
    about: str | UnsetType | None = UNSET


def check_seen(kb: KnowledgeBase, id: int, seen: Seen | None, field: str = "seen") -> None:
    if seen is None:
        return
    entry = kb.entry(id)
    if entry.id != id:
        raise Refusal(409, f"the entry has been merged into {entry.name!r}", field, entry.id)
    if changed := [key for key, value in asdict(seen).items() if value not in (UNSET, getattr(entry, key))]:
        raise Refusal(409, f"the entry has changed in its {' and '.join(changed)}; read it again", field, entry.id)


def edited(kb: KnowledgeBase, record: object, status: int = 200) -> Response:
    response = answer(record, status)
    response.headers["Edit-Id"] = str(kb.latest_edit())
    return response
