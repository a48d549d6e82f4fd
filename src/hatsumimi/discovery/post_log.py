"""The latest posts that support a candidate, kept so that its report can show them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import msgspec

from hatsumimi.discovery.journal import Rows
from hatsumimi.records import Post
from hatsumimi.serialise import json_lines
from hatsumimi.sources import Deletion, load_json

_PREFIX = "posts/"
_PAGE = 256
_BUDGET_CHARS = 24_000_000
_OVERHEAD_CHARS = 250


class PostLog:
    """Posts by serial number, in pages. The oldest page goes when the budget is spent."""

    def __init__(self, saved: Mapping[str, bytes]) -> None:
        self._pages: dict[int, dict[int, Post]] = {}
        self._by_sender: dict[Deletion, set[int]] | None = None
        self._chars = 0
        pages = sorted(int(key.removeprefix(_PREFIX)) for key in saved if key.startswith(_PREFIX))
        self._changed: set[int] = set()
        for page in pages:
            for serial, post in load_json(saved[f"{_PREFIX}{page}"]):
                self.add(serial, msgspec.convert(post, Post))
        self._changed.clear()

    def get(self, serial: int) -> Post | None:
        return self._pages.get(serial // _PAGE, {}).get(serial)

    def add(self, serial: int, post: Post) -> None:
        self._pages.setdefault(serial // _PAGE, {})[serial] = post
        self._changed.add(serial // _PAGE)
        self._chars += len(post.text) + _OVERHEAD_CHARS
        if self._by_sender is not None:
            _index(self._by_sender, serial, post)
        while self._chars > _BUDGET_CHARS and len(self._pages) > 1:
            self._remove([*next(iter(self._pages.values()))])

    def delete(self, deletions: Iterable[Deletion]) -> None:
        for deletion in deletions:
            # Only streams that have deletions pay for the index.
            if self._by_sender is None:
                self._by_sender = defaultdict(set)
                for page in self._pages.values():
                    for serial, post in page.items():
                        _index(self._by_sender, serial, post)
            self._remove([*self._by_sender.get(deletion, ())])

    def changes(self) -> Rows:
        changed, self._changed = self._changed, set()
        return {
            f"{_PREFIX}{page}": json_lines([[*self._pages[page].items()]]) if page in self._pages else None
            for page in changed
        }

    def _remove(self, serials: Iterable[int]) -> None:
        for serial in serials:
            page = serial // _PAGE
            post = self._pages[page].pop(serial)
            self._changed.add(page)
            self._chars -= len(post.text) + _OVERHEAD_CHARS
            if not self._pages[page]:
                del self._pages[page]
            if self._by_sender is not None:
                for deletion in _deletions_of(post):
                    self._by_sender[deletion].discard(serial)
                    if not self._by_sender[deletion]:
                        del self._by_sender[deletion]


def _deletions_of(post: Post) -> list[Deletion]:
    return [Deletion(id=str(post.id)), *([Deletion(author=post.author)] if post.author else [])]


def _index(by_sender: dict[Deletion, set[int]], serial: int, post: Post) -> None:
    for deletion in _deletions_of(post):
        by_sender[deletion].add(serial)
