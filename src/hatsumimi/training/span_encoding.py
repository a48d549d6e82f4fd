"""Labelled sentences as the span network's inputs and allowed labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hatsumimi.categories import OTHER, Categories, default_categories
from hatsumimi.tagging.dictionary import SenseSource
from hatsumimi.tagging.fast.lattice import BEGIN, END, INSIDE, LABELS, OUTSIDE, SINGLE
from hatsumimi.tagging.fast.span_finder import sentence_starts
from hatsumimi.tagging.fast.token_features import token_features
from hatsumimi.tagging.protocols import TERM, TYPES, Lexicon, Tokens
from hatsumimi.tagging.words import Words
from hatsumimi.text import pos
from hatsumimi.text.arrays import Bools1d, Bools2d, Ints1d, Ints2d, Longs1d
from hatsumimi.text.characters import HIRAGANA, characters
from hatsumimi.text.keys import name_keys, span_keys
from hatsumimi.text.morphemes import Morphemes, analyse
from hatsumimi.text.spans import TokenSpans, locate
from hatsumimi.training.examples import noun_phrases
from hatsumimi.training.sentences import Sentence

_COUNTERS = [*"年月日時分秒週段級位回人名個件歳代番号部話巻点割期戦本枚台", "週間", "時間", "世紀"]
_PLACES = (BEGIN, INSIDE, END, SINGLE)
_NO_NAME = np.isin(np.arange(LABELS), [OUTSIDE, *(place + TERM for place in _PLACES)])


class Encoded(NamedTuple):
    features: Ints2d
    """(token, slot)."""
    allowed: Bools2d
    """(token, label): which labels each token may have."""
    style: Longs1d
    """Each token's `Scheme.style`."""
    starts: Ints1d
    """Each sentence's first token, and the end."""


