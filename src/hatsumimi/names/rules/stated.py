"""Names that posts state to be one."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Set

from hatsumimi.names.catalogue import NameCatalogue, NameSense, linked, may_be_one, shared_posts
from hatsumimi.names.statements import Statement, relation_between
from hatsumimi.names.things import ThingLink

_COUNTRIES = "米英独仏豪"


def stated(catalogue: NameCatalogue, statements: Mapping[Statement, Set[int]]) -> Iterator[ThingLink]:
    claims: defaultdict[NameSense, dict[NameSense, tuple[str, set[int]]]] = defaultdict(dict)
    for statement, posts in statements.items():
        for alias in catalogue.named(statement.alias)[:1]:
            for main in _names(catalogue, statement):
                if main is not alias:
                    claims[alias].setdefault(main, (statement.relation, set()))[1].update(posts)
    for alias, mains in claims.items():
        everywhere = set[int]().union(*(posts for relation, posts in mains.values() if relation != "former"))
        for main, (relation, posts) in mains.items():
            has_rival = relation == "former" or (len(posts) < 0.75 * len(everywhere) and not _all_alike(main, mains))
            if relation == "former" or len(posts) >= 0.2 * len(everywhere) or not has_rival:
                yield linked(
                    alias, main, f"stated_{relation}", 0.6 if has_rival else _score(alias, main, relation, posts), posts
                )


def _names(catalogue: NameCatalogue, statement: Statement) -> Iterator[NameSense]:
    """The text before a bracket may start with words that are no part of the name."""
    name = statement.name
    for start in range(len(name) - 1):
        if start and name[start - 1 : start + 1].isascii() and name[start - 1] != " ":
            continue
        senses = catalogue.named(name[start:])
        if senses and (not start or relation_between(name[start:], statement.alias)):
            yield senses[0]
            if name[start] not in _COUNTRIES:
                return


def _all_alike(main: NameSense, mains: Mapping[NameSense, object]) -> bool:
    """Whether the long forms are one name in English and Japanese, or with a word more."""
    rivals = [other for other in mains if other.name.isascii() == main.name.isascii()]
    return len(mains) <= 3 and all(other.key.endswith(main.key) or main.key.endswith(other.key) for other in rivals)


def _score(alias: NameSense, main: NameSense, relation: str, posts: Set[int]) -> float:
    """One post's abbreviation says little of a short string that many other posts use."""
    is_long = min(len(alias.key), len(main.key)) > 4
    if relation == "script" and is_long and not (alias.thing.is_ordinary or main.thing.is_ordinary):
        return 0.95
    explained = len({*posts, *shared_posts(alias, main)}) / max(len(alias.posts), 1)
    if (len(alias.key) <= 2 and alias.key.isascii()) or alias.thing.is_ordinary or not may_be_one(alias, main):
        return 0.93 if explained >= 0.5 else 0.7
    return 0.95 if explained >= 0.15 or len(posts) >= 3 else 0.75
