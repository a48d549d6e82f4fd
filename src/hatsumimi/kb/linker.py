"""Linking entries to each other, and to the other names that the posts have for them."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from hatsumimi.kb import aliases
from hatsumimi.kb.database import GIVEN, meta, set_meta, to_json
from hatsumimi.kb.edits import Edit
from hatsumimi.kb.spellings import checked_name, is_a_name, owner_of, storable
from hatsumimi.kb.survey import Survey
from hatsumimi.names import SURE, Grouping, Thing, ThingLink, group, link, reading_of
from hatsumimi.names.neighbours import likenesses
from hatsumimi.text.fold import fold

FEWEST_POSTS, MOST_POSTS = 5000, 100_000
"""A run looks at its own posts, but at so many of the latest, so that its cost does not grow with the file."""
_MOST_FRESH, _MOST_ALIKE = 100_000, 20
_BY_SPELLING = ("spelling", "legal_form")
_LEAST_SUGGESTED = 0.6


class _Name(NamedTuple):
    """One key of an entry's spellings."""

    spelling: str
    key: str
    head: int
    category: str
    reading: str | None
    status: str
    is_main: bool
    posts: int


def link_latest(sql: sqlite3.Connection, *, afresh: bool) -> None:
    """Judge the entries that are new, and those that the new posts use."""
    latest, seen = meta(sql, "posts"), meta(sql, "linked_post")
    after = 0 if afresh else max(min(seen, latest - FEWEST_POSTS), latest - MOST_POSTS, 0)
    # A dump's millions of subjects have their redirects, and wait until a post uses them.
    query = """SELECT id FROM entries WHERE id > ?
               AND (count OR status = 'accepted' OR NOT instr(reasons, '"wikipedia"')) ORDER BY id DESC LIMIT ?"""
    since = (0, -1) if afresh else (meta(sql, "linked_entry"), _MOST_FRESH)
    fresh = [entry for (entry,) in sql.execute(query, since)]
    query = """SELECT DISTINCT entry FROM (SELECT DISTINCT hash FROM uses NOT INDEXED WHERE post > ?)
               CROSS JOIN spellings USING (hash)"""
    used = [entry for (entry,) in sql.execute(query, (after if afresh else max(seen, after),))]
    if fresh or used:
        _link(sql, edit := Edit(sql), after, fresh, used)
        edit.apply()
    set_meta(
        sql, linked_post=latest, linked_entry=sql.execute("SELECT coalesce(max(id), 0) FROM entries").fetchone()[0]
    )


def link_added(sql: sqlite3.Connection, edit: Edit, entries: Sequence[int]) -> None:
    """As part of the edit that added them."""
    _link(sql, edit, max(meta(sql, "posts") - FEWEST_POSTS, 0), entries, [], search=True)


def match(sql: sqlite3.Connection, given: Sequence[Thing]) -> tuple[list[Thing], Grouping]:
    names = _names(sql, _owners(sql, [thing.name for thing in given]))
    entry_of = {name.key: name for name in names}
    things = [_with_entry(thing, entry_of.get(fold(thing.name))) for thing in given]
    survey = Survey(sql, [*things, *map(_as_thing, names)], search=[*{thing.name for thing in given}])
    names = _names(sql, [*(name.head for name in names), *_owners(sql, survey.names)])
    others = {fold(name): Thing(name) for name in survey.names} | {name.key: _as_thing(name) for name in names}
    for thing in given:
        others.pop(fold(thing.name), None)
    things = survey.seen([*things, *others.values()])
    things[: len(given)] = map(_with_reading, things[: len(given)])
    places = _places(things)
    decided = aliases.of_heads(sql, [name.head for name in names])
    links = [*_standing_links(names, decided, places), *link(things, survey.statements)]
    return things, group(things, links, _apart(decided, places), named=len(given))


