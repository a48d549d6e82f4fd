"""The replaceable parts of a model, and what passes between them.

An implementation is a NamedTuple of arrays, so that a model folder can hold it. To add one, name it in
`implementations.py`, and give it a builder in `tests/tagging/test_conformance.py`.
"""

from typing import NamedTuple, Protocol

from hatsumimi.categories import Group
from hatsumimi.tagging.dictionary import SenseDictionary
from hatsumimi.tagging.words import Words
from hatsumimi.text.arrays import Bytes2d, Floats2d, Ints1d, Ints2d, Keys1d
from hatsumimi.text.morphemes import Morphemes
from hatsumimi.text.spans import TokenSpans

TYPES: tuple[Group, ...] = ("person", "organisation", "place", "facility", "product", "event", "term")
"""The coarse types that a span finder tells apart."""
TERM = TYPES.index("term")
TYPE_COUNT = len(TYPES)
LEAST_PROBABILITY = 0.04
"""Of a span that a span finder gives."""


class Tokens(NamedTuple):
    """A batch, with each token looked up once for all parts."""

    morphemes: Morphemes
    words: Words
    word_ids: Ints1d
    """Each token's value in `words.table`."""

    @classmethod
    def of(cls, morphemes: Morphemes, words: Words) -> "Tokens":
        return cls(morphemes, words, words.table.get(morphemes.key))


class SpanCandidates(NamedTuple):
    """Spans that may overlap, in order of first and stop token."""

    first: Ints1d
    stop: Ints1d
    types: Floats2d
    """(span, type): the probability that the span is a mention of each of `TYPES`."""


class Queries(NamedTuple):
    """Spans to classify, with what the dictionaries say of their strings."""

    spans: TokenSpans
    keys: Keys1d
    senses: Bytes2d
    """(span, category): `SenseSource` bits."""


class Lexicon(Protocol):
    """The strings that a model knows."""

    @property
    def dictionary(self) -> SenseDictionary:
        """Every known string, with its senses among the default categories if any are known."""

    @property
    def first_typed_kind(self) -> int:
        """A match of this kind or a later one has a sense that is a name or a term."""

    def recut(self, tokens: Tokens) -> Tokens:
        """The same text, with a token in two where a known name ends or begins inside it."""

    def matches(self, morphemes: Morphemes) -> Ints2d:
        """Rows of (first token, stop token, kind of entry) for each known string on one line, in order."""


class SpanFinder(Protocol):
    def candidates(self, tokens: Tokens, lexicon: Lexicon) -> SpanCandidates:
        """Each span of one line that has `LEAST_PROBABILITY`. What else is in the batch changes nothing."""


class SenseClassifier(Protocol):
    @property
    def width(self) -> int:
        """The number of categories."""

    def probabilities(self, tokens: Tokens, queries: Queries) -> Floats2d:
        """(span, category); each row sums to 1. What else is in the batch changes nothing."""
