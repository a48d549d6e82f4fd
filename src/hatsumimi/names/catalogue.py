"""A list of things by spelling key, which the rules of linking look names up in."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field

from hatsumimi.names.kana import plain
from hatsumimi.names.legal_forms import legal_name
from hatsumimi.names.reading import LONGEST_NAME, group_of
from hatsumimi.names.spelling import bare_key
from hatsumimi.names.things import Thing, ThingLink

_TITLE = re.compile("(?<=..) ?(?:氏|さん|様|選手|監督|容疑者|被告|首相|大統領|社長|会長|CEO|教授|議員|知事)\\Z")
# The tagger takes one for the other, and so do writers: 任天堂 is a company, its shop and its brand.
_NEIGHBOURS = ({"organisation", "facility"}, {"organisation", "product"}, {"place", "facility"})
_EVIDENCE, _WELL_USED = 3, 8


@dataclass(slots=True, eq=False)
class NameSense:
    """The spellings of one name that mean one thing. The most used stands for them all."""

    at: int
    name: str
    """In NFKC, without a legal form or a title."""
    key: str
    category: str | None
    group: str | None
    legal_kind: str
    posts: Set[int]
    thing: Thing


@dataclass(slots=True)
class NameCatalogue:
    senses: list[NameSense] = field(default_factory=list)
    by_key: dict[str, list[NameSense]] = field(default_factory=dict)
    spelling_links: list[ThingLink] = field(default_factory=list)

    @classmethod
    def of(cls, things: Sequence[Thing]) -> "NameCatalogue":
        catalogue = cls()
        by_key = catalogue.by_key
        for at, thing in enumerate(things):
            if (sense := _sense(at, thing)).key:
                by_key.setdefault(sense.key, []).append(sense)
        for key, spellings in by_key.items():
            if len(spellings) > 1:
                by_key[key] = []
                catalogue.spelling_links += _join(spellings, by_key[key])
            catalogue.senses += by_key[key]
        return catalogue

    def named(self, name: str) -> list[NameSense]:
        return self.by_key.get(bare_key(legal_name(name).bare), [])


def may_be_one(one: NameSense, other: NameSense) -> bool:
    return one.group is None or other.group in (None, one.group) or {one.group, other.group} in _NEIGHBOURS


def shared_posts(one: NameSense, other: NameSense) -> Set[int]:
    return one.posts & other.posts


def linked(alias: NameSense, main: NameSense, reason: str, score: float, posts: Set[int] | None = None) -> ThingLink:
    if alias.legal_kind and main.legal_kind and reason in ("same_reading", "usual", "clipped"):
        score = min(score, 0.8)  # Registered names are exact: SUMCO and サムコ are two companies.
    shown = shared_posts(alias, main) if posts is None else posts
    return ThingLink(alias.at, main.at, reason, score, tuple(sorted(shown)[:_EVIDENCE]))


def _sense(at: int, thing: Thing) -> NameSense:
    legal = legal_name(plain(thing.name[: 2 * LONGEST_NAME]).strip())
    name, category, group = legal.bare, thing.category, group_of(thing.category)
    if legal.form:
        category, group = (
            (category, group) if group in ("organisation", "facility") else ("corporation", "organisation")
        )
    elif (title := _TITLE.search(name)) and (group == "person" or (group is None and title[0] == "氏")):
        name, category, group = name[: title.start()], "person", "person"
    key = bare_key(name) if len(thing.name) <= LONGEST_NAME else thing.name
    return NameSense(at, name, key, category, None if group == "none" else group, legal.kind, thing.posts, thing)


def _join(spellings: list[NameSense], senses: list[NameSense]) -> Iterator[ThingLink]:
    """Sort the spellings of one key into senses. 株式会社X is not 有限会社X, and then X alone may be either."""
    has_rivals = len({spelling.legal_kind for spelling in spellings} - {""}) > 1
    for spelling in sorted(spellings, key=lambda spelling: -len(spelling.posts)):
        fitting = (sense for sense in senses if not has_rivals or sense.legal_kind == spelling.legal_kind)
        if home := next((sense for sense in fitting if _is_one(sense, spelling)), None):
            yield linked(spelling, home, _difference(spelling, home), 0.99)
            if spelling.posts:
                home.posts = {*home.posts, *spelling.posts}
            home.legal_kind = home.legal_kind or spelling.legal_kind
            if home.group is None or (spelling.legal_kind and home.group != "facility"):
                home.category, home.group = spelling.category, spelling.group
        else:
            if senses:
                yield linked(spelling, senses[0], "other_legal_form" if has_rivals else "other_category", 0.6)
            senses.append(spelling)


def _is_one(sense: NameSense, spelling: NameSense) -> bool:
    """The tagger often mistypes the X of 株式会社X. But a product that is never beside it is another thing: PUBG."""
    has_form = any(legal_name(plain(one.thing.name)).form for one in (sense, spelling))
    if has_form and sense.posts and spelling.posts and sense.group and spelling.group not in (None, sense.group):
        others = [one for one in (sense, spelling) if one.group not in ("organisation", "facility")]
        is_mistyped = all(len(one.posts) < _WELL_USED and one.group != "term" for one in others)
        return is_mistyped or 20 * len(shared_posts(sense, spelling)) >= len(sense.posts)
    return may_be_one(sense, spelling)


def _difference(one: NameSense, other: NameSense) -> str:
    names = [plain(sense.thing.name).strip() for sense in (one, other)]
    if legal_name(names[0])[1:] != legal_name(names[1])[1:]:
        return "legal_form"
    return "title" if one.group == "person" and any(map(_TITLE.search, names)) else "spelling"
