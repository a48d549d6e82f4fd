"""How often a name is used in each of its senses."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from hatsumimi.records import Mention, Post, Tagged

_EXAMPLES = 3


class SenseCount(Struct):
    name: str
    category: str
    count: int
    """Posts. One that has the name in two senses counts for each."""
    examples: list[Tagged]
    """The surest of them, with no text twice."""


def count_senses(name: str, posts: Iterable[tuple[Post, Sequence[Mention]]]) -> tuple[list[SenseCount], int]:
    """From posts with their uses of the name: its senses, the commonest first, and the number of posts."""
    counts: Counter[str] = Counter()
    examples: dict[str, list[Tagged]] = {}
    total = 0
    for post, uses in posts:
        total += 1
        for key in dict.fromkeys(use.category for use in uses):
            counts[key] += 1
            kept = examples.setdefault(key, [])
            if all(example.text != post.text for example in kept):
                kept.append(Tagged(post.id, post.text, [use for use in uses if use.category == key]))
                kept[:] = sorted(kept, key=lambda example: -example.mentions[0].score)[:_EXAMPLES]
    return [SenseCount(name, key, count, examples[key]) for key, count in counts.most_common()], total
