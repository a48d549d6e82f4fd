"""A stage on several processes of this machine."""

import multiprocessing
import os
import pickle
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import cache
from itertools import chain
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory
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
                # In a file: as an argument, a large stage would block for ever on the pipe of a child that died.
                with TemporaryDirectory(prefix="hatsumimi-") as folder:
                    (stage_file := Path(folder, "stage")).write_bytes(pickle.dumps(make_stage))
                    yield from self._in_pool(stage_file, chain(waiting, arriving))

    def _in_pool(self, stage_file: Path, items: Iterable[Any]) -> Iterator[Any]:
        # Spawned on every system: forking a process that has threads is unsafe.
        pool = ProcessPoolExecutor(self._jobs, multiprocessing.get_context("spawn"), _start_worker, (stage_file,))
        try:
            # Another thread submits, so that results flow while the input pauses.
            with Background([(pool.submit(_work, item) for item in items)], 3 * self._jobs) as futures:
                for future in futures:
                    yield future.result()
        except BrokenExecutor:
            raise HatsumimiError("a worker process died, perhaps for lack of memory; try fewer --jobs") from None
        finally:
            pool.shutdown(cancel_futures=True)


def _start_worker(stage_file: Path) -> None:
    global _worker_stage
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_exit_with_parent, args=(stage_file.parent,), daemon=True).start()
    # Made with the first item, so that a failure to load reaches the caller as itself.
    _worker_stage = cache(lambda: pickle.loads(stage_file.read_bytes())())


def _exit_with_parent(folder: Path) -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        rmtree(folder, ignore_errors=True)
        os._exit(1)


def _work(item: Any) -> Any:
    return _worker_stage()(item)
