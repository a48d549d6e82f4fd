"""From overlapping candidates to the spans of a batch's mentions."""

from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.protocols import TERM, TYPE_COUNT, SpanCandidates
from hatsumimi.tagging.words import ROWS
from hatsumimi.text.arrays import Bools1d, Doubles1d, Floats2d, Ints1d, Ints2d
from hatsumimi.text.keys import combine
from hatsumimi.text.morphemes import AFTER_NEWLINE, Morphemes
from hatsumimi.text.native import helper, int64, kernel, subroutine
from hatsumimi.text.spans import TokenSpans

_LEAST_SELECTED = 0.2
_SURE = 0.5
_FREE = -1
# Columns of the working table of spans.
_FIRST, _STOP, _START, _END, _CANDIDATE, _LEADER = range(6)


class Selection(NamedTuple):
    spans: TokenSpans
    """In order, with no overlap."""
    types: Floats2d
    """As in `SpanCandidates`, but all ones for a span that was given."""
    leader: Ints1d
    """The first span of the same distinctive name in the same text, or the span itself."""


def select(morphemes: Morphemes, word_ids: Ints1d, candidates: SpanCandidates, given: TokenSpans) -> Selection:
    """The likeliest candidates, their repeats within a text, and the `given` spans."""
    return Selection(*_select(morphemes, word_ids, candidates, given))


def unhide(
    candidates: SpanCandidates, given: TokenSpans, chosen: TokenSpans, is_mention: Bools1d
) -> SpanCandidates | None:
    """The candidates less those that hid a given span and were no mention, or hid two; None if none did."""
    holder = np.searchsorted(chosen.stop, given.first, side="right").clip(max=len(chosen.stop) - 1)
    is_longer = chosen.end[holder] - chosen.start[holder] > given.end - given.start
    is_longer &= chosen.first[holder] < given.stop
    is_lost = is_longer & (~is_mention[holder] | (np.bincount(holder, is_longer)[holder] > 1))
    if not is_lost.any():
        return None
    first, stop = given.first[is_lost], given.stop[is_lost]
    is_clear = np.searchsorted(stop, candidates.first, side="right") == np.searchsorted(first, candidates.stop)
    return SpanCandidates(*(column[is_clear] for column in candidates))


@helper
def _total(types: Floats2d, candidate: int, kinds: int) -> float:
    total = 0.0
    for kind in range(kinds):
        total += types[candidate, kind]
    return total


@subroutine
def _claim(table: Ints2d, sureness: Doubles1d, owner: Ints1d, row: int) -> bool:
    """Give a row its tokens, unless a sure span holds some of them and reaches further."""
    first, stop = table[row, _FIRST], table[row, _STOP]
    for token in range(first, stop):
        held = owner[token]
        if held != _FREE and sureness[held] > _SURE and table[held, _STOP] - table[held, _FIRST] > stop - first:
            return False
    for token in range(first, stop):
        held = owner[token]
        if held != _FREE:
            for freed in range(table[held, _FIRST], table[held, _STOP]):
                owner[freed] = _FREE
        owner[token] = row
    return True


@helper
def _fill(table: Ints2d, row: int, tokens: Morphemes, first: int, stop: int, candidate: int, leader: int) -> None:
    table[row, _FIRST], table[row, _STOP] = first, stop
    table[row, _START], table[row, _END] = tokens.start[first], tokens.end[stop - 1]
    table[row, _CANDIDATE], table[row, _LEADER] = candidate, leader


@helper
def _repeats(tokens: Morphemes, first: int, length: int, token: int, high: int) -> bool:
    if token + length > high:
        return False
    for step in range(length):
        if tokens.key[first + step] != tokens.key[token + step] or (step and tokens.gap[token + step] == AFTER_NEWLINE):
            return False
    return True


