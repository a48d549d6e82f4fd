"""The posts and mentions of some days, as arrays. SQLite prints a column far faster than Python fetches its rows."""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hatsumimi.kb import posts, queries
from hatsumimi.kb.database import GIVEN, to_json
from hatsumimi.kb.entry_reader import SPELLINGS_WITH_HEADS
from hatsumimi.kb.posts import State
from hatsumimi.kb.records import UNTYPED
from hatsumimi.kb.trend import day_number, start_of
from hatsumimi.records import Post

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]

_CATEGORY_BITS, _CHECK_BITS = 12, 24
_POSTS_IN = "posts WHERE state = ? AND seconds >= ? AND seconds < ?"
_SECONDS_OF_NOVELTY = 28 * 86_400
_LONGEST_GAP, _LONGEST_RUN = 16, 1 << 20
"""Of ids: a shorter gap is read through, and a longer run would make too long a string."""


class Posts(NamedTuple):
    """Parallel arrays, by ascending id."""

    id: Ints
    step: Ints
    weight: Ints
    is_readable: Bools


class Mentions(NamedTuple):
    post: Ints
    """A place in `Posts`."""
    hash: Ints
    category: Ints


class EntryFacts(NamedTuple):
    id: int
    name: str
    category: str
    is_watched: bool
    has_emerged: bool


