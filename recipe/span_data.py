"""Labelled sentences as the span network's inputs and allowed labels."""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hatsumimi.categories import default_categories
from hatsumimi.tagging import token_features as slots
from hatsumimi.tagging.dictionary import Source
from hatsumimi.tagging.lattice import BEGIN, END, INSIDE, LABELS, OUTSIDE, SINGLE, TERM, TYPES
from hatsumimi.tagging.span_finder import sentence_starts
from hatsumimi.tagging.words import Words
from hatsumimi.text import pos
from hatsumimi.text.characters import characters
from hatsumimi.text.keys import name_keys, span_keys
from hatsumimi.text.morphemes import Morphemes, analyse
from hatsumimi.text.native import Array
from hatsumimi.text.spans import Spans, locate
from hatsumimi.training.examples import noun_phrases
from recipe.lexicon import DescribedLexicon
from recipe.names import Flag
from recipe.sentences import Label, Sentence

STYLES = ("own", "wac", "gsd")
"""Annotation schemes that draw boundaries differently. The model answers in the first, which is Stockmark's."""
_COUNTERS = [*"年月日時分秒週段級位回人名個件歳代番号部話巻点割期戦本枚台", "週間", "時間", "世紀"]
_TERM_LABELS = [place + TERM for place in (BEGIN, INSIDE, END, SINGLE)]


class Encoded(NamedTuple):
    features: Array
    allowed: Array
    """Which labels each token may have."""
    style: Array
    starts: Array


class Encoder:
    def __init__(self, words: Words, described: DescribedLexicon) -> None:
        self.words, self.lexicon = words, described.lexicon
        categories = default_categories()
        senses = self.lexicon.dictionary.senses
        term_senses = senses[:, [category.group == "term" for category in categories]]
        self._is_term = term_senses.any(axis=1)
        self._is_usually_term = (term_senses & Source.WRITTEN_USUAL.value).any(axis=1)
        self._usual_as_common_noun = (senses & Source.WRITTEN_USUAL.value > 0) & (
            described.flags[:, None] & (Flag.COMMON_WORD | Flag.PROPER).value == Flag.COMMON_WORD
        )
        self._type_of = {
            category.key: TYPES.index(category.group) for category in categories if category.group in TYPES
        }

    def encode(self, sentences: Sequence[Sentence], hide: float, rng: np.random.Generator) -> Encoded:
        """A share `hide` of the labelled names is made to look unlisted."""
        morphemes = analyse([sentence.text for sentence in sentences])
        labelled = [(row, *label) for row, sentence in enumerate(sentences) for label in sentence.labels]
        spans = locate(morphemes, *np.array([label[:3] for label in labelled]).reshape(-1, 3).T)
        matches = self.lexicon.gazetteer.matches(morphemes)
        tokens_of = np.diff(morphemes.first_token)

        allowed = np.zeros((len(morphemes.key), LABELS), bool)
        allowed[:, OUTSIDE] = True
        # Only the written sentences mark terms, and they overlook some.
        may_be_term = np.repeat([not sentence.source.startswith("written") for sentence in sentences], tokens_of)
        for first, stop, _ in matches[self._is_term[matches[:, 2]]].tolist():
            may_be_term[first:stop] = True
        allowed[np.ix_(may_be_term & ~_is_grammar(morphemes), _TERM_LABELS)] = True
        self._require_terms(morphemes, spans, allowed)

        profiles = self.lexicon.dictionary.table.get(name_keys([sentences[r].text[s:e] for r, s, e, _ in labelled]))
        whole = (morphemes.start.take(spans.first, mode="clip") == spans.start) & (
            morphemes.end[spans.stop - 1] == spans.end
        )
        for (row, _, end, categories), first, stop, is_whole, profile in zip(
            labelled, spans.first.tolist(), spans.stop.tolist(), whole.tolist(), profiles.tolist(), strict=True
        ):
            sentence = sentences[row]
            types = sorted({self._type_of[category] for category in categories if category in self._type_of})
            is_nationality = types == [TYPES.index("place")] and sentence.text[end : end + 1] in ("人", "語")
            if not is_whole or not categories or is_nationality or self._is_generic(sentence, categories, profile):
                allowed[first:stop] = True
            elif types:
                _require(allowed, first, stop, types)

        hidden = rng.random(len(labelled)) < hide
        size = np.int64(len(morphemes.key) + 1)
        matches = matches[~np.isin(matches[:, 0] * size + matches[:, 1], (spans.first * size + spans.stop)[hidden])]
        style = np.repeat([STYLES.index(s.source) if s.source in STYLES else 0 for s in sentences], tokens_of)
        starts = sentence_starts(morphemes.gap, morphemes.pos)
        return Encoded(self._features(morphemes, matches), allowed, style, starts)

    def _require_terms(self, morphemes: Morphemes, labelled: Spans, allowed: Array) -> None:
        """An unlabelled noun phrase that is usually a term is one; the classifier may still call it `other`."""
        first, stop, _ = noun_phrases(morphemes)
        keys = span_keys(morphemes.chars, morphemes.start[first], morphemes.end[stop - 1], characters().folded)
        is_labelled = np.zeros(len(allowed), bool)
        for low, high in zip(labelled.first.tolist(), labelled.stop.tolist(), strict=True):
            is_labelled[low:high] = True
        is_term = self._is_usually_term[self.lexicon.dictionary.table.get(keys)]
        for low, high in zip(first[is_term].tolist(), stop[is_term].tolist(), strict=True):
            if not is_labelled[low:high].any():
                _require(allowed, low, high, [TERM])

    def _is_generic(self, sentence: Sentence, categories: tuple[str, ...], profile: int) -> bool:
        """A written sentence may mark a kind of thing, such as 包丁 as a product, which is no name."""
        category = default_categories()[categories[0]]
        is_thing = sentence.source.startswith("written") and category.group == "product"
        return is_thing and bool(self._usual_as_common_noun[profile, default_categories().index(category.key)])

    def _features(self, morphemes: Morphemes, matches: Array) -> Array:
        words, lexicon = self.words.table.get(morphemes.key), self.lexicon
        return slots.token_features(
            morphemes, words, matches, lexicon.kind_of_profile, lexicon.first_typed_kind, characters().script
        )


