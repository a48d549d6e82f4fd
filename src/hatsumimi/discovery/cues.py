"""What the words around a span say about it."""

from typing import NamedTuple

import numpy as np

from hatsumimi.discovery import traits as t
from hatsumimi.text import pos
from hatsumimi.text.morphemes import AFTER_NEWLINE, AFTER_SENTENCE, AFTER_SPACE, JOINED, Morphemes
from hatsumimi.text.native import Array, helper, kernel

_OF_ANY = "quoted titled hashtag apposed new launched named aged honoured glossed argument modified alias introduces"
_OF_THE_CLEAREST = "bracketed spoken alone glued_left glued_right joined_left joined_right nested cut"
NAMES = tuple(f"{_OF_ANY} {_OF_THE_CLEAREST}".split())
_BITS = [1 << bit for bit in range(len(NAMES))]
QUOTED, TITLED, HASHTAG, APPOSED, NEW, LAUNCHED, NAMED, AGED, HONOURED, GLOSSED, ARGUMENT, MODIFIED, ALIAS = _BITS[:13]
INTRODUCES, BRACKETED, SPOKEN, ALONE, GLUED_LEFT, GLUED_RIGHT, JOINED_LEFT, JOINED_RIGHT, NESTED, CUT = _BITS[13:]
OF_ANY_MENTION = BRACKETED - 1
"""A post has these if any of its mentions has; the others are those of its clearest mention."""
GLUED = GLUED_LEFT | GLUED_RIGHT
"""The span stops short inside a run of Latin words and numbers."""
_PAIRED = QUOTED | TITLED | BRACKETED | ALONE
_REACH_LEFT, _REACH_RIGHT, _REACH_OF_AN_ALIAS = 8, 12, 3
_ALPHANUMERIC = t.LATIN | t.DIGIT


class Sides(NamedTuple):
    """For each token, the cues of a span that starts with it, and of one that ends with it."""

    left: Array
    right: Array

    def of_spans(self, first: Array, stop: Array) -> Array:
        left, right = self.left[first], self.right[stop - 1]
        return np.asarray((left | right) ^ ((left ^ right) & _PAIRED))


def read_sides(tokens: Morphemes, traits: Array) -> Sides:
    # Two tokens of padding spare the kernels their bounds checks.
    letter, gap = np.pad(tokens.chars.take(tokens.start), 2), np.pad(tokens.gap, 2, constant_values=AFTER_NEWLINE)
    left, right = _sides(letter, gap, np.pad(tokens.pos, 2), np.pad(traits, 2))
    return Sides(left[2:-2], right[2:-2])


@helper
def _bracket(letter: int, pos_id: int, facing: int) -> int:
    if letter == ord('"'):
        return QUOTED
    if pos_id != facing:
        return 0
    if letter == ord("『") or letter == ord("』"):
        return QUOTED | TITLED
    return QUOTED if ord("《") <= letter <= ord("」") or ord("“") <= letter <= ord("”") else BRACKETED


@helper
def _touch(own: int, near: int, far: int, gap: int, far_gap: int, letter: int) -> int:
    """0 if a token stands free of its neighbour, 1 if they are one Latin run, 2 if they are a compound."""
    if own & _ALPHANUMERIC:
        if near & _ALPHANUMERIC:
            return 1
        is_link = letter == ord(".") or letter == ord("-") or letter == ord("_")
        if is_link and gap == JOINED and far_gap == JOINED and far & _ALPHANUMERIC:
            return 1
    return 2 if gap == JOINED and near & t.NOUN and not near & t.HONOUR else 0


