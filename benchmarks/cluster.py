"""The share of the work that stays in the one process that reads, which is what limits a cluster."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from setting import Sample, Setting
from timing import print_table

from hatsumimi.cli import app
from hatsumimi.cli.corpus import PROGRESS
from hatsumimi.runners import runner_for
from hatsumimi.runners.ray_session import LOCAL, session
from hatsumimi.sources import ReadOptions
from hatsumimi.training.workspace import Workspace

Work = Callable[[Path, Path, str | None], object]
"""Takes a file, an empty folder and a Ray address."""


def _command(*arguments: str, db: bool = False) -> Work:
    def run(file: Path, folder: Path, ray: str | None) -> None:
        more = [*(["--db", str(folder / "names.db")] if db else []), *(["--ray", ray] if ray else [])]
        app([*arguments, str(file), "--format", "jsonl", *more], standalone_mode=False)

    return run


def _extract(file: Path, folder: Path, ray: str | None) -> None:
    Workspace(folder, runner_for(1, ray), PROGRESS).extract([], [str(file)], ReadOptions())


def _own_cpu(work: Work, ray: str | None, sample: Sample) -> float:
    with (
        TemporaryDirectory() as folder,
        Path(os.devnull).open("w", encoding="utf-8") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
    ):
        started = time.process_time()
        work(sample.path, Path(folder), ray)
        return time.process_time() - started


def _seconds_a_million(setting: Setting, work: Work, ray: str | None) -> float:
    head, cost = setting.posts.head(5000), partial(_own_cpu, work, ray)
    start, whole = min(cost(head) for _ in range(3)), min(cost(setting.posts) for _ in range(setting.rounds))
    return (whole - start) / (setting.posts.chars - head.chars) * 1e6


def ray(setting: Setting) -> None:
    works = {
        "`tag`": _command("tag"),
        "`discover`": _command("discover"),
        "`discover --db`": _command("discover", db=True),
        "`train --text`, extraction": _extract,
    }

    def rows() -> Iterator[Sequence[str]]:
        for label, work in works.items():
            alone, driver = (_seconds_a_million(setting, work, address) for address in (None, LOCAL))
            yield label, f"{alone:.3f}", f"{driver:.3f}", f"{alone / driver:.1f}"

    with session(LOCAL):
        print_table(["CPU seconds a million characters", "One process", "The driver, on Ray", "Most gain"], rows())
