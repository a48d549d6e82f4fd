"""What the classifier sees of a span: its context without the name, and the name without its context."""

from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.words import ROWS, Words
from hatsumimi.text import pos
from hatsumimi.text.characters import Characters, characters
from hatsumimi.text.keys import EMPTY_KEY, combine, extend_key
from hatsumimi.text.morphemes import AFTER_SENTENCE, Morphemes, script_of
from hatsumimi.text.native import Array, helper, int64, kernel, subroutine
from hatsumimi.text.spans import Spans
from hatsumimi.text.table import Table, look_up

HASHED_ROWS = 1 << 14
TOPIC_WORDS = 24
CONTEXT_WORDS, CONTEXT_IDS, NAME_WORDS, NAME_IDS = 3, 14, 2, 14
_REACH = 60
_OTHER_SENTENCE = 0.4
_CORNER, _DOUBLE_CORNER = map(ord, "「『")
_CALLED = ord("い")
"""The second letter of という and といった tells them from として and について."""
_NO_TOKEN, _NUMBER = np.uint64(1), np.uint64(48)


class View(NamedTuple):
    """One expert's input, one row a span."""

    ids: Array
    """Rows of its hashed table."""
    words: Array
    """Vector rows of the words in fixed roles."""
    topic: Array
    """Vector rows of the words around, in no order; 0 pads."""
    weights: Array

    def take(self, rows: Array) -> "View":
        return View(*(column[rows] for column in self))


class Features(NamedTuple):
    context: View
    name: View
    keys: Array
    apposed: Array
    """One more than the category of the hypernym h in h「name」 or nameというh; or 0."""

    def take(self, rows: Array) -> "Features":
        return Features(self.context.take(rows), self.name.take(rows), self.keys[rows], self.apposed[rows])


def mention_features(morphemes: Morphemes, spans: Spans, words: Words, hypernyms: Table) -> Features:
    token_words = words.table.get(morphemes.key)
    context, name, apposed = _features(morphemes, token_words, spans, words.table, hypernyms, characters())
    return Features(context, name, spans.keys(morphemes), apposed)


@subroutine
def _hash_pairs(pairs: Array, ids: Array, span: int) -> None:
    """Each hashed feature is a pair of values in a slot of its own."""
    for slot in range(ids.shape[1]):
        key = combine(combine(np.uint64(slot + 1), pairs[slot, 0]), pairs[slot, 1])
        ids[span, slot] = int64(key >> np.uint64(40)) & (HASHED_ROWS - 1)


@helper
def _is_content(pos_id: int) -> bool:
    if pos_id == pos.NUMBER:
        return False
    return pos.FIRST_NOUN <= pos_id <= pos.LAST_SUFFIX or pos_id == pos.VERB or pos_id == pos.ADJECTIVE


@helper
def _identity(tokens: Morphemes, token: int, low: int, high: int) -> np.uint64:
    if not low <= token < high:
        return _NO_TOKEN
    return _NUMBER if tokens.pos[token] == pos.NUMBER else combine(tokens.key[token], tokens.chars[tokens.start[token]])


@helper
def _hypernym(tokens: Morphemes, hypernyms: Table, folded: Array, token: int, low: int) -> int:
    """The rule for the compound that ends at a token: by its last two tokens, or else by its last."""
    if token < low:
        return 0
    if token > low and _is_content(tokens.pos[token - 1]):
        key = extend_key(tokens.key[token - 1], tokens.chars, tokens.start[token], tokens.end[token], folded)
        category = look_up(hypernyms, key)
        if category:
            return category
    return look_up(hypernyms, tokens.key[token])


