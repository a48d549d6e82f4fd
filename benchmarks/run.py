"""The tables of docs/benchmarks.md, as Markdown: `python benchmarks/run.py DATA [SECTION...]`."""

import argparse
import os
import platform
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from accuracy import accuracy
from cluster import ray
from knowledge_base import kills, knowledge_base
from latency import commands, interfaces, startup
from memory import memory
from reports import reports
from setting import Setting
from throughput import throughput
from timing import HATSUMIMI, cost_of
from watch import watch

DEFAULT = (throughput, startup, memory, accuracy, commands)
SECTIONS = {section.__name__: section for section in (*DEFAULT, knowledge_base, reports, watch, kills, interfaces, ray)}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, metavar="DATA", help="the folder that holds data/ and tools/")
    default = [section.__name__ for section in DEFAULT]
    choice = f"any of {', '.join(SECTIONS)}; by default {', '.join(default)}"
    parser.add_argument("sections", nargs="*", default=default, metavar="SECTION", help=choice)
    parser.add_argument("--ginza", type=Path, metavar="PYTHON", help="a Python with ja-ginza; also writes the plot")
    saved = "what `ginza_peer.py tag` printed for ai-news, to score GiNZA's discovery"
    parser.add_argument("--ginza-stream", type=Path, metavar="FILE", help=saved)
    parser.add_argument("--rounds", type=int, default=1, metavar="N", help="keep the best of so many runs")
    parser.add_argument("--clock", choices=("wall", "cpu"), default="wall", help="cpu suits a busy machine")
    options = parser.parse_intermixed_args()
    if not (options.shared / "tools/score.py").is_file():
        parser.error(f"{options.shared} has no tools/score.py; give the folder that holds data/ and tools/")
    if not set(options.sections) <= set(SECTIONS):
        parser.error(f"a section is {choice}")
    return options


def main() -> None:
    options = parse_options()
    with TemporaryDirectory() as folder:
        setting = Setting(
            options.shared, Path(folder), max(options.rounds, 1), options.clock, options.ginza, options.ginza_stream
        )
        # As after `pip install`, every module has its bytecode, whatever this environment says.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        sys.pycache_prefix = os.environ.setdefault("PYTHONPYCACHEPREFIX", str(setting.scratch / "bytecode"))
        posts = setting.posts.head(100_000).path
        for warming in (["discover"], ["classify"], ["grep", "日本"]):
            cost_of(*HATSUMIMI, *warming, posts)
        machine = f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores"
        print(f"{machine}, Python {platform.python_version()}; {options.clock} time, best of {setting.rounds}.\n")
        for name in options.sections:
            started = time.perf_counter()
            SECTIONS[name](setting)
            print(f"({name} took {time.perf_counter() - started:.0f} s)", file=sys.stderr)


if __name__ == "__main__":
    main()
