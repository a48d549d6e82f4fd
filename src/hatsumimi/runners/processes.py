"""A stage on several processes of this machine."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import cache
from itertools import chain
from threading import Thread
from typing import Any

from hatsumimi.errors import HatsumimiError
from hatsumimi.runners.base import Item, MakeStage, Result
from hatsumimi.sources.background import Background

_GATHER_SECONDS = 0.2

_worker_stage: Callable[[], Callable[[Any], Any]]


class Processes:
    """Works in this process until `backlog` items are waiting, so a small or slow input starts no others."""

    def __init__(self, jobs: int, backlog: int = 8) -> None:
        self._jobs = jobs
        self._backlog = backlog

    def map(self, make_stage: MakeStage[Item, Result], items: Iterable[Item]) -> Iterator[Result]:
        stage = cache(make_stage)
        with Background([items], self._backlog) as arriving:
            while 0 < len(waiting := arriving.take(self._backlog, _GATHER_SECONDS)) < self._backlog:
                yield from map(stage(), waiting)
            if waiting:
                yield from self._in_pool(make_stage, chain(waiting, arriving))

    def _in_pool(self, make_stage: MakeStage[Item, Result], items: Iterable[Item]) -> Iterator[Result]:
        # Spawned on every system: forking a process that has threads is unsafe.
        pool = ProcessPoolExecutor(self._jobs, multiprocessing.get_context("spawn"), _start_worker, (make_stage,))
        try:
            # Another thread submits, so that results flow while the input pauses.
            with Background([(pool.submit(_work, item) for item in items)], 3 * self._jobs) as futures:
                for future in futures:
                    yield future.result()
        except BrokenExecutor:
            raise HatsumimiError("a worker process died, perhaps for lack of memory; try fewer --jobs") from None
        finally:
            pool.shutdown(cancel_futures=True)


def _start_worker(make_stage: MakeStage[Any, Any]) -> None:
    global _worker_stage
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_exit_with_parent, daemon=True).start()
    # Made with the first item, so that a failure to load reaches the caller as itself.
    _worker_stage = cache(make_stage)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(item: Any) -> Any:
    return _worker_stage()(item)
