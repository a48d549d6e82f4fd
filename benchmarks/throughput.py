"""Characters a second, file in and JSON Lines out, less start-up."""

import sys
from collections import deque
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import fugashi
import ipadic
from setting import Sample, Setting, Timing
from timing import HATSUMIMI, cost_of, print_table

_START_CHARS = 5000
_POOL_START_CHARS = 1_000_000
"""Enough that the workers start."""
_GINZA_CHARS = 20_000
_READ = "import sys, hatsumimi.sources as s; sum(1 for _ in s.read_posts(sys.argv[1:]))"

LOOP, TAG, DISCOVER, GINZA = "The fugashi loop", "`tag`", "`discover`", "GiNZA, names only"


class Job(NamedTuple):
    target: str
    command: Sequence[object]
    alone: str | None = None
    """The job that does the same in one process."""


def _ours(*arguments: object) -> tuple[object, ...]:
    return *HATSUMIMI, *arguments, "--format", "jsonl"


def jobs(db: Path) -> dict[str, Job]:
    return {
        TAG: Job("1.0x", _ours("tag")),
        DISCOVER: Job("0.6x", _ours("discover")),
        "`discover --db`": Job("80% of `discover`", _ours("discover", "--db", db)),
        "`classify`, one span a post": Job("`tag`", _ours("classify")),
        "`grep 日本`": Job("`tag`", _ours("grep", "日本", "--category", "gpe")),
        "`grep`, a name in no post": Job("reading", _ours("grep", "ソラクジラ戦記", "--category", "artwork")),
        "Reading alone": Job("", (sys.executable, "-c", _READ)),
        "`tag --jobs 2`": Job("1.7 times `tag`", _ours("tag", "--jobs", 2), TAG),
        "`discover --jobs 2`": Job("1.7 times `discover`", _ours("discover", "--jobs", 2), DISCOVER),
    }


def fugashi_loop() -> Callable[[str], object]:
    tagger = fugashi.GenericTagger(ipadic.MECAB_ARGS)
    return lambda text: [(word.surface, word.feature[0]) for word in tagger(text)]


def bare_mecab() -> Callable[[str], object]:
    return fugashi.GenericTagger(ipadic.MECAB_ARGS + ' -F"%ps %pe %h " -U"%ps %pe %h " -E";"').parse


_TOKENIZERS = {LOOP: fugashi_loop, "Bare MeCab": bare_mecab}


def speed_of(setting: Setting, label: str, sample: Sample) -> float:
    """From the best of the rounds so far. Start-up is what a command takes on the file's head, so it cancels out."""
    timings = setting.timings[label, sample.path]
    if not timings:
        _measure(setting, label, sample)
    return timings[0].chars / (min(t.whole for t in timings) - min(t.head for t in timings))


def _measure(setting: Setting, label: str, sample: Sample) -> None:
    output = _output(label, sample)
    if label in _TOKENIZERS:
        timing = Timing(sample.chars, 0, setting.timed(deque, map(_TOKENIZERS[label](), sample.texts), 0))
    elif label == GINZA:
        command = setting.ginza, setting.tool("ginza_peer"), "tag"
        timing = _time_command(setting, command, sample.head(1), sample.head(_GINZA_CHARS), output)
    else:
        job = jobs(setting.scratch / "speed.db")[label]
        head = sample.head(_POOL_START_CHARS if job.alone else _START_CHARS)
        timing = _time_command(setting, job.command, head, sample, output)
    setting.timings[label, sample.path].append(timing)


def _time_command(setting: Setting, command: Sequence[object], head: Sample, whole: Sample, output: Path) -> Timing:
    def seconds(part: Sample) -> float:
        for file in setting.scratch.glob("speed.db*"):
            file.unlink()
        return setting.seconds(cost_of(*command, part.path, output=output))

    return Timing(whole.chars - head.chars, seconds(head), seconds(whole))


def _output(label: str, sample: Sample) -> Path:
    return sample.path.with_suffix(f".{label.encode().hex()}")


def _cell(setting: Setting, label: str, job: Job | None, sample: Sample) -> str:
    speed = speed_of(setting, label, sample)
    if not (job and job.alone):
        return f"{speed / 1000:,.{int(speed < 1e4)}f} ({speed / speed_of(setting, LOOP, sample):#.3g}x)"
    gain = speed / speed_of(setting, job.alone, sample)
    same = _output(label, sample).read_bytes() == _output(job.alone, sample).read_bytes()
    figure = f"{1 / gain:.2f} times the CPU" if setting.clock == "cpu" else f"{speed / 1000:,.0f}, {gain:.2f} times"
    return f"{figure}; {'same' if same else 'DIFFERENT'} output"


def throughput(setting: Setting) -> None:
    measured = dict.fromkeys([*_TOKENIZERS, *[GINZA] * bool(setting.ginza)]) | jobs(setting.scratch / "speed.db")
    samples = setting.samples.values()
    # In turns, so that a slow minute of the machine does not fall on one row alone.
    for turn, sample, label in product(range(setting.rounds), samples, measured):
        if not (turn and label == GINZA):
            _measure(setting, label, sample)
    rows = (
        (label, *(_cell(setting, label, job, sample) for sample in samples), job.target if job else "")
        for label, job in measured.items()
    )
    sizes = [f"{name} ({s.chars // len(s.texts):,} characters)" for name, s in setting.samples.items()]
    print_table(["1,000 characters a second (against the loop)", *sizes, "Target"], rows)
