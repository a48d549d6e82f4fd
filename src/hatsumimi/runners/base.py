"""What a runner is, and the plainest one."""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MakeStage = Callable[[], Callable[[Item], Result]]
"""Loads what a stage needs and returns the stage. It is pickled, and called once in each process."""


class Runner(Protocol):
    def map(self, make_stage: MakeStage[Item, Result], items: Iterable[Item]) -> Iterator[Result]:
        """Yield each item's result in order, as soon as it is ready, reading a bounded number of items ahead.

        An exception of the stage or of `items` is raised after the results that precede it.
        """


class InProcess:
    def map(self, make_stage: MakeStage[Item, Result], items: Iterable[Item]) -> Iterator[Result]:
        yield from map(make_stage(), items)
