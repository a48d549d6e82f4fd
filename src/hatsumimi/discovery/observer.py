"""The stateless stage: from a batch of texts to the uses of candidates in them."""

from collections.abc import Sequence

import numpy as np

from hatsumimi.categories import OTHER
from hatsumimi.discovery import cues, shapes
from hatsumimi.discovery import traits as t
from hatsumimi.discovery.copies import fingerprints
from hatsumimi.discovery.known import Known
from hatsumimi.discovery.tagged import TaggedBatch, read_all
from hatsumimi.discovery.uses import (
    FAMILY,
    INNER,
    NEEDS_BURST,
    NEW_SENSE,
    ORDINARY,
    PROPOSED,
    STEM,
    Observations,
    ReadBatch,
    lengths,
    span_codes,
)
from hatsumimi.discovery.vocabulary import Vocabulary
from hatsumimi.discovery.watching import MOST_TOKENS, nested_cue
from hatsumimi.tagging.dictionary import look_up_all
from hatsumimi.tagging.model import Model
from hatsumimi.text import pos
from hatsumimi.text.characters import characters
from hatsumimi.text.keys import span_keys
from hatsumimi.text.native import Array
from hatsumimi.text.spans import TokenSpans, given_offsets

_MOST_CHARS = 48
_LEAST_STRENGTH = 0.1
_LEAST_SCORE_OF_A_SENSE = 0.3
_VOTE_OF_A_RUNNER_UP = 0.3
_PIECES = {STEM: shapes.stems, FAMILY: shapes.families, INNER: shapes.inner_names}
_JOINERS = [ord(letter) for letter in "・/|:"]
_INTRODUCED = cues.QUOTED | cues.APPOSED | cues.NAMED


class Observer:
    """Proposes the tagger's spans, doubtful ones too, and spans that look like names; drops the known ones."""

    def __init__(self, model: Model, known: Known) -> None:
        self._model, self._known = model, known
        self._vocabulary = Vocabulary(model)
        self._traits = t.TraitReader(self._vocabulary)
        groups = np.array([category.group if category.key != OTHER else "term" for category in model.categories])
        # The kinds of person, organisation and place are too often mistaken for each other to be news.
        self._is_akin = (groups[:, None] == groups) & ~np.isin(groups, ("product", "event", "none"))
        np.fill_diagonal(self._is_akin, True)
        self._is_term = groups == "term"

    def __call__(self, texts: Sequence[str]) -> Observations:
        tagged = read_all(self._model, texts)
        tokens = tagged.tokens
        traits, topics = self._traits.with_topics(tokens)
        text = ReadBatch(tokens, traits, cues.read_sides(tokens, traits, topics))
        mentions = tagged.chosen[tagged.scores > 0]
        proposals = self._proposals(text, tagged)
        proposals["cues"] |= nested_cue(mentions, proposals)
        proposals["cues"] |= cues.ALIAS * _are_initials(proposals, mentions)
        return Observations(text, proposals, mentions, *fingerprints(tokens), _as_tagged(tagged))

    def _proposals(self, text: ReadBatch, tagged: TaggedBatch) -> Array:
        tokens = text.tokens
        is_plausible = tagged.strengths >= _LEAST_STRENGTH
        proposed = shapes.whole_words(
            tokens, text.traits, np.append(tagged.chosen[:, :2], tagged.spans[is_plausible], 0)
        )
        proposed = shapes.trimmed(*text, proposed)
        mentions = tagged.chosen[tagged.scores > 0]
        pieces = {flag: cut(tokens, text.traits, mentions) for flag, cut in _PIECES.items()}
        marked, runs = shapes.marked_spans(*text), shapes.noun_runs(tokens, text.traits)
        # Of equal spans the first is kept, so a row below len(chosen) is a chosen span.
        spans = np.concatenate([proposed, *pieces.values(), marked, runs])
        codes, rows, places = np.unique(span_codes(*spans.T), return_index=True, return_inverse=True)
        strengths = np.bincount(places[len(tagged.chosen) : len(proposed)], tagged.strengths[is_plausible], len(rows))
        first, stop = spans[rows].T.astype(np.int32, order="C")
        keys = span_keys(tokens.chars, tokens.start[first], tokens.end[stop - 1], characters().folded)

        is_known = self._known.has(self._model, keys)
        new_sense = is_known & (rows < len(tagged.chosen))
        new_sense[new_sense] = self._lacks_sense(text, tagged, rows[new_sense], keys[new_sense])
        kept = ~is_known | new_sense
        uses = text.uses(first[kept], stop[kept], keys[kept])
        rows, codes = rows[kept], codes[kept]
        is_bare_run = (rows >= len(spans) - len(runs)) & (uses["cues"] & (cues.ALIAS | cues.DEFINED) == 0)
        uses["flags"] = PROPOSED | NEW_SENSE * new_sense[kept] | NEEDS_BURST * is_bare_run
        uses["flags"] |= ORDINARY * self._vocabulary.are_ordinary(uses["key"], builtin=self._known.builtin)
        uses["strength"] = np.minimum(strengths[kept], 1)
        for flag, piece in pieces.items():
            uses["flags"][np.isin(codes, span_codes(*piece.T))] |= flag
        is_chosen = rows < len(tagged.chosen)
        uses["category"][is_chosen] = tagged.chosen[rows[is_chosen], 2]
        uses["vote"][is_chosen] = tagged.beliefs[rows[is_chosen]]

        may_be_name = _may_be_name(text, uses)
        self._type(text, uses, np.flatnonzero(may_be_name & ~is_chosen & (uses["flags"] & NEEDS_BURST == 0)))
        return uses.compress(may_be_name)

    def _lacks_sense(self, text: ReadBatch, tagged: TaggedBatch, rows: Array, keys: Array) -> Array:
        """Whether known strings are used as a kind of name that they are not known as."""
        first, stop, category = tagged.chosen[rows].T
        senses = look_up_all(self._model.dictionaries, keys) > 0
        is_new = ~(senses & self._is_akin[category]).any(axis=1) & ~self._is_term[category]
        # A list of bare names says nothing of their senses, so there only an introduction shows a new one.
        is_told = senses.any(axis=1) | (text.sides.of_spans(first, stop) & _INTRODUCED > 0)
        return np.asarray(is_new & is_told & (tagged.scores[rows] >= _LEAST_SCORE_OF_A_SENSE))

    def _type(self, text: ReadBatch, uses: Array, rows: Array) -> None:
        first, stop = uses["first"][rows], uses["stop"][rows]
        spans = TokenSpans(uses["text"][rows], first, stop, text.tokens.start[first], text.tokens.end[stop - 1])
        beliefs = self._model.probabilities(text.tokens, spans)
        uses["category"][rows] = beliefs.argmax(axis=1)
        uses["vote"][rows] = beliefs.max(axis=1) * _VOTE_OF_A_RUNNER_UP


