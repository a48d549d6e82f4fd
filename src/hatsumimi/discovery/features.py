"""What the default detector weighs: a candidate's history and its latest use, as named numbers."""

from typing import NamedTuple

import numpy as np

from hatsumimi.categories import OTHER, Categories
from hatsumimi.discovery import cues
from hatsumimi.discovery import traits as t
from hatsumimi.discovery.uses import FAMILY, INNER, NEW_SENSE, ORDINARY, STEM, lengths
from hatsumimi.text.native import Array

Features = dict[str, Array]
"""By `group/name`."""

_GROUPS = ("person", "organisation", "place", "facility", "product", "event", "term", OTHER)
_JAPANESE = t.KANJI | t.HIRAGANA | t.KATAKANA
CLEAR_BURST = 2.5
_VARIED, _DOUBTED = 3, 0.3
_BINDING = cues.NESTED, cues.GLUED_LEFT, cues.GLUED_RIGHT, cues.JOINED_LEFT, cues.JOINED_RIGHT
_FLOOR = 0.02
_POSTS_OF_A_SHORT_SPELL, _POSTS_OF_A_MOMENT = 30, 100
_SILENCE_BEFORE_EMERGING = 5
_TELLING_ONCE = "quoted", "new", "launched", "named", "aged", "alias", "defined", "news", "tried", "explains"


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


def features_of(cases: Cases, categories: Categories, parts: Features) -> Features:
    groups = {
        "parts": parts,
        "tagger": _tagger(cases),
        "context": {name: cases.posts_with(1 << bit) / cases.history["posts"] for bit, name in enumerate(cues.NAMES)},
        "shape": _shape(cases),
        "vocabulary": _vocabulary(cases),
        "category": _category(cases, categories, parts["town"]),
        "history": _history(cases),
        "arrival": _arrival(cases),
    }
    named = {f"{group}/{name}": column for group, columns in groups.items() for name, column in columns.items()}
    return {"bias": np.ones(len(cases.use)), **named}


def burst(history: Array) -> Array:
    """The log of how much longer the stream went without the string than it has now had it."""
    spell = history["last"] - history["first"] + _POSTS_OF_A_SHORT_SPELL
    return np.asarray(np.log1p(np.minimum(history["first"] / spell, 50)) * (history["witnesses"] > 1))


def has_lingered(history: Array, posts: int) -> Array:
    """It has been about for so many posts, and for much of the stream."""
    spell = history["last"] - history["first"]
    return np.asarray((spell > posts) & (history["first"] < _SILENCE_BEFORE_EMERGING * spell))


def _logit(probability: Array) -> Array:
    return np.asarray(np.log((probability + _FLOOR) / (1 + _FLOOR - np.minimum(probability, 1))))


def _tagger(cases: Cases) -> Features:
    history = cases.history
    return {
        "best": _logit(history["best"]),
        "mean": _logit(history["strength"] / history["posts"]),
        "now": _logit(cases.use["strength"]),
        "mean_where_proposed": _logit(history["strength"] / np.maximum(history["proposed"], 1)),
        "mean_where_free": _logit(history["strength"] / np.maximum(history["count"], 1)),
    }


def _history(cases: Cases) -> Features:
    history = cases.history
    variety = np.minimum(np.bitwise_count(history["neighbours_before"]), np.bitwise_count(history["neighbours_after"]))
    is_argument = 2 * cases.posts_with(cues.ARGUMENT) > history["posts"]
    is_surge = (burst(history) >= CLEAR_BURST) & (variety >= _VARIED) & is_argument
    is_unheard_word = (cases.use["inner"] & t.RARE > 0) & (cases.use["head"] & (t.LOWER | t.DIGIT) == 0)
    bound = np.max([cases.posts_with(cue) for cue in _BINDING], axis=0)
    return {
        "witnesses": np.log(np.clip(history["witnesses"], 1, 8)),
        "variety": np.log(np.clip(variety, 1, 6, dtype=np.float64)),
        "repeats": np.log(np.clip(history["mentions"] / history["proposed"], 1, 4)),
        "unproposed": np.log(np.clip(history["count"] / history["proposed"], 1, 20)),
        "burst": burst(history) / 4,
        "variety_before": np.log(np.clip(np.bitwise_count(history["neighbours_before"]), 1, 6, dtype=np.float64)),
        "variety_after": np.log(np.clip(np.bitwise_count(history["neighbours_after"]), 1, 6, dtype=np.float64)),
        "free_posts": np.log1p(np.clip(history["posts"] - bound, 0, 6)),
        "quoted_posts": np.log1p(np.minimum(cases.posts_with(cues.QUOTED), 4)),
        "copied": np.log(np.clip(history["posts"] / np.maximum(history["witnesses"], 1), 1, 4)),
        "unheard_word_bursts": is_surge & (history["best"] < _DOUBTED) & is_unheard_word,
    }


