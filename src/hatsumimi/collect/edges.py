"""The words at the ends of a run of nouns that belong to the sentence, and not to a term."""

from functools import cache
from importlib.resources import files

import numpy as np

from hatsumimi.text import pos
from hatsumimi.text.keys import name_keys
from hatsumimi.text.morphemes import Morphemes
from hatsumimi.text.native import Array
from hatsumimi.text.table import Table

LEAD = 1
"""No term begins with the word: 同, 最新."""
TRAIL = 2
"""None ends with it: 以外, 予定."""
BREAK = 4
"""It ends a modifier, so what follows is another term: 開発者向け資料."""
VAGUE = 8
"""It follows almost any noun: 機能."""

_KINDS = {"lead": LEAD, "trail": TRAIL, "break": BREAK, "vague": VAGUE}
_ADVERBIAL_NOUN = 67


def edges_of(tokens: Morphemes) -> Array:
    edges = _listed().get(tokens.key)
    edges[tokens.pos == _ADVERBIAL_NOUN] |= LEAD | TRAIL
    edges[(tokens.pos >= pos.FIRST_SUFFIX) & (tokens.pos <= pos.LAST_SUFFIX)] |= LEAD
    edges[(tokens.pos == pos.NOUN_PREFIX) | (tokens.pos == pos.NAME_SUFFIX)] |= TRAIL
    return edges


@cache
def _listed() -> Table:
    edges: dict[str, int] = {}
    for line in files("hatsumimi.collect").joinpath("edges.tsv").read_text("utf-8").splitlines():
        kind, words = line.split("\t")
        for word in words.split():
            edges[word] = edges.get(word, 0) | _KINDS[kind]
    return Table.build(name_keys([*edges]), np.array([*edges.values()]))
