"""From a title to its hypernyms, and through the seed rules to its category (Muramoto et al., table 2)."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path

from hatsumimi.categories import OTHER, default_categories
from hatsumimi.rules import Rules, default_rules
from hatsumimi.sources import open_binary, read_table, read_text
from hatsumimi.text.fold import fold
from hatsumimi.wikipedia.hypernyms import names_a_kind
from hatsumimi.wikipedia.titles import normal_title, split_qualifier

Hypernyms = tuple[str, ...]

_MOST_REDIRECTS = 4
_JUMAN_MARK = b":Wikipedia"
_JUMAN_ROW = re.compile(r"^([^,\n]+),.*Wikipedia(上位語|リダイレクト):([^\s/]+)", re.MULTILINE)
_FIELDS = {"doctrine_method", "political_org", "language", "occasion", "incident"}
"""As a qualifier, such a word says where a thing belongs and not what it is: 山田太郎 (野球)."""


class Catalogue:
    """Every title met, with the hypernyms that a user's lists give for the titles that the dumps lack."""

    def __init__(self, rules: Rules, listed: Mapping[str, Hypernyms] | None = None) -> None:
        self.rules = rules
        self._listed = listed or {}
        self.articles: dict[str, Hypernyms] = {}
        self._redirects: dict[str, str] = {}
        self._category_by = cache(self._category_of_hypernyms)
        self.category = lru_cache(1 << 19)(self._category)
        """A title's category, or None. Ask only when all has been added."""
        self.unmapped = lru_cache(1 << 19)(self._unmapped)
        """A title's first hypernym if no rule maps any, or None."""

    def add(self, hypernyms: Mapping[str, Hypernyms], redirects: Mapping[str, str]) -> None:
        for title, words in hypernyms.items():
            self.articles.setdefault(title, tuple(map(sys.intern, words)))
        self._redirects |= redirects

    def resolve(self, title: str) -> str:
        """The article that a title leads to, or "" if it leads to no one thing."""
        for _ in range(_MOST_REDIRECTS):
            if title in self.articles or title not in self._redirects:
                return title
            title = self._redirects[title]
        return ""

    def redirects(self) -> dict[str, str]:
        """Every title that is no article, resolved."""
        return {title: self.resolve(title) for title in self._redirects if title not in self.articles}

    def hypernyms(self, title: str) -> Hypernyms:
        title = self.resolve(title)
        return (*self.articles.get(title, ()), *_kind_in_qualifier(title), *self._listed.get(fold(title), ()))

    def seeds(self) -> Iterator[tuple[str, str]]:
        """(name, category) for each seed article, each redirect to one, and each listed title."""
        for titles in (self.articles, self._redirects, self._listed):
            for title in titles:
                if category := self._category(title):
                    yield split_qualifier(title)[0], category

    def _category(self, title: str) -> str | None:
        key = fold(self.resolve(title))
        kind = default_rules().by_hypernym.get(key) if key in self.rules.by_hypernym else None
        if kind and default_categories()[kind].group != "term":
            # The article 映画 is about a common noun and is no film. Words such as 俳優 are too near `title` to use.
            return None if kind == "person" else OTHER
        return self._category_by(self.hypernyms(title))

    def _unmapped(self, title: str) -> str | None:
        if any(map(self.rules.category, self.hypernyms(title))):
            return None
        # A qualifier that no rule knows is mostly a place or a field, and would make a bad rule.
        title = self.resolve(title)
        return next(iter(self.articles.get(title) or self._listed.get(fold(title), ())), None)

    def _category_of_hypernyms(self, hypernyms: Hypernyms) -> str | None:
        if category := next(filter(None, map(self.rules.category, hypernyms)), None):
            return category
        # With a few rules of a user's, what is clearly of a kind that none of them touches teaches `other`.
        usual = next(filter(None, map(default_rules().category, hypernyms)), None)
        return OTHER if usual and self.rules.related(usual) == (OTHER,) else None


def _kind_in_qualifier(title: str) -> Hypernyms:
    qualifier = split_qualifier(title)[1]
    if qualifier is None:
        return ()
    kind = qualifier.rpartition("の")[2]
    usual = default_rules().category(kind)
    is_place = usual and default_categories()[usual].group in ("place", "facility")
    # 大蓮寺 (京都市) is in a city and is not one.
    is_location = is_place and fold(kind) not in default_rules().by_hypernym
    return () if usual in _FIELDS or is_location else (kind,)


def read_hypernym_lists(paths: Iterable[Path]) -> dict[str, Hypernyms]:
    """Tables of title and hypernym, or Juman's `Wikipedia.csv`, keyed by `fold`."""
    listed: dict[str, Hypernyms] = {}
    for path in paths:
        for title, hypernym in _listed_pairs(path):
            key = fold(normal_title(title))
            listed[key] = (*listed.get(key, ()), *map(sys.intern, filter(names_a_kind, hypernym.split("・"))))
    return listed


def _listed_pairs(path: Path) -> list[tuple[str, str]]:
    with open_binary(path) as stream:
        is_juman = _JUMAN_MARK in stream.readline(1 << 12)
    if not is_juman:
        roles = {"title": ("name", "記事", "タイトル"), "hypernym": ("上位語",)}
        return [(cells["title"], cells["hypernym"]) for _, cells in read_table(path, roles, required=2)]
    rows = _JUMAN_ROW.findall(read_text(path))
    hypernyms = {title: value for title, field, value in rows if field == "上位語"}
    return [
        (title, hypernym)
        for title, field, value in rows
        if (hypernym := value if field == "上位語" else hypernyms.get(value))
    ]
