"""Which names of a list are one thing (名寄せ)."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import NamedTuple

from hatsumimi.names.catalogue import NameCatalogue
from hatsumimi.names.glosses import fits_reading
from hatsumimi.names.kana import IS_READING, katakana, plain, sound
from hatsumimi.names.legal_forms import legal_name
from hatsumimi.names.rules.alike import look_alikes, scripts
from hatsumimi.names.rules.shortened import regular_short_forms, surnames, without_makers
from hatsumimi.names.rules.stated import stated
from hatsumimi.names.rules.well_known import usual_names
from hatsumimi.names.short_forms import abbreviates, numbers_in
from hatsumimi.names.spelling import look_alike_key, spelling_key
from hatsumimi.names.statements import Statement
from hatsumimi.names.things import SURE, Thing, ThingLink
from hatsumimi.names.usual import known_as


class Grouping(NamedTuple):
    main: list[int]
    """For each thing, the place of its group's main name."""
    joined_by: dict[int, ThingLink]
    """For each other name of a group, the link that leads from it towards the main name."""
    suggestions: list[ThingLink]
    """The best doubtful link between each two groups, best first."""


def link(things: Sequence[Thing], statements: Mapping[Statement, Set[int]] | None = None) -> list[ThingLink]:
    """Sure and doubtful links, best first, in time linear in the things. Each statement comes with its posts."""
    catalogue = NameCatalogue.of(things)
    rules = (usual_names, scripts, regular_short_forms, without_makers, surnames, look_alikes)
    links = [*catalogue.spelling_links, *stated(catalogue, statements or {})]
    links += [found for rule in rules for found in rule(catalogue)]
    return sorted(links, key=lambda found: -found.score)


def group(
    things: Sequence[Thing], links: Iterable[ThingLink], apart: Iterable[tuple[int, int]] = (), named: int = 0
) -> Grouping:
    """Follow the sure links, best first, but never so far that two things which are `apart` meet.

    A main name is one of the first `named` things, if its group has any.
    """
    parents = list(range(len(things)))
    enemies: dict[int, set[int]] = {}
    for one, other in apart:
        enemies.setdefault(one, set()).add(other)
        enemies.setdefault(other, set()).add(one)

    def root(at: int) -> int:
        while parents[at] != at:
            parents[at] = parents[parents[at]]
            at = parents[at]
        return at

    def can_meet(one: int, other: int) -> bool:
        return one != other and all(root(enemy) != other for enemy in enemies.get(one, ()))

    followed: dict[int, list[ThingLink]] = {}
    doubtful = []
    for found in links:
        alias, main = root(found.alias), root(found.main)
        if found.score < SURE:
            doubtful.append(found)
        elif can_meet(alias, main):
            parents[alias] = main
            if alias in enemies:
                enemies.setdefault(main, set()).update(enemies.pop(alias))
            followed.setdefault(found.alias, []).append(found)
            followed.setdefault(found.main, []).append(found)
    suggestions: dict[frozenset[int], ThingLink] = {}
    for found in doubtful:
        if can_meet(alias := root(found.alias), main := root(found.main)):
            suggestions.setdefault(frozenset((alias, main)), found)
    heads: dict[int, int] = {}
    for at in sorted(followed, key=lambda at: (at >= named, _rank(things[at], at, followed[at]))):
        heads.setdefault(root(at), at)
    mains = [heads.get(root(at), at) for at in range(len(things))]
    return Grouping(mains, _towards(heads.values(), followed), list(suggestions.values()))


def _rank(thing: Thing, at: int, links: Sequence[ThingLink]) -> tuple[bool, int, bool, bool, int]:
    """The main name is the most used, or else the first full one; never a surname."""
    is_short = [found.kind for found in links if found.alias == at and found.kind in ("surname", "short_form", "usual")]
    has_title = any(found.reason == "title" for found in links) and thing.name.endswith("氏")
    return "surname" in is_short or has_title, -len(thing.posts), bool(is_short), plain(thing.name) != thing.name, at


def _towards(heads: Iterable[int], followed: Mapping[int, Sequence[ThingLink]]) -> dict[int, ThingLink]:
    joined_by: dict[int, ThingLink] = {}
    for head in heads:
        reached = [head]
        for at in reached:
            for found in followed[at]:
                if (other := found.alias + found.main - at) != head and other not in joined_by:
                    joined_by[other] = found
                    reached.append(other)
    return joined_by


def alias_chance(name: str, other: str, category: str | None = None, reading: str | None = None) -> float:
    """How far `other` is trusted to name the same thing, given that a source such as a redirect leads it to `name`."""
    key, other_key = spelling_key(name), spelling_key(other)
    if key == other_key or look_alike_key(key) == look_alike_key(other_key):
        return 0.99 if key == other_key else 0.92
    if {known.thing for known in known_as(key, category)} & {known.thing for known in known_as(other_key)}:
        return 0.95
    name, other = legal_name(plain(name)).bare, legal_name(plain(other)).bare
    if numbers_in(name) != numbers_in(other):
        return 0.1
    kana = katakana(other)
    if reading and sound(kana) == sound(reading):
        return 0.95
    for written, spoken in ((name, kana), (other, katakana(name))):
        if written.isascii() and IS_READING.fullmatch(spoken) and fits_reading(written, spoken):
            return 0.92
    if abbreviates(other, name) or abbreviates(name, other):
        return 0.9 if min(len(key), len(other_key)) > 2 else 0.7
    return 0.3
