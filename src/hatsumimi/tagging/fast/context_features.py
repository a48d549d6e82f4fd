"""What the classifier sees of a span's context, without the name."""

import numpy as np

from hatsumimi.tagging.fast.expert_input import ExpertInput, hypernym_rule, is_content, set_feature
from hatsumimi.tagging.words import ROWS
from hatsumimi.text import pos
from hatsumimi.text.arrays import Chars1d, Ints1d
from hatsumimi.text.keys import combine
from hatsumimi.text.morphemes import AFTER_SENTENCE, Morphemes
from hatsumimi.text.native import helper, int64, subroutine
from hatsumimi.text.spans import TokenSpans
from hatsumimi.text.table import Table

TOPIC_WORDS = 24
ROLES = 3
_LEFT_ROLE, _RIGHT_ROLE, _VERB_ROLE = range(ROLES)
_REACH = 60
_OTHER_SENTENCE = 0.4
_CORNER, _DOUBLE_CORNER = map(ord, "「『")
_CALLED = ord("い")
"""The second letter of という and といった tells them from として and について."""
_NO_TOKEN, _NUMBER = np.uint64(1), np.uint64(48)

FEATURES = 14
# Trained weights depend on this order. A word is the nearest content word; a rule is its seed rule.
(
    TOKEN_BEFORE,
    TWO_TOKENS_BEFORE,
    TOKEN_AFTER,
    TWO_TOKENS_AFTER,
    THREE_TOKENS_AFTER,
    TOKENS_AROUND,
    POS_AROUND,
    LEFT_WORD,
    RIGHT_WORD,
    PARTICLE_AND_VERB,
    LEFT_RULE_AND_LINK,
    LEFT_RULE_AND_DISTANCE,
    HEAD_RULE_AND_LINK,
    RIGHT_RULE_AND_DISTANCE,
) = range(FEATURES)


@helper
def _identity(tokens: Morphemes, token: int, low: int, high: int) -> np.uint64:
    if not low <= token < high:
        return _NO_TOKEN
    return _NUMBER if tokens.pos[token] == pos.NUMBER else combine(tokens.key[token], tokens.chars[tokens.start[token]])


@helper
def _read_topic(
    tokens: Morphemes, word_ids: Ints1d, first: int, stop: int, low: int, high: int, found: ExpertInput, span: int
) -> tuple[int, int, int, int, int]:
    """Fill in the topic. Return the sentence's bounds, its nearest content word on each side, and the next verb."""
    left = right = verb = int64(-1)
    line_low, line_high = low, high
    count = 0
    # Walk outwards, so that the nearest words fill the topic first.
    for distance in range(max(first - low, high - stop)):
        for side in range(2):
            token = stop + distance if side else first - 1 - distance
            if not low <= token < high:
                continue
            if side and tokens.gap[token] >= AFTER_SENTENCE:
                line_high = min(line_high, token)
            elif not side and tokens.gap[token + 1] >= AFTER_SENTENCE:
                line_low = max(line_low, token + 1)
            if not is_content(tokens.pos[token]):
                continue
            near = line_low <= token < line_high
            if near and side:
                right = token if right < 0 else right
                is_verbal = tokens.pos[token] == pos.VERB or tokens.pos[token] == pos.VERBAL_NOUN
                verb = token if verb < 0 and is_verbal else verb
            elif near and left < 0:
                left = token
            if word_ids[token] and count < TOPIC_WORDS:
                found.topic[span, count] = word_ids[token] % ROWS
                found.weights[span, count] = (1.0 if near else _OTHER_SENTENCE) * 12.0 / (12.0 + distance)
                count += 1
        if count == TOPIC_WORDS:
            break
    return line_low, line_high, left, right, verb


@subroutine
def read_context(
    tokens: Morphemes,
    word_ids: Ints1d,
    hypernyms: Table,
    folded: Chars1d,
    spans: TokenSpans,
    span: int,
    found: ExpertInput,
) -> int:
    """Fill in a span's row, and return its `MentionFeatures.apposed`."""
    first, stop = int64(spans.first[span]), int64(spans.stop[span])
    low = max(int64(tokens.first_token[spans.text[span]]), first - _REACH)
    high = min(int64(tokens.first_token[spans.text[span] + 1]), stop + _REACH)
    line_low, line_high, left, right, verb = _read_topic(tokens, word_ids, first, stop, low, high, found, span)
    verb_row = word_ids[verb] % ROWS if verb >= 0 else 0
    found.words[span, _LEFT_ROLE] = word_ids[left] % ROWS if left >= 0 else 0
    found.words[span, _RIGHT_ROLE] = word_ids[right] % ROWS if right >= 0 else 0
    found.words[span, _VERB_ROLE] = verb_row

    # The noun that the name is said to be: Xというh, Xなどのh, X(h).
    head = right
    while (
        0 <= head < line_high - 1 and min(tokens.pos[head], tokens.pos[head + 1]) >= pos.FIRST_NOUN and head < stop + 9
    ):
        head += 1
    before, before_2 = _identity(tokens, first - 1, line_low, high), _identity(tokens, first - 2, line_low, high)
    after, after_2 = _identity(tokens, stop, low, line_high), _identity(tokens, stop + 1, low, line_high)
    after_3 = _identity(tokens, stop + 2, low, line_high)
    pos_before = tokens.pos[first - 1] if first > line_low else 0
    pos_after = tokens.pos[stop] if stop < line_high else 0
    to_left = min(first - left, 4) if left >= 0 else 4
    to_right = min(right - stop, 3) + 1 if right >= 0 else 0
    left_link = before if 1 < to_left < 4 else np.uint64(to_left)
    right_link = combine(after, after_2 if right > stop + 1 else _NO_TOKEN) if right > stop else _NO_TOKEN
    left_rule = hypernym_rule(tokens, hypernyms, folded, left, line_low)
    right_rule = hypernym_rule(tokens, hypernyms, folded, right, stop)
    head_rule = hypernym_rule(tokens, hypernyms, folded, head, stop)

    ids = found.ids[span]
    set_feature(ids, TOKEN_BEFORE, before, 0)
    set_feature(ids, TWO_TOKENS_BEFORE, before, before_2)
    set_feature(ids, TOKEN_AFTER, after, 0)
    set_feature(ids, TWO_TOKENS_AFTER, after, after_2)
    set_feature(ids, THREE_TOKENS_AFTER, after, combine(after_2, after_3))
    set_feature(ids, TOKENS_AROUND, before, after)
    set_feature(ids, POS_AROUND, pos_before, pos_after)
    set_feature(ids, LEFT_WORD, _identity(tokens, left, line_low, high), 0)
    set_feature(ids, RIGHT_WORD, _identity(tokens, right, low, line_high), 0)
    set_feature(ids, PARTICLE_AND_VERB, after, verb_row)
    set_feature(ids, LEFT_RULE_AND_LINK, left_rule, left_link)
    set_feature(ids, LEFT_RULE_AND_DISTANCE, left_rule, min(to_left, 3))
    set_feature(ids, HEAD_RULE_AND_LINK, head_rule, right_link)
    set_feature(ids, RIGHT_RULE_AND_DISTANCE, right_rule, to_right)

    is_quoted = first > line_low and pos_after == pos.CLOSING_BRACKET
    if is_quoted and to_left == 2 and _CORNER <= tokens.chars[tokens.start[first - 1]] <= _DOUBLE_CORNER:
        return left_rule
    link = stop + is_quoted
    is_called = right == link + 1 and tokens.pos[link] == pos.COMPOUND_PARTICLE
    return head_rule if is_called and tokens.chars[tokens.start[link] + 1] == _CALLED else 0
