"""The result of matching a list, row by row."""

from collections.abc import Callable, Iterable, Sequence

from hatsumimi.names.linking import Grouping, group, link
from hatsumimi.names.things import Thing, ThingLink
from hatsumimi.records import ALIAS_REASONS, Match

Grouper = Callable[[Sequence[Thing]], tuple[list[Thing], Grouping]]
"""Groups things, and gives them back first among any others that it has used."""


def grouped(things: Sequence[Thing]) -> tuple[list[Thing], Grouping]:
    return list(things), group(things, link(things))


def matches(names: Iterable[str | Thing], grouper: Grouper = grouped) -> list[Match]:
    """For each name, the main name of its group."""
    rows = [Thing(name) if isinstance(name, str) else name for name in names]
    places: dict[tuple[str, str | None], int] = {}
    distinct: list[Thing] = []
    for thing in rows:
        if thing.name.strip() and places.setdefault(thing[:2], len(distinct)) == len(distinct):
            distinct.append(thing)
    things, grouping = grouper(distinct)
    suggested: dict[int, ThingLink] = {}
    for found in grouping.suggestions:
        if max(grouping.main[found.alias], grouping.main[found.main]) < len(distinct):
            suggested.setdefault(grouping.main[found.alias], found)
    results = [_match(things, grouping, at, suggested.get(at)) for at in range(len(distinct))]
    return [results[places[row[:2]]] if row.name.strip() else Match(row.name, row.name, 1.0, "") for row in rows]


def _match(things: Sequence[Thing], grouping: Grouping, at: int, suggested: ThingLink | None) -> Match:
    name, main = things[at].name, grouping.main[at]
    if at == main:
        if not suggested:
            return Match(name, name, 1.0, "")
        reason = f"perhaps: {ALIAS_REASONS[suggested.reason][1]}"
        return Match(name, name, 1.0, reason, things[grouping.main[suggested.main]].name)
    # A chain of links is as sure as its weakest.
    chain = []
    while at != main:
        chain.append(found := grouping.joined_by[at])
        at = found.alias + found.main - at
    weakest = min(chain, key=lambda found: found.score)
    return Match(name, things[main].name, weakest.score, ALIAS_REASONS[weakest.reason][1])
