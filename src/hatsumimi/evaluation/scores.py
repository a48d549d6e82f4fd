"""How well a model classifies and tags."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean

from msgspec import Struct

from hatsumimi.categories import OTHER, Category
from hatsumimi.tagging.examples import Example
from hatsumimi.tagging.model import Model
from hatsumimi.training.gold import GROUPS_OF_TYPE, TaggedText


class Accuracy(Struct):
    macro: float
    """The mean over (word, category) pairs, as in Muramoto et al., section 5.2."""
    without_other: float | None
    micro: float
    pairs: int
    examples: int


class Tagging(Struct):
    f1: float
    precision: float
    recall: float
    span_f1: float
    """With the types ignored."""
    mentions: int


def accuracy(model: Model, gold: Sequence[Example]) -> Accuracy:
    for key in dict.fromkeys(example.categories[0] for example in gold):
        model.categories.index(key)
    said = model.classify_many([example.text for example in gold], [(example.start, example.end) for example in gold])
    hits = defaultdict(list)
    for example, mention in zip(gold, said, strict=True):
        hits[example.name, example.categories[0]].append(mention.category in example.categories)
    named = [fmean(pair) for (_, category), pair in hits.items() if category != OTHER]
    return Accuracy(
        round(fmean(map(fmean, hits.values())), 3),
        round(fmean(named), 3) if named else None,
        _ratio(sum(map(sum, hits.values())), len(gold)),
        len(hits),
        len(gold),
    )


def tagging(model: Model, gold: Sequence[TaggedText]) -> Tagging:
    """Exact spans. A term, such as a food, counts only if the gold marks its category somewhere."""
    marked = {kind for text in gold for kind in text.types.values()}
    is_coarse = bool(marked - set(model.categories.keys))
    for key in sorted(marked - GROUPS_OF_TYPE.keys()):
        model.categories.index(key)

    def agrees(category: Category, kind: str) -> bool:
        return category.key == kind or (is_coarse and category.group in GROUPS_OF_TYPE.get(kind, ()))

    count: Counter[str] = Counter()
    for text, mentions in zip(gold, model.tag_many([text.text for text in gold]), strict=True):
        count["gold"] += len(text.types)
        for mention in mentions:
            category, kind = model.categories[mention.category], text.types.get((mention.start, mention.end))
            if category.group != "term" or category.key in marked:
                count.update(said=1, found=kind is not None, right=kind is not None and agrees(category, kind))
    both = count["said"] + count["gold"]
    return Tagging(
        _ratio(2 * count["right"], both),
        _ratio(count["right"], count["said"]),
        _ratio(count["right"], count["gold"]),
        _ratio(2 * count["found"], both),
        count["gold"],
    )


def _ratio(part: int, whole: int) -> float:
    return round(part / whole, 3) if whole else 0.0
