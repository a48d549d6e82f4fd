"""What the words around a span say about it."""

from typing import NamedTuple

import numpy as np

from hatsumimi.discovery import traits as t
from hatsumimi.text import pos
from hatsumimi.text.arrays import Bytes1d, Chars1d, Ints1d, Unsigned1d
from hatsumimi.text.morphemes import AFTER_NEWLINE, AFTER_SENTENCE, AFTER_SPACE, JOINED, Morphemes
from hatsumimi.text.native import Array, helper, int64, kernel, subroutine

_OF_ANY = "quoted titled hashtag apposed new launched named aged honoured glossed argument modified alias introduces"
_OF_THE_CLEAREST = "bracketed spoken alone glued_left glued_right joined_left joined_right nested cut"
NAMES = (*f"{_OF_ANY} {_OF_THE_CLEAREST} defined actor owner byline".split(), *t.TOPICS)
_BITS = [1 << bit for bit in range(len(NAMES))]
QUOTED, TITLED, HASHTAG, APPOSED, NEW, LAUNCHED, NAMED, AGED, HONOURED, GLOSSED, ARGUMENT, MODIFIED, ALIAS = _BITS[:13]
INTRODUCES, BRACKETED, SPOKEN, ALONE, GLUED_LEFT, GLUED_RIGHT, JOINED_LEFT, JOINED_RIGHT, NESTED, CUT = _BITS[13:23]
DEFINED, ACTOR, OWNER, BYLINE, _FIRST_TOPIC = _BITS[23:28]
OF_ANY_MENTION = BRACKETED - 1
"""A post has these if any of its mentions has; the others are those of its clearest mention."""
GLUED = GLUED_LEFT | GLUED_RIGHT
"""The span stops short inside a run of Latin words and numbers."""
_PAIRED = QUOTED | TITLED | BRACKETED | ALONE
_ROLES = ARGUMENT | DEFINED | ACTOR | OWNER
_REACH_LEFT, _REACH_RIGHT, _REACH_OF_AN_ALIAS = 8, 12, 3
_PADDING = 3
_ALPHANUMERIC = t.LATIN | t.DIGIT


class Sides(NamedTuple):
    """For each token, the cues of a span that starts with it, and of one that ends with it."""

    left: Ints1d
    right: Ints1d

    def of_spans(self, first: Array, stop: Array) -> Array:
        left, right = self.left[first], self.right[stop - 1]
        return np.asarray((left | right) ^ ((left ^ right) & _PAIRED))


class _PaddedTokens(NamedTuple):
    """The tokens of a batch, with `_PADDING` on each side, which spares the rules their bounds checks."""

    letter: Chars1d
    """Each token's first."""
    gap: Bytes1d
    pos: Bytes1d
    traits: Unsigned1d


def read_sides(tokens: Morphemes, traits: Array, topics: Array | int = 0) -> Sides:
    letter, gap = (
        np.pad(tokens.chars.take(tokens.start), _PADDING),
        np.pad(tokens.gap, _PADDING, constant_values=AFTER_NEWLINE),
    )
    left, right = _sides(_PaddedTokens(letter, gap, np.pad(tokens.pos, _PADDING), np.pad(traits, _PADDING)))
    return Sides(left[_PADDING:-_PADDING] | topics * _FIRST_TOPIC, right[_PADDING:-_PADDING])


@kernel
def _sides(row: _PaddedTokens) -> tuple[Ints1d, Ints1d]:
    left, right = np.zeros(len(row.gap), np.int32), np.zeros(len(row.gap), np.int32)
    for at in range(_PADDING, len(row.gap) - _PADDING):
        left[at] = ALONE if _starts_sentence(row, at) else _cues_of_left_neighbour(row, at)
    _mark_new(row, left)
    _mark_aliases(row, left)
    _mark_bylines(row, left)
    _mark_aged(row, left, right)
    # Before the neighbours, since a closing bracket hands this cue on to the name inside.
    _mark_launched(row, right)
    _mark_right_neighbours(row, right)
    return left, right


@helper
def _starts_sentence(row: _PaddedTokens, at: int) -> bool:
    return bool(row.gap[at] >= AFTER_SENTENCE)


@helper
def _ends_sentence(row: _PaddedTokens, at: int) -> bool:
    """A full stop inside brackets ends nothing: 「君の名は。」."""
    gap = row.gap[at + 1]
    return bool(gap == AFTER_NEWLINE or (gap == AFTER_SENTENCE and row.pos[at + 1] != pos.CLOSING_BRACKET))


