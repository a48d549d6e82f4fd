"""The things and words that stand with a topic more often than chance would have it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from importlib.resources import files

import numpy as np

from hatsumimi.kb.facts import Ints
from hatsumimi.records import Post
from hatsumimi.reports.records import Companion, Topic
from hatsumimi.reports.tally import Tally
from hatsumimi.reports.typical import sample, shown
from hatsumimi.text import pos
from hatsumimi.text.fold import fold

SAMPLED_POSTS = 1000
_BACKGROUND_POSTS, _BACKGROUND_CHARS = 4000, 200
_MOST, _LEAST_POSTS = 10, 3
_LEAST_SURPRISE = 6.63
"""The G statistic that chance passes once in a hundred times."""
_ADJECTIVAL_NOUN = 40
_IS_WORD = re.compile("(?![ぁ-ゖー]{1,2}$)[^\\W\\d]{2,}$")


class Companions:
    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._readable = np.flatnonzero(tally.is_current & tally.posts.is_readable)

    def of(
        self, thing: int, topic: Topic, places: Ints, posts: Sequence[Post]
    ) -> tuple[list[Companion], list[Companion]]:
        """The things, and the words that are no part of their names. `posts` is a sample of those at the places."""
        tally = self._tally
        together = tally.counts_in(places)
        together[thing] = 0
        others = np.flatnonzero((together >= _LEAST_POSTS) & (tally.count >= together))
        everywhere = int(tally.posts.weight[tally.is_current].sum())
        both = together[others]
        best, lifts = _surprising(both, len(places), tally.count[others] - both, everywhere - len(places))
        topics = tally.topics(others[best])
        things = [
            Companion(other.name, other.category, count, lift, other.entry)
            for other, count, lift in zip(topics, both[best].tolist(), lifts, strict=True)
        ]
        return things, self._words(topic, places, posts, topics)

    def _words(self, topic: Topic, places: Ints, posts: Sequence[Post], things: Sequence[Topic]) -> list[Companion]:
        """Common nouns and adjectives, in a sample of the topic's posts against a sample of the others."""
        if len(places) < _LEAST_POSTS:
            return []
        names = fold("\0".join(name for it in (topic, *things) for name in (it.name, *it.aliases)))
        own = Counter(word for words in _words_in([shown(post, topic).text for post in posts]) for word in words)
        words = sorted(word for word, count in own.items() if count >= _LEAST_POSTS and fold(word) not in names)
        sampled, background = self._background
        others = [some for some, is_own in zip(background, np.isin(sampled, places), strict=True) if not is_own]
        elsewhere = Counter(word for some in others for word in some)
        both, alone = (np.array([counts[word] for word in words], np.int64) for counts in (own, elsewhere))
        best, _ = _surprising(both, len(posts), alone, len(others))
        counts = both * len(places) / len(posts)
        # A word that the sample of the others lacks is not absent from them, so half a post stands in for it.
        is_sampled = len(sampled) < len(self._readable)
        all_alone = np.maximum(alone, 0.5 * is_sampled) * (len(self._readable) - len(places)) / max(len(others), 1)
        lifts = counts / len(places) / ((counts + all_alone) / len(self._readable))
        return [Companion(words[at], None, round(counts[at]), round(float(lifts[at]), 1)) for at in best.tolist()]

    @cached_property
    def _background(self) -> tuple[Ints, list[set[str]]]:
        places = self._readable[:: -(-len(self._readable) // _BACKGROUND_POSTS)]
        posts = sample(self._tally, places, len(places))
        return places, _words_in([post.text[:_BACKGROUND_CHARS] for post in posts])


def _surprising(both: Ints, posts: int, alone: Ints, other_posts: int) -> tuple[Ints, list[float]]:
    """The places of the counts that chance explains least, by Dunning's log-likelihood ratio, and their lifts."""
    if not len(both) or other_posts <= 0:
        return np.zeros(0, np.int64), []
    observed = np.array([[both, posts - both], [alone, np.maximum(other_posts - alone, 0)]], np.float64)
    expected = observed.sum(0, keepdims=True) * observed.sum(1, keepdims=True) / observed.sum((0, 1))
    ratio = np.divide(observed, expected, out=np.ones_like(observed), where=observed > 0)
    surprise = 2 * (observed * np.log(ratio)).sum((0, 1)) * (ratio[0, 0] > 1)
    best = np.argsort(-surprise, kind="stable")[: min(_MOST, np.count_nonzero(surprise >= _LEAST_SURPRISE))]
    return best, ratio[0, 0, best].round(1).tolist()


def _words_in(texts: Sequence[str]) -> list[set[str]]:
    from hatsumimi.text.morphemes import analyse, surfaces  # Only watched things wait for Numba.

    stop_words = set(files("hatsumimi").joinpath("data/stop_words.txt").read_text("utf-8").split())
    tokens = analyse(texts)
    strings, found = surfaces(tokens), [set[str]() for _ in texts]
    text = np.repeat(np.arange(len(texts)), np.diff(tokens.first_token))
    at = np.flatnonzero(np.isin(tokens.pos, (pos.VERBAL_NOUN, pos.COMMON_NOUN, _ADJECTIVAL_NOUN, pos.ADJECTIVE)))
    for token, its_text, kind in zip(at.tolist(), text[at].tolist(), tokens.pos[at].tolist(), strict=True):
        word = strings[token]
        if _IS_WORD.match(word) and word not in stop_words and (kind != pos.ADJECTIVE or word.endswith("い")):
            found[its_text].add(word)
    return found
