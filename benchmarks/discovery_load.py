"""`discover` under load: memory on an endless stream, and resumption after kills."""

import json
import random
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from timing import HATSUMIMI, cost_of, print_table

from hatsumimi import KnowledgeBase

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


def kills(source: Path, scratch: Path, count: int = 100) -> None:
    """Follow a file that grows by a random amount, kill at a random moment of the work, and compare the ends."""
    lines, chance = source.read_bytes().splitlines(keepends=True), random.Random(0)
    stream, db, whole = scratch / "growing.jsonl", scratch / "killed.db", scratch / "whole.db"
    written, unfinished = 0, 0
    stream.write_bytes(b"")
    for kill in range(count):
        more = lines[written : (kill + 1) * len(lines) // (count + 1)]
        command = [*HATSUMIMI, "discover", str(stream), "--follow", "--db", str(db)]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                # A first line that has been stored shows that start-up is over.
                before = _append(stream, more[:1], db)
                while _positions(db) == before:
                    assert process.poll() is None, "discover stopped by itself"
                    time.sleep(0.02)
                before = _append(stream, more[1:], db)
                time.sleep(chance.uniform(0, 0.4))
            finally:
                process.kill()
        written, unfinished = written + len(more), unfinished + (_positions(db) == before)
    stream.write_bytes(b"".join(lines))
    for path in db, whole:
        cost_of(*HATSUMIMI, "discover", stream, "--db", path)
    killed, unbroken = _contents(db), _contents(whole)
    differing = sum(killed.get(name) != unbroken.get(name) for name in killed | unbroken)
    header = ["Kills", "With posts not yet stored", "Entries", "Entries that differ from an unbroken run"]
    print_table(header, [(count, unfinished, len(unbroken), differing)])


def _append(stream: Path, lines: list[bytes], db: Path) -> object:
    positions = _positions(db)
    with stream.open("ab") as file:
        file.writelines(lines)
    return positions


def _positions(db: Path) -> object:
    with KnowledgeBase.open(db, create=True) as kb:
        return kb.positions()


def _contents(db: Path) -> dict[str, object]:
    with KnowledgeBase.open(db) as kb:
        entries = kb.entries()
        days, evidence = (read([entry.id for entry in entries]) for read in (kb.days, kb.evidence))
    return {entry.name: (entry, days[entry.id], evidence[entry.id]) for entry in entries}