@helper
def _is_particle(row: _PaddedTokens, at: int, letter: int) -> bool:
    return bool(row.traits[at] & t.PARTICLE and row.letter[at] == letter)


@helper
def _joined_letter(row: _PaddedTokens, at: int) -> int:
    """A token's first letter, or 0 if a space comes before it."""
    return int64(row.letter[at]) if row.gap[at] == JOINED else 0


@helper
def _bracket(row: _PaddedTokens, at: int, facing: int) -> int:
    letter = row.letter[at]
    if letter == ord('"'):
        return QUOTED
    if row.pos[at] != facing:
        return 0
    if letter == ord("『") or letter == ord("』"):
        return QUOTED | TITLED
    return QUOTED if ord("《") <= letter <= ord("」") or ord("“") <= letter <= ord("”") else BRACKETED


@helper
def _touch(row: _PaddedTokens, at: int, step: int, glued: int, joined: int) -> int:
    """`glued` if a token and its neighbour are one Latin run, as in GPT-4; `joined` if they are a compound."""
    near, far = at + step, at + 2 * step
    touches = row.gap[max(at, near)] == JOINED
    if row.traits[at] & _ALPHANUMERIC:
        is_link = row.letter[near] == ord(".") or row.letter[near] == ord("-") or row.letter[near] == ord("_")
        is_linked = is_link and touches and row.gap[max(near, far)] == JOINED and row.traits[far] & _ALPHANUMERIC > 0
        if is_linked or row.traits[near] & _ALPHANUMERIC:
            return glued
    return joined if touches and row.traits[near] & t.NOUN and not row.traits[near] & t.HONOUR else 0


@helper
def _cues_of_left_neighbour(row: _PaddedTokens, at: int) -> int:
    before = at - 1
    cues = _bracket(row, before, pos.OPENING_BRACKET)
    follows_no = row.letter[before] == ord("の")
    head = before - 1 if cues or follows_no else before
    if row.traits[head] & t.HYPERNYM and row.gap[head + 1] <= AFTER_SPACE:  # アプリ「X」, 歌手のX
        cues |= APPOSED
    follows_such = follows_no and row.gap[before] == JOINED and _is_particle(row, before - 1, ord("な"))
    if row.traits[before] & (t.PREDICATE | t.NEW) or follows_such:  # 便利なX, などのX
        cues |= MODIFIED
    if row.traits[before] & t.GARBLED:
        cues |= CUT
    if row.letter[before] == ord("#") and row.gap[at] == JOINED:
        cues |= HASHTAG
    return cues | _touch(row, at, int64(-1), int64(GLUED_LEFT), int64(JOINED_LEFT))


@subroutine
def _mark_new(row: _PaddedTokens, left: Ints1d) -> None:
    """新型の家計簿アプリ「X」: a word for new reaches to the next particle or pause, other than の."""
    until = 0
    for at in range(_PADDING, len(left) - _PADDING):
        before = row.traits[at - 1]
        if _starts_sentence(row, at):
            until = 0
        elif before & t.NEW:
            until = at + _REACH_LEFT
        elif before & (t.PARTICLE | t.PAUSE) and row.letter[at - 1] != ord("の"):
            until = 0
        if at < until:
            left[at] |= NEW


@subroutine
def _mark_aliases(row: _PaddedTokens, left: Ints1d) -> None:
    """(以下「X」), 、略称:X: only symbols may stand between the word and the alias."""
    until = 0
    for at in range(_PADDING, len(left) - _PADDING):
        before = row.traits[at - 1]
        if _starts_sentence(row, at):
            until = 0
        elif before & t.ALIAS and (row.letter[at - 2] == ord("(") or row.letter[at - 2] == ord("、")):
            until = at + _REACH_OF_AN_ALIAS if row.gap[at - 1] == JOINED else 0
        elif not before & t.SYMBOL:
            until = 0
        if at < until:
            left[at] |= ALIAS


@subroutine
def _mark_bylines(row: _PaddedTokens, left: Ints1d) -> None:
    """題名 | X, 題名 - X: what follows such a mark in its line says where the text is from."""
    is_byline = False
    for at in range(_PADDING, len(left) - _PADDING):
        mark = row.letter[at - 1]
        if row.gap[at] == AFTER_NEWLINE:
            is_byline = False
        elif mark == ord("|") or (
            (mark == ord("-") or ord("–") <= mark <= ord("—")) and row.gap[at - 1] == row.gap[at] == AFTER_SPACE
        ):
            is_byline = True
        if is_byline:
            left[at] |= BYLINE


