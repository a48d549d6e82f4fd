"""How likely each string is to be one whole name or term, as log-odds summed over what is known of it."""

import unicodedata
from collections.abc import Callable, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from hatsumimi.categories import OTHER, Category
from hatsumimi.collect import forms
from hatsumimi.collect import occurrences as o
from hatsumimi.collect.edges import BREAK, LEAD, TRAIL, VAGUE, edges_of
from hatsumimi.collect.tally import StringTally
from hatsumimi.discovery.tagged import analyse_all
from hatsumimi.tagging.dictionary import SenseSource
from hatsumimi.tagging.model import Model
from hatsumimi.text import pos
from hatsumimi.text.characters import HIRAGANA, KANJI, LOWER, characters
from hatsumimi.text.native import Array

_NEVER = -20.0
_PERSONAL_NAMES = (42, 43, 44)
_RARE_RANK = 10_000
_PRIOR_USES = 20_000
"""Divided by a word's rank in the language, uses that it is credited with, so that few documents do not mislead."""
_SURE_SOURCES = (SenseSource.WIKIPEDIA | SenseSource.LIST | SenseSource.WRITTEN | SenseSource.WRITTEN_USUAL).value


def holds_names(category: Category) -> bool:
    """A user's own category may state no group, and is then taken for one of names."""
    return category.group != "term" and category.key != OTHER


class Verdict(NamedTuple):
    score: Array
    is_term: Array


class TermJudge:
    def __init__(self, model: Model, noun_counts: Callable[[Array], Array], threshold: float) -> None:
        self._least = log(threshold / (1.01 - threshold))
        """Below these odds a string cannot pass, and the slow tests that only lower them are spared."""
        self._model, self._noun_counts = model, noun_counts
        self._is_name = np.array([*map(holds_names, model.categories)])
        self._is_person = np.array([category.group == "person" for category in model.categories])
        self._is_typed = np.asarray((model.lexicon.dictionary.senses & _SURE_SOURCES).any(axis=1))

    def may_pass(self, tally: StringTally) -> Array:
        """A first sieve that needs no strings. Most runs of nouns stand once, and no list has them."""
        is_listed = self._model.lexicon.dictionary.table.get(tally.key) > 0
        is_repeated = (tally.witnesses > 1) | (tally.uses > 2)
        is_outlined = (tally.having(o.OUTLINED) > 1) | (tally.having(o.CODE) > 0) & (tally.documents > 1)
        is_compound = (tally.having(o.COMPOUND) > 0) & (is_listed | is_repeated)
        return np.asarray((tally.having(o.MENTION) > 0) | is_outlined | is_compound)

    def __call__(self, tally: StringTally, names: Sequence[str]) -> Verdict:
        names = [unicodedata.normalize("NFKC", name) for name in names]
        profile = self._model.lexicon.dictionary.table.get(tally.key)
        is_listed, is_typed = profile > 0, self._is_typed[profile]
        as_name = np.maximum(self._as_name(tally, names, is_listed, is_typed), _by_outline(tally, names))
        as_term = self._as_term(tally, names, is_listed, is_typed)
        mentions = tally.having(o.MENTION)
        is_tagged = (3 * mentions >= tally.witnesses) | (mentions > 0) & (tally.having(o.TITLED) > 0)
        is_term = (mentions > 0) & ~self._is_name[tally.category] | ~is_tagged & (as_term > as_name)
        odds = np.maximum(as_name, as_term)
        seldom_tagged = np.flatnonzero((odds > self._least) & (2 * mentions < tally.free))
        is_term[seldom_tagged] |= self._model.is_ordinary([names[row] for row in seldom_tagged.tolist()])
        odds += _NEVER * _which(forms.is_malformed, names, odds > self._least)
        in_hiragana = np.flatnonzero(_which(forms.is_hiragana, names, odds > self._least))
        odds[in_hiragana] += _NEVER * self._model.is_ordinary([names[row] for row in in_hiragana.tolist()])
        return Verdict((1 / (1 + np.exp(-odds))).round(3), is_term)

    def _as_name(self, tally: StringTally, names: Sequence[str], is_listed: Array, is_typed: Array) -> Array:
        witnesses, mentions = tally.witnesses, tally.having(o.MENTION)
        strength = (tally.strength / witnesses).clip(0.2, 0.98)
        is_titled = tally.having(o.TITLED) > 0
        is_vouched = is_titled | is_typed
        is_person = self._is_person[tally.category]
        is_proper = self._is_name[tally.category] | (mentions == 0)
        odds = np.asarray(
            -1.3
            + 0.7 * np.log(strength / (1 - strength))
            + 1.0 * np.log(np.maximum(tally.free_strength, 1))
            + 0.6 * np.log(np.maximum(tally.having(o.QUOTED).clip(max=mentions), 1))
            + 0.4 * (witnesses > 1)
            + 0.5 * np.log(np.maximum(mentions, 1))
            + 0.3 * np.log(tally.documents.clip(max=20))
            + 1.2 * is_listed
            + 1.0 * is_typed
            + 0.8 * is_titled
            + 0.8 * (tally.having(o.HONOURED) > 0)
            - 1.5 * ((tally.free == 0) & ~is_typed)
            - 2.0 * (tally.having(o.GLUED) == witnesses)
            - 1.0 * (tally.having(o.JAPANESE) == 0)
            - 1.0 * ((tally.having(o.SPOKEN) == witnesses) & ~is_vouched)
            - 1.5 * ~is_proper
            - 1.0 * (mentions == 0)
            + _NEVER * (tally.strength == 0)
        )
        odds -= 1.5 * _which(forms.is_doubtful, names, (odds > self._least) & ~is_titled)
        odds -= 1.5 * _which(forms.is_wordy, names, (odds > self._least) & ~is_vouched)
        odds -= 1.2 * _which(forms.is_sentence, names, (odds > self._least) & ~is_listed & ~is_person)
        odds -= 6.0 * _which(forms.is_honoured, names, (odds > self._least) & ~is_titled)
        return odds

    def _as_term(self, tally: StringTally, names: Sequence[str], is_listed: Array, is_typed: Array) -> Array:
        odds = np.full(len(names), _NEVER)
        rows = np.flatnonzero(tally.having(o.COMPOUND))
        if not len(rows):
            return odds
        tally, is_listed, is_typed = tally.take(rows), is_listed[rows], is_typed[rows]
        tokens = analyse_all([names[row] for row in rows.tolist()])
        first, last, size = tokens.first_token[:-1], tokens.first_token[1:] - 1, np.diff(tokens.first_token)

        def has(is_such: Array) -> Array:
            return np.asarray(np.logical_or.reduceat(is_such, first))

        edges, ranks = edges_of(tokens), self._model.words.table.get(tokens.key)
        ranks[ranks == 0] = 2 * _PRIOR_USES
        word_uses = np.add.reduceat(np.log(self._noun_counts(tokens.key) + _PRIOR_USES / ranks), first) / size
        # The log of the compound's share of its words' uses.
        cohesion = (np.log(tally.uses) - word_uses).clip(-5, -1)
        script, length = characters().script.take(tokens.chars[tokens.start], mode="clip"), tokens.end - tokens.start
        is_all_kanji = ~has(script != KANJI)
        is_scraps = is_all_kanji & ~has(length > 1)
        is_inside = np.ones(len(edges), bool)
        is_inside[first] = is_inside[last] = False
        is_suffix = (tokens.pos >= pos.FIRST_SUFFIX) & (tokens.pos <= pos.LAST_SUFFIX)
        has_edge = (edges[first] & LEAD > 0) | (edges[last] & TRAIL > 0)
        odds[rows] = (
            -0.5
            + 0.7 * (cohesion + 3)
            + 0.9 * np.log(tally.having(o.COMPOUND).clip(max=12))
            + 0.5 * np.log1p(tally.free_strength)
            + 0.9 * is_listed
            + 1.2 * is_typed
            + 0.8 * (self._model.words.table.get(tally.key) > 0)
            + 0.5 * has(ranks > _RARE_RANK)
            + 0.5 * (is_scraps | is_all_kanji & (size > 2))
            + 0.5 * (tally.having(o.QUOTED) > 0)
            - 1.0 * (tally.witnesses == 1)
            - 1.0 * (tally.having(o.ARGUMENT) == 0)
            - 1.5 * (tally.free == 0)
            - 4.0 * (2 * tally.having(o.GLUED) > tally.witnesses)
            - 1.5 * (edges[last] & VAGUE > 0)
            - 0.7 * is_suffix[last]
            - 4.5 * has_edge
            - 2.0 * has(is_inside & (edges & BREAK > 0))
            - 2.5 * (has(np.isin(tokens.pos, _PERSONAL_NAMES) & (length > 1)) & ~is_typed)
            - 1.0 * (has((tokens.pos > pos.FIRST_PROPER_NOUN) & (tokens.pos <= pos.LAST_PROPER_NOUN)) & ~is_listed)
            - 1.0 * (script[first] == LOWER)
            - 3.0 * ((script[first] == HIRAGANA) & ~is_listed)
            - 1.0 * (size > 4)
            - 5.0 * has(tokens.pos == pos.NUMBER) * (1 + (size == 2))
            - 3.0 * has((tokens.pos < pos.NOUN_PREFIX) & (length < 3))
            - 1.0 * has(tokens.pos == pos.VERB)
        )
        return odds


