"""Every name and term that a tokenizer lacks, however old, from a body of documents or from Wikipedia."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hatsumimi.collect.settings import Tokenizer

if TYPE_CHECKING:
    from hatsumimi.collect.documents import Collection, collect
    from hatsumimi.collect.wikipedia import Subjects, collect_wikipedia

__all__ = ["Collection", "Subjects", "Tokenizer", "collect", "collect_wikipedia"]

# Imported on first use, so that `hatsumimi --help` does not wait for NumPy and Numba.
_HOMES = {"Collection": "documents", "collect": "documents", "Subjects": "wikipedia", "collect_wikipedia": "wikipedia"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hatsumimi.collect' has no attribute {name!r}")
    return getattr(import_module(f"hatsumimi.collect.{_HOMES[name]}"), name)
