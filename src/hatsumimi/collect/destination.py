"""The knowledge base that is to be filled, which is made only when there is something to put in it."""

from pathlib import Path

from hatsumimi.errors import HatsumimiError
from hatsumimi.kb import KnowledgeBase
from hatsumimi.tagging.model import Model


def check_destination(db: Path) -> None:
    """Refuse a wrong path now, and not after an hour of reading."""
    if db.exists():
        KnowledgeBase.open(db, create=True).close()
    elif not db.parent.is_dir():
        raise HatsumimiError(f"{db.parent}: no such folder; make it, or put the knowledge base elsewhere")


def open_destination(db: Path, model: Model) -> KnowledgeBase:
    return KnowledgeBase.open(db, create=True, categories=model.categories)
