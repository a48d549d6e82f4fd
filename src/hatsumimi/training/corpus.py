"""The extracted shards of all inputs, seen through one set of seed rules."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TypeVar

from hatsumimi.categories import Categories
from hatsumimi.rules import Rules
from hatsumimi.training.extraction import Passages, PatternPairs, Sentences, ShardTitles
from hatsumimi.training.links import LinkedSentence
from hatsumimi.training.patterns import Pairs
from hatsumimi.training.workspace import Workspace
from hatsumimi.wikipedia.catalogue import Catalogue, Hypernyms

Key = TypeVar("Key")

_MOST_COUNTED = 4_000_000


class Corpus:
    def __init__(
        self, workspace: Workspace, rules: Rules, categories: Categories, listed: Mapping[str, Hypernyms] | None = None
    ) -> None:
        self.rules = rules
        self.categories = categories
        self.catalogue = Catalogue(rules, listed)
        self.skipped: Counter[str] = Counter()
        self._workspace = workspace
        for titles in workspace.parts(ShardTitles, "titles"):
            self.catalogue.add(titles.hypernyms, titles.redirects)
            self.skipped.update(titles.skipped)

    def sentences(self) -> Iterator[LinkedSentence]:
        """The sentences with links. Of an article that two dumps hold, the first is taken."""
        seen: set[str] = set()
        for part in self._workspace.parts(Sentences, "links"):
            for title, sentences in part.by_title.items():
                if title not in seen:
                    seen.add(title)
                    yield from sentences

    def passages(self) -> Iterator[list[str]]:
        return (part.lines for part in self._workspace.parts(Passages, "dictionary matches"))

    @cached_property
    def pairs(self) -> Pairs:
        parts = self._workspace.parts(PatternPairs, "patterns")
        return count_within_bounds(((word, hypernym), count) for part in parts for word, hypernym, count in part.pairs)


def count_within_bounds(items: Iterable[tuple[Key, int]], most: int = _MOST_COUNTED) -> Counter[Key]:
    """Add up counts. Whenever there are over `most` keys, the rarer half is forgotten."""
    counts: Counter[Key] = Counter()
    for key, count in items:
        counts[key] += count
        if len(counts) > most:
            counts = Counter(dict(counts.most_common(most // 2)))
    return counts
