"""Find new names in Japanese text, and say what each name means in its sentence."""

from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hatsumimi.errors import HatsumimiError

if TYPE_CHECKING:
    from hatsumimi.kb import KnowledgeBase
    from hatsumimi.kb.match import match
    from hatsumimi.pipeline import Discoverer, discover
    from hatsumimi.records import Explanation, Mention, NewName, Post
    from hatsumimi.reports.building import report
    from hatsumimi.reports.records import Report
    from hatsumimi.tagging.model import Model

__all__ = [
    "Discoverer",
    "Explanation",
    "HatsumimiError",
    "KnowledgeBase",
    "Mention",
    "Model",
    "NewName",
    "Post",
    "Report",
    "discover",
    "load",
    "match",
    "report",
]

# Imported on first use, so that `hatsumimi --help` does not wait for NumPy and Numba.
_HOMES = {
    "Discoverer": "pipeline",
    "discover": "pipeline",
    "Explanation": "records",
    "KnowledgeBase": "kb",
    "match": "kb.match",
    "Mention": "records",
    "Model": "tagging.model",
    "NewName": "records",
    "Post": "records",
    "Report": "reports.records",
    "report": "reports.building",
}


def load(folder: str | PathLike[str] | None = None, *, db: str | PathLike[str] | None = None) -> "Model":
    """The bundled model, or one that `hatsumimi train` wrote. With `db` it knows that knowledge base's names too."""
    from hatsumimi.tagging.model import Model

    folders = [] if folder is None else [Path(folder)]
    if db is None:
        return Model(*folders)
    from hatsumimi.kb import KnowledgeBase
    from hatsumimi.kb.entities import EntityModel, Entries

    with KnowledgeBase.open(Path(db)) as knowledge_base:
        return EntityModel(*folders).with_entries(Entries.of(knowledge_base))


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hatsumimi' has no attribute {name!r}")
    return getattr(import_module(f"hatsumimi.{_HOMES[name]}"), name)
