"""How familiar each word is. A compound of common words is seldom a name, unless the text marks it as one."""

import numpy as np

from hatsumimi.categories import default_categories
from hatsumimi.tagging.dictionary import WRITTEN_SOURCES, SenseSource
from hatsumimi.tagging.model import Model
from hatsumimi.tagging.words import ROWS
from hatsumimi.text import pos
from hatsumimi.text.characters import characters
from hatsumimi.text.keys import span_keys
from hatsumimi.text.morphemes import Morphemes
from hatsumimi.text.native import Array
from hatsumimi.text.table import Table

UNHEARD, COMMON, NAME, _LISTED = range(4)

_SHORTEST_PART, _LONGEST_COMPOUND = 3, 24
# The other kinds of proper noun are also what MeCab guesses for any unknown word.
_IS_PERSONAL_NAME = np.isin(np.arange(pos.COUNT), (42, 43, 44))


class Vocabulary:
    def __init__(self, model: Model) -> None:
        self._ordinary = model.folder.part("ordinary", Table)
        self._words, self._lexicon = model.words.table, model.lexicon.dictionary.table
        senses = model.lexicon.dictionary.senses
        is_proper = np.array([category.group not in ("term", "none") for category in default_categories()])
        is_written = (senses & WRITTEN_SOURCES).any(axis=1, keepdims=True)
        usual = (
            senses
            & np.where(is_written, SenseSource.WRITTEN_USUAL.value, (SenseSource.LIST | SenseSource.WIKIPEDIA).value)
            > 0
        )
        if_name = np.where(is_written.ravel(), NAME, _LISTED) * usual.any(axis=1)
        self._of_profile: Array = np.where(usual[:, ~is_proper].any(axis=1), COMMON, if_name)

    def of_tokens(self, tokens: Morphemes, is_noun: Array, is_katakana: Array) -> Array:
        kinds = np.full(len(tokens.key), COMMON, np.uint8)
        nouns = np.flatnonzero(is_noun)
        kinds[nouns] = self.of_keys(tokens.key[nouns], _IS_PERSONAL_NAME[tokens.pos[nouns]])
        length = tokens.end - tokens.start
        long = np.flatnonzero(is_katakana & (kinds == UNHEARD) & (length >= 2 * _SHORTEST_PART))
        long = long[length[long] <= _LONGEST_COMPOUND]
        kinds[long[self._are_compounds(tokens.chars, tokens.start[long], tokens.end[long], parts=3)]] = COMMON
        return kinds

    def are_ordinary(self, keys: Array, *, builtin: bool) -> Array:
        """Whether each whole string is a common word or phrase. Without `builtin`, being listed is not enough."""
        kinds, is_frequent = self._of_profile[self._lexicon.get(keys)], self._ordinary.get(keys) > 0
        is_word = builtin | is_frequent | (self._words.get(keys) > 0)
        return np.asarray((kinds == COMMON) & is_word | (kinds == UNHEARD) & is_frequent)

    def of_keys(self, keys: Array, is_proper: Array | np.bool_ = np.False_) -> Array:
        kinds, words = self._of_profile[self._lexicon.get(keys)], self._words.get(keys)
        is_ordinary = self._ordinary.get(keys) > 0
        is_word = is_ordinary | ((words > 0) & (words < 2 * ROWS))
        # Nearly every common word is also the title of something.
        listed, unheard = np.where(is_ordinary & ~is_proper, COMMON, NAME), np.where(is_proper, NAME, COMMON * is_word)
        return np.where(kinds == UNHEARD, unheard, np.where(kinds == _LISTED, listed, kinds))

    def _are_compounds(self, chars: Array, start: Array, end: Array, parts: int) -> Array:
        """Whether each run of katakana, which MeCab leaves whole, is two common words or up to `parts`."""
        cuts_each = np.maximum(end - start - 2 * _SHORTEST_PART + 1, 0)
        run = np.repeat(np.arange(len(start)), cuts_each)
        cut = np.arange(len(run)) - np.repeat(np.cumsum(cuts_each) - cuts_each, cuts_each)
        cut = (start[run] + _SHORTEST_PART + cut).astype(np.int32)
        begins_well = self.of_keys(span_keys(chars, start[run], cut, characters().folded)) == COMMON
        run, cut = run[begins_well], cut[begins_well]
        ends_well = self.of_keys(span_keys(chars, cut, end[run], characters().folded)) == COMMON
        if parts > 2:
            ends_well |= self._are_compounds(chars, cut, end[run], parts - 1)
        return np.bincount(run[ends_well], minlength=len(start)) > 0
