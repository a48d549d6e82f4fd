"""A model that knows a knowledge base's entries, and which names are theirs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

from msgspec.structs import replace

from hatsumimi.kb.knowledge_base import KnowledgeBase
from hatsumimi.records import Mention
from hatsumimi.tagging.model import Model
from hatsumimi.text.fold import fold


class Entries(NamedTuple):
    """By spelling."""

    categories: Mapping[str, Sequence[str]]
    main_names: Mapping[str, str]

    @classmethod
    def of(cls, kb: KnowledgeBase) -> Self:
        with kb.snapshot():
            return cls(kb.names(), kb.main_names())


class EntityModel(Model):
    """For use through `with_entries`. Its mentions carry `entity`, and `uses` finds a name under every alias."""

    _entries: dict[str, tuple[str, Sequence[str]]]
    _aliases: Mapping[str, Sequence[str]]

    def with_entries(self, entries: Entries) -> Self:
        model = self.with_stored_names(entries.categories)
        model._entries, aliases = {}, defaultdict(list)
        for spelling, name in entries.main_names.items():
            if (key := fold(spelling)) not in model._entries:
                model._entries[key] = name, entries.categories[spelling]
                aliases[name].append(spelling)
        model._aliases = aliases
        return model

    def tag_many(self, texts: Iterable[object]) -> list[list[Mention]]:
        found = super().tag_many(texts)
        for mentions in found:
            mentions[:] = map(self._with_entity, mentions)
        return found

    def classify_many(
        self, texts: Sequence[str], spans: Sequence[tuple[int, int]], *, among: Iterable[str] | None = None
    ) -> list[Mention]:
        return [*map(self._with_entity, super().classify_many(texts, spans, among=among))]

    def uses(self, texts: Sequence[str], name: str) -> list[list[Mention]]:
        entry = self._entries.get(fold(name))
        found = [Model.uses(self, texts, alias) for alias in (self._aliases[entry[0]] if entry else [name])]
        return [[*map(self._with_entity, _outermost(uses))] if any(uses) else [] for uses in zip(*found, strict=True)]

    def _with_entity(self, mention: Mention) -> Mention:
        """ライオン the animal is not the company's entry."""
        if not (entry := self._entries.get(fold(mention.name))):
            return mention
        name, categories = entry
        groups = {self.categories[key].group for key in (mention.category, *categories) if key in self.categories}
        is_its = mention.category in categories or not groups & {"term", "none"}
        return replace(mention, entity=name) if is_its else mention


def _outermost(uses: Iterable[list[Mention]]) -> list[Mention]:
    kept: list[Mention] = []
    for use in sorted((use for some in uses for use in some), key=lambda use: (use.start, -use.end)):
        if not kept or use.start >= kept[-1].end:
            kept.append(use)
    return kept