def _is_grammar(morphemes: Morphemes) -> Array:
    """Pronouns, prefixes, dependent nouns, and the counters of dates and ranks, which only look like terms."""
    is_counter = (np.roll(morphemes.pos, 1) == pos.NUMBER) & np.isin(morphemes.key, name_keys(_COUNTERS))
    return is_counter | (morphemes.pos > pos.LAST_SUFFIX) | np.isin(morphemes.pos, (pos.NUMBER, pos.NOUN_PREFIX))


def _require(allowed: Array, first: int, stop: int, types: list[int]) -> None:
    allowed[first:stop] = False
    places = [SINGLE] if stop - first == 1 else [BEGIN, *[INSIDE] * (stop - first - 2), END]
    for token, place in enumerate(places, first):
        for kind in types:
            allowed[token, place + kind] = True


class NameSwapper:
    """Puts other names of the same category into a sentence."""

    def __init__(self, sentences: Sequence[Sentence], lists: Sequence[dict[str, list[str]]], seed: int) -> None:
        seen: dict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
        for sentence in sentences:
            for start, end, categories in sentence.labels:
                if sentence.source not in STYLES and end - start > 1:
                    seen[categories][sentence.text[start:end]] = None
        self._seen = {categories: list(names) for categories, names in seen.items()}
        self._lists, self._random = lists, random.Random(seed)

    def swap(self, sentence: Sentence, share: float) -> Sentence:
        text, read = "", 0
        labels: list[Label] = []
        for start, end, categories in sentence.labels:
            name = sentence.text[start:end]
            if end - start > 1 and categories in self._seen and self._random.random() < share:
                listed = self._random.choice(self._lists).get(categories[0]) if len(categories) == 1 else None
                name = self._random.choice(listed if listed and self._random.random() < 0.4 else self._seen[categories])
            text += sentence.text[read:start] + name
            labels.append((len(text) - len(name), len(text), categories))
            read = end
        return Sentence(text + sentence.text[read:], labels, sentence.source)
