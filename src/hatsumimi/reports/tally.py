"""Every thing's posts in a period and in the one before.

An entry is counted as the knowledge base counts it, and its spellings are its alone. Any other thing is counted from
the tagger's mentions. Things are numbered: first the spellings, of which only heads have posts, and then the entries.
"""

import numpy as np

from hatsumimi.categories import Categories
from hatsumimi.kb.facts import Bools, EntryFacts, Facts, Floats, Ints, Mentions
from hatsumimi.reports.periods import Periods
from hatsumimi.reports.records import Topic
from hatsumimi.reports.spellings import PostLists, Spellings, commonest
from hatsumimi.text.fold import fold

LEAST_BURST = 2.0
"""From no posts, it takes four."""


class Tally:
    def __init__(self, facts: Facts, categories: Categories, periods: Periods) -> None:
        self.facts, self.categories, self.periods = facts, categories, periods
        self.posts = posts = facts.posts(periods.edges)
        self.is_current = posts.step >= periods.steps
        self._owned_hashes, self._owners = facts.spelling_owners()
        mentions = facts.mentions(posts)
        has_name = np.bincount(mentions.post, minlength=len(posts.id)) > 0
        is_free = ~_is_among(mentions.hash, self._owned_hashes)
        mentions = Mentions(*(column[is_free] for column in mentions))
        self._spellings = spellings = Spellings(facts, posts, mentions, categories)
        self._first_entry = first_entry = len(spellings.head)
        things = spellings.head[spellings.of_mention]
        self._lists = lists = PostLists(things, mentions.post, first_entry)
        self._read_entries()

        halves = 2 * lists.things + self.is_current[lists.posts]
        counts = np.bincount(halves, posts.weight[lists.posts], 2 * first_entry).reshape(-1, 2)
        counts[~spellings.is_legible] = 0
        entry_counts = np.zeros((len(self._entries), 2))
        np.add.at(entry_counts, (self._day_entries, self._day_steps // periods.steps), self._day_counts)
        self.previous, self.count = np.concatenate([counts, entry_counts]).astype(np.int64).T.copy()

        of_entries = np.array([categories.index(entry.category) for entry in self._entries], np.int64)
        self.category = np.concatenate([commonest(things, mentions.category, first_entry), of_entries])
        self.is_watched, self.has_emerged = np.zeros((2, len(self.count)), np.bool_)
        self.is_watched[first_entry:] = [entry.is_watched for entry in self._entries]
        self.has_emerged[first_entry:] = [entry.has_emerged for entry in self._entries]
        # Posts without a name are left out, since they leave no trace once their text has expired.
        before, during = np.bincount(self.is_current[has_name], posts.weight[has_name], 2)
        self.burst = bursts(self.count, self.previous, during / (before + during) if before + during else 0.5)

    def topics(self, things: Ints) -> list[Topic]:
        first_entry = self._first_entry
        names = iter(self._spellings.written(things[things < first_entry]))
        entries = [self._entries[at] for at in (things[things >= first_entry] - first_entry).tolist()]
        spellings, keys = self.facts.spellings([entry.id for entry in entries]), self.categories.keys
        burst = self.burst[things]
        columns = self.category, self.count, self.previous, self.has_emerged, self.is_watched
        rows = things.tolist(), burst.round(2).tolist(), (burst >= LEAST_BURST).tolist()
        topics, joined = [], self._spellings.aliases
        for thing, its_burst, rising, category, count, previous, emerged, watched in zip(
            *rows, *(column[things].tolist() for column in columns), strict=True
        ):
            if thing < first_entry:
                name, aliases, id = next(names), tuple(joined.get(thing, ())), None
            else:
                id, name, *_ = self._entries[thing - first_entry]
                aliases = _other_names(name, spellings[id])
            topics.append(
                Topic(name, keys[category], count, previous, its_burst, rising, emerged, watched, aliases, id)
            )
        return topics

    def curve(self, thing: int | None = None) -> tuple[int, ...]:
        """A thing's posts in each step, or all posts."""
        if thing is None or thing < self._first_entry:
            places = slice(None) if thing is None else self._lists[thing]
            steps, weights = self.posts.step[places], self.posts.weight[places]
        else:
            first, stop = self._day_entries.searchsorted([thing - self._first_entry, thing - self._first_entry + 1])
            steps, weights = self._day_steps[first:stop], self._day_counts[first:stop]
        return tuple(np.bincount(steps, weights, 2 * self.periods.steps).astype(np.int64).tolist())

    def readable_posts(self, thing: int) -> Ints:
        """A thing's posts of the period whose text is kept, as places in `posts`."""
        if thing < self._first_entry:
            places = self._lists[thing]
        else:
            hashes = self._owned_hashes[self._owners == self._entries[thing - self._first_entry].id]
            places = _places(np.unique(self.facts.posts_using(hashes)), self.posts.id)
            places = places[places >= 0]
        return places[self.is_current[places] & self.posts.is_readable[places]]

    def counts_in(self, places: Ints) -> Ints:
        """For every thing, how many of these posts mention it."""
        is_given = np.zeros(len(self.posts.id), np.bool_)
        is_given[places] = True
        uses, order = self.facts.uses(self.posts, places), np.argsort(self._owned_hashes)
        spelling = _places(uses.hash, self._owned_hashes[order])
        entry = np.where(spelling < 0, -1, _places(np.append(self._owners[order], 0)[spelling], self._entry_ids))
        of_entries = PostLists(entry, uses.post, len(self._entries), entry >= 0).sizes
        of_others = np.bincount(self._lists.things[is_given[self._lists.posts]], minlength=self._first_entry)
        return np.concatenate([of_others, of_entries])

    def thing_of(self, entry: int) -> int | None:
        (place,) = _places(np.array([entry]), self._entry_ids).tolist()
        return None if place < 0 else self._first_entry + int(place)

    def things_named(self, name: str) -> list[int]:
        """Those that are no entries; a name may be a term as well."""
        return self._spellings.heads_named(name)

    def _read_entries(self) -> None:
        edges = self.periods.edges
        ids, days, counts = self.facts.entry_days(edges[0], edges[-1])
        self._entries: list[EntryFacts] = self.facts.entries(np.flatnonzero(np.bincount(ids)).tolist(), *self.periods)
        self._entry_ids = np.array([entry.id for entry in self._entries], np.int64)
        entries = _places(np.arange(ids.max(initial=0) + 1), self._entry_ids)[ids]
        order = np.argsort(entries, kind="stable")[np.count_nonzero(entries < 0) :]
        self._day_entries, self._day_counts = entries[order], counts[order]
        self._day_steps = np.searchsorted(edges, days[order], "right") - 1


def bursts(count: Ints, previous: Ints, share: float) -> Floats:
    """How far each thing's posts lean to the period, which has that share of all posts, as a binomial z-score.

    A thing must gain both in posts and in its share of them: a stream that doubles does not make everything rise.
    """
    total = count + previous

    def score(chance: float) -> Floats:
        spread = np.sqrt(total * chance * (1 - chance))
        return np.divide(count - total * chance, spread, out=np.zeros(len(total)), where=spread > 0)

    in_posts, in_share = score(0.5), score(share)
    return np.where(in_posts * in_share <= 0, 0, np.where(abs(in_posts) < abs(in_share), in_posts, in_share))


def _places(values: Ints, ascending: Ints) -> Ints:
    """Where each value stands among others, or -1."""
    places = np.searchsorted(ascending, values)
    return np.where(np.append(ascending, 0)[places] == values, np.where(places < len(ascending), places, -1), -1)


def _is_among(hashes: Ints, others: Ints) -> Bools:
    """`np.isin`, which would sort them all; the low bits rule most out at once."""
    mask = (1 << 20) - 1
    is_among = (np.bincount(others & mask, minlength=mask + 1) > 0)[hashes & mask]
    is_among[is_among] = _places(hashes[is_among], np.sort(others)) >= 0
    return np.asarray(is_among)


def _other_names(name: str, spellings: list[str]) -> tuple[str, ...]:
    if len(spellings) == 1:
        return ()
    by_key = {fold(spelling): spelling for spelling in sorted(spellings, reverse=True)}
    return tuple(sorted(spelling for key, spelling in by_key.items() if key != fold(name)))