@subroutine
def _context(
    tokens: Morphemes,
    token_words: Array,
    hypernyms: Table,
    folded: Array,
    spans: Spans,
    span: int,
    view: View,
    pairs: Array,
) -> int:
    """Fill in a span's context, and return its `Features.apposed`."""
    first, stop = int64(spans.first[span]), int64(spans.stop[span])
    low = max(int64(tokens.first_token[spans.text[span]]), first - _REACH)
    high = min(int64(tokens.first_token[spans.text[span] + 1]), stop + _REACH)

    # Walk outwards, so that the nearest words fill the topic first.
    left = right = verb = int64(-1)
    line_low, line_high = low, high
    count = 0
    for distance in range(max(first - low, high - stop)):
        for side in range(2):
            token = stop + distance if side else first - 1 - distance
            if not low <= token < high:
                continue
            if side and tokens.gap[token] >= AFTER_SENTENCE:
                line_high = min(line_high, token)
            elif not side and tokens.gap[token + 1] >= AFTER_SENTENCE:
                line_low = max(line_low, token + 1)
            if not _is_content(tokens.pos[token]):
                continue
            near = line_low <= token < line_high
            if near and side:
                right = token if right < 0 else right
                is_verbal = tokens.pos[token] == pos.VERB or tokens.pos[token] == pos.VERBAL_NOUN
                verb = token if verb < 0 and is_verbal else verb
            elif near and left < 0:
                left = token
            if token_words[token] and count < TOPIC_WORDS:
                view.topic[span, count] = token_words[token] % ROWS
                view.weights[span, count] = (1.0 if near else _OTHER_SENTENCE) * 12.0 / (12.0 + distance)
                count += 1
        if count == TOPIC_WORDS:
            break

    # The noun that the name is said to be: Xというh, Xなどのh, X(h).
    head = right
    while (
        0 <= head < line_high - 1 and min(tokens.pos[head], tokens.pos[head + 1]) >= pos.FIRST_NOUN and head < stop + 9
    ):
        head += 1
    view.words[span, 0] = token_words[left] % ROWS if left >= 0 else 0
    view.words[span, 1] = token_words[right] % ROWS if right >= 0 else 0
    view.words[span, 2] = token_words[verb] % ROWS if verb >= 0 else 0

    before, before_2 = _identity(tokens, first - 1, line_low, high), _identity(tokens, first - 2, line_low, high)
    after, after_2 = _identity(tokens, stop, low, line_high), _identity(tokens, stop + 1, low, line_high)
    after_3 = _identity(tokens, stop + 2, low, line_high)
    to_left = min(first - left, 4) if left >= 0 else 4
    bridge_left = before if 1 < to_left < 4 else np.uint64(to_left)
    bridge_right = combine(after, after_2 if right > stop + 1 else _NO_TOKEN) if right > stop else _NO_TOKEN
    left_rule = _hypernym(tokens, hypernyms, folded, left, line_low)
    head_rule = _hypernym(tokens, hypernyms, folded, head, stop)
    pairs[0, 0], pairs[0, 1] = before, 0
    pairs[1, 0], pairs[1, 1] = before, before_2
    pairs[2, 0], pairs[2, 1] = after, 0
    pairs[3, 0], pairs[3, 1] = after, after_2
    pairs[4, 0], pairs[4, 1] = after, combine(after_2, after_3)
    pairs[5, 0], pairs[5, 1] = before, after
    pairs[6, 0], pairs[6, 1] = (
        tokens.pos[first - 1] if first > line_low else 0,
        tokens.pos[stop] if stop < line_high else 0,
    )
    pairs[7, 0], pairs[7, 1] = _identity(tokens, left, line_low, high), 0
    pairs[8, 0], pairs[8, 1] = _identity(tokens, right, low, line_high), 0
    pairs[9, 0], pairs[9, 1] = after, token_words[verb] % ROWS if verb >= 0 else 0
    pairs[10, 0], pairs[10, 1] = left_rule, bridge_left
    pairs[11, 0], pairs[11, 1] = left_rule, min(to_left, 3)
    pairs[12, 0], pairs[12, 1] = head_rule, bridge_right
    pairs[13, 0], pairs[13, 1] = (
        _hypernym(tokens, hypernyms, folded, right, stop),
        min(right - stop, 3) + 1 if right >= 0 else 0,
    )
    is_quoted = first > line_low and stop < line_high and tokens.pos[stop] == pos.CLOSING_BRACKET
    if is_quoted and to_left == 2 and _CORNER <= tokens.chars[tokens.start[first - 1]] <= _DOUBLE_CORNER:
        return left_rule
    link = stop + is_quoted
    is_called = right == link + 1 and tokens.pos[link] == pos.COMPOUND_PARTICLE
    return head_rule if is_called and tokens.chars[tokens.start[link] + 1] == _CALLED else 0


