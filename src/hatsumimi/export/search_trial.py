"""Trying kuromoji entries on text: which of them make a search find more, and which make any search find less.

A phrase query finds a place in a text if both are cut alike. An entry has no cost and always wins, so the only way to
keep one from doing harm is to leave it out.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hatsumimi.export import lattice
from hatsumimi.export.ipadic_tables import tables
from hatsumimi.export.lattice import INSIDE, Cut, JoinedTexts, LatticeTokens, UserEntries
from hatsumimi.export.segments import is_telling
from hatsumimi.export.words import Track
from hatsumimi.text.native import Array, kernel

_BATCH_CHARS = 2_000_000
_REACH = 3
"""An entry also changes how this many characters beside it are cut."""


class Verdicts(NamedTuple):
    is_kept: Array
    harms: dict[int, str]
    """By candidate, a passage in which it breaks a word or hides a name."""


def try_entries(
    candidates: UserEntries, is_wanted: Array, queries: UserEntries, texts: Sequence[str], track: Track
) -> Verdicts:
    """Drop those that harm, and those that neither help nor are wanted, until the rest do no harm together.

    An entry helps if its own query finds a place that it missed.
    """
    helps, is_active = np.zeros(len(is_wanted), bool), np.ones(len(is_wanted), bool)
    harms: dict[int, str] = {}
    query_texts = JoinedTexts(queries.chars, queries.starts)
    queries_before = lattice.cut(query_texts).words != INSIDE
    doubtful, is_first = texts, True
    while doubtful:
        numbers = np.flatnonzero(is_active)
        entries = _some(candidates, is_active)
        queries_after = lattice.cut(query_texts, entries).words != INSIDE
        for batch in track(list(batches_of(doubtful)), "trying entries", len(numbers)):
            helping, harming = _judge(lattice.texts_of(batch), entries, queries, queries_before, queries_after)
            helps[numbers[helping]] = True
            harms.update({int(numbers[entry]): passage for entry, passage in harming.items()})
        is_dropped = np.zeros_like(is_active)
        is_dropped[list(harms)] = True
        if not (is_first and harms):  # A harmful entry may have hidden a helpful one.
            is_dropped |= ~(is_wanted | helps)
        is_dropped &= is_active
        is_active &= ~is_dropped
        doubtful = texts if is_first and harms else _holding(texts, _some(candidates, is_dropped))
        is_first = False
    return Verdicts(is_active, harms)


def _some(entries: UserEntries, is_kept: Array) -> UserEntries:
    sizes = np.diff(entries.starts)
    kept = np.repeat(is_kept, sizes)
    return UserEntries(entries.chars[kept], np.append(0, np.cumsum(sizes[is_kept])), entries.segment_starts[kept])


def batches_of(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    start = size = 0
    for end, text in enumerate(texts, 1):
        size += len(text)
        if size >= _BATCH_CHARS or end == len(texts):
            yield texts[start:end]
            start, size = end, 0


def _holding(texts: Sequence[str], entries: UserEntries) -> list[str]:
    holding = []
    for batch in batches_of(texts) if len(entries.chars) else ():
        chars, starts = lattice.texts_of(batch)
        rows = np.searchsorted(starts, lattice.occurrences(chars, entries)[:, 0], "right") - 1
        holding += [batch[row] for row in np.unique(rows).tolist()]
    return holding


def _judge(
    texts: JoinedTexts, entries: UserEntries, queries: UserEntries, queries_before: Array, queries_after: Array
) -> tuple[Array, dict[int, str]]:
    before, after = lattice.cut(texts), lattice.cut(texts, entries)
    asked = lattice.occurrences(texts.chars, queries)
    was_found = _is_cut_alike(asked, before.words != INSIDE, queries.starts, queries_before)
    is_found = _is_cut_alike(asked, after.words != INSIDE, queries.starts, queries_after)
    asked_ends = asked[:, 0] + np.diff(queries.starts)[asked[:, 1]] - 1

    places, numbers = lattice.occurrences(texts.chars, entries).T
    ends = places + np.diff(entries.starts)[numbers] - 1
    has_won = (after.words[places] == tables().user) & (after.words[ends] != INSIDE)
    places, ends, numbers = places[has_won], ends[has_won], numbers[has_won]

    size = len(texts.chars)
    gained, lost = is_found & ~was_found, was_found & ~is_found
    helping = np.isin(places * np.int64(size) + ends, asked[gained, 0] * np.int64(size) + asked_ends[gained])
    is_harmed = _covered(asked[lost, 0], asked_ends[lost], size) | _broken_words(before, after)

    def holds_harm(harm: Array, reach: int) -> Array:
        before = np.append(0, np.cumsum(harm))
        return np.asarray(before[np.minimum(ends + reach, size)] > before[np.maximum(places - reach, 0)])

    # A neighbour is blamed only for harm that has no entry in it or beside it to answer for it.
    touches = holds_harm(is_harmed, 0)
    answered = _covered(np.maximum(places[touches] - _REACH, 0), np.minimum(ends[touches] + _REACH, size), size)
    harming = np.flatnonzero(touches | holds_harm(is_harmed & ~answered, _REACH))
    passages = {int(numbers[at]): _passage(texts.chars, places[at], ends[at]) for at in harming[::-1]}
    return numbers[helping], passages


def _passage(chars: Array, start: int, end: int) -> str:
    def text(first: int, last: int) -> str:
        return str(chars[max(first, 0) : last].tobytes().decode("utf-32-le", "replace"))

    return text(start - _REACH, start).rpartition("\n")[2] + text(start, end + _REACH).partition("\n")[0]


def _broken_words(before: Cut, after: Cut) -> Array:
    """The characters of known words that are no longer tokens, and of scraps left of a longer katakana word."""
    old, new, chars = lattice.tokens(before), lattice.tokens(after), before.texts.chars
    is_lost = is_telling(old, chars) & ~_is_token(old, after)
    is_katakana = (chars[new.starts] >= ord("ァ")) & (chars[new.starts] <= ord("ー")) & new.is_emitted
    is_scrap = is_katakana & (new.words != tables().user) & (~new.is_known | (new.ends - new.starts < 3))
    is_scrap &= ~_is_token(new, before)
    starts, ends = (
        np.append(old.starts[is_lost], new.starts[is_scrap] - 1),
        np.append(old.ends[is_lost], new.ends[is_scrap] + 1),
    )
    return _covered(np.maximum(starts, 0), np.minimum(ends, len(chars)), len(chars))


def _is_token(tokens: LatticeTokens, other: Cut) -> Array:
    is_start = np.append(other.words != INSIDE, True)
    started = np.cumsum(is_start)
    return np.asarray(
        is_start[tokens.starts] & is_start[tokens.ends] & (started[tokens.ends] == started[tokens.starts] + 1)
    )


def _covered(starts: Array, ends: Array, size: int) -> Array:
    return np.asarray(
        np.cumsum(np.bincount(starts, minlength=size + 1) - np.bincount(ends, minlength=size + 1))[:size] > 0
    )


@kernel
def _is_cut_alike(found: Array, text_cuts: Array, query_starts: Array, query_cuts: Array) -> Array:
    is_alike = np.empty(len(found), np.bool_)
    for row in range(len(found)):
        place, at, stop = found[row, 0], query_starts[found[row, 1]], query_starts[found[row, 1] + 1]
        while at < stop and text_cuts[place] == query_cuts[at]:
            place, at = place + 1, at + 1
        is_alike[row] = at == stop
    return is_alike