@subroutine
def _mark_aged(row: _PaddedTokens, left: Ints1d, right: Ints1d) -> None:
    """老舗のX, Xが創業100周年: a word for long-established reaches both ways within its sentence."""
    until, since = 0, len(right)
    for at in range(_PADDING, len(left) - _PADDING):
        if _starts_sentence(row, at):
            until = 0
        elif row.traits[at - 1] & t.AGED:
            until = at + _REACH_LEFT
        if at < until:
            left[at] |= AGED
    for at in range(len(right) - _PADDING - 1, _PADDING - 1, -1):
        if _ends_sentence(row, at):
            since = len(right)
        elif row.traits[at + 1] & t.AGED:
            since = at - _REACH_LEFT
        if at >= since:
            right[at] |= AGED


@subroutine
def _mark_launched(row: _PaddedTokens, right: Ints1d) -> None:
    """X発売, Xの発売, Xを…発売, Xが…登場, Xが…発売される. A verb belongs to the nearest を or が before it."""
    verb_at, takes_subject = -1, False
    for at in range(len(right) - _PADDING - 1, _PADDING - 1, -1):
        after = at + 1
        if _ends_sentence(row, at):
            verb_at = -1
            continue
        if row.traits[after] & (t.LAUNCH | t.DEBUT):
            verb_at, takes_subject = (
                after,
                row.traits[after] & t.DEBUT > 0 or _joined_letter(row, after + 1) == ord("さ"),
            )
        is_object, is_subject = _is_particle(row, after, ord("を")), _is_particle(row, after, ord("が"))
        is_linked = verb_at == after + 1 and (row.letter[after] == ord("の") or row.letter[after] == ord("、"))
        is_argument = verb_at == after or is_linked or is_object or (is_subject and takes_subject)
        if is_argument and after <= verb_at <= after + _REACH_RIGHT:
            right[at] |= LAUNCHED
        if is_object or is_subject:
            verb_at = -1


@helper
def _cue_of_right_word(row: _PaddedTokens, after: int) -> int:
    if row.letter[after] == ord("「") or row.letter[after] == ord("『"):
        return INTRODUCES
    if row.traits[after] & t.NAMING:  # Xという
        return NAMED
    if row.traits[after] & t.HONOUR:  # Xさん
        return HONOURED
    if row.traits[after] & t.GARBLED or (
        _joined_letter(row, after + 1) == ord(".") and row.traits[after + 1] & t.GARBLED
    ):
        return CUT
    letter, following = row.letter[after], _joined_letter(row, after + 1)
    if not row.traits[after] & t.PARTICLE:
        return ACTOR if letter == ord("、") else 0
    if letter == ord("と") and following == ord("は"):
        return ARGUMENT | DEFINED
    if letter == ord("の"):
        return ARGUMENT | OWNER
    return ARGUMENT | ACTOR if letter == ord("が") or letter == ord("は") else ARGUMENT


@subroutine
def _mark_right_neighbours(row: _PaddedTokens, right: Ints1d) -> None:
    """What follows a name's closing quote, or the gloss after a name, counts as following the name itself."""
    beyond_gloss = 0
    for at in range(len(right) - _PADDING - 1, _PADDING - 1, -1):
        after = at + 1
        if _ends_sentence(row, at):
            right[at], beyond_gloss = ALONE, 0
            continue
        cues = _bracket(row, after, pos.CLOSING_BRACKET)
        if cues and row.letter[after] == ord(")"):  # X(エックス)を発売
            beyond_gloss = right[after] & (QUOTED | TITLED | LAUNCHED | NAMED | _ROLES)
        elif cues:  # 「X」を発売
            cues |= right[after] & (LAUNCHED | NAMED | HONOURED | GLOSSED | _ROLES)
            is_listed = row.gap[after + 2] == JOINED and row.traits[after + 2] & t.BRACKET > 0
            if (
                _joined_letter(row, after + 1) == ord("と") and not cues & (NAMED | DEFINED) and not is_listed
            ):  # 「…」と話した
                cues |= SPOKEN
        elif row.letter[after] == ord("("):
            cues, beyond_gloss = GLOSSED | beyond_gloss, 0
        else:
            cues = _cue_of_right_word(row, after)
        right[at] |= cues | _touch(row, at, int64(1), int64(GLUED_RIGHT), int64(JOINED_RIGHT))
