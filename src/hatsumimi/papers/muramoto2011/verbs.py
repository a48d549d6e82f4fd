"""The verb that governs a noun, chosen without a parser: each later verb of the sentence is scored, and so is none."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hatsumimi.text import pos
from hatsumimi.text.arrays import Ints1d
from hatsumimi.text.keys import EMPTY_KEY, combine
from hatsumimi.text.mecab import tagger
from hatsumimi.text.morphemes import AFTER_SENTENCE, Morphemes
from hatsumimi.text.native import Array, helper, kernel
from hatsumimi.text.normalise import decode

NO_VERB = -1
WEIGHT_BITS = 16
PART = "verbs"

_MOST_VERBS, _MOST_TOKENS = 8, 128
_TRAITS = 14
# What is known of a verb, or of there being none. Trained weights depend on this order.
(
    FORM,
    ENDING_AND_NEXT_POS,
    VERB_ITSELF,
    WORD_AFTER,
    WORD_BEFORE,
    FORM_OF_LAST_VERB,
    VERBS_TO_COME,
    COMMAS_BETWEEN,
    TOPICS_BETWEEN,
    SAME_PARTICLES_BETWEEN,
    BRACKET_DEPTH,
    DISTANCE,
    FORM_IF_FINAL,
    NOUN_ITSELF,
) = range(_TRAITS)
_LAST_VERB, _BINDING_PARTICLE, _BASE_FORM = 33, 16, 6


class VerbCandidates(NamedTuple):
    """For each noun, `NO_VERB` and then the verbs after it in order."""

    first: Ints1d
    """Each noun's first row, and the number of rows."""
    verb: Ints1d
    features: np.ndarray[tuple[int, int], np.dtype[np.uint16]]

    def best(self, scores: Array) -> Array:
        noun = np.repeat(np.arange(len(self.first) - 1), np.diff(self.first))
        return self.verb.take(np.lexsort((-scores, noun))[self.first[:-1]])


class VerbChooser(NamedTuple):
    weights: np.ndarray[tuple[int], np.dtype[np.float16]]
    """Of the hashed features."""


def governing_verbs(morphemes: Morphemes, stop: Ints1d, weights: Array) -> Array:
    """For the nouns that end before the tokens `stop`, the token of the nearest verb above each, or `NO_VERB`."""
    found = candidates(morphemes, stop)
    return found.best(weights[found.features].sum(axis=1, dtype=np.float32))


def candidates(morphemes: Morphemes, stop: Ints1d) -> VerbCandidates:
    return VerbCandidates(*_candidates(morphemes, stop))


def base_form(morphemes: Morphemes, verb: int) -> str:
    """With the noun of a する verb: 発売する for 発売した."""
    chars, start, end = morphemes.chars, morphemes.start, morphemes.end
    # The next token tells conjugations apart that are spelt alike.
    phrase = decode(chars[start[verb] : end[min(verb + 1, len(end) - 1)]])
    if verb and morphemes.pos[verb - 1] == pos.VERBAL_NOUN and phrase[0] in "さしすせ":
        return decode(chars[start[verb - 1] : end[verb - 1]]) + "する"
    return _first_base_form(phrase)


@lru_cache(1 << 16)
def _first_base_form(phrase: str) -> str:
    # After を, MeCab reads the phrase as the verb that it was in its sentence.
    return str(tagger()(f"それを{phrase}")[2].feature[_BASE_FORM])


@helper
def _is_ending(tag: int) -> bool:
    return pos.FIRST_PARTICLE <= tag <= pos.AUXILIARY or pos.VERB < tag <= _LAST_VERB or tag == pos.COMMA


@helper
def _ending(tokens: Morphemes, at: int, end: int) -> tuple[np.uint64, int]:
    """The key of the last two of the particles, auxiliaries and commas that start here, and the token after them."""
    before = last = EMPTY_KEY
    while at < end and _is_ending(tokens.pos[at]):
        before, last = last, combine(tokens.key[at], tokens.pos[at])
        at += 1
    return combine(before, last), at


