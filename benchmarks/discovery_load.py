"""`discover` under load: memory on an endless stream."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from timing import HATSUMIMI, cost_of, print_table

_KANA = [chr(code) for code in range(ord("カ"), ord("モ") + 1)]
_FRAMES = ("{}を使ってみた", "今日は{}に行く", "「{}」が気になる", "{}さんに会った", "{}の話を聞いた", "やはり{}がいい")
_ANNOUNCED_SHARE, _NEW_WORD_SHARE = 0.002, 0.7


def write_generated_posts(path: Path, count: int) -> None:
    """Distinct short posts. Most bring a word never seen before, and the rest repeat a recent one."""
    chance, recent = random.Random(0), ["ゼニログ"] * 1000
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            slot = chance.randrange(len(recent))
            if chance.random() < _NEW_WORD_SHARE:
                recent[slot] = "".join(chance.choices(_KANA, k=6))
            frame = "新アプリ「{}」を発表" if chance.random() < _ANNOUNCED_SHARE else chance.choice(_FRAMES)
            text = f"{frame.format(recent[slot])}。{number}回目"
            file.write(
                json.dumps({"id": number, "time": 1_790_000_000 + number, "text": text}, ensure_ascii=False) + "\n"
            )


def memory(scratch: Path) -> None:
    def rows() -> Iterator[tuple[str, ...]]:
        for count in (300_000, 1_000_000, 3_000_000):
            stream, reports = scratch / "generated.jsonl", scratch / "reports.jsonl"
            write_generated_posts(stream, count)
            cost = cost_of(*HATSUMIMI, "discover", stream, "--format", "jsonl", output=reports)
            yield f"{count:,}", f"{reports.read_bytes().count(b'first_seen'):,}", f"{cost.megabytes:.0f}"

    print_table(["Generated posts", "Names reported", "Peak MB"], rows())
