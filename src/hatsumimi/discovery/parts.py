"""What the words of a use, and the strings just shorter and longer than it, say of its being a whole name."""

import numpy as np

from hatsumimi.discovery import traits as t
from hatsumimi.discovery.uses import ReadBatch
from hatsumimi.discovery.vocabulary import COMMON, NAME, Vocabulary
from hatsumimi.tagging.model import Model
from hatsumimi.tagging.words import ROWS
from hatsumimi.text.characters import characters
from hatsumimi.text.keys import span_keys
from hatsumimi.text.morphemes import AFTER_SPACE, JOINED
from hatsumimi.text.native import Array

_RANK_OF_AN_UNLISTED_WORD = 10 * ROWS
_TOWNS = [ord(letter) for letter in "都道府県郡市区町村"]
_LENGTH_OF_A_YEAR, _LONGEST_INITIALS = 4, 3


class PartReader:
    def __init__(self, model: Model) -> None:
        self._words, self._vocabulary = model.words.table, Vocabulary(model)

    def __call__(self, uses: Array, text: ReadBatch) -> dict[str, Array]:
        return self._inside(uses, text) | self._edges(uses, text)

    def _inside(self, uses: Array, text: ReadBatch) -> dict[str, Array]:
        tokens, sizes = text.tokens, uses["stop"] - uses["first"]
        starts = np.cumsum(sizes) - sizes
        inside = np.arange(sizes.sum()) + np.repeat(uses["first"] - starts, sizes)
        traits, letter = text.traits[inside], tokens.chars[tokens.start[inside]]
        is_content, is_digit = traits & t.CONTENT > 0, traits & t.DIGIT > 0
        ids = self._words.get(tokens.key[inside]).astype(np.int64)
        ranks = np.where(ids == 0, _RANK_OF_AN_UNLISTED_WORD, np.where(ids < ROWS, ids, ids // ROWS * 2 * ROWS))
        rarity = np.log(ranks / 1000) / 3 * is_content
        is_year = (letter == ord("2")) & (tokens.end[inside] - tokens.start[inside] == _LENGTH_OF_A_YEAR)
        is_year &= tokens.chars.take(tokens.start[inside] + 1, mode="clip") == ord("0")

        def count(values: Array) -> Array:
            return np.add.reduceat(values.astype(np.float64), starts)

        # The lexicon takes AI and PC for names, as it does NHK.
        is_initials = (traits & t.UPPER > 0) & (tokens.end[inside] - tokens.start[inside] <= _LONGEST_INITIALS)
        is_uncommon = is_content & ~is_initials & (traits & (t.RARE | t.FAMOUS | t.LATIN) > 0)
        words = np.maximum(count(is_content), 1)
        return {
            "head_rarity": rarity[starts],
            "tail_rarity": rarity[starts + sizes - 1],
            "most_rarity": np.maximum.reduceat(rarity, starts),
            "mean_rarity": count(rarity) / words,
            "initials_and_common_words": (count(is_uncommon | is_digit) == 0)
            & (count(is_initials) > 0)
            & (count(is_content & ~is_initials) > 0),
            "words": np.log(words),
            "proper_nouns": count(traits & t.PROPER > 0) / sizes,
            "kanji": count(traits & t.KANJI > 0) / sizes,
            "hiragana": count(traits & t.HIRAGANA > 0) / sizes,
            "year": count(is_year) > 0,
            "number": count(is_digit & ~is_year) > 0,
            "spaced": count(tokens.gap[inside] == AFTER_SPACE) > (tokens.gap[uses["first"]] == AFTER_SPACE),
            "town": np.isin(tokens.chars[tokens.end[uses["stop"] - 1] - 1], _TOWNS) & (sizes <= 2),
            "dotted": count(letter == ord("・")) > 0,
        }

    def _edges(self, uses: Array, text: ReadBatch) -> dict[str, Array]:
        """The lexicon is never asked for the string itself: a new name is not in it, though those of training are."""
        tokens, first, last = text.tokens, uses["first"], uses["stop"] - 1
        before, after = np.maximum(first - 1, 0), np.minimum(last + 1, len(tokens.key) - 1)
        has_parts = last > first
        touches_left = (tokens.gap[first] == JOINED) & (text.traits[before] & t.NOUN > 0)
        touches_right = (after > last) & (tokens.gap[after] == JOINED) & (text.traits[after] & t.NOUN > 0)
        starts = np.concatenate([first, np.minimum(first + 1, last), before, first])
        ends = np.concatenate([np.maximum(last - 1, first), last, last, after])
        keys = span_keys(tokens.chars, tokens.start[starts], tokens.end[ends], characters().folded)
        but_last, but_first, with_before, with_after = self._vocabulary.of_keys(keys).reshape(4, -1)
        return {
            "name_and_a_word": has_parts & (but_last == NAME),
            "word_and_a_name": has_parts & (but_first == NAME),
            "phrase_and_a_word": has_parts & (but_last == COMMON),
            "word_and_a_phrase": has_parts & (but_first == COMMON),
            "end_of_a_name": touches_left & (with_before == NAME),
            "start_of_a_name": touches_right & (with_after == NAME),
            "before_one_letter": touches_right
            & (tokens.end[after] - tokens.start[after] == 1)
            & (text.traits[after] & (t.SUFFIX | t.HONOUR) == 0),
            "famous_head": has_parts & (uses["head"] & t.FAMOUS > 0),
            "brand_head": has_parts & (uses["head"] & t.LATIN > 0) & (uses["head"] & (t.FAMOUS | t.RARE) > 0),
            "famous_tail": has_parts & (uses["tail"] & t.FAMOUS > 0),
            "suffix_tail": uses["tail"] & t.SUFFIX > 0,
            "latin_head": uses["head"] & t.LATIN > 0,
            "latin_tail": uses["tail"] & t.LATIN > 0,
        }
