"""Every place in a batch of documents where a name or a term may stand. No place depends on another document."""

from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hatsumimi.collect.edges import LEAD, TRAIL, edges_of
from hatsumimi.discovery import cues
from hatsumimi.discovery import traits as t
from hatsumimi.discovery.shapes import marked_spans, noun_runs, whole_words
from hatsumimi.discovery.vocabulary import Vocabulary
from hatsumimi.tagging.model import Analysis, Model
from hatsumimi.text import pos
from hatsumimi.text.batching import batches
from hatsumimi.text.characters import TABLE_SIZE, characters
from hatsumimi.text.keys import span_keys
from hatsumimi.text.morphemes import AFTER_NEWLINE, Morphemes
from hatsumimi.text.morphemes import JOINED as NO_GAP
from hatsumimi.text.native import Array
from hatsumimi.text.spans import given_offsets

OCCURRENCE = np.dtype(
    [
        ("key", np.uint64),
        ("document", np.uint64),  # a hash of its text
        ("place", np.int64),  # among the characters of all documents
        ("context", np.uint32),  # a hash of the words around it, so that boilerplate is one witness
        ("spelling", np.uint32),  # a hash of the characters as given
        ("strength", np.float16),  # the span finder's probability
        ("marks", np.uint16),
        ("length", np.uint8),
        ("category", np.uint8),
        ("before", np.uint8),  # characters of its own line on each side, up to REACH
        ("after", np.uint8),
    ]
)
MARKS = 13
# Why the span was taken: `tag` reports it, it is a run of nouns, or it is a whole quotation, hashtag or Latin run.
MENTION, COMPOUND, OUTLINED = (1 << bit for bit in range(3))
# What stands around it; see `discovery.cues`.
QUOTED, TITLED, SPOKEN, ARGUMENT, HONOURED, GLUED, JOINED, DESCRIBED = (1 << bit for bit in range(3, 11))
JAPANESE = 1 << 11
"""Its line is not all in Latin letters."""
CODE = 1 << 12
"""It is one Latin word with a capital that MeCab cuts, such as ZQ-07B, though a longer name may hold it."""
LONGEST = 48
REACH = 60

_LEAST_STRENGTH = 0.15
_MOST_TRIMMED = 3
_APOSTROPHES, _PLAIN_VERB_ENDINGS = ([*map(ord, letters)] for letters in ("'’", "うくぐすつぬぶむる"))
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_UNFOLDED = np.arange(TABLE_SIZE, dtype=np.uint32)
_MARK_OF_CUE = {
    cues.QUOTED: QUOTED,
    cues.TITLED: TITLED,
    cues.SPOKEN: SPOKEN,
    cues.ARGUMENT: ARGUMENT,
    cues.HONOURED: HONOURED,
    cues.GLUED | cues.CUT: GLUED,
    cues.JOINED_LEFT | cues.JOINED_RIGHT: JOINED,
    cues.GLOSSED | cues.BRACKETED | cues.ALIAS | cues.APPOSED: DESCRIBED,
}


class Occurrences(NamedTuple):
    occurrences: Array
    """Of `OCCURRENCE`; `place` counts from the start of the batch's first document."""
    mentions: Array
    """As `KnowledgeBase.store_posts` takes them."""
    nouns: Array
    """The key of every noun, repeats included."""


