"""The stateless half of training: from one shard of a dump or of text to what the later steps need of it.

Nothing here depends on the rules, so one extraction serves any number of rule files.
"""

import zlib
from collections.abc import Callable, Sequence

import msgspec
from msgspec import Struct

from hatsumimi.training.links import LinkedSentence, linked_sentences
from hatsumimi.training.patterns import find_pairs
from hatsumimi.wikipedia.articles import read_shard
from hatsumimi.wikipedia.dumps import Shard

_SHARDS_KEPT_WHOLE = 32


class ShardTitles(Struct):
    hypernyms: dict[str, tuple[str, ...]] = {}
    redirects: dict[str, str] = {}
    skipped: dict[str, int] = {}


class Sentences(Struct):
    by_title: dict[str, list[LinkedSentence]] = {}


class PatternPairs(Struct):
    pairs: list[tuple[str, str, int]] = []


class Passages(Struct):
    lines: list[str] = []
    """A sample of the prose, for examples by dictionary match."""


PARTS = (ShardTitles, Sentences, PatternPairs, Passages)

Extract = list[bytes]
"""Each of `PARTS`, packed, so that a pass over one part does not pay for the others."""
Item = tuple[int, Shard | list[str]]
"""A shard's number in its input, and the shard."""


def make_stage() -> Callable[[Item], Extract]:
    return _extract


def _extract(item: Item) -> Extract:
    number, shard = item
    titles, sentences = ShardTitles(), Sentences()
    if isinstance(shard, Shard):
        contents = read_shard(shard)
        titles = ShardTitles({a.title: a.hypernyms for a in contents.articles}, contents.redirects, contents.skipped)
        sentences = Sentences({a.title: list(linked_sentences(a)) for a in contents.articles})
        texts: Sequence[str] = [article.text for article in contents.articles]
    else:
        # MessagePack cannot hold a lone surrogate.
        texts = [text.encode(errors="replace").decode() for text in shard]
    pairs = PatternPairs([(*pair, count) for pair, count in find_pairs(texts).items()])
    # Later shards keep ever less, so the sample grows with the logarithm of the input.
    passages = Passages("\n".join(texts).split("\n")[:: number // _SHARDS_KEPT_WHOLE + 1])
    return [zlib.compress(msgspec.msgpack.encode(part), 1) for part in (titles, sentences, pairs, passages)]
