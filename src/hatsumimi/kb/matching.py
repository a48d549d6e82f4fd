"""Whether a post uses a name. The answer depends on that post and that name alone, so on no order of reading."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from hatsumimi.categories import default_categories
from hatsumimi.kb.records import ORDINARY, UNTYPED
from hatsumimi.tagging.dictionary import WRITTEN_SOURCES
from hatsumimi.tagging.model import Model
from hatsumimi.tagging.name_search import SHORTEST_UNALIGNED, NameSearch
from hatsumimi.text import pos
from hatsumimi.text.batching import batches
from hatsumimi.text.characters import DIGIT, HIRAGANA, KANJI, KATAKANA, LOWER, SPACE, SYMBOL, UPPER, characters
from hatsumimi.text.keys import name_keys
from hatsumimi.text.morphemes import analyse
from hatsumimi.text.native import Array
from hatsumimi.text.normalise import Normalised, decode, normalise
from hatsumimi.text.spans import given_offsets

_LATIN = (UPPER, LOWER, DIGIT)
_LINKS, _OPENING, _CLOSING, _IN_ADDRESSES = (
    [*map(ord, marks)] for marks in (".-_", '「『“"《【', '」』”"》】', "@/.=?&#:%+~-_")
)
_CONTEXT_CHARS, _LONGEST_ADDRESS = 10, 300


class Uses(NamedTuple):
    """Parallel arrays, one row for each place where a name is used."""

    text: Array
    start: Array
    end: Array
    hash: Array
    category: Array
    """The tagger's, or `UNTYPED` or `ORDINARY`."""


def hashes_of(names: Sequence[str]) -> Array:
    """Signed, as SQLite stores them."""
    return name_keys(names).view(np.int64)


def are_plain(names: Sequence[str]) -> Array:
    """Whether each name could be ordinary Japanese: a common word, or a phrase such as もう眠いよ."""
    model = bundled_model()
    # The table of ordinary strings also has the commonest names, such as Google; a list of all their senses tells.
    senses = model.lexicon.dictionary.look_up(name_keys(names)) & WRITTEN_SOURCES > 0
    is_common = np.array([category.group in ("term", "none") for category in default_categories()])
    is_plain = model.is_ordinary(names) & (senses[:, is_common].any(axis=1) | ~senses.any(axis=1))
    for rows, _, batch in batches(names):
        tokens = analyse(batch)
        name = np.repeat(np.arange(len(batch)), np.diff(tokens.first_token))
        letter, is_letter = tokens.chars[tokens.start], tokens.end - tokens.start == 1
        is_grammar = (tokens.pos >= pos.ADJECTIVE) & (tokens.pos <= pos.AUXILIARY) | (tokens.pos == pos.VERB)
        is_grammar &= ~(is_letter & (letter == ord("の")))
        is_proper = (tokens.pos >= pos.FIRST_PROPER_NOUN) & (tokens.pos <= pos.LAST_PROPER_NOUN)
        # MeCab finds grammar in any run of hiragana, so a phrase needs a kanji.
        has_grammar, has_kanji, has_name = (
            np.bincount(name, kind, len(batch)) > 0
            for kind in (is_grammar, _scripts(letter) == KANJI, is_proper | np.isin(_scripts(letter), _LATIN))
        )
        is_plain[list(rows)] |= has_grammar & has_kanji & ~has_name
    return np.asarray(is_plain)


class Matcher:
    """A name is used where the tagger found it, and wherever else it stands as a whole word."""

    def __init__(self, names: Sequence[str], is_plain: Sequence[bool]) -> None:
        self._search = NameSearch.build(names)
        self._plain = hashes_of([name for name, plain in zip(names, is_plain, strict=True) if plain])

    def texts_with_any(self, texts: Sequence[str]) -> list[int]:
        return self._search.texts_with_any(texts)

    def uses(self, texts: Sequence[str], mentions_in: Callable[[Array], Array]) -> Uses:
        """`mentions_in` gives the rows of (text, start, end, hash, category) of some texts, in order."""
        normal = normalise(texts)
        start, end, keys = self._search.matches(normal.chars)
        text = np.searchsorted(normal.first_char, start, "right") - 1
        given_start, given_end = given_offsets(normal.origin, start.copy(), end.copy())
        hashes = keys.view(np.int64)

        mentions = np.concatenate([mentions_in(np.unique(text)), np.full((1, 5), -1)])
        at_start = _mention_at(mentions, text, given_start)
        at_end = _mention_at(mentions, text, given_end - 1)
        is_mention = (at_start[:, 3] == hashes) & (at_start[:, 2] >= given_end)

        is_use = is_mention | ~_are_parts_of_latin_names(normal.chars, start, end, at_end[:, 2] > given_end)
        doubtful = np.flatnonzero(is_use & ~is_mention & _may_cut_words(normal.chars, start, end))
        is_use[doubtful] = _are_whole_words(normal, text[doubtful], start[doubtful], end[doubtful])

        before, after = normal.chars[start - 1], normal.chars[end]
        is_marked = (np.isin(before, _OPENING) & np.isin(after, _CLOSING)) | (before == ord("#"))
        untagged = np.where(np.isin(hashes, self._plain) & ~is_marked, ORDINARY, UNTYPED)
        category = np.where(is_mention, at_start[:, 4], untagged)
        return Uses(*(column[is_use] for column in (text, given_start, given_end, hashes, category)))


