"""What the model can make of a thing from its names and its description alone."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from hatsumimi.names.usual import usual_aliases
from hatsumimi.records import Subject
from hatsumimi.tagging.model import Model
from hatsumimi.tagging.words import ROWS
from hatsumimi.text import pos
from hatsumimi.text.arrays import Bools1d, Floats1d, Floats2d, Keys1d
from hatsumimi.text.fold import fold
from hatsumimi.text.keys import name_keys
from hatsumimi.text.morphemes import Morphemes, analyse, surfaces
from hatsumimi.text.native import Array

# A brand is a company, its shops and its products at once.
_KIN = {
    "organisation": ("organisation", "facility", "product"),
    "facility": ("facility", "organisation", "place"),
    "product": ("product", "organisation"),
    "place": ("place", "facility"),
}
_MAKERS = ("organisation", "product", "person")
_SHORTEST_PART, _SHORTEST_DISTINCT, _SHORTEST_DISTINCT_LATIN = 3, 5, 8


class Spelling(NamedTuple):
    written: str
    key: str
    vector: Floats1d
    is_ordinary: bool
    is_distinct: bool
    """Nothing else is likely to be called so."""
    has_sense: bool
    """The lexicon has it in the thing's category."""
    other_senses: int


class Profile:
    def __init__(self, model: Model, subject: Subject) -> None:
        self._model = model
        categories = model.categories
        self.is_its_category = np.array([category.key == subject.category for category in categories])
        groups = _KIN.get(subject.group, (subject.group,))
        self.is_kin = np.array([category.group in groups for category in categories]) | self.is_its_category
        if not self.is_its_category.any():  # A user's own category.
            self.is_its_category = np.array([category.group == subject.group for category in categories])

        usual = [alias for name in subject.spellings for alias in usual_aliases(name, subject.category)]
        names = {fold(name): name for name in reversed([*subject.spellings, *sorted(usual)])}
        for name in subject.excluded:
            names.pop(fold(name), None)
        self.spellings = [self._spelling(name, names.keys()) for name in reversed(names.values())]
        self.is_business = subject.group in ("organisation", "facility")

        distinct = [spelling.written for spelling in self.spellings if spelling.is_distinct]
        doubtful = {spelling.key for spelling in self.spellings if not spelling.is_distinct}
        tokens = analyse([subject.about, *distinct])
        words = [word for word, is_noun in zip(surfaces(tokens), are_nouns(tokens), strict=True) if is_noun]
        makers = [one.name for one in model.tag(subject.about) if categories[one.category].group in _MAKERS]
        makers += [word for word in words if len(word) > 3 and word.isascii()]
        makers += [alias for name in makers for alias in usual_aliases(name)]
        self.companions = tuple({fold(name) for name in [*makers, *distinct]} - doubtful)
        """Names that go with it, such as its maker's."""
        words = [part for word in [*words, *distinct, *makers] for part in self._parts(word)]
        vectors, weights = self.vectors(
            name_keys([word for word in dict.fromkeys(words) if fold(word) not in doubtful])
        )
        self.words: Floats2d = vectors[weights > 0]
        self.topic: Floats1d = unit(weights @ vectors)

    def vectors(self, keys: Keys1d) -> tuple[Floats2d, Floats1d]:
        """Unit vectors, and how much each word tells: nothing without a vector, and little if it is frequent."""
        rows = self._model.words.table.get(keys) % ROWS
        return unit(self._model.words.vectors[rows].astype(np.float32)), (rows / (rows + 500.0)).astype(np.float32)

    def senses(self, keys: Keys1d) -> Array:
        return self._model.lexicon.dictionary.look_up(keys) > 0

    def _parts(self, word: str) -> list[str]:
        """MeCab leaves メッセージアプリ whole, and only its parts have vectors."""
        if len(word) < 2 * _SHORTEST_PART or word.isascii() or self.vectors(name_keys([word]))[1][0]:
            return [word]
        for cut in range(len(word) - _SHORTEST_PART, _SHORTEST_PART - 1, -1):
            if self.vectors(name_keys([word[:cut]]))[1][0]:
                return [word[:cut], *self._parts(word[cut:])]
        return [word]

    def _spelling(self, name: str, its_keys: Collection[str]) -> Spelling:
        keys, key = name_keys([name]), fold(name)
        senses, (vectors, weights) = self.senses(keys)[0], self.vectors(keys)
        is_ordinary, other_senses = bool(self._model.is_ordinary([name])[0]), int((senses & ~self.is_kin).sum())
        is_long = len(key) >= (_SHORTEST_DISTINCT_LATIN if key.isascii() else _SHORTEST_DISTINCT) or " " in name
        is_unheard_of = len(key) > 3 and not (is_ordinary or senses.any() or weights[0])
        is_full_form = any(other != key and {*other} < {*key} for other in its_keys)
        is_distinct = is_unheard_of or is_full_form or (is_long and not other_senses)
        has_sense = bool((senses & self.is_its_category).any())
        return Spelling(name, key, vectors[0], is_ordinary, is_distinct, has_sense, other_senses)


def are_nouns(tokens: Morphemes) -> Bools1d:
    return np.asarray((tokens.pos >= pos.FIRST_NOUN) & (tokens.pos <= pos.LAST_SUFFIX) & (tokens.pos != pos.NUMBER))


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9), np.float32)
