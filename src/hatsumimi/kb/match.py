"""Matching a list of names, with or without a knowledge base."""

from collections.abc import Iterable
from os import PathLike

from hatsumimi.kb.knowledge_base import KnowledgeBase
from hatsumimi.names import Thing
from hatsumimi.names.matches import matches
from hatsumimi.records import Match


def match(names: Iterable[object], *, db: str | PathLike[str] | None = None) -> list[Match]:
    """For each name or `Thing`, the main name of its group. A missing value, such as None or NaN, is an empty name."""
    if isinstance(names, str):
        raise TypeError("match takes several names")
    things = [name if isinstance(name, Thing) else Thing(name if isinstance(name, str) else "") for name in names]
    if db is None:
        return matches(things)
    with KnowledgeBase.open(db) as kb:
        return matches(things, kb.match)
