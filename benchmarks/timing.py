"""What a command costs, and Markdown tables. Unix only, since it asks the system for a child's use."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

HATSUMIMI = (sys.executable, "-m", "hatsumimi")
_RSS_PER_MEGABYTE = 1 << (20 if sys.platform == "darwin" else 10)


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    """The peak of the largest process."""


def cost_of(*command: object, output: Path | None = None, env: Mapping[str, str] | None = None) -> Cost:
    """Run through a small launcher, since a child's peak memory starts at its parent's."""
    launcher = [sys.executable, "-S", __file__, str(output or os.devnull), *map(str, command)]
    done = subprocess.run(launcher, capture_output=True, encoding="utf-8", env={**os.environ, **(env or {})})
    if done.returncode:
        sys.exit(f"failed: {' '.join(map(str, command))}\n{done.stderr[-2000:]}")
    return Cost(*json.loads(done.stdout))


def output_of(*command: object) -> bytes:
    return subprocess.run(list(map(str, command)), check=True, capture_output=True).stdout


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()


if __name__ == "__main__":
    started = time.perf_counter()
    with Path(sys.argv[1]).open("wb") as file:
        _, status, usage = os.wait4(subprocess.Popen(sys.argv[2:], stdout=file).pid, 0)
    print([usage.ru_utime + usage.ru_stime, time.perf_counter() - started, usage.ru_maxrss / _RSS_PER_MEGABYTE])
    sys.exit(bool(status))