class OccurrenceFinder:
    """A runner's stage, from texts to what they hold."""

    def __init__(self, model: Model | Path) -> None:
        self._model = model if isinstance(model, Model) else Model(model)
        self._traits = t.TraitReader(Vocabulary(self._model))

    def __call__(self, texts: Sequence[str]) -> Occurrences:
        first_place = np.cumsum([0, *map(len, texts)])
        hashes = b"".join(blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).digest() for text in texts)
        documents = np.frombuffer(hashes, "<u8")
        parts = [Occurrences(np.empty(0, OCCURRENCE), np.empty((0, 5), np.int32), np.empty(0, np.uint64))]
        for rows, offset, batch in batches(texts):
            reading = self._model.read(batch)
            if len(reading.morphemes.key):
                traits = self._traits(reading.morphemes)
                text, occurrences = self._occurrences(reading, traits)
                occurrences["place"] += first_place[rows[0] + text] + offset
                occurrences["document"] = documents[rows[0] + text]
                nouns = reading.morphemes.key[traits & t.NOUN > 0]
                parts.append(Occurrences(occurrences, _mentions(reading, rows[0], offset), nouns))
        found = Occurrences(*map(np.concatenate, zip(*parts, strict=True)))
        given = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32).copy()
        start = found.occurrences["place"].astype(np.int32)
        found.occurrences["spelling"] = span_keys(given, start, start + found.occurrences["length"], _UNFOLDED) >> 32
        return found

    def _occurrences(self, reading: Analysis, traits: Array) -> tuple[Array, Array]:
        tokens, candidates = reading.morphemes, reading.candidates
        sides = cues.read_sides(tokens, traits)
        strengths = candidates.types.sum(axis=1)
        likely = np.flatnonzero(strengths >= _LEAST_STRENGTH)
        mentioned = np.flatnonzero(reading.is_mention)
        mentions = np.column_stack([reading.spans.first, reading.spans.stop])[mentioned]
        kinds = [
            np.column_stack([candidates.first, candidates.stop])[likely],
            whole_words(tokens, traits, mentions),
            self._compounds(tokens, traits),
            marked_spans(tokens, traits, sides),
            _codes(tokens, traits),
        ]
        joined = np.concatenate(kinds).astype(np.int64)
        packed, row = np.unique(joined[:, 0] << 32 | joined[:, 1], return_inverse=True)
        of_likely, of_mentions, *of_shapes = np.split(row, np.cumsum([len(kind) for kind in kinds[:-1]]))
        first, stop = packed >> 32, packed & 0xFFFFFFFF

        found = np.zeros(len(packed), OCCURRENCE)
        found["strength"][of_likely] = strengths[likely]
        found["strength"][of_mentions] = reading.types[mentioned].sum(axis=1)
        found["category"][of_mentions] = reading.category[mentioned]
        marks, around = np.zeros(len(packed), np.uint16), sides.of_spans(first, stop)
        for rows, mark in zip((of_mentions, *of_shapes), (MENTION, COMPOUND, OUTLINED, CODE), strict=True):
            marks[rows] |= mark
        for cue, mark in _MARK_OF_CUE.items():
            marks[around & cue > 0] |= mark
        marks[_follow_apostrophes(tokens, traits)[first]] |= GLUED

        line_starts = np.append(np.flatnonzero(tokens.gap == AFTER_NEWLINE), len(traits))
        line = np.searchsorted(line_starts, first, "right") - 1
        low, high = line_starts[line], line_starts[line + 1]
        is_japanese = np.logical_or.reduceat(traits & (t.KANJI | t.HIRAGANA | t.KATAKANA) > 0, line_starts[:-1])
        found["marks"] = marks | is_japanese[line] * np.uint16(JAPANESE)
        found["context"] = _contexts(tokens.key, first, stop, low, high)
        start, end = tokens.start[first], tokens.end[stop - 1]
        found["key"] = span_keys(tokens.chars, start, end, characters().folded)
        start, end = given_offsets(tokens.origin, start, end)
        line_start, line_end = given_offsets(tokens.origin, tokens.start[low], tokens.end[high - 1])
        found["place"], found["length"] = start, end - start
        found["before"], found["after"] = (start - line_start).clip(0, REACH), (line_end - end).clip(0, REACH)
        kept = (end - start >= 2) & (end - start <= LONGEST) & (stop <= high) & (found["key"] != 0)
        return np.searchsorted(tokens.first_token, first[kept], "right") - 1, found[kept]

    def _compounds(self, tokens: Morphemes, traits: Array) -> Array:
        """Runs of nouns, less the words at their ends that belong to the sentence: 同, 最新, 向け, 予定."""
        edges, runs = edges_of(tokens), noun_runs(tokens, traits)
        after_verbs = runs[(tokens.pos[runs[:, 0] - 1] == pos.VERB) & (tokens.gap[runs[:, 0]] == NO_GAP)] - [1, 0]
        after_verbs = after_verbs[~np.isin(tokens.chars[tokens.end[after_verbs[:, 0]] - 1], _PLAIN_VERB_ENDINGS)]
        # Where an amount ends and a term begins cannot be told: 5GHz帯無線, 3Dビデオカメラ.
        runs = runs[(runs[:, 1] - runs[:, 0] > 1) & (t.any_within(traits, *runs.T) & t.DIGIT == 0)]
        first, stop = runs[:, 0].copy(), runs[:, 1].copy()
        for _ in range(_MOST_TRIMMED):
            first += (edges[np.minimum(first, stop - 1)] & LEAD > 0) & (first < stop)
            stop -= (edges[stop - 1] & TRAIL > 0) & (first < stop)
        trimmed = np.column_stack([first, stop])[stop - first > 1]
        # A listed word keeps its ends, and may begin with a verb: 再利用, 推し活.
        runs = np.concatenate([runs[stop - first < runs[:, 1] - runs[:, 0]], after_verbs])
        keys = span_keys(tokens.chars, tokens.start[runs[:, 0]], tokens.end[runs[:, 1] - 1], characters().folded)
        return np.concatenate([trimmed, runs[self._model.lexicon.dictionary.table.get(keys) > 0]])


def _codes(tokens: Morphemes, traits: Array) -> Array:
    capitals = np.flatnonzero(traits & t.UPPER)
    words = whole_words(tokens, traits, np.column_stack([capitals, capitals + 1]))
    return np.asarray(words[words[:, 1] - words[:, 0] > 1])


def _follow_apostrophes(tokens: Morphemes, traits: Array) -> Array:
    """Whether each token goes on with a Latin word, as in O'Brien."""
    is_joined = tokens.gap == NO_GAP
    is_apostrophe = np.isin(tokens.chars[tokens.start], _APOSTROPHES) & is_joined & np.roll(traits & t.LATIN > 0, 1)
    return np.asarray(np.roll(is_apostrophe, 1) & is_joined)


def _contexts(keys: Array, first: Array, stop: Array, low: Array, high: Array) -> Array:
    mixed = np.zeros(len(first), np.uint64)
    for near in (first - 2, first - 1, stop, stop + 1):
        mixed = (mixed + keys.take(near, mode="clip") * ((low <= near) & (near < high))) * _MIXER
    return mixed >> 32


def _mentions(reading: Analysis, first_text: int, offset: int) -> Array:
    kept = np.flatnonzero(reading.is_mention)
    spans = reading.spans.take(kept)
    start, end = given_offsets(reading.morphemes.origin, spans.start, spans.end)
    columns = spans.text + first_text, start + offset, end + offset, reading.category[kept], reading.score[kept] * 1000
    return np.column_stack(columns).round().astype(np.int32)
