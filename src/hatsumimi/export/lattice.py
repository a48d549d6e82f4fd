"""kuromoji's tokenizer, so that an export can be tried without Java. A test holds it to Lucene's own output.

MeCab cannot stand in: it makes other unknown words, has no search mode, and lets a user entry lose.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hatsumimi.export.ipadic_tables import PLANE, Tables, tables
from hatsumimi.text.native import Array, helper, int64, kernel, subroutine

INSIDE = -1
"""In `Cut.words`: no token starts at this character."""

_USER_COST, _UNREACHED = -100_000, 1 << 60
_LONGEST_UNKNOWN = 1024
_REI, _WA, _NEWLINE = map(ord, "令和\n")
_MOST_NODES_A_PLACE = 4096
_LEFT, _RIGHT, _POS, _COST = range(4)
_CLASS, _PUNCTUATION, _GROUPS, _INVOKES = range(4)
_START, _END, _WORD, _ENTRY, _TOTAL, _PREVIOUS, _SAME_END = range(7)


class JoinedTexts(NamedTuple):
    chars: Array
    """Code points of all texts, with a newline after each."""
    starts: Array
    """Where each text starts, and the end."""


class UserEntries(NamedTuple):
    """A user dictionary, in code point order."""

    chars: Array
    starts: Array
    segment_starts: Array
    """For each of `chars`."""


class Cut(NamedTuple):
    texts: JoinedTexts
    words: Array
    """For each character, the row in `Tables.words` of the token that starts there, or `INSIDE`."""
    compounds: Array
    """For each text, whether search mode cut a long word, which it may then emit as well."""


class LatticeTokens(NamedTuple):
    starts: Array
    ends: Array
    words: Array
    pos: Array
    is_known: Array
    is_emitted: Array
    """Lucene discards a token that starts with punctuation, unless it is a user entry's."""
    first: Array
    """Each text's first token, and the number of tokens."""


def texts_of(strings: Sequence[str]) -> JoinedTexts:
    chars = np.frombuffer("\n".join([*strings, ""]).encode("utf-32-le", "surrogatepass"), np.uint32)
    return JoinedTexts(chars, np.cumsum([0, *(len(string) + 1 for string in strings)]))


def entries_of(surfaces: Sequence[str], segment_starts: Array | None = None) -> UserEntries:
    texts = texts_of(surfaces)
    return UserEntries(*texts, np.zeros(len(texts.chars), bool) if segment_starts is None else segment_starts)


NO_ENTRIES = entries_of([])


def cut(texts: JoinedTexts, entries: UserEntries = NO_ENTRIES, *, search: bool = True) -> Cut:
    return Cut(texts, *_cut(texts, entries, tables(), search))


def tokens(result: Cut) -> LatticeTokens:
    """Punctuation included, and the newline after each text."""
    starts = np.flatnonzero(result.words != INSIDE)
    words, ends = result.words[starts], np.append(starts[1:], len(result.words))[: len(starts)]
    first = np.searchsorted(starts, result.texts.starts)
    table = tables()
    is_emitted = ~_is_punctuation(result.texts.chars[starts]) | (words == table.user)
    return LatticeTokens(starts, ends, words, table.words[words, _POS], words < table.first_unknown, is_emitted, first)


def _is_punctuation(chars: Array) -> Array:
    return np.asarray(tables().characters[np.minimum(chars, PLANE - 1), _PUNCTUATION], bool)


@kernel
def occurrences(chars: Array, entries: UserEntries) -> Array:
    """Rows of place and entry, for every place where an entry's surface stands."""
    found, count = np.empty((_MOST_NODES_A_PLACE, 2), np.int32), 0
    matches = np.empty(_MOST_NODES_A_PLACE, np.int64)
    for place in range(len(chars)):
        if count + _MOST_NODES_A_PLACE > len(found):
            found = np.concatenate((found, found))
        for match in range(_entries_at(chars, place, entries, matches)):
            found[count, 0], found[count, 1] = place, matches[match]
            count += 1
    return found[:count].copy()


