"""The span finder: embeddings, a convolution and a small BiLSTM under a CRF.

It gives every plausible span with the probability of each coarse type, so that later stages can weigh doubtful ones.
"""

from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.fast.engine.lanes import WIDTH, add, exp, fill, load, multiply, store
from hatsumimi.tagging.fast.engine.layers import LINEAR, RECTIFIED, TILE, Dense, bidirectional_lstm, dense
from hatsumimi.tagging.fast.lattice import BEGIN, CLOSED, END, INSIDE, LABELS, SINGLE, STATES, forward_backward
from hatsumimi.tagging.fast.token_features import SLOTS, token_features
from hatsumimi.tagging.protocols import LEAST_PROBABILITY, TYPE_COUNT, Lexicon, SpanCandidates, Tokens
from hatsumimi.text import pos
from hatsumimi.text.arrays import Bytes1d, Doubles1d, Doubles2d, Fixed2d, Fixed4d, Floats2d, Ints1d, Ints2d, Quantised2d
from hatsumimi.text.characters import characters
from hatsumimi.text.morphemes import AFTER_NEWLINE, AFTER_SENTENCE, Morphemes
from hatsumimi.text.native import int64, kernel, prefetch, subroutine

_LONGEST_SENTENCE = 256
# Spans that begin at one token exclude each other, which bounds their number.
_MOST_CANDIDATES_PER_TOKEN = int(1 / LEAST_PROBABILITY) + 1
_KEPT_PER_TOKEN = 3


class SpanNetwork(NamedTuple):
    embeddings: Quantised2d
    """(row, dimension); `token_features` gives the rows."""
    embedding_scale: float
    convolution: Dense
    gates: Dense
    recurrent: Fixed4d
    hidden: Dense
    output: Dense

    def candidates(self, tokens: Tokens, lexicon: Lexicon) -> SpanCandidates:
        morphemes = tokens.morphemes
        matches = lexicon.matches(morphemes)
        features = token_features(morphemes, tokens.word_ids, matches, lexicon.first_typed_kind, characters().script)
        return find_candidates(self, morphemes, features)


def find_candidates(network: SpanNetwork, morphemes: Morphemes, features: Ints2d) -> SpanCandidates:
    return SpanCandidates(*_find(network, features, sentence_starts(morphemes.gap, morphemes.pos)))


@kernel
def sentence_starts(gap: Bytes1d, pos_ids: Bytes1d) -> Ints1d:
    """Where the network starts afresh, and the end. A full stop may belong to a name: 「君の名は。」, 娘。の."""
    starts = np.empty(len(gap) + 1, np.int32)
    count = 0
    for token in range(len(gap)):
        continues = pos_ids[token] == pos.CLOSING_BRACKET or pos.FIRST_PARTICLE <= pos_ids[token] <= pos.LAST_PARTICLE
        if gap[token] == AFTER_NEWLINE or (gap[token] == AFTER_SENTENCE and not continues):
            is_start = True
        else:
            length = token - starts[count - 1]
            is_start = length == _LONGEST_SENTENCE or (length > _LONGEST_SENTENCE // 2 and pos_ids[token] == pos.COMMA)
        if is_start:
            starts[count] = token
            count += 1
    starts[count] = len(gap)
    return starts[: count + 1]


@subroutine
def _embed(network: SpanNetwork, features: Ints2d, first: int, length: int, embedded: Fixed2d) -> None:
    """Row 0 and the row after the last token stay empty, as the convolution's padding."""
    width = embedded.shape[1]
    for token in range(first, first + length):
        for slot in range(SLOTS):
            prefetch(network.embeddings, features[token, slot] * width)
    for column in range(0, width, WIDTH):
        for token in range(length):
            total = fill(0)
            for slot in range(SLOTS):
                total = add(total, load(network.embeddings, features[first + token, slot] * width + column))
            store(embedded, (token + 1) * width + column, multiply(total, fill(network.embedding_scale)))
        store(embedded, column, fill(0))
        store(embedded, (length + 1) * width + column, fill(0))


@subroutine
def _add_own_embedding(embedded: Fixed2d, length: int, encoded: Fixed2d) -> None:
    for token in range(length):
        for column in range(0, embedded.shape[1], WIDTH):
            at = token * encoded.shape[1] + column
            store(encoded, at, add(load(encoded, at), load(embedded, (token + 1) * embedded.shape[1] + column)))


@subroutine
def _collect(
    odds: Floats2d,
    before: Doubles2d,
    after: Doubles2d,
    scale: Doubles1d,
    length: int,
    spans: Ints2d,
    types: Floats2d,
    count: int,
) -> int:
    """Append a sentence's plausible spans, and return the new count. The last row of `types` is scratch."""
    opened = len(types) - 1
    for first in range(length):
        for last in range(first, length):
            closed_total = open_total = 0.0
            for kind in range(TYPE_COUNT):
                weight = (before[first, CLOSED] if last == first else types[opened, kind]) * scale[last]
                closing, going_on = (SINGLE, BEGIN) if last == first else (END, INSIDE)
                types[count, kind] = weight * odds[last, closing + kind] * after[last + 1, CLOSED]
                types[opened, kind] = weight * odds[last, going_on + kind]
                closed_total += types[count, kind]
                open_total += types[opened, kind] * after[last + 1, kind]
            if closed_total >= LEAST_PROBABILITY:
                spans[count, 0], spans[count, 1] = first, last + 1
                count += 1
            if open_total < LEAST_PROBABILITY:
                break
    return count


@kernel
def _find(network: SpanNetwork, features: Ints2d, starts: Ints1d) -> tuple[Ints1d, Ints1d, Floats2d]:
    width, units = network.embeddings.shape[1], len(network.gates.bias) // 8
    rows = min(len(features), _LONGEST_SENTENCE) + TILE + 2
    embedded = np.zeros((rows, width), np.int16)
    encoded = np.zeros((rows, width + 2 * units), np.int16)
    gates, cells = np.empty((rows, 8 * units), np.float32), np.empty((2, units), np.float32)
    hidden = np.empty((rows, len(network.hidden.bias)), np.int16)
    odds = np.empty((rows, LABELS), np.float32)
    before, after = np.empty((rows, STATES), np.float64), np.empty((rows, STATES), np.float64)
    scale = np.empty(rows, np.float64)
    room = len(features) * _KEPT_PER_TOKEN + rows * _MOST_CANDIDATES_PER_TOKEN
    spans, types = np.empty((room, 2), np.int32), np.empty((room + 1, TYPE_COUNT), np.float32)
    count = int64(0)
    for sentence in range(len(starts) - 1):
        first, length = int64(starts[sentence]), int64(starts[sentence + 1] - starts[sentence])
        _embed(network, features, first, length, embedded)
        dense(network.convolution, embedded, length, encoded, RECTIFIED)
        _add_own_embedding(embedded, length, encoded)
        dense(network.gates, encoded, length, gates, LINEAR)
        bidirectional_lstm(network.recurrent, gates, length, encoded, width, cells)
        dense(network.hidden, encoded, length, hidden, RECTIFIED)
        dense(network.output, hidden, length, odds, LINEAR)
        for token in range(length):
            store(odds, token * LABELS, exp(load(odds, token * LABELS)))
        forward_backward(odds, length, before, after, scale)
        end = min(_collect(odds, before, after, scale, length, spans, types, count), count + length * _KEPT_PER_TOKEN)
        for span in range(count, end):
            spans[span, 0] += first
            spans[span, 1] += first
        count = end
    return spans[:count, 0].copy(), spans[:count, 1].copy(), types[:count]