class Facts:
    """Queries within one transaction. A day is an ordinal, as in `schema.sql`."""

    def __init__(self, sql: sqlite3.Connection) -> None:
        self._sql = sql

    def latest_day(self) -> int | None:
        """That of the latest post with a time, so that a stray row without one does not make it today."""
        latest = "SELECT seconds FROM posts WHERE state = ? AND zone IS NOT NULL ORDER BY seconds DESC LIMIT 1"
        for query in latest, "SELECT max(seconds) FROM posts WHERE state = ?":
            if times := [time for state in State for (time,) in self._sql.execute(query, (state,)) if time]:
                return day_number(max(times))
        return queries.latest_day(self._sql)

    def posts(self, edges: Sequence[int]) -> Posts:
        """Those from the first day up to the last. A post's step is the number of the edge that it follows."""
        spans = [(state, first, stop) for first, stop in pairwise(map(_start_of, edges)) for state in State]
        parts = [self._columns(["id"], _POSTS_IN, *span)[0] for span in spans]
        ids = np.concatenate(parts)
        order = np.argsort(ids, kind="stable")
        steps, states = np.divmod(np.repeat(np.arange(len(spans)), [*map(len, parts)])[order], len(State))
        ids, weights = ids[order], np.ones_like(ids)
        folded, its_weights = self._columns(["id", "weight"], _POSTS_IN, State.FOLDED, spans[0][1], spans[-1][2])
        weights[ids.searchsorted(folded)] = its_weights
        return Posts(ids, steps, weights, states == State.READABLE)

    def mentions(self, among: Posts) -> Mentions:
        """What the tagger found. That of posts without their text is kept among the uses."""
        kept, gone = np.flatnonzero(among.is_readable), np.flatnonzero(~among.is_readable)
        parts = [*self._rows_of("mentions", among, kept, 0), *self._rows_of("uses", among, gone, 0)]
        return _joined(parts)

    def uses(self, among: Posts, places: Ints) -> Mentions:
        """Where some posts use an entry's spelling, not as ordinary text."""
        return _joined([*self._rows_of("uses", among, places, UNTYPED)])

    def posts_using(self, hashes: Ints) -> Ints:
        source = f"uses WHERE hash {GIVEN} AND category >= {UNTYPED}"
        return self._columns(["post"], source, to_json(hashes.tolist()))[0]

    def spelling_owners(self) -> list[Ints]:
        """The hashes of all entries' spellings, and the entries that they lead to, rejected or not."""
        return self._columns(["hash", "head.id"], f"{SPELLINGS_WITH_HEADS} WHERE hash IS NOT NULL AND NOT retired")

    def entry_days(self, first: int, stop: int) -> list[Ints]:
        """Entries, days and their numbers of posts."""
        return self._columns(["entry", "day", "count"], "days WHERE day >= ? AND day < ?", first, stop)

    def entries(self, ids: Sequence[int], first: int, stop: int) -> list[EntryFacts]:
        """Those entries and all watched ones, unless rejected.

        A new name emerged with its first post, and again with its report if that came soon after.
        """
        is_new_name = "NOT is_term AND coalesce(novelty = 'emerging', id IN (SELECT entry FROM reports))"
        first_seen = "coalesce(strftime('%s', first_seen) + 0, entered)"
        query = f"""
            SELECT id, name, json_extract(categories, '$[0]'), about IS NOT NULL,
                {is_new_name} AND ({first_seen} >= ?2 AND {first_seen} < ?3
                    OR entered >= ?2 AND entered < ?3 AND {first_seen} >= entered - {_SECONDS_OF_NOVELTY})
            FROM entries WHERE status != 'rejected' AND id IN (
                SELECT value FROM json_each(?1) UNION SELECT id FROM entries WHERE about NOTNULL AND merged_into ISNULL)
            ORDER BY id"""
        rows = self._sql.execute(query, (to_json(ids), _start_of(first), _start_of(stop)))
        return [EntryFacts(id, name, key, bool(watched), bool(emerged)) for id, name, key, watched, emerged in rows]

    def spellings(self, entries: Sequence[int]) -> dict[int, list[str]]:
        return queries.spellings_of(self._sql, entries)

    def first_posts(self, entries: Sequence[int]) -> dict[int, Post]:
        """Each entry's earliest post whose text is kept."""
        query = """SELECT coalesce(merged_into, own.id), post, min(seconds)
                   FROM entries own CROSS JOIN evidence ON entry = own.id CROSS JOIN posts ON posts.id = post
                   WHERE coalesce(merged_into, own.id)"""
        firsts = self._sql.execute(f"{query} {GIVEN} GROUP BY 1", (to_json(entries),)).fetchall()
        stored = self.read([post for _, post, _ in firsts])
        return {entry: stored[post] for entry, post, _ in firsts if post in stored}

    def read(self, ids: Collection[int]) -> dict[int, Post]:
        return posts.by_id(self._sql, ids)

    def names(self, ids: Ints, hashes: Ints) -> list[str]:
        """How each readable post writes the mention with that hash. Only posts hold names, so that erasure is whole."""
        mask = (1 << _CHECK_BITS) - 1
        query = f"""SELECT key, text, start, stop FROM json_each(?)
                    CROSS JOIN mentions ON mentions.post = value >> {_CHECK_BITS} AND hash & {mask} = value & {mask}
                    CROSS JOIN texts ON texts.post = mentions.post"""
        order, names = np.argsort(ids), np.full(len(ids), "", object)
        in_order = names.tolist()
        wanted = (ids << _CHECK_BITS | hashes & mask)[order]
        for place, text, start, stop in self._sql.execute(query, (to_json(wanted.tolist()),)):
            in_order[place] = text[start:stop]
        names[order] = in_order
        return list(names)

    def _rows_of(self, table: str, among: Posts, places: Ints, least_category: int) -> Iterator[Mentions]:
        ids = among.id[places]
        columns = [f"(post - ?2 << {_CATEGORY_BITS}) + category - {least_category}", "hash"]
        source = f"""json_each(?1) CROSS JOIN {table}
            ON post BETWEEN json_extract(value, '$[0]') AND json_extract(value, '$[1]')"""
        source += f" WHERE category >= {least_category}" * (table == "uses")
        cuts = np.flatnonzero(np.diff(ids // _LONGEST_RUN, prepend=-1, append=-1)).tolist()
        for first, stop in pairwise(cuts):
            some, base = ids[first:stop], int(ids[first])
            ends = np.flatnonzero(np.diff(some) > _LONGEST_GAP)
            runs = np.column_stack([some[np.append(0, ends + 1)], some[np.append(ends, -1)]])
            packed, hashes = self._columns(columns, source, to_json(runs.tolist()), base)
            place_of = np.full(some[-1] - base + 1, -1)
            place_of[some - base] = places[first:stop]
            post, category = place_of[packed >> _CATEGORY_BITS], packed & (1 << _CATEGORY_BITS) - 1
            is_wanted = post >= 0
            yield Mentions(post[is_wanted], hashes[is_wanted], category[is_wanted] + least_category)

    def _columns(self, columns: Sequence[str], source: str, *values: Any) -> list[Ints]:
        printed = ", ".join(f"group_concat({column})" for column in columns)
        row = self._sql.execute(f"SELECT {printed} FROM {source}", values).fetchone()
        return [np.fromstring(text or "", np.int64, sep=",") for text in row]


def _joined(parts: Sequence[Mentions]) -> Mentions:
    none = [np.zeros(0, np.int64)] * len(Mentions._fields)
    return Mentions(*map(np.concatenate, zip(none, *parts, strict=True)))


def _start_of(day: int) -> float:
    """For any ordinal, even one that `date` cannot hold."""
    return start_of(date.min) + (day - 1) * 86_400
