"""What is derived from the posts' uses: each entry's counts, days, first sighting and evidence."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Any

from msgspec.json import decode

from hatsumimi.categories import OTHER, Categories, Category, default_categories
from hatsumimi.kb.database import GIVEN, meta, to_json
from hatsumimi.kb.posts import State, time_from
from hatsumimi.kb.records import ORDINARY, UNTYPED
from hatsumimi.kb.trend import add_heat, day_number

FIRST_EVIDENCE = LATEST_EVIDENCE = 5

_ENTRIES_AT_A_TIME, _USES_AT_A_TIME = 5000, 20_000
_OWNERS = "spellings CROSS JOIN entries own ON own.id = entry"
# A boundary that was trimmed still vouches for the posts that can no longer be searched.
_USES = f"""
    WITH owners AS MATERIALIZED (
        SELECT DISTINCT hash, entry, coalesce(merged_into, entry) AS head, retired, is_plain
        FROM {{}} CROSS JOIN {_OWNERS}
        WHERE {{}} AND (NOT retired OR instr(key, (SELECT key FROM spellings WHERE spelling = own.name))))
    SELECT head, post, seconds, zone, weight, counted_before, state, entry, category, is_plain
    FROM owners CROSS JOIN uses USING (hash) CROSS JOIN posts ON id = post
    WHERE post > ?1 AND (NOT retired OR state != {State.READABLE}) ORDER BY head, post"""
_USES_OF_POSTS = _USES.format("(SELECT DISTINCT hash AS used FROM uses NOT INDEXED WHERE post > ?1)", "hash = used")
_USES_OF_ENTRIES = _USES.format("(SELECT value FROM json_each(?2))", "entry = value")
_COUNTED_BEFORE = itemgetter(5)


def add_posts(sql: sqlite3.Connection, after: int) -> None:
    """Add the posts that arrived after one to their entries."""
    _add(sql, sql.execute(_USES_OF_POSTS, (after,)))


def recount(sql: sqlite3.Connection, entries: Collection[int]) -> None:
    """Derive all afresh for some entries, with those that they are merged with."""
    query = f"SELECT DISTINCT coalesce(merged_into, id) FROM entries WHERE id {GIVEN}"
    heads = [head for (head,) in sql.execute(query, (to_json(list(entries)),))]
    for first in range(0, len(heads), _ENTRIES_AT_A_TIME):
        some = to_json(heads[first : first + _ENTRIES_AT_A_TIME])
        query = f"SELECT json_group_array(id) FROM entries WHERE id {GIVEN} OR merged_into {GIVEN}"
        (members,) = sql.execute(query, (some, some)).fetchone()
        sql.execute(f"DELETE FROM days WHERE entry {GIVEN}", (members,))
        sql.execute(
            f"DELETE FROM evidence WHERE entry {GIVEN} AND NOT (entry IN (SELECT entry FROM format_1_entries)"
            " AND (SELECT counted_before FROM posts WHERE id = post))",
            (members,),
        )
        sql.execute(
            "UPDATE entries SET count = 0, ordinary_count = 0, heat = NULL, first_seen = NULL"
            f" WHERE id {GIVEN} AND count + ordinary_count",
            (members,),
        )
        _start_from_format_1(sql, members)
        _add(sql, sql.execute(_USES_OF_ENTRIES, (0, members)))


def entries_in(sql: sqlite3.Connection, posts: Collection[int]) -> set[int]:
    """The entries that count or show any of some posts."""
    query = f"""SELECT entry FROM uses CROSS JOIN spellings USING (hash) WHERE post {GIVEN}
                UNION SELECT entry FROM evidence WHERE post {GIVEN}"""
    return {entry for (entry,) in sql.execute(query, [to_json(list(posts))] * 2)}


class _Totals:
    """What some posts add to one entry."""

    def __init__(self) -> None:
        self.days: defaultdict[tuple[int, str], int] = defaultdict(int)
        self.ordinary_count = 0
        self.times: list[datetime] = []


_Evidence = defaultdict[int, list[tuple[float, int]]]
"""Posts, as (seconds, id), by the entry whose spelling they use."""


def _add(sql: sqlite3.Connection, uses: sqlite3.Cursor) -> None:
    """Entries are read and written many at a time, since a statement costs more than an entry's few rows."""
    categories = Categories(decode(meta(sql, "categories"), type=list[Category]) or default_categories())
    query = f"""SELECT id, old_senses, categories, reasons, about IS NOT NULL, EXISTS (
                    SELECT 1 FROM entries own CROSS JOIN format_1_entries ON entry = own.id
                    WHERE own.id = head.id OR own.merged_into = head.id) FROM entries head WHERE id {GIVEN}"""
    for uses_of in _by_head(uses):
        totals: dict[int, _Totals] = {}
        evidence: _Evidence = defaultdict(list)
        for head, old_senses, its_senses, reasons, is_watched, is_from_format_1 in sql.execute(
            query, (to_json([*uses_of]),)
        ):
            senses = decode(its_senses)
            rules = _old_sense_rules(categories, [key for key in decode(old_senses) if key not in senses])
            if not is_watched and (senses[0] == OTHER or "term" in decode(reasons)):
                rules[ORDINARY, True] = UNTYPED  # It is the ordinary word that is meant.
            its_uses = [use for use in uses_of[head] if not _COUNTED_BEFORE(use)] if is_from_format_1 else uses_of[head]
            totals[head] = _count(its_uses, rules, categories.keys, evidence)
        _store(sql, totals)
        _add_evidence(sql, evidence)