def _as_tagged(tagged: TaggedBatch) -> Array:
    tokens, is_mention = tagged.tokens, tagged.scores > 0
    first, stop, category = tagged.chosen[is_mention].T
    text = np.searchsorted(tokens.first_token, first, "right") - 1
    offsets = given_offsets(tokens.origin, tokens.start[first], tokens.end[stop - 1])
    return np.column_stack([text, *offsets, category, (tagged.scores[is_mention] * 1000).round()]).astype(np.int32)


def _are_initials(uses: Array, mentions: Array) -> Array:
    """One capitalised word alone in brackets straight after a name."""
    is_word = (uses["stop"] - uses["first"] == 1) & (uses["head"] & t.UPPER > 0) & (uses["cues"] & cues.BRACKETED > 0)
    return np.asarray(is_word & (uses["cues"] & cues.NESTED == 0) & np.isin(uses["first"] - 1, mentions[:, 1]))


def _have_paired_brackets(text: ReadBatch, uses: Array) -> Array:
    steps = (text.tokens.pos == pos.OPENING_BRACKET).astype(np.int32) - (text.tokens.pos == pos.CLOSING_BRACKET)
    depth = np.append(0, np.cumsum(steps))
    return np.asarray(depth[uses["first"]] == depth[uses["stop"]])


def _may_be_name(text: ReadBatch, uses: Array) -> Array:
    """Amounts, dates, cut-off words, garbled text and a name with its 氏 are never names."""
    tokens, chars = lengths(uses)
    return np.asarray(
        (uses["inner"] & (t.CONTENT | t.GARBLED) == t.CONTENT)
        & (uses["cues"] & cues.CUT == 0)
        & (uses["head"] & (t.BRACKET | t.PAUSE) == 0)
        & ~np.isin(text.tokens.chars[text.tokens.start[np.stack([uses["first"], uses["stop"] - 1])]], _JOINERS).any(
            axis=0
        )
        & (~shapes.end_in_a_trailer(text.tokens, uses["stop"]) | (uses["cues"] & cues.QUOTED > 0))
        & _have_paired_brackets(text, uses)
        & (tokens <= MOST_TOKENS)
        & (chars >= 2)
        & (chars <= _MOST_CHARS)
    )
