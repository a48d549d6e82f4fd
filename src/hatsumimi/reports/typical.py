"""The posts that best stand for many."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from hatsumimi.kb.facts import Ints
from hatsumimi.kb.queries import excerpt
from hatsumimi.records import Evidence, Post
from hatsumimi.reports.records import Topic
from hatsumimi.reports.tally import Tally

_EXCERPT_CHARS = 200
_ADDRESS = re.compile(r"https?://[!-~]+|@\w+", re.ASCII)
_PIECE = re.compile("[a-z]{2,}|[ァ-ヴー]{2,}|(?=([一-鿿]{2}))")
_SHORTEST = 8
"""In pieces. A post of two words says little, however common they are."""


def sample(tally: Tally, places: Ints, most: int) -> list[Post]:
    """Some of the posts, evenly spread."""
    chosen = places[np.linspace(0, len(places) - 1, min(most, len(places))).astype(np.int64)]
    return [*tally.facts.read(tally.posts.id[chosen].tolist()).values()]


def shown(post: Post, topic: Topic) -> Evidence:
    return excerpt(post, [topic.name, *topic.aliases], _EXCERPT_CHARS)


def typical(posts: Sequence[Post], topic: Topic, most: int) -> list[Evidence]:
    """Each is the richest in what the posts share and those before it lack (SumBasic), so no copy comes twice."""
    excerpts = {post.text: post for post in (shown(post, topic) for post in posts)}
    own = _pieces(" ".join([topic.name, *topic.aliases]))
    left = {text: _pieces(text) - own for text in excerpts}
    weights = Counter(piece for pieces in left.values() for piece in pieces)
    chosen: list[Evidence] = []
    while left and len(chosen) < most:
        best = max(left, key=lambda text: sum(weights[p] - 0.9 for p in left[text]) / max(len(left[text]), _SHORTEST))
        chosen.append(excerpts[best])
        said = left.pop(best)
        left = {
            text: pieces for text, pieces in left.items() if 3 * len(pieces & said) < 2 * max(len(pieces), len(said))
        }
        for piece in said:
            weights[piece] = 1
    return chosen


def _pieces(text: str) -> set[str]:
    """Words, near enough, without the start-up of a tokenizer."""
    return {match[0] or match[1] for match in _PIECE.finditer(_ADDRESS.sub(" ", text.lower()))}
