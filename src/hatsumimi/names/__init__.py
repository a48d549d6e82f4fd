"""Spellings, aliases and readings of names, as pure functions."""

from hatsumimi.names.glosses import bracketed_reading, fits_reading
from hatsumimi.names.legal_forms import without_legal_form
from hatsumimi.names.linking import Grouping, alias_chance, group, link
from hatsumimi.names.reading import reading_of
from hatsumimi.names.spelling import spelling_key, typed_spellings
from hatsumimi.names.statements import statements_in
from hatsumimi.names.things import SURE, Thing, ThingLink
from hatsumimi.names.usual import usual_aliases

__all__ = [
    "SURE",
    "Grouping",
    "Thing",
    "ThingLink",
    "alias_chance",
    "bracketed_reading",
    "fits_reading",
    "group",
    "link",
    "reading_of",
    "spelling_key",
    "statements_in",
    "typed_spellings",
    "usual_aliases",
    "without_legal_form",
]
