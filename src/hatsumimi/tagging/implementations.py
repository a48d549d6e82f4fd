"""The implementations that `model.json` may name. It names no code, so a model folder cannot run any."""

from collections.abc import Collection
from pkgutil import resolve_name
from typing import Any, NamedTuple

from hatsumimi.errors import HatsumimiError
from hatsumimi.tagging.folder import MANIFEST, Implementations, ModelFolder


class Implementation(NamedTuple):
    part: str
    """The archive that holds its arrays."""
    shape: str
    """Its NamedTuple, which is imported only if a model uses it."""


IMPLEMENTATIONS = {
    "lexicon": {"hashed": Implementation("lexicon", "hatsumimi.tagging.fast.lexicon:HashedLexicon")},
    "span_finder": {"bilstm-crf": Implementation("spans", "hatsumimi.tagging.fast.span_finder:SpanNetwork")},
    "classifier": {
        "experts": Implementation("classifier", "hatsumimi.tagging.fast.classifier:Classifier"),
        "perceptrons": Implementation("perceptrons", "hatsumimi.papers.muramoto2011.perceptrons:Perceptrons"),
    },
}
"""By the fields of `folder.Implementations`."""


def implementations_of(parts: Collection[str]) -> Implementations:
    """Those that these archives hold, and for any other role the bundled model's."""
    held = {role: name for role, named in IMPLEMENTATIONS.items() for name in named if named[name].part in parts}
    return Implementations(**held)


def load_implementation(folder: ModelFolder, role: str) -> Any:
    name = getattr(folder.manifest.implementations, role)
    if name not in IMPLEMENTATIONS[role]:
        known = ", ".join(IMPLEMENTATIONS[role])
        raise HatsumimiError(f"{folder.path / MANIFEST}: unknown {role} {name!r}; upgrade, or name one of: {known}")
    part, shape = IMPLEMENTATIONS[role][name]
    return folder.part(part, resolve_name(shape))