@helper
def _first_from(entries: UserEntries, low: int, high: int, depth: int, code: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        if entries.chars[entries.starts[middle] + depth] < code:
            low = middle + 1
        else:
            high = middle
    return low


@subroutine
def _entries_at(chars: Array, place: int, entries: UserEntries, matches: Array) -> int:
    low, high, depth, count = 0, len(entries.starts) - 1, 0, 0
    while low < high and chars[place + depth] != _NEWLINE:
        code = int64(chars[place + depth])
        low = _first_from(entries, low, high, depth, code)
        high = _first_from(entries, low, high, depth, code + 1)
        depth += 1
        if low < high and entries.starts[low + 1] - entries.starts[low] - 1 == depth:
            matches[count] = low
            count, low = count + 1, low + 1
    return count


@helper
def _step(trie: Array, base: int, code: int) -> int:
    """Follow a character's bytes; -1 if no word goes on with it."""
    more = 0 if code < 0x80 else 1 if code < 0x800 else 2 if code < PLANE else 3
    byte = code if more == 0 else (0xFF80 >> more & 0xFF) | code >> 6 * more
    while trie[base + byte + 1, 1] == base:
        base = int64(trie[base + byte + 1, 0])
        if more == 0:
            return base
        more -= 1
        byte = 0x80 | code >> 6 * more & 0x3F
    return -1


@helper
def _penalty(chars: Array, start: int, end: int) -> int:
    """What search mode holds against a long token."""
    kanji = start
    while kanji < end and (
        0x3400 <= chars[kanji] < 0xA000 or 0xF900 <= chars[kanji] < 0xFA6B or chars[kanji] == 0x3005
    ):
        kanji += 1
    return max(0, end - start - 2) * 3000 if kanji == end else max(0, end - start - 7) * 1700


@subroutine
def _connect(nodes: Array, node: int, before: int, since: int, table: Tables) -> None:
    """Join a node to the cheapest of the list from `before` that starts at `since` or later."""
    word, best = nodes[node, _WORD], _UNREACHED
    row = table.connections[table.words[word, _LEFT]]
    while before >= 0:
        total = nodes[before, _TOTAL] + row[table.words[nodes[before, _WORD], _RIGHT]]
        if total <= best and nodes[before, _START] >= since:
            best, nodes[node, _PREVIOUS] = total, before
        before = nodes[before, _SAME_END]
    nodes[node, _TOTAL] = best + (_USER_COST if nodes[node, _ENTRY] >= 0 else table.words[word, _COST])


@helper
def _propose(nodes: Array, count: int, end: int, first: int, last: int, entry: int) -> int:
    for word in range(first, last):
        nodes[count, _END], nodes[count, _WORD], nodes[count, _ENTRY] = end, word, entry
        count += 1
    return count


@subroutine
def _words_at(chars: Array, place: int, stop: int, table: Tables, nodes: Array, count: int) -> int:
    if chars[place] == _REI and chars[place + 1] == _WA:
        count = _propose(nodes, count, place + 2, table.first_unknown - 1, table.first_unknown, -1)
    base, end = int64(table.trie[0, 0]), place
    while end < stop:
        base, end = _step(table.trie, base, int64(chars[end])), end + 1
        if base < 0:
            break
        value = -table.trie[base, 0] - 1
        if table.trie[base, 1] == base and value >= 0:
            count = _propose(nodes, count, end, value >> 8, (value >> 8) + (value & 0xFF), -1)
    return count


@subroutine
def _unknown_at(chars: Array, place: int, stop: int, table: Tables, nodes: Array, count: int) -> int:
    own, end = table.characters[min(chars[place], PLANE - 1)], place + 1
    while own[_GROUPS] and end < min(stop, place + _LONGEST_UNKNOWN):
        other = table.characters[min(chars[end], PLANE - 1)]
        if other[_CLASS] != own[_CLASS] or other[_PUNCTUATION] != own[_PUNCTUATION]:
            break
        end += 1
    return _propose(nodes, count, end, table.unknown[own[_CLASS], 0], table.unknown[own[_CLASS], 1], -1)


@subroutine
def _decompound(chars: Array, nodes: Array, count: int, long: int, following: int, ending: Array, table: Tables) -> int:
    """The last node of the best path across a long token once all pay their penalties. It may be that token."""
    start, end, before = nodes[long, _START], nodes[long, _END], nodes[long, _PREVIOUS]
    nodes[before, _SAME_END], others = -1, nodes[before, _SAME_END]
    node = long
    while nodes[node - 1, _START] == start:
        node -= 1
    best, least = long, _UNREACHED
    while node < count and nodes[node, _START] < end:
        begin = nodes[node, _START]
        if nodes[node, _END] <= end:
            _connect(nodes, node, before if begin == start else ending[begin], -1 if begin == start else start, table)
            total = nodes[node, _TOTAL] + (_penalty(chars, begin, nodes[node, _END]) if nodes[node, _ENTRY] < 0 else 0)
            nodes[node, _TOTAL] = total
            if following >= 0:
                total += table.connections[table.words[following, _LEFT], table.words[nodes[node, _WORD], _RIGHT]]
            if nodes[node, _END] == end and total < least:
                best, least = node, total
        node += 1
    nodes[before, _SAME_END] = others
    return best if nodes[best, _START] != start else long


@kernel
def _cut(texts: JoinedTexts, entries: UserEntries, table: Tables, search: bool) -> tuple[Array, Array]:
    words, compounds = np.empty(len(texts.chars), np.int32), np.empty(len(texts.starts) - 1, np.bool_)
    nodes, matches = np.empty((2 * _MOST_NODES_A_PLACE, 7), np.int64), np.empty(_MOST_NODES_A_PLACE, np.int64)
    user, edge = table.user, table.user + 1
    for text in range(len(compounds)):
        offset = texts.starts[text]
        chars, stop = texts.chars[offset : texts.starts[text + 1]], texts.starts[text + 1] - offset - 1
        ending = np.empty(stop + 1, np.int64)
        for place in range(stop + 1):
            ending[place], words[offset + place] = -1, INSIDE
        nodes[0, _START], nodes[0, _WORD], nodes[0, _TOTAL], nodes[0, _SAME_END] = -1, edge, 0, -1
        ending[0], count = 0, 1
        for place in range(stop):
            if ending[place] < 0:
                continue
            if count + _MOST_NODES_A_PLACE > len(nodes):
                nodes = np.concatenate((nodes, nodes))
            first = count
            for match in range(_entries_at(chars, place, entries, matches)):
                size = entries.starts[matches[match] + 1] - entries.starts[matches[match]] - 1
                count = _propose(nodes, count, place + size, user, user + 1, matches[match])
            if count == first:
                count = _words_at(chars, place, stop, table, nodes, count)
            if count == first or table.characters[min(chars[place], PLANE - 1), _INVOKES]:
                count = _unknown_at(chars, place, stop, table, nodes, count)
            for node in range(first, count):
                nodes[node, _START], nodes[node, _SAME_END] = place, ending[nodes[node, _END]]
                ending[nodes[node, _END]] = node
                _connect(nodes, node, ending[place], -1, table)
        nodes[count, _WORD], nodes[count, _ENTRY] = edge, -1
        _connect(nodes, count, ending[stop], -1, table)
        node, following, settled = nodes[count, _PREVIOUS], -1, stop
        words[offset + stop], compounds[text] = edge, False
        while node > 0:
            start, end = nodes[node, _START], nodes[node, _END]
            if search and end <= settled and nodes[node, _ENTRY] < 0 and _penalty(chars, start, end):
                node, settled = _decompound(chars, nodes, count, node, following, ending, table), start
                compounds[text] |= nodes[node, _START] != start
                start = nodes[node, _START]
            following = nodes[node, _WORD]
            words[offset + start] = following
            entry = nodes[node, _ENTRY]
            if entry >= 0:
                for inner in range(1, end - start):
                    if entries.segment_starts[entries.starts[entry] + inner]:
                        words[offset + start + inner] = user
            node = nodes[node, _PREVIOUS]
    return words, compounds
