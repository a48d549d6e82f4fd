"""The latest posts that support a candidate, kept so that its report can show them."""

from collections import OrderedDict, defaultdict
from collections.abc import Iterable
from typing import Protocol

from hatsumimi.records import Post
from hatsumimi.sources import Deletion

_BUDGET_CHARS = 24_000_000
_OVERHEAD_CHARS = 250


class Witnesses(Protocol):
    """Posts by their serial number in the stream."""

    def add(self, serial: int, post: Post) -> None: ...
    def get(self, serial: int) -> Post | None: ...


class PostLog:
    """For a run without a knowledge base. The oldest posts go when the budget is spent."""

    def __init__(self) -> None:
        self._posts: OrderedDict[int, Post] = OrderedDict()
        self._by_sender: dict[Deletion, set[int]] | None = None
        self._chars = 0

    def get(self, serial: int) -> Post | None:
        return self._posts.get(serial)

    def add(self, serial: int, post: Post) -> None:
        self._posts[serial] = post
        self._chars += len(post.text) + _OVERHEAD_CHARS
        if self._by_sender is not None:
            _index(self._by_sender, serial, post)
        while self._chars > _BUDGET_CHARS and len(self._posts) > 1:
            self._remove(next(iter(self._posts)))

    def delete(self, deletions: Iterable[Deletion]) -> None:
        for deletion in deletions:
            # Only streams that have deletions pay for the index.
            if self._by_sender is None:
                self._by_sender = defaultdict(set)
                for serial, post in self._posts.items():
                    _index(self._by_sender, serial, post)
            for serial in [*self._by_sender.get(deletion, ())]:
                self._remove(serial)

    def _remove(self, serial: int) -> None:
        post = self._posts.pop(serial)
        self._chars -= len(post.text) + _OVERHEAD_CHARS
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
