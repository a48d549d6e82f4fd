"""The figures of docs/aliases.md.

    python benchmarks/names.py DATA [SECTION...]

DATA holds `data/streams`, `data/gold`, `data/names` and `tools/score.py`. `sample` prints links to be labelled.
"""

import argparse
import csv
import gzip
import json
import random
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from subprocess import run
from tempfile import TemporaryDirectory

from timing import HATSUMIMI, cost_of, output_of, print_table

import hatsumimi
from hatsumimi.kb import KnowledgeBase

LABELS = Path(__file__).with_name("alias_labels.tsv")
SAMPLE_SIZE = 100


def _table(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _scored(shared: Path, task: str, answers: bytes) -> dict:
    command = [sys.executable, shared / "tools/score.py", task, shared / f"data/gold/{task}.tsv"]
    return json.loads(run(command, input=answers, capture_output=True, check=True).stdout)


@cache
def _discovered(shared: Path, scratch: Path, stream: str) -> Path:
    known, db = shared / "data/names/known-2023.txt.gz", scratch / f"{stream}.db"
    source = shared / f"data/streams/{stream}.jsonl.gz"
    output_of(*HATSUMIMI, "discover", source, "--no-builtin", "--known", known, "--db", db)
    return db


def aliases(shared: Path, scratch: Path) -> None:
    names = sorted({name for row in _table(shared / "data/gold/aliases.tsv") for name in row[:2]})
    (path := scratch / "pairs.txt").write_text("\n".join(names), "utf-8")
    runs = {"The list alone": [], "With `--db`": ["--db", _discovered(shared, scratch, "ai-news")]}
    answers = {label: output_of(*HATSUMIMI, "match", path, "--format", "jsonl", *db) for label, db in runs.items()}
    rows = ([label, *_scored(shared, "aliases", lines).values()] for label, lines in answers.items())
    print_table(["`match`", "Precision", "Recall"], rows)


def readings(shared: Path, scratch: Path) -> None:
    rows = (f"{name}\t{category}\n" for name, category, *_ in _table(shared / "data/gold/readings.tsv"))
    (path := scratch / "readings.tsv").write_text("name\tcategory\n" + "".join(rows), "utf-8")
    output_of(*HATSUMIMI, "kb", "add", "--file", path, "--db", db := scratch / "readings.db")
    score = _scored(shared, "readings", output_of(*HATSUMIMI, "kb", "list", "--db", db, "--format", "jsonl"))
    by_group = score.pop("right_of_all")
    print_table([*score, *(f"right of all: {group}" for group in by_group)], [[*score.values(), *by_group.values()]])


def companies(shared: Path, _: Path) -> None:
    """Nearly all are different companies, so nearly every link is wrong."""
    with gzip.open(shared / "data/names/lists/edinet-companies.tsv.gz", "rt", encoding="utf-8") as file:
        names = sorted({line.partition("\t")[0] for line in file} - {"name"})
    rows = hatsumimi.match(names)
    linked, suggested = sum(row.name != row.group for row in rows), sum(bool(row.suggestion) for row in rows)
    print_table(["Registered companies", "Linked", "Suggested"], [[len(names), linked, suggested]])


def speed(shared: Path, scratch: Path) -> None:
    with gzip.open(shared / "data/names/known-2023.txt.gz", "rt", encoding="utf-8") as file:
        names = file.readlines()
    rows = []
    for count in 100_000, 1_000_000:
        (path := scratch / "list.txt").write_text("".join(random.Random(0).sample(names, count)), "utf-8")
        cost = cost_of(*HATSUMIMI, "match", path, "--format", "jsonl")
        rows.append([f"{count:,}", f"{cost.cpu:.1f}", f"{cost.megabytes:,.0f}"])
    print_table(["Names", "CPU seconds", "MB"], rows)


def sample(shared: Path, scratch: Path) -> None:
    with KnowledgeBase.open(_discovered(shared, scratch, "hatebu")) as kb:
        links = kb.all_aliases(["linked"])
        print(f"{len(links)} links, {kb.alias_count(['suggested'])} suggestions", file=sys.stderr)
    for link in random.Random(1).sample(links, SAMPLE_SIZE):
        shown = link.evidence[0].text[:80].replace("\n", " ") if link.evidence else ""
        print(link.entry_name, link.name, link.reason, shown, sep="\t")


def labelled(*_: Path) -> None:
    counts = Counter(label for *_, label in _table(LABELS))
    print_table(list(counts), [list(counts.values())])


if __name__ == "__main__":
    sections = {section.__name__: section for section in (aliases, readings, companies, speed, labelled, sample)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, metavar="DATA")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(sections))
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        for name in options.sections or [*sections][:-1]:
            sections[name](options.shared, Path(folder))
