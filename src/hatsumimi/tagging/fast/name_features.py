"""What the classifier sees of a name, without its context."""

import numpy as np

from hatsumimi.tagging.fast.expert_input import ExpertInput, hypernym_rule, set_feature
from hatsumimi.tagging.words import ROWS
from hatsumimi.text import pos
from hatsumimi.text.arrays import Ints1d
from hatsumimi.text.characters import Characters
from hatsumimi.text.keys import combine
from hatsumimi.text.morphemes import Morphemes, script_of
from hatsumimi.text.native import int64, subroutine
from hatsumimi.text.spans import TokenSpans
from hatsumimi.text.table import Table

TOPIC_WORDS = 6
ROLES = 2
_FIRST_ROLE, _HEAD_ROLE = range(ROLES)

FEATURES = 14
# Trained weights depend on this order. A rule is a token's seed rule.
(
    LAST_CHAR,
    LAST_TWO_CHARS,
    LAST_THREE_CHARS,
    FIRST_CHAR,
    FIRST_TWO_CHARS,
    HEAD_TOKEN,
    FIRST_TOKEN,
    SCRIPTS_AND_LENGTH,
    POS_AT_ENDS,
    HEAD_RULE,
    FIRST_RULE,
    TOKENS_AND_FREQUENCY,
    MIDDLE_TWO_CHARS,
    TOKEN_BESIDE_HEAD,
) = range(FEATURES)


@subroutine
def read_name(
    tokens: Morphemes,
    word_ids: Ints1d,
    whole: int,
    hypernyms: Table,
    table: Characters,
    spans: TokenSpans,
    span: int,
    found: ExpertInput,
) -> None:
    """Fill in a span's row. `whole` is the word id of the whole name, or 0."""
    first, last = int64(spans.first[span]), int64(spans.stop[span] - 1)
    start, end, chars = int64(spans.start[span]), int64(spans.end[span]), tokens.chars
    # What a name is stands before its year or version, and before whatever follows that: 星見博2031春.
    head = last
    for token in range(last, max(first, last - 4), -1):
        if tokens.pos[token] == pos.NUMBER or (tokens.pos[token] == pos.SYMBOL and token == head):
            head = token - 1
    found.words[span, _FIRST_ROLE] = (whole or word_ids[first]) % ROWS
    found.words[span, _HEAD_ROLE] = (whole or word_ids[head]) % ROWS
    for token in range(first, min(last + 1, first + TOPIC_WORDS)):
        found.topic[span, token - first] = word_ids[token] % ROWS
        found.weights[span, token - first] = 1.0 if word_ids[token] else 0.0

    scripts = 0
    for at in range(start, end):
        scripts |= 1 << script_of(chars[at], table.script)
    initial, second = int64(chars[start]), int64(chars[min(start + 1, end - 1)])
    final, next_to_last = int64(chars[end - 1]), int64(chars[max(end - 2, start)])
    third_last, middle = int64(chars[max(end - 3, start)]), (start + end - 1) // 2
    head_rule = hypernym_rule(tokens, hypernyms, table.folded, head, first)
    first_rule = hypernym_rule(tokens, hypernyms, table.folded, first, first)
    beside_head = last if head < last else max(last - 1, first)

    ids = found.ids[span]
    set_feature(ids, LAST_CHAR, final, min(end - start, 3))
    set_feature(ids, LAST_TWO_CHARS, final, next_to_last)
    set_feature(ids, LAST_THREE_CHARS, combine(np.uint64(final), next_to_last), third_last)
    set_feature(ids, FIRST_CHAR, initial, 0)
    set_feature(ids, FIRST_TWO_CHARS, initial, second)
    set_feature(ids, HEAD_TOKEN, tokens.key[head], 0)
    set_feature(ids, FIRST_TOKEN, tokens.key[first], 0)
    set_feature(ids, SCRIPTS_AND_LENGTH, scripts, min(end - start, 10))
    set_feature(ids, POS_AT_ENDS, int64(tokens.pos[first]), int64(tokens.pos[last]))
    set_feature(ids, HEAD_RULE, head_rule, min(head - first, 2))
    set_feature(ids, FIRST_RULE, first_rule, min(last - first, 1))
    set_feature(ids, TOKENS_AND_FREQUENCY, min(last - first, 6), whole // ROWS + 1 if whole else 0)
    set_feature(ids, MIDDLE_TWO_CHARS, int64(chars[middle]), int64(chars[min(middle + 1, end - 1)]))
    set_feature(ids, TOKEN_BESIDE_HEAD, tokens.key[beside_head], min(last - first, 1))