class SpanEncoder:
    def __init__(
        self, words: Words, lexicon: Lexicon, categories: Categories, is_common_noun: Bools1d | None = None
    ) -> None:
        """`is_common_noun` is by the profiles of the lexicon's dictionary; only `Scheme.marks_kinds` needs it."""
        self._words, self._lexicon = words, lexicon
        groups, senses = np.array([category.group for category in default_categories()]), lexicon.dictionary.senses
        is_usual = senses & SenseSource.WRITTEN_USUAL.value > 0
        self._is_term = np.asarray(senses[:, groups == "term"].any(axis=1))
        self._is_usually_term = np.asarray(is_usual[:, groups == "term"].any(axis=1))
        self._is_kind = (
            is_usual & (groups == "product") & (False if is_common_noun is None else is_common_noun[:, None])
        )
        # Rehearsed sentences have the default categories, whatever the model's. One with no group may be of any type.
        self._types_of: dict[str, list[int]] = {
            category.key: [at for at, kind in enumerate(TYPES) if category.group in (kind, "none")]
            for category in (*categories, *default_categories())
        } | {OTHER: []}

    def encode(self, sentences: Sequence[Sentence], hide: float, rng: np.random.Generator) -> Encoded:
        """A share `hide` of the labelled names is made to look unlisted."""
        tokens = Tokens.of(analyse([sentence.text for sentence in sentences]), self._words)
        morphemes, _, word_ids = self._lexicon.recut(tokens)
        places = [(row, start, end) for row, sentence in enumerate(sentences) for start, end, _ in sentence.labels]
        spans = locate(morphemes, *np.array(places).reshape(-1, 3).T)
        matches = self._lexicon.matches(morphemes)
        allowed = self._allowed_where_unlabelled(sentences, morphemes, spans, matches)
        self._apply_labels(sentences, morphemes, spans, allowed)

        hidden, size = rng.random(len(places)) < hide, np.int64(len(morphemes.key) + 1)
        matches = matches[~np.isin(matches[:, 0] * size + matches[:, 1], (spans.first * size + spans.stop)[hidden])]
        features = token_features(morphemes, word_ids, matches, self._lexicon.first_typed_kind, characters().script)
        style = np.repeat([sentence.scheme.style for sentence in sentences], np.diff(morphemes.first_token))
        return Encoded(features, allowed, style, sentence_starts(morphemes.gap, morphemes.pos))

    def _allowed_where_unlabelled(
        self, sentences: Sequence[Sentence], morphemes: Morphemes, labelled: TokenSpans, matches: Ints2d
    ) -> Bools2d:
        schemes, tokens_of = [sentence.scheme for sentence in sentences], np.diff(morphemes.first_token)
        may_be = np.repeat([[kind in scheme.unmarked for kind in TYPES] for scheme in schemes], tokens_of, axis=0)
        overlooks_terms = np.repeat([scheme.overlooks_terms for scheme in schemes], tokens_of)
        for first, stop, _ in matches[self._is_term[self._profiles(morphemes, *matches.T[:2])]].tolist():
            may_be[first:stop, TERM] |= overlooks_terms[first]
        may_be[_is_grammar(morphemes), TERM] = False
        allowed = np.zeros((len(morphemes.key), LABELS), np.bool_)
        allowed[:, OUTSIDE] = True
        for place in _PLACES:
            allowed[:, place : place + len(TYPES)] = may_be

        # An unlabelled noun phrase that is usually a term is one; the classifier may still call it `other`.
        is_free = overlooks_terms.copy()
        for first, stop in zip(labelled.first.tolist(), labelled.stop.tolist(), strict=True):
            is_free[first:stop] = False
        phrases = np.array(noun_phrases(morphemes)[:2])
        is_term = self._is_usually_term[self._profiles(morphemes, *phrases)] & ~_is_slight(morphemes, *phrases)
        for first, stop in phrases.T[is_term].tolist():
            if is_free[first:stop].all():
                _require(allowed, first, stop, [TERM])
        return allowed

    def _apply_labels(
        self, sentences: Sequence[Sentence], morphemes: Morphemes, spans: TokenSpans, allowed: Bools2d
    ) -> None:
        labels = ((sentence, end, keys) for sentence in sentences for _, end, keys in sentence.labels)
        profiles = self._lexicon.dictionary.table.get(spans.keys(morphemes))
        starts_token = morphemes.start.take(spans.first, mode="clip") == spans.start
        columns = spans.first, spans.stop, starts_token & (morphemes.end[spans.stop - 1] == spans.end), profiles
        for (sentence, end, keys), first, stop, is_whole, profile in zip(
            labels, *(c.tolist() for c in columns), strict=True
        ):
            types = sorted({kind for key in keys for kind in self._types_of[key]})
            is_nationality = types == [TYPES.index("place")] and sentence.text[end : end + 1] in ("人", "語")
            is_kind = (
                keys and sentence.scheme.marks_kinds and self._is_kind[profile, default_categories().index(keys[0])]
            )
            if not is_whole or not keys or is_nationality or is_kind:
                allowed[first:stop] = True
            elif types:
                _require(allowed, first, stop, types)
            else:
                allowed[first:stop] &= _NO_NAME

    def _profiles(self, morphemes: Morphemes, first: Ints1d, stop: Ints1d) -> Ints1d:
        keys = span_keys(morphemes.chars, morphemes.start[first], morphemes.end[stop - 1], characters().folded)
        return self._lexicon.dictionary.table.get(keys)


def _is_grammar(morphemes: Morphemes) -> Bools1d:
    """What only looks like a term: any word that is no noun, and pronouns, dependent nouns and counters."""
    is_counter = (np.roll(morphemes.pos, 1) == pos.NUMBER) & np.isin(morphemes.key, name_keys(_COUNTERS))
    is_function = (morphemes.pos > pos.LAST_SUFFIX) | (morphemes.pos == pos.NUMBER)
    is_other_word = (morphemes.pos < pos.FIRST_NOUN) & (morphemes.pos != pos.SYMBOL)
    return np.asarray(is_counter | is_function | is_other_word)


def _is_slight(morphemes: Morphemes, first: Ints1d, stop: Ints1d) -> Bools1d:
    """One letter, or two of hiragana, is as often part of an idiom or of a wrong cut: 手を出す, 休みだし."""
    start, end = morphemes.start[first], morphemes.end[stop - 1]
    is_hiragana = characters().script.take(morphemes.chars[start], mode="clip") == HIRAGANA
    return np.asarray(end - start <= 1 + is_hiragana)


def _require(allowed: Bools2d, first: int, stop: int, types: list[int]) -> None:
    allowed[first:stop] = False
    places = [SINGLE] if stop - first == 1 else [BEGIN, *[INSIDE] * (stop - first - 2), END]
    for token, place in enumerate(places, first):
        for kind in types:
            allowed[token, place + kind] = True