@subroutine
def _name(
    tokens: Morphemes,
    token_words: Array,
    word_table: Table,
    hypernyms: Table,
    table: Characters,
    spans: Spans,
    span: int,
    view: View,
    pairs: Array,
) -> None:
    first, last = int64(spans.first[span]), int64(spans.stop[span] - 1)
    start, end, chars = int64(spans.start[span]), int64(spans.end[span]), tokens.chars
    whole = look_up(word_table, extend_key(EMPTY_KEY, chars, start, end, table.folded))
    # What a name is stands before its year or version, and before whatever follows that: 星見博2031春.
    head = last
    for token in range(last, max(first, last - 4), -1):
        if tokens.pos[token] == pos.NUMBER or (tokens.pos[token] == pos.SYMBOL and token == head):
            head = token - 1
    view.words[span, 0] = (whole or token_words[first]) % ROWS
    view.words[span, 1] = (whole or token_words[head]) % ROWS
    for token in range(first, min(last + 1, first + view.topic.shape[1])):
        view.topic[span, token - first] = token_words[token] % ROWS
        view.weights[span, token - first] = 1.0 if token_words[token] else 0.0
    scripts = 0
    for at in range(start, end):
        scripts |= 1 << script_of(chars[at], table.script)
    second, next_to_last = chars[min(start + 1, end - 1)], chars[max(end - 2, start)]
    middle = (start + end - 1) // 2
    pairs[0, 0], pairs[0, 1] = chars[end - 1], min(end - start, 3)
    pairs[1, 0], pairs[1, 1] = chars[end - 1], next_to_last
    pairs[2, 0], pairs[2, 1] = combine(np.uint64(chars[end - 1]), next_to_last), chars[max(end - 3, start)]
    pairs[3, 0], pairs[3, 1] = chars[start], 0
    pairs[4, 0], pairs[4, 1] = chars[start], second
    pairs[5, 0], pairs[5, 1] = tokens.key[head], 0
    pairs[6, 0], pairs[6, 1] = tokens.key[first], 0
    pairs[7, 0], pairs[7, 1] = scripts, min(end - start, 10)
    pairs[8, 0], pairs[8, 1] = tokens.pos[first], tokens.pos[last]
    pairs[9, 0], pairs[9, 1] = _hypernym(tokens, hypernyms, table.folded, head, first), min(head - first, 2)
    pairs[10, 0], pairs[10, 1] = _hypernym(tokens, hypernyms, table.folded, first, first), min(last - first, 1)
    pairs[11, 0], pairs[11, 1] = min(last - first, 6), whole // ROWS + 1 if whole else 0
    pairs[12, 0], pairs[12, 1] = chars[middle], chars[min(middle + 1, end - 1)]
    pairs[13, 0], pairs[13, 1] = tokens.key[last if head < last else max(last - 1, first)], last > first


@kernel
def _features(
    tokens: Morphemes, token_words: Array, spans: Spans, word_table: Table, hypernyms: Table, table: Characters
) -> tuple[View, View, Array]:
    count = len(spans.text)
    context = View(
        np.zeros((count, CONTEXT_IDS), np.int32),
        np.zeros((count, CONTEXT_WORDS), np.int32),
        np.zeros((count, TOPIC_WORDS), np.int32),
        np.zeros((count, TOPIC_WORDS), np.float32),
    )
    name = View(
        np.zeros((count, NAME_IDS), np.int32),
        np.zeros((count, NAME_WORDS), np.int32),
        np.zeros((count, 6), np.int32),
        np.zeros((count, 6), np.float32),
    )
    apposed = np.zeros(count, np.int32)
    pairs = np.empty((max(CONTEXT_IDS, NAME_IDS), 2), np.uint64)
    for span in range(count):
        if spans.start[span] < spans.end[span]:
            apposed[span] = _context(tokens, token_words, hypernyms, table.folded, spans, span, context, pairs)
            _hash_pairs(pairs, context.ids, span)
            _name(tokens, token_words, word_table, hypernyms, table, spans, span, name, pairs)
            _hash_pairs(pairs, name.ids, span)
    return context, name, apposed
