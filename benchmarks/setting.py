"""What the sections of run.py share: the options, the texts, and the clock."""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from timing import Cost, cost_of

from hatsumimi.serialise import json_lines
from hatsumimi.sources import read_posts

CHARS = 4_000_000
_POST_CHARS = range(15, 281)


class Sample(NamedTuple):
    path: Path
    texts: Sequence[str]

    @property
    def chars(self) -> int:
        return sum(map(len, self.texts))

    def head(self, chars: int) -> "Sample":
        return write_sample(self.path.with_stem(f"{self.path.stem}-{chars}"), self.texts, chars)


def write_sample(path: Path, texts: Sequence[str], chars: int) -> Sample:
    """The first texts that make up so many characters, as a stream with a post a minute and a span to classify."""
    texts = texts[: 1 + sum(total < chars for total in accumulate(map(len, texts)))]
    start = datetime(2026, 1, 1, tzinfo=UTC)
    rows = [
        {"id": n, "time": start + timedelta(minutes=n), "text": text, "start": 4, "end": 8}
        for n, text in enumerate(texts)
    ]
    path.write_bytes(json_lines(rows))
    return Sample(path, texts)


class Timing(NamedTuple):
    chars: int
    """In the whole sample but not in its head."""
    head: float
    whole: float


@dataclass
class Setting:
    shared: Path
    scratch: Path
    rounds: int
    clock: str
    """A field of `Cost`."""
    ginza: Path | None
    ginza_stream: Path | None
    timings: dict[tuple[str, Path], list[Timing]] = field(default_factory=lambda: defaultdict(list))

    def data(self, name: str) -> Path:
        return self.shared / "data" / name

    def tool(self, name: str) -> Path:
        return self.shared / "tools" / f"{name}.py"

    @cached_property
    def samples(self) -> dict[str, Sample]:
        articles, news = (self._texts(stream) for stream in ("livedoor", "ai-news"))
        lines = [line.strip() for article in articles for line in article.splitlines()]
        posts = [*news, *[line for line in lines if len(line) in _POST_CHARS][: 3 * len(news)]]
        return {
            "Short posts": write_sample(self.scratch / "short.jsonl", _shuffled(posts), CHARS),
            "Long articles": write_sample(self.scratch / "long.jsonl", _shuffled(articles), CHARS),
        }

    @property
    def posts(self) -> Sample:
        return self.samples["Short posts"]

    def seconds(self, cost: Cost) -> float:
        return getattr(cost, self.clock)

    def best(self, *command: object, rounds: int) -> float:
        return min(self.seconds(cost_of(*command)) for _ in range(rounds))

    def timed(self, work: Callable[..., object], *arguments: object) -> float:
        """Seconds for a call in this process."""
        now = time.process_time if self.clock == "cpu" else time.perf_counter
        started = now()
        work(*arguments)
        return now() - started

    def _texts(self, stream: str) -> list[str]:
        return [post.text for post in read_posts([str(self.data(f"streams/{stream}.jsonl.gz"))])]


def _shuffled(texts: Iterable[str]) -> list[str]:
    """Each text once, in an order that makes any head a fair sample."""
    distinct = [text for text in dict.fromkeys(texts) if len(text) >= _POST_CHARS.start]
    random.Random(0).shuffle(distinct)
    return distinct
