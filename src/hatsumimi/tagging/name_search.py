"""Exact search for given names, such as a knowledge base's, whether or not MeCab cuts at their ends."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.gazetteer import may_begin_name, prefix_filter
from hatsumimi.text.arrays import Bytes1d, Chars1d, Keys1d
from hatsumimi.text.characters import DIGIT, DROPPED, HIRAGANA, KANJI, TABLE_SIZE, UPPER, Characters, characters
from hatsumimi.text.keys import EMPTY_KEY, extend_key, name_keys
from hatsumimi.text.morphemes import Morphemes, script_of
from hatsumimi.text.native import Array, bisect, helper, int64, kernel
from hatsumimi.text.normalise import NEWLINE, normalise
from hatsumimi.text.spans import TokenSpans

_LONGEST_NAME, _POINT = 256, ord(".")
# A shorter name that ends inside a token is more likely a piece of another word.
SHORTEST_UNALIGNED = 4


class NameSearch(NamedTuple):
    keys: Keys1d
    """Sorted."""
    prefixes: Bytes1d

    @classmethod
    def build(cls, names: Sequence[str]) -> "NameSearch":
        return cls(np.unique(name_keys(names)), prefix_filter(names, 2 * sum(map(len, names)), whole=True))

    def texts_with_any(self, texts: Sequence[str]) -> list[int]:
        """Which texts hold a name anywhere. It does not tokenize, so it is fast."""
        chars, _, first_char = normalise(texts)
        return list(np.unique(np.searchsorted(first_char, self.matches(chars)[0], side="right") - 1).tolist())

    def matches(self, chars: Chars1d) -> tuple[Array, Array, Array]:
        """The start, end and key of every place in normalised text where a name stands, in others or in a word too."""
        places, keys, count = _search_all(self, chars, characters().folded, len(chars) // 8)
        if count > len(keys):
            places, keys, _ = _search_all(self, chars, characters().folded, count)
        return places[:count, 0], places[:count, 1], keys[:count]

    def spans(self, morphemes: Morphemes) -> TokenSpans:
        """Leftmost, longest matches that do not cut a word."""
        is_boundary = np.zeros(len(morphemes.chars) + 1, np.uint8)
        is_boundary[morphemes.start] = is_boundary[morphemes.end] = 1
        found = _search(self, morphemes.chars, is_boundary, characters())
        # One character as given, such as …, may match several times.
        origins = morphemes.origin[found[:, 0]]
        is_repeat = (
            (found[:, 0] > 0)
            & (morphemes.origin[found[:, 0] - 1] == origins)
            & (np.roll(found[:, 1], 1) == found[:, 0])
        )
        start, end = found[~is_repeat].T.copy()
        first, stop = np.searchsorted(morphemes.end, start, side="right"), np.searchsorted(morphemes.start, end)
        text = np.searchsorted(morphemes.first_token, first, side="right") - 1
        return TokenSpans(text.astype(np.int32), first.astype(np.int32), stop.astype(np.int32), start, end)


@helper
def _is_ignored(code: int, folded: Chars1d) -> bool:
    return bool(code < TABLE_SIZE and folded[code] == DROPPED)


@helper
def _may_cut(chars: Chars1d, at: int, script: Bytes1d) -> bool:
    """MeCab often misplaces a boundary next to hiragana or kanji, but a run of letters or katakana is one word."""
    left, right = script_of(chars[at - 1], script), script_of(chars[at], script)
    return KANJI <= left <= HIRAGANA or KANJI <= right <= HIRAGANA


@helper
def _cuts_a_version(chars: Chars1d, end: int, script: Bytes1d) -> bool:
    """GPT-5 is not in GPT-5.1, nor Gemma 2 in Gemma 2B."""
    if script_of(chars[end - 1], script) != DIGIT:
        return False
    if chars[end] == _POINT:
        return script_of(chars[end + 1], script) == DIGIT
    return UPPER <= script_of(chars[end], script) <= DIGIT


@helper
def _has(keys: Keys1d, key: np.uint64) -> bool:
    at = bisect(keys, key, int64(0), len(keys))
    return bool(at < len(keys) and keys[at] == key)


@kernel
def _search_all(search: NameSearch, chars: Chars1d, folded: Chars1d, room: int) -> tuple[Array, Array, int]:
    """As many matches as there is room for, and their number."""
    places, keys = np.empty((room, 2), np.int32), np.empty(room, np.uint64)
    count = 0
    for start in range(len(chars)):
        if _is_ignored(chars[start], folded):
            continue
        key = EMPTY_KEY
        for last in range(start, min(start + _LONGEST_NAME, len(chars))):
            if chars[last] == NEWLINE:
                break
            if _is_ignored(chars[last], folded):
                continue
            key = extend_key(key, chars, last, last + 1, folded)
            if not may_begin_name(search.prefixes, key):
                break
            if _has(search.keys, key):
                if count < room:
                    places[count, 0], places[count, 1], keys[count] = start, last + 1, key
                count += 1
    return places, keys, count


@kernel
def _search(search: NameSearch, chars: Chars1d, is_boundary: Bytes1d, table: Characters) -> Array:
    found = np.empty((len(chars), 2), np.int32)
    count = start = 0
    while start < len(chars):
        longest, key = start, EMPTY_KEY
        if not _is_ignored(chars[start], table.folded) and (is_boundary[start] or _may_cut(chars, start, table.script)):
            for end in range(start + 1, min(start + _LONGEST_NAME, len(chars))):
                if chars[end - 1] == NEWLINE:
                    break
                if _is_ignored(chars[end - 1], table.folded):
                    continue
                key = extend_key(key, chars, end - 1, end, table.folded)
                if not may_begin_name(search.prefixes, key):
                    break
                is_long = end - start >= SHORTEST_UNALIGNED
                fits = (is_boundary[start] or is_long) and (
                    is_boundary[end] or (is_long and _may_cut(chars, end, table.script))
                )
                if fits and _has(search.keys, key) and not _cuts_a_version(chars, end, table.script):
                    longest = end
        if longest > start:
            found[count, 0], found[count, 1] = start, longest
            count += 1
        start = max(longest, start + 1)
    return found[:count]