@cache
def bundled_model() -> Model:
    """It judges whatever model tags the posts, so that `kb add` counts as `discover` does."""
    return Model()


def _scripts(chars: Array) -> Array:
    return characters().script.take(chars, mode="clip")


def _mention_at(mentions: Array, text: Array, offset: Array) -> Array:
    """The mention that holds each character, or the last row, which is all -1."""
    rows = np.searchsorted(mentions[:-1, 0] << 32 | mentions[:-1, 1], text << 32 | offset, "right") - 1
    return mentions[np.where((mentions[rows, 0] == text) & (mentions[rows, 2] > offset), rows, -1)]


def _are_parts_of_latin_names(chars: Array, start: Array, end: Array, runs_on: Array) -> Array:
    """GPT-4 in GPT-4o or GPT-4.5, and Claude where a mention `runs_on` to Claude Code; not in OpenAI GPT-4 Turbo."""

    def at(places: Array) -> Array:
        return chars.take(places, mode="wrap")

    def is_latin(places: Array) -> Array:
        return np.isin(_scripts(at(places)), _LATIN)

    def joins(edge: Array, step: int, links: Sequence[int]) -> Array:
        return np.asarray(is_latin(edge) & np.isin(at(edge + step), links) & is_latin(edge + 2 * step))

    last = end - 1
    touches = is_latin(start) & is_latin(start - 1) | is_latin(last) & is_latin(end)
    goes_on = joins(last, 1, _LINKS) | joins(last, 1, [ord(" ")]) & runs_on
    is_version = (_scripts(at(last)) == DIGIT) & (_scripts(at(end + 1)) != DIGIT) & (at(end) != ord("."))
    return np.asarray(touches | joins(start, -1, _LINKS) | goes_on & ~is_version)


def _may_cut_words(chars: Array, start: Array, end: Array) -> Array:
    """Where only MeCab can tell: 京都 in 東京都, 大好 in 大好き, or a name in an address."""
    is_short = end - start < SHORTEST_UNALIGNED

    def is_unclear(edge: Array) -> Array:
        left, right = _scripts(chars[edge - 1]), _scripts(chars[edge])
        is_one_script = (left == right) & (left != SYMBOL) & (left != SPACE)
        # MeCab often misplaces a boundary in hiragana, where a long name is seldom there by chance.
        is_inflected = (right == HIRAGANA) & np.isin(left, (KANJI, HIRAGANA, KATAKANA))
        return np.where(is_inflected, is_short, is_one_script)

    is_in_address = np.isin(chars[start - 1], _IN_ADDRESSES) | np.isin(chars[end], _IN_ADDRESSES)
    return np.asarray(is_unclear(start) | is_unclear(end) | is_in_address)


def _are_whole_words(normal: Normalised, text: Array, start: Array, end: Array) -> Array:
    """Whether tokens start and end there. MeCab reads only the few words around each place."""
    before = normal.chars[start - 1]
    reach = np.where((before > ord(" ")) & (before < 0x7F), _LONGEST_ADDRESS, _CONTEXT_CHARS)
    lows = np.maximum(start - reach, normal.first_char[text])
    highs = np.minimum(end + _CONTEXT_CHARS, normal.first_char[text + 1])
    windows = [decode(normal.chars[low:high]) for low, high in zip(lows.tolist(), highs.tolist(), strict=True)]
    is_whole = np.zeros(len(windows), np.bool_)
    for rows, _, batch in batches(windows):
        tokens = analyse(batch)
        window = np.repeat(np.array(rows), np.diff(tokens.first_token))
        starts_there = tokens.origin[tokens.start] == (start - lows)[window]
        ends_there = tokens.origin[tokens.end - 1] == (end - 1 - lows)[window]
        is_whole[np.intersect1d(window[starts_there], window[ends_there])] = True
    return is_whole
