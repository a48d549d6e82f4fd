"""What the stored posts show of names: where each stands whole, in which category, and what is stated of it."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy as np
from msgspec.json import decode

from hatsumimi.categories import Category, default_categories
from hatsumimi.kb import posts
from hatsumimi.kb.database import meta
from hatsumimi.kb.matching import Matcher, are_plain, hashes_of
from hatsumimi.kb.records import UNTYPED
from hatsumimi.kb.spellings import is_a_name
from hatsumimi.names import Thing, statements_in
from hatsumimi.names.neighbours import Neighbours
from hatsumimi.names.reading import group_of
from hatsumimi.names.statements import Statement
from hatsumimi.text.native import Array

_RAGGED = re.compile(r"^[^\w(（㈱㈲.#@]|[「」『』【】\[\]]|[~～、。・]$")


class Survey:
    """Of some things and the names that may bear on them, in the posts that arrived after one.

    Names are told apart by their hashes, so as `fold` does.
    """

    def __init__(
        self, sql: sqlite3.Connection, given: Sequence[Thing], after: int = 0, search: Sequence[str] = ()
    ) -> None:
        """The names to `search` for count also where the tagger passed them over or cut them up."""
        stored = decode(meta(sql, "categories"), type=list[Category]) or default_categories()
        self._categories = [category.key for category in stored]
        self.statements: defaultdict[Statement, set[int]] = defaultdict(set)
        neighbours = Neighbours(given)
        matcher = Matcher(search, [False] * len(search)) if search and meta(sql, "posts") > after else None
        spellings: dict[int, str] = {}
        uses = [np.zeros((0, 3), np.int64)]
        for ids, texts in posts.texts_after(sql, after):
            spans = _spans(sql, np.array(ids), texts, matcher)
            for text, start, stop, hash, _ in spans[np.unique(spans[:, 3], return_index=True)[1]].tolist():
                if hash not in spellings:
                    spellings[hash] = texts[text][start:stop]
            uses.append(np.column_stack([spans[:, 3], np.array(ids)[spans[:, 0]], spans[:, 4]]))
            for text in neighbours.beside_brackets(texts):
                for statement in statements_in(texts[text], neighbours.keys):
                    self.statements[statement].add(ids[text])

        stated = [
            (name, post) for statement, shown in self.statements.items() for name in statement[:2] for post in shown
        ]
        stated_hashes = hashes_of([name for name, _ in stated]).tolist()
        rows = [(hash, post, UNTYPED) for hash, (_, post) in zip(stated_hashes, stated, strict=True)]
        every = np.concatenate([*uses, np.array(rows, np.int64).reshape(-1, 3)])
        self._hashes, self._posts, self._senses = every[every[:, 0].argsort(kind="stable")].T.copy()

        hashes, names = [*spellings], [*spellings.values()]
        first, stop = self._ranges(np.array(hashes, np.int64))
        near = {hashes[at]: names[at] for at in neighbours.among(names, (stop - first).tolist())}
        near = {hash: spellings.get(hash, name) for hash, (name, _) in zip(stated_hashes, stated, strict=True)} | near
        self.names = [name for name in near.values() if _is_whole(name)]
        """Those that were seen and may bear on the given things."""

    def seen(self, things: Sequence[Thing]) -> list[Thing]:
        """With what the posts show of each."""
        first, stop = (ends.tolist() for ends in self._ranges(hashes_of([thing.name for thing in things])))
        used = [at for at in range(len(things)) if first[at] < stop[at]]
        seen = list(things)
        for at, is_plain in zip(used, are_plain([things[at].name for at in used]).tolist(), strict=True):
            name, category, _, reading, _ = things[at]
            category = category or self._likeliest(self._senses[first[at] : stop[at]].tolist())
            seen[at] = Thing(name, category, set(self._posts[first[at] : stop[at]].tolist()), reading, is_plain)
        return seen

    def _ranges(self, hashes: Array) -> tuple[Array, Array]:
        return self._hashes.searchsorted(hashes, "left"), self._hashes.searchsorted(hashes, "right")

    def _likeliest(self, senses: list[int]) -> str | None:
        """The commonest category of the commonest kind."""
        counts = {self._categories[sense]: senses.count(sense) for sense in sorted(set(senses)) if sense >= 0}
        if len(counts) < 2:
            return next(iter(counts), None)
        groups: Counter[str | None] = Counter()
        for category, count in counts.items():
            groups[group_of(category)] += count
        return max(counts, key=lambda category: (groups[group_of(category)], counts[category]))


def _spans(sql: sqlite3.Connection, ids: Array, texts: Sequence[str], matcher: Matcher | None) -> Array:
    """Rows of (index among the texts, start, stop, hash, category)."""
    query = "SELECT post, start, stop, hash, category FROM mentions WHERE post BETWEEN ? AND ?"
    rows = sql.execute(query, (int(ids[0]), int(ids[-1])))
    mentions = np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, 5)
    mentions[:, 0] = np.searchsorted(ids, mentions[:, 0])
    if not matcher:
        return mentions
    spans = np.concatenate([mentions, np.column_stack(matcher.uses(texts, lambda _: mentions))])
    spans = spans[np.lexsort((-spans[:, 4], -spans[:, 2], spans[:, 1], spans[:, 0]))]
    # Gemini within Google Gemini is no use of Gemini alone.
    reach = np.maximum.accumulate(spans[:, 0] << 32 | spans[:, 2])
    return np.asarray(spans[np.diff(reach, prepend=-1) > 0])


def _is_whole(name: str) -> bool:
    """The tagger may take in a bullet or half a pair of brackets."""
    return is_a_name(name) and not _RAGGED.search(name)
