"""The usual aliases of well-known things."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from hatsumimi.names.index import rows
from hatsumimi.names.reading import group_of
from hatsumimi.names.spelling import bare_key, spelling_key

# A brand is a company, its shops and its product at once, and a school is an organisation and a place.
_GROUPS = {
    "company": ("organisation", "product", "facility"),
    "organisation": ("organisation", "facility"),
    "product": ("product", "organisation"),
    "place": ("place", "facility"),
    "event": ("event",),
    "person": ("person",),
}


class WellKnownName(NamedTuple):
    """One name of a well-known thing."""

    thing: int
    kind: str
    name: str
    is_doubtful: bool
    """It often means something else."""
    is_main: bool


def usual_aliases(name: str, category: str | None = None) -> list[str]:
    """The other names of a well-known thing that surely mean it."""
    key = spelling_key(name)
    if (thing := sure_thing(key, category)) is None:
        return []
    others = ((other, bare_key(other.name)) for other in _tables()[0][thing] if not other.is_doubtful)
    return [other.name for other, its_key in others if its_key != key and len(known_as(its_key, category)) == 1]


def sure_thing(key: str, category: str | None = None) -> int | None:
    """The well-known thing that a name with this spelling key surely means, if any."""
    senses = known_as(key, category)
    if len(senses) != 1 or (senses[0].is_doubtful and not (senses[0].is_main and category)):
        return None
    return senses[0].thing


def known_as(key: str, category: str | None = None) -> list[WellKnownName]:
    """The well-known things of a category that have a name with this spelling key."""
    senses = _tables()[1].get(key, [])
    group = group_of(category) if senses else None
    return [sense for sense in senses if group in (None, "none") or group in _GROUPS[sense.kind]]


def names_of(thing: int) -> list[str]:
    """Of a `WellKnownName.thing`, the main one first."""
    return [known.name for known in _tables()[0][thing]]


@cache
def _tables() -> tuple[list[list[WellKnownName]], dict[str, list[WellKnownName]]]:
    things, by_key = [], defaultdict(list)
    for thing, (kind, *names) in enumerate(rows("aliases")):
        known = [WellKnownName(thing, kind, name.lstrip("?"), name[0] == "?", not at) for at, name in enumerate(names)]
        things.append(known)
        for key, one in {bare_key(one.name): one for one in reversed(known)}.items():
            by_key[key].append(one)
    return things, dict(by_key)
