"""What the span finder sees of each token: a fixed number of rows of its embedding table."""

from itertools import accumulate

import numpy as np

from hatsumimi.tagging.words import FREQUENCY_CLASSES, ROWS
from hatsumimi.text import pos
from hatsumimi.text.arrays import Bytes1d, Ints1d, Ints2d
from hatsumimi.text.keys import EMPTY_KEY, combine
from hatsumimi.text.morphemes import AFTER_NEWLINE, Morphemes, script_of
from hatsumimi.text.native import helper, int64, kernel

_SCRIPTS, _LENGTHS, _GAPS, _BRACKETS = 9, 8, 4, 5
_WORDS, _CHARS, _PAIRS = 1 << 15, 1 << 12, 1 << 13
_CORNER, _DOUBLE_CORNER, _PARENTHESIS = map(ord, "「『(")
_SIZES = (
    ROWS,
    _WORDS,
    _CHARS,
    _CHARS,
    _PAIRS,
    _PAIRS,
    pos.COUNT * _SCRIPTS,
    _SCRIPTS * _SCRIPTS * _LENGTHS * (FREQUENCY_CLASSES + 1),
    _GAPS * _GAPS * _BRACKETS,
)
OFFSETS = (0, *accumulate(_SIZES))
"""Where each slot's rows start; the rows for gazetteer matches follow the last."""
VECTOR, WORD, FIRST_CHAR, LAST_CHAR, FIRST_PAIR, LAST_PAIR, POS, SHAPE, LAYOUT = range(9)
# The gazetteer's slots: the token alone, then the longest match that starts here, ends here, covers it,
# and covers it with a type.
ALONE, STARTING, ENDING, COVERING, COVERING_TYPED = range(9, 14)
SLOTS = 14
ROLES = 9
"""Rows for each kind of gazetteer entry: one a slot, but three (begin, inside, end) for the covering slots."""
MATCH_OFFSET = OFFSETS[-1]


@helper
def _bucket(key: np.uint64, size: int) -> int:
    return int64(key >> np.uint64(40)) & (size - 1)


@helper
def _bracket_kind(code: int) -> int:
    return 1 if code == _CORNER else 2 if code == _DOUBLE_CORNER else 3 if code == _PARENTHESIS else 4


@kernel
def token_features(tokens: Morphemes, words: Ints1d, matches: Ints2d, first_typed_kind: int, script: Bytes1d) -> Ints2d:
    """(token, slot), from the tokens' word ids and `Lexicon.matches`."""
    total = len(tokens.key)
    features = np.empty((total, SLOTS), np.int32)
    longest = np.zeros((total, 3), np.uint8)
    bracket = 0
    for token in range(total):
        start, end = tokens.start[token], tokens.end[token]
        first, last = tokens.chars[start], tokens.chars[end - 1]
        first_key, last_key = combine(EMPTY_KEY, first), combine(EMPTY_KEY, last)
        first_script = script_of(first, script)
        second, next_to_last = (tokens.chars[start + 1], tokens.chars[end - 2]) if end - start > 1 else (first, last)
        frequency = words[token] // ROWS if words[token] else FREQUENCY_CLASSES
        shape = (first_script * _SCRIPTS + script_of(last, script)) * _LENGTHS + min(end - start, _LENGTHS) - 1
        gap_after = tokens.gap[token + 1] if token + 1 < total else AFTER_NEWLINE
        if tokens.gap[token] == AFTER_NEWLINE or tokens.pos[token] == pos.CLOSING_BRACKET:
            bracket = 0
        features[token, VECTOR] = words[token] % ROWS
        features[token, WORD] = OFFSETS[WORD] + _bucket(tokens.key[token], _WORDS)
        features[token, FIRST_CHAR] = OFFSETS[FIRST_CHAR] + _bucket(first_key, _CHARS)
        features[token, LAST_CHAR] = OFFSETS[LAST_CHAR] + _bucket(last_key, _CHARS)
        features[token, FIRST_PAIR] = OFFSETS[FIRST_PAIR] + _bucket(combine(first_key, second), _PAIRS)
        features[token, LAST_PAIR] = OFFSETS[LAST_PAIR] + _bucket(combine(last_key, next_to_last), _PAIRS)
        features[token, POS] = OFFSETS[POS] + tokens.pos[token] * _SCRIPTS + first_script
        features[token, SHAPE] = OFFSETS[SHAPE] + shape * (FREQUENCY_CLASSES + 1) + frequency
        features[token, LAYOUT] = OFFSETS[LAYOUT] + (tokens.gap[token] * _GAPS + gap_after) * _BRACKETS + bracket
        for slot in range(ALONE, SLOTS):
            features[token, slot] = MATCH_OFFSET
        if tokens.pos[token] == pos.OPENING_BRACKET:
            bracket = _bracket_kind(first)

    for match in range(len(matches)):
        first, stop, kind = matches[match, 0], matches[match, 1], matches[match, 2]
        row, length = MATCH_OFFSET + kind * ROLES, stop - first
        if length == 1:
            features[first, ALONE] = row
            continue
        features[first, STARTING] = row + 1
        if length > longest[stop - 1, 2]:
            features[stop - 1, ENDING], longest[stop - 1, 2] = row + 2, length
        for typed in range(2 if kind >= first_typed_kind else 1):
            for token in range(first, stop):
                if length > longest[token, typed]:
                    place = 0 if token == first else 2 if token == stop - 1 else 1
                    features[token, COVERING + typed], longest[token, typed] = row + 3 + 3 * typed + place, length
    return features