@subroutine
def _add_repeats(
    tokens: Morphemes,
    word_ids: Ints1d,
    types: Floats2d,
    table: Ints2d,
    sureness: Doubles1d,
    owner: Ints1d,
    rows: int,
    by_first_word: Ints1d,
) -> int:
    """A name that is sure at one place is the same name wherever its text repeats it, unless it is a common word."""
    for text in range(len(tokens.first_token) - 1):
        low, high = tokens.first_token[text], tokens.first_token[text + 1]
        size, any_name = np.uint64(4 * (high - low)), False
        for slot in range(size):
            by_first_word[slot] = _FREE
        for token in range(low, high):
            row = owner[token]
            if row == _FREE or table[row, _FIRST] != token or _total(types, table[row, _CANDIDATE], TERM) < _SURE:
                continue
            is_frequent_word = table[row, _STOP] == token + 1 and 0 < word_ids[token] < ROWS
            if is_frequent_word or table[row, _END] - table[row, _START] < 3:
                continue
            slot = int64(combine(tokens.key[token], 0) % size)
            if by_first_word[slot] == _FREE or sureness[by_first_word[slot]] < sureness[row]:
                by_first_word[slot], any_name = row, True
        for token in range(low, high if any_name else low):
            leader = by_first_word[int64(combine(tokens.key[token], 0) % size)]
            if leader == _FREE or table[leader, _FIRST] == token:
                continue
            length = table[leader, _STOP] - table[leader, _FIRST]
            if _repeats(tokens, table[leader, _FIRST], length, token, high):
                _fill(table, rows, tokens, token, token + length, table[leader, _CANDIDATE], leader)
                sureness[rows] = sureness[leader]
                rows += _claim(table, sureness, owner, rows)
    return rows


@kernel
def _select(
    tokens: Morphemes, word_ids: Ints1d, candidates: SpanCandidates, given: TokenSpans
) -> tuple[TokenSpans, Floats2d, Ints1d]:
    total = len(tokens.key)
    table = np.empty((2 * total + len(given.text) + 1, 6), np.int32)
    sureness, best = np.empty(len(table), np.float64), np.zeros(total, np.float64)
    owner, by_first_word = np.empty(total, np.int32), np.empty(4 * total, np.int32)
    for token in range(total):
        owner[token] = _FREE
    for candidate in range(len(candidates.first)):
        probability = _total(candidates.types, candidate, TYPE_COUNT)
        for token in range(candidates.first[candidate], candidates.stop[candidate]):
            best[token] = max(best[token], probability)
    rows = int64(0)
    for candidate in range(len(candidates.first)):
        first, stop = candidates.first[candidate], candidates.stop[candidate]
        sureness[rows] = _total(candidates.types, candidate, TYPE_COUNT)
        wins = sureness[rows] >= _LEAST_SELECTED
        for token in range(first, stop):
            wins = wins and best[token] == sureness[rows] and owner[token] == _FREE
        if wins:
            _fill(table, rows, tokens, first, stop, candidate, rows)
            rows += _claim(table, sureness, owner, rows)
    rows = _add_repeats(tokens, word_ids, candidates.types, table, sureness, owner, rows, by_first_word)
    for span in range(len(given.text)):
        _fill(table, rows, tokens, given.first[span], given.stop[span], _FREE, rows)
        table[rows, _START], table[rows, _END], sureness[rows] = given.start[span], given.end[span], 1.0
        rows += _claim(table, sureness, owner, rows)

    columns, types = np.empty((6, rows), np.int32), np.empty((rows, TYPE_COUNT), np.float32)
    first_of_leader = np.zeros(rows, np.int32)
    count = text = last_offset = 0
    for token in range(total):
        while tokens.first_token[text + 1] <= token:
            text, last_offset = text + 1, 0
        row = owner[token]
        # Two spans may share one character as given, such as ㍿.
        if row == _FREE or table[row, _FIRST] != token or tokens.origin[table[row, _START]] < last_offset:
            continue
        last_offset = tokens.origin[table[row, _END] - 1] + 1
        for column in range(4):
            columns[column, count] = table[row, column]
        leader = table[row, _LEADER]
        first_of_leader[leader] = first_of_leader[leader] or count + 1
        columns[4, count], columns[5, count] = text, first_of_leader[leader] - 1
        for kind in range(TYPE_COUNT):
            types[count, kind] = (
                1 if table[row, _CANDIDATE] == _FREE else candidates.types[table[row, _CANDIDATE], kind]
            )
        count += 1
    spans = TokenSpans(
        columns[4, :count], columns[0, :count], columns[1, :count], columns[2, :count], columns[3, :count]
    )
    return spans, types[:count], columns[5, :count]