def _by_head(uses: Iterable[Any]) -> Iterator[dict[int, list[Any]]]:
    uses_of, size = {}, 0
    for head, its_uses in groupby(uses, itemgetter(0)):
        uses_of[head] = list(its_uses)
        if (size := size + len(uses_of[head])) >= _USES_AT_A_TIME:
            yield uses_of
            uses_of, size = {}, 0
    if uses_of:
        yield uses_of


def _count(uses: list[Any], rules: dict[tuple[int, bool], int], keys: Sequence[str], evidence: _Evidence) -> _Totals:
    """A post counts once, in the highest sense of its uses."""
    posts: dict[int, tuple[int, float, int | None, int]] = {}
    for _, post, seconds, zone, weight, _, state, entry, sense, is_plain in uses:
        sense = rules.get((sense, is_plain), sense) if rules else sense
        if post not in posts or sense > posts[post][0]:
            posts[post] = sense, seconds, zone, weight
        if state == State.READABLE and sense != ORDINARY:
            evidence[entry].append((seconds, post))
    totals, first = _Totals(), None
    for sense, seconds, zone, weight in posts.values():
        if sense == ORDINARY:
            totals.ordinary_count += weight
            continue
        totals.days[day_number(seconds), "" if sense == UNTYPED else keys[sense]] += weight
        if zone is not None and (first is None or seconds < first[0]):
            first = seconds, zone
    if first and (time := time_from(*first)):
        totals.times.append(time)
    return totals


def _store(sql: sqlite3.Connection, totals: Mapping[int, _Totals]) -> None:
    sql.executemany(
        "INSERT INTO days VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count",
        [(head, *day, count) for head, total in totals.items() for day, count in total.days.items()],
    )
    rows = []
    query = f"SELECT id, heat, first_seen FROM entries WHERE id {GIVEN}"
    for head, heat, first_seen in sql.execute(query, (to_json([*totals]),)):
        total = totals[head]
        earliest = min([datetime.fromisoformat(first_seen), *total.times] if first_seen else total.times, default=None)
        heat = add_heat(heat, [(day, count) for (day, _), count in total.days.items()])
        rows.append((sum(total.days.values()), total.ordinary_count, heat, earliest and earliest.isoformat(), head))
    sql.executemany(
        "UPDATE entries SET count = count + ?, ordinary_count = ordinary_count + ?, heat = ?, first_seen = ?"
        " WHERE id = ?",
        rows,
    )


def _old_sense_rules(categories: Categories, old_senses: Iterable[str]) -> dict[tuple[int, bool], int]:
    """What a use in an old sense counts as, by that sense and whether the spelling is a plain word.

    カモメ the bird is not the app. But where the string is only ever a name, the tagger has merely followed its
    dictionary, and takes the same use for the new sense once it has the entry.
    """
    return {
        (categories.index(key), is_plain): ORDINARY if is_plain or categories[key].group == "term" else UNTYPED
        for key in old_senses
        for is_plain in (False, True)
    }


def _add_evidence(sql: sqlite3.Connection, evidence: _Evidence) -> None:
    stored: defaultdict[int, set[tuple[float, int]]] = defaultdict(set)
    query = f"SELECT entry, seconds, post FROM evidence CROSS JOIN posts ON id = post WHERE entry {GIVEN}"
    for entry, seconds, post in sql.execute(query, (to_json([*evidence]),)):
        stored[entry].add((seconds, post))
    dropped, added = [], []
    for entry, posts in evidence.items():
        old = stored[entry]
        new = set(first_and_latest(sorted(old.union(posts))))
        dropped += [(entry, post) for _, post in old - new]
        added += [(entry, post) for _, post in new - old]
    sql.executemany("DELETE FROM evidence WHERE entry = ? AND post = ?", dropped)
    sql.executemany("INSERT INTO evidence VALUES (?, ?)", added)


def first_and_latest(posts: list[Any]) -> list[Any]:
    return posts[:FIRST_EVIDENCE] + posts[FIRST_EVIDENCE:][-LATEST_EVIDENCE:]


def _start_from_format_1(sql: sqlite3.Connection, members: str) -> None:
    totals: dict[int, _Totals] = defaultdict(_Totals)
    of_members = f"CROSS JOIN entries ON id = entry WHERE entry {GIVEN}"
    query = "SELECT coalesce(merged_into, id), day, head_then, category, old.count FROM format_1_days old"
    parts: dict[tuple[int, int], dict[int, Counter[tuple[int, str]]]] = defaultdict(lambda: defaultdict(Counter))
    for head, day, head_then, category, count in sql.execute(
        f"{query} CROSS JOIN format_1_entries USING (entry) {of_members} ORDER BY head_then", (members,)
    ):
        parts[head, day][head_then][day, category] += count
    for (head, _), of_entries in parts.items():
        # Entries that were merged since may have counted the same posts, so each day takes the largest, not the sum.
        largest = max(of_entries.values(), key=lambda days: days.total())
        totals[head].days.update(largest)
    query = "SELECT coalesce(merged_into, id), id, old.first_seen, old.ordinary_count FROM format_1_entries old"
    for head, entry, first_seen, ordinary_count in sql.execute(f"{query} {of_members}", (members,)):
        totals[head].ordinary_count += ordinary_count * (entry == head)
        totals[head].times += [datetime.fromisoformat(first_seen)] if first_seen else []
    _store(sql, totals)
