"""What the text around a name tells of it: its hypernym, its reading, and the name that it abbreviates."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from hatsumimi.names import bracketed_reading, reading_of
from hatsumimi.names.statements import statement_at
from hatsumimi.rules import default_rules
from hatsumimi.text.fold import fold

_REACH, _MOST_PLACES = 60, 3
_WORD = r"[0-9A-Za-z々ァ-ヺー一-鿿]"
_HYPERNYM_BEFORE = re.compile(rf"(?<!{_WORD})({_WORD}{{2,20}}) ?[「『“\"の・]\Z")
_NEW = re.compile("(?:最?新(?:型|作|人)|最新|新(?![一-鿿]))(?=..)")
_HYPERNYM_AFTER = re.compile(rf"[」』”\"]?(?:という|っていう|などの)({_WORD}{{2,20}})")
_OPEN_BRACKET = re.compile(r"\(([^()]*)\Z")


class Place(NamedTuple):
    """One use of a name, normalised."""

    before: str
    after: str


class Description(NamedTuple):
    reading: str | None
    reading_source: Literal["seen", "guessed"] | None
    full_form: str | None


def places_of(name: str, text: str, skipping: int) -> Iterator[Place]:
    """The first few uses of one spelling in a text, but for the one that starts at `skipping`."""
    end = 0
    for _ in range(_MOST_PLACES):
        if (start := text.find(name, end)) < 0:
            return
        end = start + len(name)
        if start != skipping:
            yield place_at(text, start, end)


def place_at(text: str, start: int, end: int) -> Place:
    return Place(_normal(text[max(start - _REACH, 0) : start]), _normal(text[end : end + _REACH]))


def describe(name: str, places: Sequence[Place], category: str | None = None, *, guess: bool = True) -> Description:
    name = _normal(name)
    seen = next(filter(None, (reading_at(name, place) for place in places)), None)
    reading = seen or (reading_of(name, category) if guess else None)
    return Description(
        reading=reading,
        reading_source="seen" if seen else "guessed" if reading else None,
        full_form=next(filter(None, (_full_form(name, place) for place in places)), None),
    )


def commonest_hypernym(places: Sequence[Place]) -> str | None:
    hypernyms = Counter(filter(None, map(hypernym_at, places)))
    return hypernyms.most_common(1)[0][0] if hypernyms else None


def hypernym_at(place: Place) -> str | None:
    match = _HYPERNYM_BEFORE.search(place.before[-24:]) or _HYPERNYM_AFTER.match(place.after)
    if not (match and default_rules().category(hypernym := match[1])):
        return None
    if hypernym.startswith("新") and fold(hypernym[1:]) in default_rules().by_hypernym:
        return hypernym[1:]
    return hypernym[new.end() :] if (new := _NEW.match(hypernym)) else hypernym


def reading_at(name: str, place: Place) -> str | None:
    """The kana in brackets after a name, if they can be its reading: 星環堂（せいかんどう、ほしわどう）."""
    return bracketed_reading(name, place.after)


def _full_form(name: str, place: Place) -> str | None:
    if not (bracket := _OPEN_BRACKET.search(place.before)):
        return None
    stated = statement_at(place.before[: bracket.start()], bracket[1] + name + place.after.partition(")")[0])
    is_short_form = stated and stated.relation in ("short", "called") and fold(stated.alias) == fold(name)
    return stated.name if stated and is_short_form else None


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
