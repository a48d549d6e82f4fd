"""The hashed table of words and phrases that are ordinary text."""

from collections.abc import Sequence

import numpy as np

from hatsumimi.tagging.model import Model
from hatsumimi.text import pos
from hatsumimi.text.batching import batches
from hatsumimi.text.characters import characters
from hatsumimi.text.keys import name_keys, span_keys
from hatsumimi.text.morphemes import JOINED
from hatsumimi.text.table import Table
from hatsumimi.training.recipe.files import Files
from hatsumimi.training.recipe.texts import ipadic_rows

_LONGEST_PHRASE = 5
_MOST_PHRASES = 260_000


def ordinary_table(model: Model, texts: Sequence[str], ipadic: Files) -> Table:
    """The commonest n-grams that touch no name, counted once a batch, and IPADIC's common nouns."""
    is_proper = np.array([category.group not in ("term", "none") for category in model.categories])
    found = []
    for _, _, batch in batches(texts):
        reading = model.read(batch)
        tokens, names = reading.morphemes, reading.spans.take(is_proper[reading.category] & reading.is_mention)
        edges = np.zeros(len(tokens.key) + 1, np.int32)
        edges[names.first] += 1
        edges[names.stop] -= 1
        is_plain = (np.cumsum(edges)[:-1] == 0) & (tokens.pos > pos.COMMA) & (tokens.pos != pos.NUMBER)
        # A name could hardly begin with a particle, so such phrases would waste the room.
        first = np.flatnonzero(is_plain & ((tokens.pos < pos.FIRST_PARTICLE) | (tokens.pos > pos.AUXILIARY)))
        goes_on = np.append(is_plain & (tokens.gap == JOINED), False)
        keys = []
        for length in range(1, _LONGEST_PHRASE + 1):
            keys.append(
                span_keys(tokens.chars, tokens.start[first], tokens.end[first + length - 1], characters().folded)
            )
            first = first[goes_on[first + length]]
        found.append(np.unique(np.concatenate(keys)))
    phrases, counts = np.unique(np.concatenate(found), return_counts=True)
    nouns = name_keys([row[0] for row in ipadic_rows(ipadic) if row[4] == "名詞" and row[5] != "固有名詞"])
    kept = np.append(phrases[np.argsort(-counts, kind="stable")[:_MOST_PHRASES]], nouns)
    return Table.build(kept, np.ones(len(kept)))
