"""Finding the few stored posts that may hold a new name, ten times faster than by reading them all.

The sieve has a byte for each letter of each post: a hash of its folded form. A zero ends a post.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from hatsumimi.kb import posts
from hatsumimi.kb.database import meta
from hatsumimi.text.characters import DROPPED, TABLE_SIZE, characters
from hatsumimi.text.native import Array, kernel
from hatsumimi.text.normalise import normalise

PAGE_POSTS = 1024
_POSTS_QUICKLY_READ = 100_000
_WINDOW, _FILTER_BITS = 8, 21
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_MOST_NAMES = 20_000


def extend(sql: sqlite3.Connection) -> None:
    """Add the pages that posts have filled."""
    if (latest := meta(sql, "posts")) > _POSTS_QUICKLY_READ:
        _write(sql, range(_pages(sql), (latest + 1) // PAGE_POSTS))


def refresh(sql: sqlite3.Connection, erased: Iterable[int]) -> None:
    pages = _pages(sql)
    _write(sql, {post // PAGE_POSTS for post in erased if post // PAGE_POSTS < pages})


def texts_that_may_hold(sql: sqlite3.Connection, names: Sequence[str]) -> Iterator[posts.Texts]:
    pages = _pages(sql) if len(names) <= _MOST_NAMES else 0
    if pages:
        lengths, windows = _filters(names)
        ids: list[int] = []
        for page, letters in sql.execute("SELECT page, letters FROM sieve"):
            ids += (page * PAGE_POSTS + _sift(np.frombuffer(letters, np.uint8), lengths, windows)).tolist()
        yield from posts.texts_of(sql, ids)
    yield from posts.texts_after(sql, pages * PAGE_POSTS - 1)


def _pages(sql: sqlite3.Connection) -> int:
    return int(sql.execute("SELECT coalesce(max(page) + 1, 0) FROM sieve").fetchone()[0])


def _write(sql: sqlite3.Connection, pages: Iterable[int]) -> None:
    for page in pages:
        first = page * PAGE_POSTS
        texts = [""] * PAGE_POSTS
        for ids, some in posts.texts_of(sql, range(first, first + PAGE_POSTS)):
            for id, text in zip(ids, some, strict=True):
                texts[id - first] = text
        sql.execute("REPLACE INTO sieve VALUES (?, ?)", (page, _letters(texts).rstrip(b"\0")))


def _letters(texts: Sequence[str]) -> bytes:
    chars, _, first_char = normalise(texts)
    return _hashed(chars, first_char, characters().folded).tobytes()


def _filters(names: Sequence[str]) -> tuple[Array, Array]:
    """By a name's last two letters, a bit for its length up to `_WINDOW`; and a filter of those last letters."""
    lengths, windows = np.zeros(1 << 16, np.uint8), np.zeros(1 << _FILTER_BITS, np.bool_)
    for letters in filter(None, _letters(names).split(b"\0")):
        length, window = min(len(letters), _WINDOW), int.from_bytes(letters[-_WINDOW:])
        lengths[window & 0xFFFF if length > 1 else slice(window, None, 256)] |= 1 << length - 1
        windows[window * int(_SPREAD) % 2**64 >> 64 - _FILTER_BITS] = True
    return lengths, np.packbits(windows, bitorder="little")


@kernel
def _hashed(chars: Array, first_char: Array, folded: Array) -> Array:
    letters = np.empty(len(chars), np.uint8)
    count = 0
    for text in range(len(first_char) - 1):
        for at in range(first_char[text], first_char[text + 1] - 1):
            code = folded[chars[at]] if chars[at] < TABLE_SIZE else chars[at]
            if code != DROPPED:
                letters[count] = 1 + np.int64(np.uint64(code) * _SPREAD >> np.uint64(40)) % 255
                count += 1
        letters[count] = 0
        count += 1
    return letters[:count]


@kernel
def _sift(letters: Array, lengths: Array, windows: Array) -> Array:
    """Which posts of a page pass the filters."""
    passed = np.empty(len(letters), np.int64)
    count = post = 0
    recent = np.uint64(0)
    for letter in letters:
        recent = recent << np.uint64(8) | np.uint64(letter)
        post += letter == 0
        ending, unused = np.int64(lengths[recent & np.uint64(0xFFFF)]), 64
        while ending:
            unused -= 8
            if ending & 1:
                window = recent << np.uint64(unused) >> np.uint64(unused)
                bit = np.int64(window * _SPREAD >> np.uint64(64 - _FILTER_BITS))
                if windows[bit >> 3] >> (bit & 7) & 1 and (count == 0 or passed[count - 1] != post):
                    passed[count] = post
                    count += 1
            ending >>= 1
    return passed[:count]
