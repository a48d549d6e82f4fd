"""Iterating in threads, so that one wait does not hold up other work."""

from collections.abc import Iterable, Iterator
from queue import Empty, SimpleQueue
from threading import Semaphore, Thread
from time import monotonic
from typing import Generic, Self, TypeVar

T = TypeVar("T")

_WAKE_SECONDS = 0.2
"""Waits are cut into pieces, since on Windows Ctrl-C does not end one."""


class Background(Generic[T]):
    """Runs each iterable in a thread, at most `ahead` items ahead, and yields the items as they arrive.

    An iterable's exception is raised in its turn. The threads are daemons: one may wait on a pipe for ever.
    """

    def __init__(self, iterables: Iterable[Iterable[T]], ahead: int) -> None:
        self._queue: SimpleQueue[tuple[T] | BaseException | None] = SimpleQueue()
        self._room, self._is_closed = Semaphore(ahead), False
        self._error: BaseException | None = None
        self._running = 0
        for iterable in iterables:
            self._running += 1
            Thread(target=self._run, args=(iterable,), daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_closed = True
        self._room.release(self._running + 1)

    def __iter__(self) -> Iterator[T]:
        while items := self.take(1, 0):
            yield items[0]

    def take(self, most: int, seconds: float) -> list[T]:
        """Wait for one item, then up to `seconds` for more. No items means the end."""
        items: list[T] = []
        deadline = 0.0
        while self._running and not self._error and len(items) < most:
            try:
                entry = self._queue.get(timeout=max(0, deadline - monotonic()) if items else _WAKE_SECONDS)
            except Empty:
                if items:
                    break
                continue
            if entry is None:
                self._running -= 1
            elif isinstance(entry, BaseException):
                self._error = entry
            else:
                deadline = deadline if items else monotonic() + seconds
                items += entry
                self._room.release()
        if self._error and not items:
            raise self._error
        return items

    def _run(self, iterable: Iterable[T]) -> None:
        try:
            for item in iterable:
                self._room.acquire()
                if self._is_closed:
                    return
                self._queue.put((item,))
        except BaseException as error:
            self._queue.put(error)
        else:
            self._queue.put(None)
