"""The figures of docs/collect.md.

    python benchmarks/collect.py DATA [SECTION...]

DATA holds `data/streams`, `data/gold`, `data/names` and `data/wikipedia`. `sample` prints entries to be labelled.
"""

import argparse
import gzip
import json
import random
from collections.abc import Iterable, Iterator
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import HATSUMIMI, Cost, cost_of, print_table

from hatsumimi.collect.tokenizers import cutter, standing_of
from hatsumimi.kb import KnowledgeBase
from hatsumimi.serialise import json_lines
from hatsumimi.sources import read_posts

STREAMS = ("livedoor", "jser", "ai-news")
NAME_LISTS = ("mozcut-jawiki-2025-07", "mozcut-neologd-only", "mozcut-persons", "azookey-proper", "madb", "mozc-words")
HYPERNYMS = ("俳優", "企業", "漫画", "駅", "学問", "仕組み")


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch, self._numbers = options, scratch, count()
        self._runs: dict[Path, tuple[Cost, Path]] = {}

    def data(self, name: str) -> Path:
        return self.options.shared / "data" / name

    def stream(self, name: str) -> Path:
        return self.data(f"streams/{name}.jsonl.gz")

    def collect(self, source: Path, *before: str) -> tuple[Cost, Path]:
        """The cost of a run into a new knowledge base, and that file. Its output is in the `.jsonl` beside it."""
        if source not in self._runs:
            db = self.scratch / f"{next(self._numbers)}.db"
            command = "collect", *before, source, "--db", db, "--format", "jsonl"
            self._runs[source] = cost_of(*HATSUMIMI, *command, output=db.with_suffix(".jsonl")), db
        return self._runs[source]

    def entries(self, source: Path) -> list[dict]:
        return [json.loads(line) for line in self.collect(source)[1].with_suffix(".jsonl").read_bytes().splitlines()]

    def write(self, name: str, rows: Iterable[object]) -> Path:
        with (path := self.scratch / name).open("wb") as file:
            file.writelines(json_lines([row]) for row in rows)
        return path


def speed(bench: Bench) -> None:
    bench.collect(bench.write("warming.jsonl", islice(read_posts([bench.stream("livedoor")]), 50)))
    rows = []
    for name in STREAMS:
        tag = cost_of(*HATSUMIMI, "tag", bench.stream(name), "--format", "jsonl")
        cost, entries = bench.collect(bench.stream(name))[0], bench.entries(bench.stream(name))
        times = f"{cost.cpu:.1f} s", f"{tag.cpu:.1f} s", f"{tag.cpu / cost.cpu:.2f}"
        rows.append((name, f"{len(entries):,}", *times, f"{cost.megabytes:.0f} MB"))
    print_table(("Documents", "Entries", "collect", "tag", "Speed against tag", "Memory"), rows)


def recall(bench: Bench) -> None:
    cut = cutter("ipadic")
    labels = [line.split("\t") for line in bench.data("gold/livedoor-labels.tsv").read_text("utf-8").splitlines()]
    names = [name for name, label, _ in labels if label != "skip" and standing_of(cut, name) == "cut"]
    with KnowledgeBase.open(bench.collect(bench.stream("livedoor"))[1]) as kb:
        found = sum(bool(kb.entries_named([name])) for name in names)
    print_table(("Labelled names that IPADIC cuts", "Found"), [(len(names), f"{found / len(names):.3f}")])


def order(bench: Bench) -> None:
    def facts(source: Path) -> set[str]:
        fields = "name", "category", "score", "count", "reading", "hypernym"
        return {str([*map(entry.get, fields), sorted(entry["variants"])]) for entry in bench.entries(source)}

    posts = list(read_posts([bench.stream("livedoor")]))
    random.Random(0).shuffle(posts)
    given, shuffled = facts(bench.stream("livedoor")), facts(bench.write("shuffled.jsonl", posts))
    print_table(
        ("Entries", "Not the same when the documents are shuffled"), [(f"{len(given):,}", len(given ^ shuffled))]
    )


def memory(bench: Bench) -> None:
    """Copies that differ in a line, so that the text grows and the entries do not."""
    texts, rows = [post.text for post in read_posts([bench.stream("livedoor")])], []
    for copies in (1, 4):
        posts = ({"text": f"{text}\n{copy}"} for copy in range(copies) for text in texts)
        cost, _ = bench.collect(bench.write(f"copies-{copies}.jsonl", posts))
        rows.append((f"{copies * sum(map(len, texts)):,}", f"{cost.cpu:.0f} s", f"{cost.megabytes:.0f} MB"))
    print_table(("Characters", "Time", "Memory"), rows)


def wikipedia(bench: Bench) -> None:
    with gzip.open(bench.data("wikipedia/plain.jsonl.gz")) as lines:
        articles = bench.write("articles.jsonl", (page for page in map(json.loads, lines) if page["title"]))
    made_up = bench.write("made-up.jsonl", islice(_made_up_pages(bench), bench.options.pages))
    rows = []
    for label, dump in (("Real articles", articles), ("Pages made from name lists", made_up)):
        cost, db = bench.collect(dump, "--wikipedia")
        with KnowledgeBase.open(db) as kb:
            total, some = kb.count(), kb.entries(sort="name", limit=50_000)
        typed = sum(entry.category != "other" for entry in some) / len(some)
        read = sum(entry.reading_source == "seen" for entry in some) / len(some)
        shares = (f"{typed:.2f}", f"{read:.2f}") if dump == articles else ("", "")
        rows.append((label, f"{total:,}", *shares, f"{cost.cpu:.0f} s", f"{cost.megabytes:.0f} MB"))
    print_table(("Dump", "Entries", "With a category", "With a stated reading", "Time", "Memory"), rows)


def _made_up_pages(bench: Bench) -> Iterator[dict[str, str]]:
    """An article of one sentence for each listed name, and a redirect from the reading of every third."""
    for listing in NAME_LISTS:
        with gzip.open(bench.data(f"names/lists/{listing}.tsv.gz"), "rt", encoding="utf-8") as lines:
            for number, line in enumerate(islice(lines, 1, None)):
                name, _, reading = line.rstrip("\n").split("\t")
                yield {
                    "title": name,
                    "text": f"'''{name}'''（{reading}）は、日本の{HYPERNYMS[number % len(HYPERNYMS)]}。",
                }
                if reading and not number % 3:
                    yield {"title": reading, "text": f"#REDIRECT [[{name}]]"}


def sample(bench: Bench) -> None:
    for name in STREAMS[:2]:
        drawn = random.Random(bench.options.seed).sample(bench.entries(bench.stream(name)), 200)
        print_table((name, "Category", "Score"), [(e["name"], e["category"], e["score"]) for e in drawn])


if __name__ == "__main__":
    sections = {section.__name__: section for section in (speed, recall, order, memory, wikipedia, sample)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, metavar="DATA")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(sections)}")
    parser.add_argument("--pages", type=int, default=200_000, help="how many pages to make from the name lists")
    parser.add_argument("--seed", type=int, default=0, help="for `sample`")
    given = parser.parse_args()
    if not set(given.sections) <= set(sections):
        parser.error(f"a section is any of {', '.join(sections)}")
    with TemporaryDirectory() as folder:
        shared = Bench(given, Path(folder))
        for section in given.sections or list(sections)[:-1]:
            sections[section](shared)
