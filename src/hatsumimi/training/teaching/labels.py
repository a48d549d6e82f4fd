"""What a user teaches: the rows of gold files, and a knowledge base's decisions."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from hatsumimi.categories import Categories, default_categories
from hatsumimi.errors import HatsumimiError
from hatsumimi.kb import Filter, KnowledgeBase
from hatsumimi.tagging.examples import Example
from hatsumimi.tagging.model import Model
from hatsumimi.tagging.protocols import TYPES
from hatsumimi.text.fold import fold
from hatsumimi.training.gold import GROUPS_OF_TYPE, TaggedText, read_gold
from hatsumimi.training.rule_files import MOST_CATEGORIES, is_usable_key
from hatsumimi.training.sentences import Scheme, Sentence, sentence_examples

_FEWEST_NAMES = 3


class Labels(NamedTuple):
    spans: list[Example]
    """One name each; the rest of the text may hold others."""
    sentences: list[Sentence]
    """Texts in which every name is marked."""
    rejected: list[str]
    """Strings that are not to be tagged. They teach nothing of others, since a real name may be rejected too."""

    @property
    def examples(self) -> list[Example]:
        return [example.cropped() for example in (*self.spans, *sentence_examples(self.sentences))]


def read_labels(model: Model, files: Iterable[Path], db: Path | None) -> Labels:
    labels = Labels([], [], [])
    for file in files:
        spans, texts = read_gold(file)
        labels.spans.extend(spans)
        labels.sentences.extend(_sentences(texts, model.categories, file))
    if db:
        with KnowledgeBase.open(db) as kb:
            _add_decisions(labels, kb, model)
    if not any(labels):
        raise HatsumimiError(f"{db}: no decisions to learn from; accept, correct or reject some names first")
    return labels


def added_keys(labels: Labels, categories: Categories) -> list[str]:
    """The categories that the model lacks. One with too few names is more likely a typing error."""
    names = defaultdict(set)
    for example in labels.examples:
        for key in example.categories:
            if key not in categories:
                names[key].update([fold(example.name)] if len(example.categories) == 1 else [])
    for key, own in names.items():
        if not is_usable_key(key):
            raise HatsumimiError(f"the category {key!r} is empty, or has a space or a comma; use _ in its place")
        if same := [c.key for c in categories if fold(key) in (fold(c.key), fold(c.ja))]:
            raise HatsumimiError(f"unknown category {key!r}; did you mean '{same[0]}'?")
        if len(own) < _FEWEST_NAMES:
            guess = "".join(f"; or did you mean '{close}'?" for close in categories.meant_by(key)[:1])
            raise HatsumimiError(
                f"the new category {key!r} needs at least {_FEWEST_NAMES} names, and ten are better{guess}"
            )
    if len(categories) + len(names) > MOST_CATEGORIES + 1:
        raise HatsumimiError(f"{len(names)} new categories; a model holds up to {MOST_CATEGORIES}, besides `other`")
    return list(names)


def _sentences(texts: list[TaggedText], categories: Categories, file: Path) -> list[Sentence]:
    marked = {kind for text in texts for kind in text.types.values()}
    coarse = GROUPS_OF_TYPE if any(kind in GROUPS_OF_TYPE and kind not in categories for kind in marked) else {}
    keys = {kind: tuple(c.key for c in categories if c.group in coarse.get(kind, ())) or (kind,) for kind in marked}
    known = {key for each in keys.values() for key in each if key in categories}
    groups = {categories[key].group for key in known if key in default_categories()}
    # A file that is about categories of its own may well mark nothing else.
    has_own = any(key not in default_categories() for each in keys.values() for key in each)
    scheme = Scheme(unmarked=tuple(kind for kind in TYPES if kind not in groups and (has_own or kind == "term")))
    sentences = []
    for text, types in texts:
        labels = [(start, end, keys[kind]) for (start, end), kind in sorted(types.items())]
        for (_, end, _), (start, _, _) in pairwise(labels):
            if start < end:
                raise HatsumimiError(f"{file}: two spans overlap at {start} in {text[:30]!r}; keep one of them")
        sentences.append(Sentence(text, labels, scheme))
    return sentences


def _add_decisions(labels: Labels, kb: KnowledgeBase, model: Model) -> None:
    """Each post that an accepted or corrected entry keeps is an example; an entry with none gives its bare name."""
    corrected = {decision.name for decision in kb.decisions()}
    entries = kb.entries(Filter(statuses=("found", "accepted", "rejected")))
    labels.rejected.extend(entry.name for entry in entries if entry.status == "rejected")
    decided = [e for e in entries if e.status == "accepted" or (e.status == "found" and e.name in corrected)]
    evidence = kb.evidence([entry.id for entry in decided])
    for entry in decided:
        texts = [post.text for post in evidence.get(entry.id, [])]
        for name in (entry.name, *entry.variants):
            uses = [
                (text, use.start, use.end)
                for text, found in zip(texts, model.uses(texts, name), strict=True)
                for use in found[:1]
            ]
            labels.spans.extend(Example(*use, tuple(entry.categories)) for use in uses or [(name, 0, len(name))])
