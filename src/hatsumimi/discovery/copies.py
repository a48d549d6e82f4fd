"""Telling reposts, copies and near copies."""

from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from hatsumimi.discovery.journal import Rows
from hatsumimi.text import pos
from hatsumimi.text.keys import EMPTY_KEY, combine
from hatsumimi.text.morphemes import Morphemes
from hatsumimi.text.native import Array, helper, kernel

_REPOST = ("RT @", "RT@", "RP @", "ＲＴ ＠", "ＲＴ　＠")
_PREFIX, _PIECE, _PIECES = "wordings/", 4096, 64
_BINS, _BINS_OF_A_COPY = 16, 11
_NIBBLE = np.uint64(15)


def is_repost(text: str) -> bool:
    return text.lstrip().startswith(_REPOST)


def are_fresh(
    texts: Sequence[str], digests: Array, first_sight: Callable[[list[int]], list[bool]]
) -> tuple[Array, Counter[str]]:
    """Which posts are neither reposts nor copies of earlier ones, and the count of the others by reason."""
    is_fresh = np.array([not is_repost(text) for text in texts], np.bool_)
    reposts = int((~is_fresh).sum())
    # A post with no words has the digest 0, and is no copy of another.
    has_words = is_fresh & (digests != 0)
    is_fresh[has_words] = first_sight(digests[has_words].tolist())
    return is_fresh, Counter(repost=reposts, copy=int((~is_fresh).sum()) - reposts)


class RecentTexts:
    """The digests of the latest 250,000 or so different wordings, in pieces that are saved and forgotten whole."""

    def __init__(self, saved: Mapping[str, bytes] | None = None) -> None:
        saved = saved or {}
        numbers = sorted(int(key.removeprefix(_PREFIX)) for key in saved if key.startswith(_PREFIX))
        pieces = [np.frombuffer(saved[f"{_PREFIX}{number}"], np.int64).tolist() for number in numbers]
        self._pieces: deque[list[int]] = deque(pieces or [[]])
        self._digests = {digest for piece in pieces for digest in piece}
        self._first = self._first_saved = min(numbers, default=0)
        self._first_changed = max(numbers, default=0)

    def first_sight(self, digests: Sequence[int]) -> list[bool]:
        answers = []
        for digest in digests:
            answers.append(is_first := digest not in self._digests)
            if is_first:
                self._digests.add(digest)
                self._pieces[-1].append(digest)
                if len(self._pieces[-1]) == _PIECE:
                    self._begin_piece()
        return answers

    def changes(self) -> Rows:
        rows: Rows = {f"{_PREFIX}{number}": None for number in range(self._first_saved, self._first)}
        for number, piece in enumerate(self._pieces, self._first):
            if number >= self._first_changed:
                rows[f"{_PREFIX}{number}"] = np.array(piece, np.int64).tobytes()
        self._first_saved, self._first_changed = self._first, self._first + len(self._pieces) - 1
        return rows

    def _begin_piece(self) -> None:
        self._pieces.append([])
        if len(self._pieces) > _PIECES:
            self._digests.difference_update(self._pieces.popleft())
            self._first += 1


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