@helper
def _cross(traits: Array, rank: int, particle: np.uint64, marking: np.uint64, features: Array) -> None:
    """Each trait of a candidate with its rank (0 for no verb), and with how the noun is marked."""
    shift = np.uint64(64 - WEIGHT_BITS)
    for trait in range(_TRAITS):
        key = combine(combine(EMPTY_KEY, 2 * trait + 1 + (rank > 0)), traits[trait])
        features[3 * trait] = combine(key, rank) >> shift
        features[3 * trait + 1] = combine(key, marking) >> shift
        features[3 * trait + 2] = combine(combine(key, particle), min(rank, 2)) >> shift


@kernel
def _candidates(tokens: Morphemes, stops: Array) -> tuple[Array, Array, Array]:
    first = np.zeros(len(stops) + 1, np.int32)
    verbs = np.full(len(stops) * (_MOST_VERBS + 1), NO_VERB, np.int32)
    features = np.empty((len(verbs), 3 * _TRAITS), np.uint16)
    traits = np.zeros(_TRAITS, np.uint64)
    row = 0
    for noun, at in enumerate(stops):
        end, total = at, 0
        while end < min(len(tokens.pos), at + _MOST_TOKENS) and tokens.gap[end] < AFTER_SENTENCE:
            total += tokens.pos[end] == pos.VERB
            end += 1
        while at < end and (tokens.pos[at] >= pos.FIRST_NOUN or tokens.pos[at] == pos.CLOSING_BRACKET):
            at += 1
        particle = tokens.key[at] if at < end else EMPTY_KEY
        marking, start = _ending(tokens, at, end)
        none_row, rank, commas, topics, repeats, depth = row, 0, 0, 0, 0, 0
        previous = form = EMPTY_KEY
        for token in range(start, end + 1):
            tag = tokens.pos[token] if token < end else 0
            if token == end or (tag == pos.VERB and rank < _MOST_VERBS):
                traits[:] = 0
                if token < end:
                    ending, after = _ending(tokens, token + 1, end)
                    following = tokens.pos[after] if after < end else 0
                    is_modifier = following >= pos.FIRST_NOUN and tokens.pos[after - 1] != pos.COMMA
                    form = combine(ending, is_modifier)
                    traits[FORM], traits[ENDING_AND_NEXT_POS] = form, combine(ending, following)
                    traits[VERB_ITSELF] = tokens.key[token]
                    traits[WORD_AFTER] = tokens.key[after] if after < end else EMPTY_KEY
                    traits[WORD_BEFORE] = combine(tokens.key[token - 1], tokens.pos[token - 1])
                    traits[FORM_OF_LAST_VERB] = combine(previous, is_modifier)
                    rank += 1
                    row += 1
                    verbs[row] = token
                else:
                    traits[FORM], traits[ENDING_AND_NEXT_POS] = (
                        combine(previous, 2),
                        combine(tokens.key[max(end - 2, 0)], 2),
                    )
                traits[VERBS_TO_COME], traits[COMMAS_BETWEEN] = min(total - rank, 3), min(commas, 3)
                traits[TOPICS_BETWEEN], traits[SAME_PARTICLES_BETWEEN] = min(topics, 2), min(repeats, 2)
                traits[BRACKET_DEPTH], traits[DISTANCE] = (
                    max(min(depth, 1), -1) + 1,
                    int(np.log2(token - start + 1) * 1.5),
                )
                traits[FORM_IF_FINAL] = combine(traits[FORM], min(total - rank, 1))
                traits[NOUN_ITSELF] = tokens.key[max(at - 1, 0)]
                _cross(
                    traits,
                    min(rank, 3) if token < end else 0,
                    particle,
                    marking,
                    features[row if token < end else none_row],
                )
                previous = form
            elif tag == pos.COMMA:
                commas += 1
            elif pos.FIRST_PARTICLE <= tag <= pos.LAST_PARTICLE:
                topics += tag == _BINDING_PARTICLE
                repeats += tokens.key[token] == particle
            else:
                depth += int(tag == pos.OPENING_BRACKET) - int(tag == pos.CLOSING_BRACKET)
        row += 1
        first[noun + 1] = row
    return first, verbs[:row], features[:row]
