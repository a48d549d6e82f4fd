"""What the stored posts show of names: where each stands whole, in which category, and what is stated of it."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from msgspec.json import decode

from hatsumimi.categories import Category, default_categories
from hatsumimi.kb import posts
from hatsumimi.kb.database import meta
from hatsumimi.kb.matching import Matcher, are_plain, hashes_of
from hatsumimi.kb.records import UNTYPED
from hatsumimi.kb.spellings import is_a_name
from hatsumimi.kb.uses import _mentions_in
from hatsumimi.names import Thing, statements_in
from hatsumimi.names.neighbours import Neighbours
from hatsumimi.names.reading import group_of
from hatsumimi.names.statements import Statement

_WELL_USED = 4
_RAGGED = re.compile(r"^[^\w(（㈱㈲.#@]|[「」『』【】\[\]]|[~～、。・]$")


class Survey:
    """Of some things, in the posts that arrived after one. Names are told apart by their hashes, so as `fold` does."""

    def __init__(
        self, sql: sqlite3.Connection, given: Sequence[Thing], after: int = 0, search: Sequence[str] = ()
    ) -> None:
        """The names to `search` for count also where the tagger passed them over or cut them up."""
        self._given, self._neighbours = given, Neighbours([thing.name for thing in given])
        self._categories = [category.key for category in decode(meta(sql, "categories"), type=list[Category])]
        self._categories = self._categories or list(default_categories().keys)
        self.statements: defaultdict[Statement, set[int]] = defaultdict(set)
        self.spellings: dict[int, str] = {}
        self._uses: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        matcher = Matcher(search, [False] * len(search)) if search and meta(sql, "posts") > after else None
        for ids, texts in posts.texts_after(sql, after):
            text_of = dict(zip(ids, texts, strict=True))
            query = "SELECT post, start, stop, hash, category FROM mentions WHERE post BETWEEN ? AND ?"
            spans = sql.execute(query, (ids[0], ids[-1])).fetchall()
            if matcher:
                found = matcher.uses(texts, partial(_mentions_in, sql, np.array(ids)))
                rows = np.column_stack([np.array(ids)[found.text], *found[1:]]).tolist()
                spans = list(_outermost([*spans, *map(tuple, rows)]))
            for post, start, stop, hash, category in spans:
                self._uses[hash].append((post, category))
                if hash not in self.spellings:
                    self.spellings[hash] = text_of[post][start:stop]
            for post, text in text_of.items():
                for statement in statements_in(text, self._neighbours.keys):
                    self.statements[statement].add(post)
        self._add_stated_names()

    def things(self) -> list[Thing]:
        """The given things with what the posts show of each, and after them the other names that may bear on them."""
        given, stated = self._given, {name for statement in self.statements for name in statement[:2]}
        hashes = hashes_of([thing.name for thing in given]).tolist()
        have = set(hashes)
        others = [
            (hash, name)
            for hash, name in self.spellings.items()
            if hash not in have
            and (len(self._uses[hash]) >= _WELL_USED or name in stated or name in self._neighbours)
            and _is_whole(name)
        ]
        things = [self._seen(hash, thing) for hash, thing in zip(hashes, given, strict=True)]
        things += [self._seen(hash, Thing(name)) for hash, name in others]
        for at in np.flatnonzero(are_plain([thing.name for thing in things])).tolist():
            things[at] = things[at]._replace(is_ordinary=bool(things[at].posts))
        return things

    def _seen(self, hash: int, thing: Thing) -> Thing:
        if not (uses := self._uses.get(hash)):
            return thing
        category = thing.category or self._likeliest(uses)
        return thing._replace(category=category, posts={post for post, _ in uses})

    def _likeliest(self, uses: Sequence[tuple[int, int]]) -> str | None:
        """The commonest category of the commonest kind."""
        if len(uses) == 1:
            return self._categories[uses[0][1]] if uses[0][1] >= 0 else None
        counts = Counter(self._categories[category] for _, category in uses if category >= 0)
        groups: Counter[str | None] = Counter()
        for category, count in counts.items():
            groups[group_of(category)] += count
        return max(counts, key=lambda category: (groups[group_of(category)], counts[category]), default=None)

    def _add_stated_names(self) -> None:
        names = [(name, its_posts) for statement, its_posts in self.statements.items() for name in statement[:2]]
        for hash, (name, its_posts) in zip(hashes_of([name for name, _ in names]).tolist(), names, strict=True):
            self.spellings.setdefault(hash, name)
            self._uses[hash] += [(post, UNTYPED) for post in its_posts]


def _is_whole(name: str) -> bool:
    """The tagger may take in a bullet or half a pair of brackets."""
    return is_a_name(name) and not _RAGGED.search(name)


def _outermost(spans: list[tuple[int, ...]]) -> Iterator[tuple[int, ...]]:
    """Gemini within Google Gemini is no use of Gemini alone."""
    last_post = last_stop = -1
    for span in sorted(spans, key=lambda span: (span[0], span[1], -span[2], -span[4])):
        if span[0] != last_post or span[2] > last_stop:
            last_post, last_stop = span[0], span[2]
            yield span