def _arrival(cases: Cases) -> Features:
    """How it came into the stream, and whether any post has marked it as news or explained it."""
    history = cases.history
    gap = (history["last"] - history["first"]) / np.maximum(history["posts"] - 1, 1)
    return {
        "from_the_start": history["first"] <= _POSTS_OF_A_MOMENT,
        "lingered": has_lingered(history, _POSTS_OF_A_MOMENT),
        "announced": (cases.posts_with(cues.NEW) > 0) & (cases.posts_with(cues.LAUNCHED) > 0),
        "gap": np.log1p(gap / _POSTS_OF_A_MOMENT) / 4,
        **{f"ever_{name}": cases.posts_with(1 << cues.NAMES.index(name)) > 0 for name in _TELLING_ONCE},
    }


def _category(cases: Cases, categories: Categories, is_town: Array) -> Features:
    group_of = np.array(
        [_GROUPS.index(c.group if c.group in _GROUPS and c.key != OTHER else OTHER) for c in categories]
    )
    groups, votes = group_of.take(cases.history["categories"], mode="clip"), cases.history["votes"]
    shares = votes / (votes.sum(axis=1, keepdims=True) + 1e-6)
    by_group = {name: (shares * (groups == place)).sum(axis=1) for place, name in enumerate(_GROUPS)}
    # Such as 〜県内 or 東京・品川, against a place that is new in itself.
    extends_a_name = (cases.use["head"] & t.FAMOUS > 0) & (lengths(cases.use)[0] > 1) & ~is_town
    # People and places go without quotation marks, but a product with a Japanese name seldom does.
    is_bare = (cases.posts_with(cues.QUOTED) == 0) & (cases.use["inner"] & _JAPANESE > 0)
    return {
        **by_group,
        "artwork": (shares * (cases.history["categories"] == _place_of("artwork", categories))).sum(axis=1),
        "confidence": votes.sum(axis=1) / np.maximum(cases.history["mentions"], 1),
        "agreement": shares.max(axis=1),
        "town": by_group["place"] * is_town,
        "place_from_a_place": by_group["place"] * extends_a_name,
        "unquoted_mixed_product": by_group["product"] * is_bare * (cases.use["inner"] & t.LATIN > 0),
    }


def _place_of(key: str, categories: Categories) -> int:
    return categories.index(key) if key in categories else len(categories)


def _shape(cases: Cases) -> Features:
    use = cases.use
    head, tail, inner = use["head"], use["tail"], use["inner"]
    tokens, chars = lengths(use)
    is_japanese = inner & _JAPANESE > 0
    is_family = (cases.history["flags"] & FAMILY > 0) & (cases.posts_with(cues.GLUED_LEFT) < cases.history["posts"])
    continuations = np.bitwise_count(cases.history["neighbours_after"])
    return {
        "one_token": tokens == 1,
        "long": np.log(np.maximum(chars / 12, 1)),
        "length": np.log(chars / 6),
        "short": chars <= 2,
        "latin": ~is_japanese,
        "lower_case": ~is_japanese & (inner & t.UPPER == 0),
        "ends_in_lower_case": (tail & t.LOWER > 0) & (tokens > 1),
        "mixed": is_japanese & (inner & t.LATIN > 0),
        "katakana": inner & (t.KANJI | t.HIRAGANA | t.LATIN) == 0,
        "code": ~is_japanese & (inner & (t.DIGIT | t.UPPER | t.LOWER) == t.DIGIT | t.UPPER),
        "stem": (cases.history["flags"] & STEM > 0) & (np.bitwise_count(cases.history["neighbours_after"]) > 1),
        "inner": cases.history["flags"] & INNER > 0,
        "family": is_family & (continuations > 1),
        "large_family": is_family & (continuations > 2),
        "unheard_family": is_family & (continuations > 2) & (tokens == 1) & (inner & t.RARE > 0),
        "inner_code": (cases.history["flags"] & INNER > 0)
        & (inner & (t.DIGIT | t.UPPER | t.LOWER) == t.DIGIT | t.UPPER)
        & (chars >= 5),
        "list": inner & t.SEPARATOR > 0,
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
    }


def _vocabulary(cases: Cases) -> Features:
    use = cases.use
    is_unquoted = cases.posts_with(cues.QUOTED) == 0
    is_japanese = use["inner"] & _JAPANESE > 0
    is_common = use["inner"] & (t.RARE | t.FAMOUS) == 0
    ends_commonly = (use["tail"] & (t.RARE | t.FAMOUS | t.CONTENT) == t.CONTENT) & (use["tail"] & _JAPANESE > 0)
    return {
        "rare_word": use["inner"] & t.RARE > 0,
        "famous_word": use["inner"] & t.FAMOUS > 0,
        "common_words": is_common,
        "unquoted": is_unquoted,
        "unquoted_common_words": is_unquoted & is_common & is_japanese,
        "unquoted_common_loanwords": is_unquoted
        & is_common
        & is_japanese
        & (use["inner"] & (t.KATAKANA | t.LATIN) > 0),
        "unquoted_common_ending": is_unquoted & ends_commonly & (use["inner"] & t.LEGAL == 0),
        "unquoted_mixed": is_unquoted & is_japanese & (use["inner"] & t.LATIN > 0) & (use["inner"] & t.LEGAL == 0),
        "ordinary": cases.history["flags"] & (ORDINARY | NEW_SENSE) == ORDINARY,
    }
