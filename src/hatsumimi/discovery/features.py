"""What the default detector weighs: a candidate's history and its latest use, as named numbers."""

from typing import NamedTuple

import numpy as np

from hatsumimi.categories import OTHER, Categories
from hatsumimi.discovery import cues
from hatsumimi.discovery import traits as t
from hatsumimi.discovery.uses import NEW_SENSE, ORDINARY, lengths
from hatsumimi.text.native import Array

Features = dict[str, Array]
"""By `group/name`."""

_GROUPS = ("person", "organisation", "place", "facility", "product", "event", "term", OTHER)
_FLOOR = 0.02
_POSTS_OF_A_SHORT_SPELL = 30


class Cases(NamedTuple):
    """Candidates as they stood after a post, one row each."""

    history: Array
    """See `tally.CANDIDATE`."""
    use: Array
    """The clearest use in that post."""

    def take(self, rows: Array) -> "Cases":
        return Cases(self.history.take(rows), self.use.take(rows))

    def posts_with(self, cue: int) -> Array:
        return self.history["cues"][:, cue.bit_length() - 1]


def features_of(cases: Cases, categories: Categories) -> Features:
    groups = {
        "tagger": _tagger(cases),
        "context": {name: cases.posts_with(1 << bit) / cases.history["posts"] for bit, name in enumerate(cues.NAMES)},
        "shape": _shape(cases.use),
        "category": _category(cases, categories),
        "history": _history(cases),
    }
    named = {f"{group}/{name}": column for group, columns in groups.items() for name, column in columns.items()}
    return {"bias": np.ones(len(cases.use)), **named}


def burst(history: Array) -> Array:
    """The log of how much longer the stream went without the string than it has now had it."""
    spell = history["last"] - history["first"] + _POSTS_OF_A_SHORT_SPELL
    return np.asarray(np.log1p(np.minimum(history["first"] / spell, 50)) * (history["witnesses"] > 1))


def _logit(probability: Array) -> Array:
    return np.asarray(np.log((probability + _FLOOR) / (1 + _FLOOR - np.minimum(probability, 1))))


def _tagger(cases: Cases) -> Features:
    history = cases.history
    return {
        "best": _logit(history["best"]),
        "mean": _logit(history["strength"] / history["posts"]),
        "mean_where_free": _logit(history["strength"] / np.maximum(history["count"], 1)),
    }


def _history(cases: Cases) -> Features:
    history = cases.history
    variety = np.minimum(np.bitwise_count(history["neighbours_before"]), np.bitwise_count(history["neighbours_after"]))
    return {
        "witnesses": np.log(np.clip(history["witnesses"], 1, 8)),
        "variety": np.log(np.clip(variety, 1, 6, dtype=np.float64)),
        "repeats": np.log(np.clip(history["mentions"] / history["proposed"], 1, 4)),
        "unproposed": np.log(np.clip(history["count"] / history["proposed"], 1, 20)),
        "burst": burst(history) / 4,
    }


def _category(cases: Cases, categories: Categories) -> Features:
    group_of = np.array(
        [_GROUPS.index(c.group if c.group in _GROUPS and c.key != OTHER else OTHER) for c in categories]
    )
    groups, votes = group_of.take(cases.history["categories"], mode="clip"), cases.history["votes"]
    shares = votes / (votes.sum(axis=1, keepdims=True) + 1e-6)
    by_group = {name: (shares * (groups == place)).sum(axis=1) for place, name in enumerate(_GROUPS)}
    return {**by_group, "agreement": shares.max(axis=1)}


def _shape(use: Array) -> Features:
    head, tail, inner = use["head"], use["tail"], use["inner"]
    tokens, chars = lengths(use)
    is_japanese = inner & (t.KANJI | t.HIRAGANA | t.KATAKANA) > 0
    is_plain = inner & (t.RARE | t.PROPER | t.LATIN) == 0
    return {
        "one_token": tokens == 1,
        "long": np.log(np.maximum(chars / 12, 1)),
        "short": chars <= 2,
        "latin": ~is_japanese,
        "lower_case": ~is_japanese & (inner & t.UPPER == 0),
        "ends_in_lower_case": (tail & t.LOWER > 0) & (tokens > 1),
        "mixed": is_japanese & (inner & t.LATIN > 0),
        "katakana": inner & (t.KANJI | t.HIRAGANA | t.LATIN) == 0,
        "starts_with_number": head & (t.DIGIT | t.NUMBER) > 0,
        "ends_with_number": tail & (t.DIGIT | t.NUMBER) > 0,
        "amount": inner & (t.COUNTER | t.DATE) > 0,
        "symbol_at_edge": (head | tail) & t.SYMBOL > 0,
        "bound_at_edge": (head & (t.SUFFIX | t.PARTICLE) | tail & t.PARTICLE) > 0,
        "particle": inner & t.PARTICLE > 0,
        "predicate": inner & t.PREDICATE > 0,
        "ends_in_predicate": tail & t.PREDICATE > 0,
        "punctuation": inner & (t.PAUSE | t.BRACKET) > 0,
        "ends_in_action": (tail & t.VERBAL > 0) & (tail & t.HYPERNYM == 0),
        "ends_in_hypernym": tail & t.HYPERNYM > 0,
        "ends_in_honorific": tail & t.HONOUR > 0,
        "starts_with_new": (head & t.NEW > 0),
        "legal_form": inner & t.LEGAL > 0,
        "rare_word": inner & t.RARE > 0,
        "proper_noun": inner & t.PROPER > 0,
        "common_words": is_plain,
        "ordinary": use["flags"] & (ORDINARY | NEW_SENSE) == ORDINARY,
    }