def _link(
    sql: sqlite3.Connection, edit: Edit, after: int, fresh: Sequence[int], used: Sequence[int], *, search: bool = False
) -> None:
    """Its cost is that of the posts after one and of these entries, whatever else the file holds."""
    new_names = _names(sql, fresh)
    names = _names(sql, used)
    new_heads, heads = {name.head for name in new_names}, {name.head for name in names}
    names += [name for name in new_names if name.head not in heads]
    survey = Survey(sql, [*map(_as_thing, names)], after, [name.spelling for name in new_names] if search else [])
    heads |= new_heads
    neighbours = _names(sql, {*_alike(sql, new_names), *_owners(sql, survey.names)} - heads)
    names += [name for name in neighbours if name.head not in heads]
    names.sort(key=lambda name: name.head)  # Of two that are equally used, the older leads.
    # Any other name that the file has is rejected, or a boundary that a person has mended.
    seen = {fold(name): name for name in survey.names}
    stored = {key for (key,) in sql.execute(f"SELECT key FROM spellings WHERE key {GIVEN}", (to_json([*seen]),))}
    things = survey.seen([*map(_as_thing, names), *(Thing(name) for key, name in seen.items() if key not in stored)])
    places = _places(things)

    def is_news(at: int) -> bool:
        return at < len(names) and (names[at].head in new_heads or (names[at].head in heads and bool(things[at].posts)))

    def judged(found: ThingLink) -> ThingLink:
        """In a knowledge base a link moves counts and changes dictionaries, so it must be surer still."""
        ends = found.alias, found.main
        is_decided = all(at < len(names) and names[at].status == "accepted" for at in ends)
        is_risky = any(at >= len(names) and things[at].is_ordinary for at in ends)
        return (
            found._replace(score=min(found.score, 0.85))
            if is_risky or (is_decided and found.kind not in _BY_SPELLING)
            else found
        )

    found = [judged(one) for one in link(things, survey.statements) if is_news(one.alias) or is_news(one.main)]
    decided = aliases.of_heads(sql, [name.head for name in names])
    standing = list(_standing_links(names, decided, places))
    grouping = group(things, [*standing, *found], _apart(decided, places))
    members = defaultdict(list)
    for at in grouping.joined_by:
        members[grouping.main[at]].append(at)
    is_standing = set(standing)
    for main, others in members.items():
        if new := [grouping.joined_by[at] for at in others if grouping.joined_by[at] not in is_standing]:
            _join(sql, edit, names, things, [main, *others], new)
    for suggestion in grouping.suggestions:
        if suggestion.score >= _LEAST_SUGGESTED:
            _suggest(sql, edit, things, suggestion)


def _join(
    sql: sqlite3.Connection,
    edit: Edit,
    names: Sequence[_Name],
    things: Sequence[Thing],
    places: list[int],
    links: list[ThingLink],
) -> None:
    """The entry that stays is one that a person has accepted, or else the most used."""
    surnames = {found.alias for found in links if found.kind == "surname"}
    entries = (at for at in places if at < len(names) and names[at].is_main)
    best = max(
        entries,
        key=lambda at: (
            names[at].status == "accepted",
            at not in surnames,
            max(names[at].posts, len(things[at].posts)),
            -at,
        ),
    )
    head, reached = names[best].head, {at for at in places if at < len(names) and names[at].head == names[best].head}
    while found := next((one for one in links if (one.alias in reached) != (one.main in reached)), None):
        at = found.main if found.alias in reached else found.alias
        reached |= {other for other in places if max(at, other) < len(names) and names[other].head == names[at].head}
        reached.add(at)
        name = _spelling_of(things[at])
        edit.link(head, name)
        edit.note_alias(head, name, "linked", _grounds(found, things[at]))


def _suggest(sql: sqlite3.Connection, edit: Edit, things: Sequence[Thing], found: ThingLink) -> None:
    ends = [(owner_of(sql, fold(things[at].name)), things[at]) for at in (found.main, found.alias)]
    (owner, thing), (other_owner, other) = sorted(ends, key=lambda end: end[0] is None)
    query = "SELECT 1 FROM aliases WHERE entry = ? AND key = ?"
    is_asked = other_owner and sql.execute(query, (other_owner.head, fold(thing.name))).fetchone()
    if owner and not is_asked and not sql.execute(query, (owner.head, fold(other.name))).fetchone():
        edit.note_alias(owner.head, _spelling_of(other), "suggested", _grounds(found, other))


