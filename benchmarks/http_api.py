"""The HTTP API and the spaCy component beside the Python API, and the review page's queries on a large file.

    python benchmarks/http_api.py DATA [--rounds N]

DATA holds `data/streams`. The two sides of each comparison take turns, and each keeps its best round.
"""

import argparse
import random
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any
from urllib.parse import quote

import msgspec
import spacy

import hatsumimi
from hatsumimi.kb import Checkpoint, Found, KnowledgeBase
from hatsumimi.records import NewName, Post
from hatsumimi.sources import read_posts

ENTRIES = 100_000
SINGLE_POSTS, BATCHED_POSTS = 500, 5000
KANA = [chr(code) for code in range(ord("ァ"), ord("ン") + 1)]

Call = Callable[..., Any]


@contextmanager
def serving(db: Path) -> Iterator[Call]:
    """Calls to `hatsumimi serve` over one connection, with the client's JSON work included."""
    command = [sys.executable, "-m", "hatsumimi", "serve", "--db", str(db), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            address = next(found[1] for line in server.stderr if (found := re.search(r"http://(\S+)/", line)))
            with closing(HTTPConnection(address)) as connection:

                def call(method: str, path: str, body: object = None) -> Any:
                    connection.request(method, quote(f"/api/{path}", "/?&="), body and msgspec.json.encode(body))
                    response = connection.getresponse()
                    if response.status != 200:
                        raise RuntimeError(response.read().decode())
                    return msgspec.json.decode(response.read())

                yield call
        finally:
            server.terminate()


def best_seconds(works: Sequence[Call], items: Sequence[Any], rounds: int) -> list[list[float]]:
    """For each work, its least time on each item."""
    best = [[float("inf")] * len(items) for _ in works]
    for _ in range(rounds):
        for row, item in enumerate(items):
            for times, work in zip(best, works, strict=True):
                start = perf_counter()
                work(item)
                times[row] = min(times[row], perf_counter() - start)
    return best


def in_batches(items: Sequence[Any], size: int) -> list[Sequence[Any]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def compare_http(call: Call, texts: Sequence[str], rounds: int) -> None:
    model = hatsumimi.load()
    works = [model.tag, lambda text: call("POST", "tag", {"text": text})]
    best_seconds(works, texts[-10:], 1)
    print("| One post | Median, ms | 99th percentile, ms |\n|---|---|---|")
    for label, times in zip(("`model.tag`", "`/api/tag`"), best_seconds(works, texts[:SINGLE_POSTS], 1), strict=True):
        cuts = quantiles(times, n=100)
        print(f"| {label} | {cuts[49] * 1000:.2f} | {cuts[98] * 1000:.2f} |")

    spans = [
        {"text": text, "start": found[0].start, "end": found[0].end}
        for text, found in zip(texts, model.tag_many(texts), strict=True)
        if found
    ]
    tagging = [model.tag_many, lambda batch: call("POST", "tag/batch", {"texts": batch})]
    classifying = [
        lambda batch: model.classify_many([s["text"] for s in batch], [(s["start"], s["end"]) for s in batch]),
        lambda batch: call("POST", "classify/batch", {"spans": batch}),
    ]
    print("\n| Batches | Python, posts/s | HTTP, posts/s | Share |\n|---|---|---|---|")
    for label, works, items in (("tag", tagging, texts), ("classify", classifying, spans)):
        for size in (100, 1000):
            python, http = (len(items) / sum(times) for times in best_seconds(works, in_batches(items, size), rounds))
            print(f"| `{label}`, {size:,} posts | {python:,.0f} | {http:,.0f} | {http / python:.0%} |")


def compare_spacy(texts: Sequence[str], rounds: int) -> None:
    blank, nlp = spacy.blank("ja"), spacy.blank("ja")
    nlp.add_pipe("hatsumimi")
    works = {
        "`model.tag_many`": hatsumimi.load().tag_many,
        '`spacy.blank("ja").pipe`': lambda batch: list(blank.pipe(batch)),
        "The same with the component": lambda batch: list(nlp.pipe(batch)),
    }
    print("\n| spaCy | Posts/s |\n|---|---|")
    for label, times in zip(works, best_seconds([*works.values()], in_batches(texts, 100), rounds), strict=True):
        print(f"| {label} | {len(texts) / sum(times):,.0f} |")


def fill(db: Path, texts: Sequence[str]) -> None:
    """Made-up names, each with three days of posts within a year."""
    draw, found, posts = random.Random(1), [], []
    with KnowledgeBase.open(db, create=True) as kb:
        keys = kb.categories.keys
        for _ in range(ENTRIES):
            name, category = "".join(draw.choices(KANA, k=7)), draw.choice(keys)
            time = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(365 * draw.random())
            posts += [Post(f"「{name}」{draw.choice(texts)}", name, time + timedelta(day)) for day in range(3)]
            fields = {"first_seen": time, "detected_at": time, "new_sense": False, "evidence": []}
            found.append(Found(NewName(name=name, category=category, score=draw.random(), count=3, **fields)))
        kb.commit(Checkpoint(posts=posts, found=found))


def time_review(call: Call, rounds: int) -> None:
    requests = {
        "Inbox": ("GET", "entries?status=found"),
        "Search": ("GET", "entries?status=found&search=カナ"),
        "Category and score, by posts": ("GET", "entries?status=found&category=person&min_score=0.7&sort=count"),
        "Counts by status": ("GET", "summary"),
        "Accept": ("PATCH", "entries/1", {"status": "accepted"}),
    }
    (times,) = best_seconds([lambda request: call(*request)], [*requests.values()], rounds)
    print(f"\n| With {ENTRIES:,} entries | ms |\n|---|---|")
    for label, seconds in zip(requests, times, strict=True):
        print(f"| {label} | {seconds * 1000:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    posts = read_posts([str(options.data / "data/streams/ai-news.jsonl.gz")])
    texts = list(dict.fromkeys(post.text for post in posts))[:BATCHED_POSTS]
    print(f"{len(texts):,} posts of {sum(map(len, texts)) / len(texts):.0f} characters on average\n")
    with TemporaryDirectory() as folder:
        with serving(Path(folder, "empty.db")) as call:
            compare_http(call, texts, options.rounds)
        compare_spacy(texts[:SINGLE_POSTS], options.rounds)
        fill(large := Path(folder, "large.db"), texts)
        with serving(large) as call:
            time_review(call, options.rounds)


if __name__ == "__main__":
    main()
