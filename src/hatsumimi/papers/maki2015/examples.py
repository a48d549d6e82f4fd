"""Labelled names for the detectors with no labelling, as in section 4.1 of Maki et al. 2015."""

import random
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from hatsumimi.discovery.copies import RecentTexts, are_fresh, fingerprints
from hatsumimi.discovery.key_set import KeySet
from hatsumimi.discovery.known import keys_of_list
from hatsumimi.discovery.ngrams import BloomFilter
from hatsumimi.discovery.settings import Frequent
from hatsumimi.discovery.tagged import analyse_all
from hatsumimi.errors import HatsumimiError
from hatsumimi.papers.maki2015.detector import all_ngrams
from hatsumimi.records import Post
from hatsumimi.text.fold import without_qualifiers
from hatsumimi.text.keys import name_keys
from hatsumimi.text.morphemes import Morphemes
from hatsumimi.text.native import Array

Stream = Callable[[], Iterable[Post]]
"""Reads the stream afresh; training goes through it several times."""

LEAST_NAMES = 2
_MOST_NAMES = 3000
_POSTS_AT_A_TIME = 200
_LAST_TOKENS = 500_000


class Titles(NamedTuple):
    known: str
    """The titles before the stream, one a line."""
    added: str
    """The titles added after it, or all titles by then."""
    redirects: Mapping[str, str] = {}
    """A title's target; empty for an ambiguous title."""


class Names(NamedTuple):
    """Keys of strings that stand in the stream."""

    added: Array
    known: Array
    frequent: Array


def chunks(stream: Stream) -> Iterator[list[Post]]:
    posts = iter(stream())
    while chunk := list(islice(posts, _POSTS_AT_A_TIME)):
        yield chunk


def fresh_batches(stream: Stream) -> Iterator[tuple[list[str], Morphemes, Array]]:
    """Texts, their morphemes, and which of them are neither reposts nor copies."""
    seen = RecentTexts()
    for posts in chunks(stream):
        texts = [post.text for post in posts]
        tokens = analyse_all(texts)
        yield texts, tokens, are_fresh(texts, fingerprints(tokens)[0], seen.first_sight)[0]


def first_uses(tokens: Morphemes, is_fresh: Array, ngrams: Sequence[Array]) -> tuple[Array, Array, Array, Array]:
    """Text, first token, stop token and key of each n-gram's first use in each fresh text, in order."""
    first, stop, keys = ngrams
    text = np.searchsorted(tokens.first_token, first, "right") - 1
    rows = np.sort(np.unique(keys + text.astype(np.uint64), return_index=True)[1])
    rows = rows[is_fresh[text[rows]]]
    return text[rows], first[rows], stop[rows], keys[rows]


def labelled_names(stream: Stream, titles: Titles, frequent: Frequent, seed: int) -> Names:
    """New titles as positives, and as many known names and as many frequent n-grams as negatives."""
    known = KeySet(keys_of_list(titles.known))
    lines = [title for line in titles.added.split("\n") if (title := line.strip())]
    plain = name_keys([line for line in lines if line not in titles.redirects and without_qualifiers(line) == line])
    added, listed = KeySet(plain[~known.has(plain)]), KeySet(np.append(known.keys, keys_of_list(titles.added)))
    redirects = [title for title, target in titles.redirects.items() if target]
    to_known = KeySet(name_keys(redirects)[known.has(name_keys([titles.redirects[title] for title in redirects]))])

    watched, met = BloomFilter(), KeySet()
    watched.add(np.concatenate([added.keys, known.keys, to_known.keys]))
    latest: deque[tuple[Morphemes, Array]] = deque()
    for _, tokens, is_fresh in fresh_batches(stream):
        keys = first_uses(tokens, is_fresh, all_ngrams(tokens, frequent.ngram, watched.words))[3]
        met.add(keys[added.has(keys) | known.has(keys) | to_known.has(keys)])
        latest.append((tokens, is_fresh))
        while sum(len(kept.key) for kept, _ in latest) - len(latest[0][0].key) > _LAST_TOKENS:
            latest.popleft()

    positives = met.keys[added.has(met.keys)]
    if len(positives) < LEAST_NAMES:
        raise HatsumimiError(
            f"{len(positives)} of the added titles stand in the stream, too few to learn from;"
            " give titles that --known lacks, and a stream from before they were added"
        )
    old = met.keys[to_known.has(met.keys)]
    old = old if len(old) >= LEAST_NAMES else met.keys[known.has(met.keys)]
    ngrams = [first_uses(tokens, is_fresh, all_ngrams(tokens, frequent.ngram))[3] for tokens, is_fresh in latest]
    keys, counts = np.unique(np.concatenate(ngrams), return_counts=True)
    common = keys[(counts >= frequent.min_count) & ~listed.has(keys) & ~to_known.has(keys)]
    if len(old) + len(common) < LEAST_NAMES:
        raise HatsumimiError("the stream holds no known names or frequent strings to learn from; give a longer one")
    size, chance = min(len(positives), _MOST_NAMES), random.Random(seed)
    drawn = (chance.sample(keys.tolist(), min(size, len(keys))) for keys in (positives, old, common))
    return Names(*(np.array(keys, np.uint64) for keys in drawn))
