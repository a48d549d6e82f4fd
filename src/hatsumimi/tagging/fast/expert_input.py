"""What one expert of the classifier reads."""

from typing import NamedTuple

import numpy as np

from hatsumimi.text import pos
from hatsumimi.text.arrays import Chars1d, Floats2d, Ints2d
from hatsumimi.text.keys import combine, extend_key
from hatsumimi.text.morphemes import Morphemes
from hatsumimi.text.native import Array, helper, int64
from hatsumimi.text.table import Table, look_up

HASHED_ROWS = 1 << 14


class ExpertInput(NamedTuple):
    ids: Ints2d
    """(span, feature): rows of the expert's hashed table."""
    words: Ints2d
    """(span, role): vector rows of the words in fixed roles."""
    topic: Ints2d
    """(span, word): vector rows of the words around, in no order; 0 pads."""
    weights: Floats2d
    """(span, word): what each of those counts for."""

    @classmethod
    def empty(cls, spans: int, features: int, roles: int, topic_words: int) -> "ExpertInput":
        ids, words, topic = (np.zeros((spans, width), np.int32) for width in (features, roles, topic_words))
        return cls(ids, words, topic, np.zeros((spans, topic_words), np.float32))

    def take(self, rows: Array) -> "ExpertInput":
        return ExpertInput(self.ids[rows], self.words[rows], self.topic[rows], self.weights[rows])


@helper
def set_feature(ids: Array, feature: int, first: int | np.uint64, second: int | np.uint64) -> None:
    """A hashed feature is a pair of values."""
    key = combine(combine(np.uint64(feature + 1), np.uint64(first)), np.uint64(second))
    ids[feature] = int64(key >> np.uint64(40)) & (HASHED_ROWS - 1)


@helper
def is_content(pos_id: int) -> bool:
    if pos_id == pos.NUMBER:
        return False
    return pos.FIRST_NOUN <= pos_id <= pos.LAST_SUFFIX or pos_id == pos.VERB or pos_id == pos.ADJECTIVE


@helper
def hypernym_rule(tokens: Morphemes, hypernyms: Table, folded: Chars1d, token: int, low: int) -> int:
    """The rule for the compound that ends at a token: by its last two tokens, or else by its last."""
    if token < low:
        return 0
    if token > low and is_content(tokens.pos[token - 1]):
        key = extend_key(tokens.key[token - 1], tokens.chars, tokens.start[token], tokens.end[token], folded)
        category = look_up(hypernyms, key)
        if category:
            return category
    return look_up(hypernyms, tokens.key[token])
