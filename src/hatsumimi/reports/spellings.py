"""Which of the names that the tagger found are one thing, and how each is written."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from hatsumimi.categories import Categories
from hatsumimi.kb.facts import Bools, Facts, Floats, Ints, Mentions, Posts
from hatsumimi.names import spelling_key
from hatsumimi.names.usual import sure_thing

MOST_JOINED = 20_000
"""A name must be read from a post to be joined. Past so many, names have a post or two, and stand alone."""
_MOST_POLLED, _VOTES = 1000, 7
_POST_BITS = 32


class Spellings:
    """A spelling is a name in any width, case and spacing, used either as a name or as a term.

    So ライオン the company is not the animal, while the tagger may waver between company and product.
    """

    def __init__(self, facts: Facts, posts: Posts, mentions: Mentions, categories: Categories) -> None:
        self._facts, self._post_ids, self._categories = facts, posts.id, categories
        is_term = np.array([category.group == "term" for category in categories])
        # The lowest bit of the hash gives way to the kind.
        keys, self.of_mention = np.unique(mentions.hash & ~1 | is_term[mentions.category], return_inverse=True)
        self._is_term, self._hash = keys & 1, np.empty_like(keys)
        self._hash[self.of_mention] = mentions.hash
        self._witnesses = PostLists(self.of_mention, mentions.post, len(keys), posts.is_readable[mentions.post])
        self._written = np.full(len(keys), None, object)
        self.category = commonest(self.of_mention, mentions.category, len(keys))
        self.head = np.arange(len(keys))
        """For each spelling, the most used one of its thing."""
        self.aliases: dict[int, list[str]] = {}
        self._join()

    @property
    def is_legible(self) -> Bools:
        """Whether a post that shows how it is written still has its text."""
        return self._witnesses.sizes > 0

    def written(self, spellings: Ints) -> list[str]:
        unread = spellings[~self._written[spellings].astype(bool)]
        self._written[unread] = self._read(unread, np.zeros(1))
        return list(self._written[spellings])

    def heads_named(self, name: str) -> list[int]:
        from hatsumimi.kb.matching import hashes_of

        return list(self.head[(self._hash == hashes_of([name])[0]) & self.is_legible].tolist())

    def _join(self) -> None:
        sizes = self._witnesses.sizes
        ranked = np.argsort(-sizes, kind="stable")[: min(MOST_JOINED, np.count_nonzero(sizes))]
        polled = ranked[sizes[ranked] > 2][:_MOST_POLLED]
        votes = self._read(polled, (np.arange(_VOTES) + 0.5) / _VOTES)
        self._written[polled] = [_winner(votes[at : at + _VOTES]) for at in range(0, len(votes), _VOTES)]
        heads: dict[tuple[object, int], int] = {}
        columns = ranked.tolist(), self.written(ranked), self.category[ranked].tolist(), self._is_term[ranked].tolist()
        for spelling, name, category, is_term in zip(*columns, strict=True):
            key = spelling_key(name)
            thing = sure_thing(key, self._categories.keys[category])
            # The spelling comes first, since a category may keep one of two spellings from its well-known thing.
            head = heads.get((key, is_term), spelling)
            head = heads[key, is_term] = head if thing is None else heads.setdefault((thing, is_term), head)
            if head != spelling:
                self.head[spelling] = head
                self.aliases.setdefault(head, []).append(name)

    def _read(self, spellings: Ints, fractions: Floats) -> list[str]:
        """For each spelling, how it is written in the posts at these fractions of the way through its own."""
        lists = self._witnesses
        places = lists.starts[spellings, None] + (lists.sizes[spellings, None] * fractions).astype(np.int64)
        return self._facts.names(
            self._post_ids[lists.posts[places.ravel()]], self._hash[spellings].repeat(len(fractions))
        )


class PostLists:
    """For each of some numbered things its posts, each once and ascending, laid end to end."""

    def __init__(self, things: Ints, posts: Ints, count: int, is_kept: Bools | slice = slice(None)) -> None:
        pairs = np.sort((things << _POST_BITS | posts)[is_kept])
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        self.things, self.posts = pairs >> _POST_BITS, pairs & (1 << _POST_BITS) - 1
        self.sizes = np.bincount(self.things, minlength=count)
        self.starts = np.cumsum(self.sizes) - self.sizes

    def __getitem__(self, thing: int) -> Ints:
        return self.posts[self.starts[thing] :][: self.sizes[thing]]


def commonest(things: Ints, values: Ints, count: int) -> Ints:
    """Each thing's commonest value, or the lowest of those that tie; 0 for a thing without any."""
    width = int(values.max(initial=0)) + 1
    pairs, times = np.unique(things * width + values, return_counts=True)
    best = np.full(count, width - 1)
    np.maximum.at(best, pairs // width, times * width + width - 1 - pairs % width)
    return np.asarray(width - 1 - best % width)


def _winner(votes: Sequence[str]) -> str:
    return Counter(votes).most_common(1)[0][0]
