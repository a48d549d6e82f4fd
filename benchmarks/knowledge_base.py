"""`discover --db` and the knowledge base at size: speed, memory, the file, a night's run, queries, and kills."""

import random
import shutil
import subprocess
import time
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from fastapi.testclient import TestClient
from setting import Setting
from throughput import fugashi_loop
from timing import HATSUMIMI, cost_of, print_table

from hatsumimi import KnowledgeBase
from hatsumimi.serialise import json_lines
from hatsumimi.sources import read_posts
from hatsumimi.web.access import Access
from hatsumimi.web.app import create_app
from hatsumimi.web.service import Service

_HISTORY, _NIGHT, _KILLS = 1_000_000, 3000, 100
_ANNOUNCED_SHARE = 0.01
_KANA = [chr(code) for code in range(ord("カ"), ord("モ") + 1)]
_PAGE_QUERIES = ("summary", "entries?status=found", "entries?sort=count", "entries?search=AI&sort=trend", "report")


class Stream(NamedTuple):
    path: Path
    texts: Sequence[str]


def knowledge_base(setting: Setting) -> None:
    hatebu = setting.data("streams/hatebu.jsonl.gz")
    titles = [post.text for post in read_posts([hatebu])]
    spliced = _spliced(titles, _HISTORY + _NIGHT)
    streams = {
        "`hatebu`": Stream(hatebu, titles),
        "100,000 posts": _written(setting.scratch / "tenth.jsonl", spliced, range(_HISTORY - _HISTORY // 10, _HISTORY)),
        "1,000,000 posts": _written(setting.scratch / "history.jsonl", spliced, range(_HISTORY)),
    }
    night = _written(setting.scratch / "night.jsonl", spliced, range(_HISTORY, len(spliced)))
    columns = [dict(_figures(setting, stream, night)) for stream in streams.values()]
    print_table(["Knowledge base", *streams], ([label, *(column[label] for column in columns)] for label in columns[0]))


def history(setting: Setting) -> Stream:
    titles = [post.text for post in read_posts([setting.data("streams/hatebu.jsonl.gz")])]
    return _written(setting.scratch / "history.jsonl", _spliced(titles, _HISTORY), range(_HISTORY))


def _spliced(titles: Sequence[str], count: int) -> list[str]:
    """The first half of one title and the second of another, and now and then the launch of a made-up name."""
    chance, texts = random.Random(0), []
    for _ in range(count):
        head, tail = chance.choices(titles, k=2)
        is_launch = chance.random() < _ANNOUNCED_SHARE
        middle = f"。新アプリ「{''.join(chance.choices(_KANA, k=6))}」を発表。" if is_launch else " "
        texts.append(head[: len(head) // 2] + middle + tail[len(tail) // 2 :])
    return texts


def _written(path: Path, texts: Sequence[str], numbers: range) -> Stream:
    path.write_bytes(json_lines([{"id": n, "time": 1_750_000_000 + 30 * n, "text": texts[n]} for n in numbers]))
    return Stream(path, texts[numbers.start : numbers.stop])


def _figures(setting: Setting, stream: Stream, night: Stream) -> Iterator[tuple[str, str]]:
    db, copy = setting.scratch / f"{stream.path.name}.db", setting.scratch / "copy.db"
    discover = *HATSUMIMI, "discover", "--format", "jsonl"
    loop = setting.timed(deque, map(fugashi_loop(), stream.texts), 0)
    cost = cost_of(*discover, stream.path, "--db", db)
    yield "`discover --db` against the loop, start-up included", f"{loop / setting.seconds(cost):.2f}x"
    yield "Peak MB", f"{cost.megabytes:.0f}"
    text_bytes = sum(len(text.encode()) for text in stream.texts)
    yield "The file, MB (times its text)", f"{db.stat().st_size / 1e6:.0f} ({db.stat().st_size / text_bytes:.1f})"
    yield "The same input again, seconds", f"{setting.best(*discover, stream.path, '--db', db, rounds=1):.1f}"
    nights = [setting.best(*discover, night.path, "--db", shutil.copy(db, copy), rounds=1) for _ in range(3)]
    yield f"A night's {_NIGHT:,} new posts, seconds", f"{min(nights):.2f}"

    with KnowledgeBase.open(db) as kb:
        (busiest,), entries = kb.entries(sort="count", limit=1), kb.count()
    yield "Entries", f"{entries:,}"
    for label, arguments in {
        "`kb show`, the busiest entry": ("show", busiest.name),
        "`kb list`, the top 50": ("list", "--sort", "trend", "--limit", 50),
        "`kb list`, all": ("list", "--format", "jsonl"),
    }.items():
        yield f"{label}, seconds", f"{setting.best(*HATSUMIMI, 'kb', *arguments, '--db', db, rounds=3):.2f}"
    adding = setting.best(*HATSUMIMI, "kb", "add", "Google", "--category", "corporation", "--db", copy, rounds=1)
    yield "`kb add Google`, with its history, seconds", f"{adding:.1f}"
    client = TestClient(create_app(Service(db), Access("127.0.0.1", None, ())), "http://127.0.0.1/api/")
    slowest = max(setting.timed(lambda q: client.get(q).raise_for_status(), query) for query in _PAGE_QUERIES)
    yield "The review page's slowest query, seconds", f"{slowest:.2f}"


def kills(setting: Setting) -> None:
    """Follow a file that grows, kill at a random moment of the work, and compare the end with an unbroken run's."""
    lines = [json_lines([post]) for post in read_posts([setting.data("streams/ai-news.jsonl.gz")])]
    stream, db, whole = (setting.scratch / name for name in ("growing.jsonl", "killed.db", "whole.db"))
    chance, written, unfinished = random.Random(0), 0, 0
    stream.write_bytes(b"")
    for kill in range(_KILLS):
        more = lines[written : (kill + 1) * len(lines) // (_KILLS + 1)]
        command = [*HATSUMIMI, "discover", str(stream), "--follow", "--db", str(db)]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                # A first line that has been stored shows that start-up is over.
                _append(stream, more[:1])
                while _stored(db) <= written:
                    assert process.poll() is None, "discover stopped by itself"
                    time.sleep(0.02)
                _append(stream, more[1:])
                time.sleep(chance.uniform(0, 0.3))
            finally:
                process.kill()
        written += len(more)
        unfinished += _stored(db) < written
    _append(stream, lines[written:])
    for path in db, whole:
        cost_of(*HATSUMIMI, "discover", stream, "--db", path)
    killed, unbroken = _contents(db), _contents(whole)
    differing = sum(killed.get(name) != unbroken.get(name) for name in killed | unbroken)
    header = ["Kills", "With posts not yet stored", "Posts stored", "Entries", "That differ from an unbroken run's"]
    print_table(header, [(_KILLS, unfinished, f"{_stored(db):,} of {len(lines):,}", f"{len(unbroken):,}", differing)])


def _append(stream: Path, lines: Sequence[bytes]) -> None:
    with stream.open("ab") as file:
        file.writelines(lines)


def _stored(db: Path) -> int:
    with KnowledgeBase.open(db, create=True) as kb:
        return kb.post_count()


def _contents(db: Path) -> dict[str, object]:
    with KnowledgeBase.open(db) as kb:
        entries = kb.entries()
        days, evidence = (read([entry.id for entry in entries]) for read in (kb.days, kb.evidence))
    return {entry.name: (entry, days[entry.id], evidence[entry.id]) for entry in entries}
