"""What each token is like, as bits. The cue words behind some of them are in `data/cues.tsv`."""

from collections import defaultdict
from importlib.resources import files

import numpy as np

from hatsumimi.discovery.vocabulary import NAME, UNHEARD, Vocabulary
from hatsumimi.rules import default_rules
from hatsumimi.tagging.gazetteer import Gazetteer, prefix_filter
from hatsumimi.text import characters, pos
from hatsumimi.text.keys import name_keys
from hatsumimi.text.morphemes import AFTER_SENTENCE, JOINED, Morphemes
from hatsumimi.text.native import Array
from hatsumimi.text.table import Table

# From the cue words. A word of several tokens marks them all.
NEW, LAUNCH, DEBUT, NAMING, AGED, HONOUR, LEGAL, DATE, ALIAS, HYPERNYM = (1 << bit for bit in range(10))
# From the token's first character.
SYMBOL, KANJI, HIRAGANA, KATAKANA, UPPER, LOWER, DIGIT = (1 << bit for bit in range(10, 17))
# From its part of speech.
NOUN, PROPER, VERBAL, SUFFIX, NUMBER, COUNTER, PARTICLE, PREDICATE, PAUSE, BRACKET = (1 << bit for bit in range(17, 27))
# From the vocabulary, and the rest.
CONTENT, RARE, FAMOUS, GARBLED, SEPARATOR = (1 << bit for bit in range(27, 32))
LATIN = UPPER | LOWER

TOPICS = ("news", "tried", "explains", "routine")
"""Kinds of cue word that say what a whole sentence is about."""
_FIRST_TOPIC = 10

_WORD_KINDS = {
    "new": NEW,
    "launch": LAUNCH,
    "debut": DEBUT,
    "naming": NAMING,
    "aged": AGED,
    "honour": HONOUR,
    "legal": LEGAL,
    "date": DATE,
    "alias": ALIAS,
    **{topic: 1 << bit for bit, topic in enumerate(TOPICS, _FIRST_TOPIC)},
}
_SCRIPTS = np.array([SYMBOL, 0, KANJI, HIRAGANA, KATAKANA, UPPER, LOWER, DIGIT, 0], np.uint32)
_COUNTER_POS, _ADVERBIAL_NOUN_POS = 53, 67
_PLACEHOLDERS = "〓\ufffd"


def _traits_of_pos() -> Array:
    traits = np.full(pos.COUNT, PREDICATE, np.uint32)
    traits[3:10] = 0
    traits[[pos.OPENING_BRACKET, pos.CLOSING_BRACKET]] = BRACKET
    traits[[pos.FULL_STOP, pos.COMMA]] = PAUSE
    traits[pos.FIRST_PARTICLE : pos.LAST_PARTICLE + 1] = PARTICLE
    traits[pos.NOUN_PREFIX] = traits[pos.FIRST_NOUN : pos.LAST_SUFFIX + 1] = traits[_ADVERBIAL_NOUN_POS] = NOUN
    traits[pos.FIRST_PROPER_NOUN : pos.LAST_PROPER_NOUN + 1] |= PROPER
    traits[pos.FIRST_SUFFIX : pos.LAST_SUFFIX + 1] |= SUFFIX
    traits[pos.VERBAL_NOUN] |= VERBAL
    traits[pos.NUMBER] |= NUMBER
    traits[_COUNTER_POS] |= COUNTER
    return traits


class TraitReader:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        words: dict[str, int] = defaultdict(int)
        for line in files("hatsumimi").joinpath("data/cues.tsv").read_text("utf-8").splitlines():
            word, kind = line.split("\t")
            words[word.lower()] |= _WORD_KINDS[kind]
        for hypernym in default_rules().by_hypernym:
            words[hypernym] |= HYPERNYM
        table = Table.build(name_keys([*words]), np.array([*words.values()]))
        self._words = Gazetteer(table, prefix_filter([*words], size=16 * len(words)))
        self._of_pos = _traits_of_pos()
        self._of_character = _SCRIPTS[characters.characters().script]
        self._of_character[[ord(character) for character in _PLACEHOLDERS]] |= GARBLED
        self._of_character[[ord(character) for character in "/|"]] |= SEPARATOR

    def __call__(self, tokens: Morphemes) -> Array:
        return self.with_topics(tokens)[0]

    def with_topics(self, tokens: Morphemes) -> tuple[Array, Array]:
        """Each token's traits, and a bit for each of the `TOPICS` of its sentence."""
        traits = self._of_pos.take(tokens.pos) | self._of_character.take(tokens.chars.take(tokens.start), mode="clip")
        first, stop, kinds = self._words.matches(tokens).T
        for marked in (first, stop - 1):
            np.bitwise_or.at(traits, marked, (kinds & (1 << _FIRST_TOPIC) - 1).astype(np.uint32))
        sentence, topics = np.cumsum(tokens.gap >= AFTER_SENTENCE), np.zeros(len(traits) + 1, np.int32)
        np.bitwise_or.at(topics, sentence[first], kinds >> _FIRST_TOPIC)
        is_dot = tokens.chars.take(tokens.start) == ord(".")
        traits[1:] |= (is_dot[1:] & is_dot[:-1] & (tokens.gap[1:] == JOINED)) * np.uint32(GARBLED)
        traits |= (traits & (SYMBOL | DIGIT | NUMBER | COUNTER | DATE | PARTICLE) == 0) * np.uint32(CONTENT)
        is_noun = traits & (CONTENT | NOUN) == CONTENT | NOUN
        kinds = self._vocabulary.of_tokens(tokens, is_noun, is_noun & (traits & KATAKANA > 0))
        traits |= (kinds == UNHEARD) * np.uint32(RARE) | (kinds == NAME) * np.uint32(FAMOUS)
        return traits, topics[sentence]


def any_within(traits: Array, first: Array, stop: Array) -> Array:
    """The traits that any token of each span has. Quick when the spans are in order."""
    if not len(first):
        return traits[:0]
    return np.bitwise_or.reduceat(np.append(traits, traits[:1]), np.column_stack([first, stop]).ravel())[::2]