def _spelling_of(thing: Thing) -> str:
    """A reported name stands as its post wrote it, even with characters that a person may not give."""
    return checked_name(thing.name) if is_a_name(thing.name) else thing.name


def _grounds(found: ThingLink, alias: Thing) -> tuple[str, float, Sequence[int]]:
    return found.reason, found.score, found.posts or sorted(alias.posts)[:2]


def _alike(sql: sqlite3.Connection, names: Sequence[_Name]) -> set[int]:
    """The earlier entries that look or sound like any of these, which are indexed for later ones to find."""
    rows = sorted((key, name.head) for name in names for key in likenesses(_as_thing(name)))
    query = f"""SELECT entry FROM json_each(?) CROSS JOIN likenesses ON likeness = value AND entry IN (
                    SELECT entry FROM likenesses WHERE likeness = value LIMIT {_MOST_ALIKE})"""
    earlier = {entry for (entry,) in sql.execute(query, (to_json([key for key, _ in rows]),))}
    sql.executemany("INSERT OR IGNORE INTO likenesses VALUES (?, ?)", rows)
    return earlier


def _owners(sql: sqlite3.Connection, names: Iterable[str]) -> list[int]:
    query = f"SELECT DISTINCT entry FROM spellings WHERE key {GIVEN} AND NOT retired"
    return [entry for (entry,) in sql.execute(query, (to_json([fold(storable(name)) for name in names]),))]


def _names(sql: sqlite3.Connection, entries: Collection[int]) -> list[_Name]:
    """Of some entries and all that they are merged with, less the rejected ones."""
    rows = sql.execute(
        f"""WITH heads (id) AS (SELECT DISTINCT coalesce(merged_into, id) FROM entries WHERE id {GIVEN}),
            family (member, head) AS (
                SELECT id, id FROM heads
                UNION ALL SELECT entries.id, merged_into FROM heads CROSS JOIN entries ON merged_into = heads.id)
            SELECT min(spelling), key, id, json_extract(categories, '$[0]'), reading, status, name, count
            FROM family CROSS JOIN entries ON id = head CROSS JOIN spellings ON entry = member
            WHERE NOT retired AND status != 'rejected' GROUP BY key ORDER BY id""",
        (to_json([*entries]),),
    )
    return [
        _Name(name if is_main else spelling, key, head, category, reading if is_main else None, status, is_main, count)
        for spelling, key, head, category, reading, status, name, count in rows
        for is_main in [fold(name) == key]
    ]


def _as_thing(name: _Name) -> Thing:
    return Thing(name.spelling, name.category, reading=name.reading)


def _with_entry(thing: Thing, name: _Name | None) -> Thing:
    return (
        thing._replace(category=thing.category or name.category, reading=thing.reading or name.reading)
        if name
        else thing
    )


def _with_reading(thing: Thing) -> Thing:
    is_wanted = thing.posts and thing.name.isascii() and not thing.reading
    return thing._replace(reading=reading_of(thing.name)) if is_wanted else thing


def _places(things: Sequence[Thing]) -> dict[str, int]:
    return {fold(things[at].name): at for at in reversed(range(len(things)))}


def _standing_links(names: Sequence[_Name], decided: Sequence[Any], places: dict[str, int]) -> Iterator[ThingLink]:
    """From each of an entry's names to its main one."""
    mains = {name.head: places[name.key] for name in names if name.is_main}
    why = {
        (head, fold(alias)): (reason, score) if status == "linked" else ("given", 1.0)
        for alias, head, _, status, reason, score in decided
        if status in ("linked", "accepted")
    }
    for name in names:
        if not name.is_main and name.head in mains:
            reason, score = why.get((name.head, name.key), ("listed", 1.0))
            yield ThingLink(places[name.key], mains[name.head], reason, max(score, SURE))


def _apart(decided: Sequence[Any], places: dict[str, int]) -> list[tuple[int, int]]:
    pairs = ((fold(alias), fold(main)) for alias, _, main, status, *_ in decided if status == "rejected")
    return [(places[alias], places[main]) for alias, main in pairs if alias in places and main in places]
