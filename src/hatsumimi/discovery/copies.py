"""Telling reposts, copies and near copies."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from hatsumimi.text import pos
from hatsumimi.text.keys import EMPTY_KEY, combine
from hatsumimi.text.morphemes import Morphemes
from hatsumimi.text.native import Array, helper, kernel

_REPOST = ("RT @", "RT@", "RP @", "ＲＴ ＠", "ＲＴ　＠")
_REMEMBERED = 250_000
_BINS, _BINS_OF_A_COPY = 16, 11
_NIBBLE = np.uint64(15)


def are_fresh(
    texts: Sequence[str], digests: Array, first_sight: Callable[[list[int]], list[bool]]
) -> tuple[Array, Counter[str]]:
    """Which posts are neither reposts nor copies of earlier ones, and the count of the others by reason."""
    is_fresh = np.array([not text.lstrip().startswith(_REPOST) for text in texts], np.bool_)
    reposts = int((~is_fresh).sum())
    # A post with no words has the digest 0, and is no copy of another.
    has_words = is_fresh & (digests != 0)
    is_fresh[has_words] = first_sight(digests[has_words].tolist())
    return is_fresh, Counter(repost=reposts, copy=int((~is_fresh).sum()) - reposts)


class RecentTexts:
    """The digests of the latest posts: at least 250,000 of them, and at most twice that."""

    def __init__(self) -> None:
        self._older: set[int] = set()
        self._newer: set[int] = set()

    def first_sight(self, digests: Sequence[int]) -> list[bool]:
        answers = []
        for digest in digests:
            answers.append(digest not in self._newer and digest not in self._older)
            self._newer.add(digest)
            if len(self._newer) == _REMEMBERED:
                self._older, self._newer = self._newer, set()
        return answers


@kernel
def fingerprints(tokens: Morphemes) -> tuple[Array, Array]:
    """Each text's digest, blind to links and punctuation, and a MinHash sketch of its pairs of words."""
    count = len(tokens.first_token) - 1
    digests, sketches = np.empty(count, np.int64), np.empty(count, np.uint64)
    least = np.empty(_BINS, np.uint64)
    for text in range(count):
        digest = previous = sketch = EMPTY_KEY
        for place in range(_BINS):
            least[place] = ~EMPTY_KEY
        for token in range(tokens.first_token[text], tokens.first_token[text + 1]):
            if not pos.SYMBOL <= tokens.pos[token] <= pos.COMMA:
                digest = combine(digest, tokens.key[token])
                pair, previous = combine(previous, tokens.key[token]), tokens.key[token]
                its_bin = np.int64(pair >> np.uint64(32) & _NIBBLE)
                least[its_bin] = min(least[its_bin], pair)
        for place in range(_BINS):
            # An empty bin must not make two short posts alike.
            value = combine(digest, place) if least[place] == ~EMPTY_KEY else least[place]
            sketch = sketch << np.uint64(4) | value >> np.uint64(36) & _NIBBLE
        digests[text], sketches[text] = np.int64(digest), sketch
    return digests, sketches


@helper
def are_alike(sketch: np.uint64, other: np.uint64) -> bool:
    """Whether two posts share about two thirds of their wording or more."""
    same = 0
    for place in range(_BINS):
        if (sketch ^ other) >> np.uint64(4 * place) & _NIBBLE == 0:
            same += 1
    return same >= _BINS_OF_A_COPY