@kernel
def _sides(letter: Array, gap: Array, pos_ids: Array, traits: Array) -> tuple[Array, Array]:
    left, right = np.zeros(len(gap), np.int32), np.zeros(len(gap), np.int32)
    new_until = aged_until = alias_until = 0
    for at in range(2, len(gap) - 2):
        before = at - 1
        if gap[at] >= AFTER_SENTENCE:
            left[at], new_until, aged_until, alias_until = ALONE, 0, 0, 0
            continue
        if traits[before] & t.NEW:
            new_until = at + _REACH_LEFT
        elif traits[before] & (t.PARTICLE | t.PAUSE) and letter[before] != ord("の"):
            new_until = 0
        if traits[before] & t.ALIAS and (letter[at - 2] == ord("(") or letter[at - 2] == ord("、")):
            alias_until = at + _REACH_OF_AN_ALIAS if gap[before] == JOINED else 0
        elif not traits[before] & t.SYMBOL:
            alias_until = 0
        if traits[before] & t.AGED:
            aged_until = at + _REACH_LEFT
        cues = _bracket(letter[before], pos_ids[before], pos.OPENING_BRACKET)
        is_such = gap[before] == JOINED and letter[at - 2] == ord("な") and traits[at - 2] & t.PARTICLE > 0
        head = at - 2 if cues or letter[before] == ord("の") else before
        if traits[head] & t.HYPERNYM and gap[head + 1] <= AFTER_SPACE:
            cues |= APPOSED
        if traits[before] & (t.PREDICATE | t.NEW) or (letter[before] == ord("の") and is_such):
            cues |= MODIFIED
        if at < alias_until:
            cues |= ALIAS
        if traits[before] & t.GARBLED:
            cues |= CUT
        if letter[before] == ord("#") and gap[at] == JOINED:
            cues |= HASHTAG
        touch = _touch(traits[at], traits[before], traits[at - 2], gap[at], gap[before], letter[before])
        cues |= GLUED_LEFT if touch == 1 else JOINED_LEFT if touch else 0
        left[at] = cues | (NEW if at < new_until else 0) | (AGED if at < aged_until else 0)

    verb = verb_from = aged_from = beyond_gloss = 0
    for at in range(len(gap) - 3, 1, -1):
        after = at + 1
        if gap[after] == AFTER_NEWLINE or (gap[after] == AFTER_SENTENCE and pos_ids[after] != pos.CLOSING_BRACKET):
            right[at], verb, aged_from, beyond_gloss = ALONE, 0, len(gap), 0
            continue
        second = letter[at + 2] if gap[at + 2] == JOINED else letter[0]
        if traits[after] & (t.LAUNCH | t.DEBUT):
            is_passive = second == ord("さ")
            verb, verb_from = t.DEBUT if traits[after] & t.DEBUT or is_passive else t.LAUNCH, at - _REACH_RIGHT
        if traits[after] & t.AGED:
            aged_from = at - _REACH_LEFT
        cues = _bracket(letter[after], pos_ids[after], pos.CLOSING_BRACKET)
        is_particle = traits[after] & t.PARTICLE > 0
        if cues:
            cues |= right[after] & (LAUNCHED | NAMED | HONOURED | GLOSSED | ARGUMENT)
            if letter[after] == ord(")"):
                beyond_gloss, cues = right[after] & (QUOTED | TITLED | LAUNCHED | NAMED | ARGUMENT), BRACKETED
            elif second == ord("と") and not cues & NAMED:
                cues |= 0 if gap[at + 3] == JOINED and traits[at + 3] & t.BRACKET else SPOKEN
        elif letter[after] == ord("("):
            cues, beyond_gloss = GLOSSED | beyond_gloss, 0
        elif letter[after] == ord("「") or letter[after] == ord("『"):
            cues = INTRODUCES
        elif traits[after] & t.NAMING:
            cues = NAMED
        elif traits[after] & t.HONOUR:
            cues = HONOURED
        elif traits[after] & t.GARBLED or (second == ord(".") and traits[at + 2] & t.GARBLED):
            cues = CUT
        elif is_particle:
            cues = ARGUMENT
        if verb and at >= verb_from:
            is_near = at >= verb_from + _REACH_RIGHT - 1
            if (
                traits[after] & (t.LAUNCH | t.DEBUT)
                or (is_particle and letter[after] == ord("を"))
                or (is_particle and letter[after] == ord("が") and verb == t.DEBUT)
                or (is_near and (letter[after] == ord("の") or letter[after] == ord("、")))
            ):
                cues |= LAUNCHED
        if is_particle and (letter[after] == ord("を") or letter[after] == ord("が")):
            verb = 0
        touch = _touch(traits[at], traits[after], traits[at + 2], gap[after], gap[at + 2], letter[after])
        cues |= GLUED_RIGHT if touch == 1 else JOINED_RIGHT if touch else 0
        right[at] = cues | (AGED if at >= aged_from else 0)
    return left, right