def _by_outline(tally: StringTally, names: Sequence[str]) -> Array:
    """Whatever the tagger thinks: what several documents have as a code, as capitalised words, or in quotes."""
    odds = np.full(len(names), _NEVER)
    codes = np.minimum(tally.having(o.CODE), tally.documents)
    quotes = np.minimum(tally.having(o.QUOTED) - tally.having(o.SPOKEN), tally.documents)
    for row in np.flatnonzero(codes).tolist():
        if forms.is_code(names[row]):
            odds[row] = 0.7 * log(codes[row]) + 0.7 * log(tally.documents[row])
    runs = np.min([tally.having(o.OUTLINED), tally.having(o.JAPANESE), tally.free, tally.documents], axis=0)
    for row in np.flatnonzero(runs > 1).tolist():
        if forms.is_capitalised(names[row]):
            odds[row] = max(odds[row], 0.3 + 1.1 * log(runs[row]))
    is_quoted = (quotes > 1) & (tally.having(o.ARGUMENT) > 0) & (4 * quotes >= tally.witnesses)
    for row in np.flatnonzero(is_quoted).tolist():
        if not any(test(names[row]) for test in (forms.is_sentence, forms.is_doubtful, forms.is_honoured)):
            odds[row] = max(odds[row], 1.4 * log(quotes[row]) - 1.0 * forms.is_wordy(names[row]))
    return odds


def _which(test: Callable[[str], bool], names: Sequence[str], among: Array) -> Array:
    passes = np.zeros(len(names), bool)
    passes[among] = [test(names[row]) for row in np.flatnonzero(among).tolist()]
    return passes
