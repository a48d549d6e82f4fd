"""Spans that look like names by their outline alone, whatever the tagger thinks of them."""

import numpy as np

from hatsumimi.discovery import cues
from hatsumimi.discovery import traits as t
from hatsumimi.text.morphemes import AFTER_NEWLINE, AFTER_SPACE, JOINED, Morphemes
from hatsumimi.text.native import Array

_LINKS = [ord(letter) for letter in ".-_"]


def marked_spans(tokens: Morphemes, traits: Array, sides: cues.Sides) -> Array:
    """Rows of (first, stop): what stands in quotes, hashtags' bodies, and runs of Latin words and numbers."""
    return np.concatenate([_quoted(tokens, sides), _hashtags(tokens, traits, sides), _latin_runs(tokens, traits)])


def whole_words(tokens: Morphemes, traits: Array, spans: Array) -> Array:
    """Spans widened so that none ends inside a code such as `ZQ-07B`, which MeCab cuts in four."""
    is_latin, places = _is_latin(tokens, traits), np.arange(len(traits))
    continues = is_latin & np.roll(is_latin, 1) & (tokens.gap == JOINED)
    first = np.maximum.accumulate(places * ~continues)
    last = np.minimum.accumulate(np.where(np.roll(continues, -1), len(places), places)[::-1])[::-1]
    return np.column_stack([first[spans[:, 0]], last[spans[:, 1] - 1] + 1])


def stems(tokens: Morphemes, traits: Array, mentions: Array) -> Array:
    """Each mention up to a number that other Latin words follow."""
    letter, follower = tokens.chars.take(tokens.start), np.roll(traits, -1)
    is_hyphen_then_word = (np.roll(letter, -1) == ord("-")) & (np.roll(traits, -2) & t.LATIN > 0)
    is_spaced_word = (np.roll(tokens.gap, -1) == AFTER_SPACE) & (follower & t.LATIN > 0)
    ends = np.flatnonzero((traits & t.DIGIT > 0) & (is_hyphen_then_word | is_spaced_word))
    first, stop = np.append(mentions[:, :2], [[0, 0]], axis=0)[np.searchsorted(mentions[:, 0], ends, "right") - 1].T
    is_inside = (first < ends) & (ends + 1 < stop) & (traits[first] & t.LATIN > 0)
    return np.column_stack([first[is_inside], ends[is_inside] + 1])


def noun_runs(tokens: Morphemes, traits: Array) -> Array:
    return _runs(traits & (t.NOUN | t.HONOUR) == t.NOUN, tokens.gap == JOINED)


def _runs(is_member: Array, may_continue: Array) -> Array:
    continues = is_member & may_continue & np.roll(is_member, 1)
    return np.column_stack(
        [np.flatnonzero(is_member & ~continues), np.flatnonzero(is_member & ~np.roll(continues, -1)) + 1]
    )


def _quoted(tokens: Morphemes, sides: cues.Sides) -> Array:
    first, last = np.flatnonzero(sides.left & cues.QUOTED), np.flatnonzero(sides.right & cues.QUOTED)
    closing = np.append(last, len(tokens.gap))[np.searchsorted(last, first)]
    lines = np.append(np.flatnonzero(tokens.gap == AFTER_NEWLINE), len(tokens.gap))
    return np.column_stack([first, closing + 1])[closing < lines[np.searchsorted(lines, first, "right")]]


def _hashtags(tokens: Morphemes, traits: Array, sides: cues.Sides) -> Array:
    words = _runs(traits & t.SYMBOL == 0, tokens.gap == JOINED)
    return words[sides.left[words[:, 0]] & cues.HASHTAG > 0]


def _latin_runs(tokens: Morphemes, traits: Array) -> Array:
    runs = _runs(_is_latin(tokens, traits), tokens.gap <= AFTER_SPACE)
    return runs.compress(traits[runs[:, 0]] & t.LATIN > 0, axis=0)


def _is_latin(tokens: Morphemes, traits: Array) -> Array:
    """Latin words, numbers that are no amount, and the dots and hyphens between them."""
    touches_next = np.roll(tokens.gap == JOINED, -1)
    is_amount = (traits & t.DIGIT > 0) & touches_next & (np.roll(traits, -1) & (t.COUNTER | t.DATE) > 0)
    is_word = (traits & (t.LATIN | t.DIGIT) > 0) & ~is_amount
    is_link = np.isin(tokens.chars.take(tokens.start), _LINKS) & (tokens.gap == JOINED) & touches_next
    return np.asarray(is_word | (is_link & np.roll(is_word, 1) & np.roll(is_word, -1)))
