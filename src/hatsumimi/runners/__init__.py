"""Runners schedule a stage over batches. Each gives the same results in the same order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from hatsumimi.runners.base import InProcess, Item, MakeStage, Result, Runner

__all__ = ["InProcess", "MakeStage", "Runner", "map_paired", "runner_for"]

Whole = TypeVar("Whole")


def runner_for(jobs: int, ray: str | None = None) -> Runner:
    """A runner on so many processes, where 0 means one for each core, or on the Ray cluster at an address."""
    if ray is not None:
        from hatsumimi.runners.cluster import Cluster

        return Cluster(ray, jobs if jobs > 1 else None)
    jobs = jobs or os.cpu_count() or 1
    if jobs == 1:
        return InProcess()
    from hatsumimi.runners.processes import Processes

    return Processes(jobs)


def map_paired(
    runner: Runner, make_stage: MakeStage[Item, Result], wholes: Iterable[Whole], payload: Callable[[Whole], Item]
) -> Iterator[tuple[Whole, Result]]:
    """Pair each of `wholes` with its result, sending to the stage only the part that it needs."""
    waiting: deque[Whole] = deque()

    def payloads() -> Iterator[Item]:
        for whole in wholes:
            waiting.append(whole)
            yield payload(whole)

    for result in runner.map(make_stage, payloads()):
        yield waiting.popleft(), result
