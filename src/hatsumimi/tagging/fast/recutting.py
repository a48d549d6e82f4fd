"""Mending MeCab's cut where a name ends inside a token: あ/いみ/ょんと, ポメラユーザー, 桜ノ宮/駅前.

A cut only makes the span possible. The span finder still decides, and may join the pieces again.
"""

from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.protocols import Tokens
from hatsumimi.text import pos
from hatsumimi.text.arrays import Bools1d, Chars1d, Ints1d
from hatsumimi.text.characters import HIRAGANA, KANJI, KATAKANA, Characters, characters
from hatsumimi.text.keys import EMPTY_KEY, extend_key
from hatsumimi.text.morphemes import AFTER_NEWLINE, JOINED, Morphemes, script_of
from hatsumimi.text.native import Array, helper, int64, kernel, subroutine
from hatsumimi.text.table import Table, look_up

_SHORTEST_NAME, _SHORTEST_KATAKANA_WORD, _LONGEST_TOKEN, _MOST_TOKENS = 3, 3, 24, 5
_PARTICLES, _PLACE_SUFFIXES = tuple(map(ord, "のがはをにとでも")), tuple(map(ord, "内前"))


class Listed(NamedTuple):
    lexicon: Table
    is_name: Bools1d
    """For each of the lexicon's profiles."""
    words: Table
    folded: Chars1d


def recut(tokens: Tokens, lexicon: Table, is_name: Bools1d) -> Tokens:
    """Each token is cut at most once."""
    morphemes, table = tokens.morphemes, characters()
    listed = Listed(lexicon, is_name, tokens.words.table, table.folded)
    *columns, word_ids = _recut(morphemes, tokens.word_ids, listed, table)
    return Tokens(Morphemes(morphemes.chars, morphemes.origin, *columns), tokens.words, word_ids)


@subroutine
def _key(chars: Chars1d, start: int, end: int, folded: Chars1d) -> np.uint64:
    return extend_key(EMPTY_KEY, chars, start, end, folded)


@subroutine
def _is_name(chars: Chars1d, start: int, end: int, listed: Listed) -> bool:
    return end - start >= _SHORTEST_NAME and bool(
        listed.is_name[look_up(listed.lexicon, _key(chars, start, end, listed.folded))]
    )


@subroutine
def _name_ends_at(tokens: Morphemes, token: int, cut: int, listed: Listed) -> bool:
    for first in range(token, token - _MOST_TOKENS, -1):
        if _is_name(tokens.chars, int64(tokens.start[first]), cut, listed):
            return True
        if tokens.gap[first] == AFTER_NEWLINE:
            break
    return False


@subroutine
def _name_starts_at(tokens: Morphemes, token: int, cut: int, listed: Listed) -> bool:
    for last in range(token, min(token + _MOST_TOKENS, len(tokens.key))):
        if last > token and tokens.gap[last] == AFTER_NEWLINE:
            break
        if _is_name(tokens.chars, cut, int64(tokens.end[last]), listed):
            return True
    return False


@subroutine
def _stands_alone(chars: Chars1d, start: int, end: int, is_katakana: bool, listed: Listed) -> bool:
    """What a name leaves of a katakana run must be a word, or any foreign name would fall apart."""
    if not is_katakana:
        return True
    return end - start >= _SHORTEST_KATAKANA_WORD and look_up(listed.words, _key(chars, start, end, listed.folded)) > 0


@helper
def _cut_of(tokens: Morphemes, token: int, has_vector: bool, listed: Listed, table: Characters) -> int:
    """Where to cut a token, or 0."""
    chars, start, end = tokens.chars, int64(tokens.start[token]), int64(tokens.end[token])
    script = script_of(chars[start], table.script)
    if not 2 <= end - start <= _LONGEST_TOKEN or not KANJI <= script <= KATAKANA:
        return 0
    is_unknown = not has_vector and not look_up(listed.lexicon, tokens.key[token])
    if script == HIRAGANA and chars[end - 1] in _PARTICLES:
        if is_unknown or _name_ends_at(tokens, token, end - 1, listed):
            return end - 1
    elif chars[end - 1] in _PLACE_SUFFIXES and end - start == 2 and _name_ends_at(tokens, token, end - 1, listed):
        return end - 1
    if script == HIRAGANA and chars[start] in _PARTICLES and _name_starts_at(tokens, token, start + 1, listed):
        return start + 1
    for cut in range(end - 1 if is_unknown else start, start, -1):
        if _stands_alone(chars, cut, end, script == KATAKANA, listed) and _name_ends_at(tokens, token, cut, listed):
            return cut
    for cut in range(start + 1, end if is_unknown else start):
        if _stands_alone(chars, start, cut, script == KATAKANA, listed) and _name_starts_at(tokens, token, cut, listed):
            return cut
    return 0


@kernel
def _recut(tokens: Morphemes, word_ids: Ints1d, listed: Listed, table: Characters) -> tuple[Array, ...]:
    total, chars = len(tokens.key), tokens.chars
    cuts, count = np.empty(total, np.int32), total
    for token in range(total):
        cuts[token] = _cut_of(tokens, token, word_ids[token] > 0, listed, table)
        count += cuts[token] > 0
    start, end, ids = np.empty(count, np.int32), np.empty(count, np.int32), np.empty(count, np.int32)
    tags, gaps, keys = np.empty(count, np.uint8), np.empty(count, np.uint8), np.empty(count, np.uint64)
    first_token = np.empty(len(tokens.first_token), np.int32)
    at = text = 0
    for token in range(total + 1):
        while text < len(first_token) and tokens.first_token[text] == token:
            first_token[text] = at
            text += 1
        if token == total:
            break
        start[at], end[at], ids[at] = tokens.start[token], tokens.end[token], word_ids[token]
        tags[at], gaps[at], keys[at] = tokens.pos[token], tokens.gap[token], tokens.key[token]
        if cuts[token]:
            start[at + 1], end[at + 1], gaps[at + 1] = cuts[token], end[at], JOINED
            end[at] = cuts[token]
            for piece in range(at, at + 2):
                keys[piece] = _key(chars, int64(start[piece]), int64(end[piece]), listed.folded)
                ids[piece] = look_up(listed.words, keys[piece])
                is_particle = end[piece] - start[piece] == 1 and chars[start[piece]] in _PARTICLES
                tags[piece] = pos.FIRST_PARTICLE if is_particle else tokens.pos[token]
            at += 1
        at += 1
    return first_token, start, end, tags, gaps, keys, ids
