"""A model that knows a knowledge base's entries, and which names are theirs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple, Self

from msgspec.structs import replace

from hatsumimi.kb.judging import watch_of
from hatsumimi.kb.knowledge_base import KnowledgeBase
from hatsumimi.records import Mention, Subject
from hatsumimi.tagging.model import Model, strings_of
from hatsumimi.tagging.name_search import NameSearch
from hatsumimi.text.fold import fold
from hatsumimi.watching.judge import Watch


class Entries(NamedTuple):
    """By spelling."""

    categories: Mapping[str, Sequence[str]]
    main_names: Mapping[str, str]
    watched: Sequence[Subject] = ()
    rejected: frozenset[str] = frozenset()
    """`fold` keys."""

    @classmethod
    def of(cls, kb: KnowledgeBase) -> Self:
        with kb.snapshot():
            return cls(kb.names(), kb.main_names(), kb.subjects(), kb.rejected_keys())


class EntityModel(Model):
    """For use through `with_entries`. Its mentions carry `entity`, and `uses` finds a name under every alias."""

    _entries: dict[str, tuple[str, Sequence[str]]]
    _aliases: dict[str, list[str]]
    _watches: Sequence[Watch]
    _watched_names: NameSearch
    _rejected: frozenset[str]

    def with_entries(self, entries: Entries) -> Self:
        # A watched name is the entry's only where its judge says so.
        watched = {subject.spellings[0] for subject in entries.watched}
        names = {spelling: name for spelling, name in entries.main_names.items() if name not in watched}
        model = self.with_stored_names({spelling: entries.categories[spelling] for spelling in names})
        model._entries, aliases = {}, defaultdict(list)
        for spelling, name in names.items():
            if (key := fold(spelling)) not in model._entries:
                model._entries[key] = name, entries.categories[spelling]
                aliases[name].append(spelling)
        model._aliases = {fold(alias): some for some in aliases.values() for alias in some}
        model._aliases |= {fold(alias): [*one.spellings] for one in entries.watched for alias in one.spellings}
        model._watches, model._rejected = [*map(watch_of, entries.watched)], entries.rejected
        model._watched_names = NameSearch.build([name for watch in model._watches for name in watch.spellings])
        return model

    def tag_many(self, texts: Iterable[object]) -> list[list[Mention]]:
        texts = strings_of(texts)
        found = super().tag_many(texts)
        for mentions in found:
            mentions[:] = [self._with_entity(one) for one in mentions if not self._is_rejected(one)]
        for text, use in self._watched_uses(texts):
            mentions = found[text]
            if not any(one.start <= use.start and use.end <= one.end for one in mentions):
                apart = [one for one in mentions if one.end <= use.start or use.end <= one.start]
                mentions[:] = sorted([*apart, use], key=attrgetter("start"))
            mentions[:] = [_as_judged(mention, use) for mention in mentions]
        return found

    def classify_many(
        self, texts: Sequence[str], spans: Sequence[tuple[int, int]], *, among: Iterable[str] | None = None
    ) -> list[Mention]:
        found = [*map(self._with_entity, super().classify_many(texts, spans, among=among))]
        for text, use in self._watched_uses(strings_of(texts)):
            judged = _as_judged(found[text], use)
            found[text] = judged if among is None else replace(found[text], entity=judged.entity)
        return found

    def uses(self, texts: Sequence[str], name: str) -> list[list[Mention]]:
        each = [Model.uses(self, texts, alias) for alias in self._aliases.get(fold(name), [name])]
        found = [[*map(self._with_entity, _outermost(uses))] if any(uses) else [] for uses in zip(*each, strict=True)]
        for text, use in self._watched_uses([text if uses else "" for text, uses in zip(texts, found, strict=True)]):
            found[text] = [_as_judged(mention, use) for mention in found[text]]
        return found

    def _is_rejected(self, mention: Mention) -> bool:
        return bool(self._rejected) and fold(mention.name) in self._rejected

    def _watched_uses(self, texts: Sequence[str]) -> Iterator[tuple[int, Mention]]:
        if self._watches and (rows := self._watched_names.texts_with_any(texts)):
            some = [texts[row] for row in rows]
            for watch in self._watches:
                yield from ((row, use) for row, uses in zip(rows, watch.uses(some), strict=True) for use in uses)

    def _with_entity(self, mention: Mention) -> Mention:
        """ライオン the animal is not the company's entry."""
        if not (entry := self._entries.get(fold(mention.name))):
            return mention
        name, categories = entry
        groups = {self.categories[key].group for key in (mention.category, *categories) if key in self.categories}
        is_its = mention.category in categories or not groups & {"term", "none"}
        return replace(mention, entity=name) if is_its else mention


def _as_judged(mention: Mention, use: Mention) -> Mention:
    """A longer mention, such as one of the thing's products, keeps its own category."""
    if (mention.start, mention.end) == (use.start, use.end):
        return use
    holds_it = mention.start <= use.start and use.end <= mention.end
    return replace(mention, entity=use.entity) if holds_it and not mention.entity else mention


def _outermost(uses: Iterable[list[Mention]]) -> list[Mention]:
    kept: list[Mention] = []
    for use in sorted((use for some in uses for use in some), key=lambda use: (use.start, -use.end)):
        if not kept or use.start >= kept[-1].end:
            kept.append(use)
    return kept
