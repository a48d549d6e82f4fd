"""The tables of docs/training.md on teaching: `python benchmarks/teaching.py SHARED [added] [tweets] [text]`."""

import json
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

from timing import HATSUMIMI, cost_of, print_table

import hatsumimi
from hatsumimi.sources import read_posts, read_text

Row = dict[str, Any]

_SETS = (("programming_language", "car_maker", "restaurant_chain"), ("political_party", "video_game", "news_outlet"))
_NONE_OF_THEM = "-"
_NAMES, _POSTS_OF_A_NAME, _DRAWS = 10, 2, 3
_BUILT_IN = {"stockmark-test": "tag", "tweets": "tag", "ambiguous-written": "classify", "ambiguous-real": "classify"}


class Bench:
    def __init__(self, shared: Path, scratch: Path) -> None:
        self.shared, self._scratch = shared, scratch

    def gold(self, name: str) -> list[Row]:
        return [*map(json.loads, read_text(self.shared / f"data/gold/{name}.jsonl.gz").strip().split("\n"))]

    def file(self, rows: Iterable[Row]) -> Path:
        (self._scratch / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return self._scratch / "rows.jsonl"

    def train(self, *options: object) -> tuple[hatsumimi.Model, float]:
        cost = cost_of(*HATSUMIMI, "train", *options, "--jobs", 1, "-o", self._scratch / "model")
        return hatsumimi.load(self._scratch / "model"), cost.cpu

    def score(self, model: hatsumimi.Model, task: str, rows: list[Row], as_parents: bool = False) -> float:
        """score.py's figure. With `as_parents`, an added category counts as the one that it is a kind of."""
        parents = {c.key: c.covers.split()[-1] for c in list(model.categories)[46:]} if as_parents else {}
        texts = [row["text"] for row in rows]

        def said(mention: hatsumimi.Mention) -> Row:
            category = parents.get(mention.category, mention.category)
            return {"start": mention.start, "end": mention.end, "name": mention.name, "category": category}

        if task == "tag":
            answers = [{"mentions": [*map(said, mentions)]} for mentions in model.tag_many(texts)]
        else:
            answers = [*map(said, model.classify_many(texts, [(row["start"], row["end"]) for row in rows]))]
        lines = "".join(
            json.dumps({"id": row["id"]} | answer) + "\n" for row, answer in zip(rows, answers, strict=True)
        )
        command = [sys.executable, self.shared / "tools/score.py", task, self.file(rows)]
        return json.loads(subprocess.check_output(command, input=lines, text=True))["f1" if task == "tag" else "macro"]

    def built_in(self, model: hatsumimi.Model, as_parents: bool = False) -> list[float]:
        return [self.score(model, task, self.gold(name), as_parents) for name, task in _BUILT_IN.items()]


def added(bench: Bench) -> None:
    """Ten names of each of three categories are taught, and the other names are tested."""
    texts = {post.id: post.text for post in read_posts([str(bench.shared / "data/streams/hatebu.jsonl.gz")])}
    uses: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for line in read_text(Path(__file__).with_name("added_labels.tsv")).splitlines():
        post, start, end, category = line.split("\t")
        row = {"text": texts[post], "start": int(start), "end": int(end), "gold": category}
        uses[category][row["text"][row["start"] : row["end"]]].append(row)
    near_misses = [row for rows in uses[_NONE_OF_THEM].values() for row in rows]
    accuracy, built_in = [], [["The bundled model", *bench.built_in(hatsumimi.load())]]
    for keys in _SETS:
        draws, label = [], ", ".join(keys)
        for draw in range(_DRAWS):
            taught, tested = _drawn({key: uses[key] for key in keys}, random.Random(draw))
            model, seconds = bench.train("--labels", bench.file(taught))
            tagged = model.tag_many([row["text"] for row in tested])
            found = [
                (row["start"], row["end"], row["gold"]) in [(m.start, m.end, m.category) for m in mentions]
                for row, mentions in zip(tested, tagged, strict=True)
            ]
            right = [said == row["gold"] for row, said in zip(tested, _classified(model, tested), strict=True)]
            claimed = [said in keys for said in _classified(model, near_misses)]
            figures = *bench.built_in(model), *bench.built_in(model, as_parents=True)
            draws.append([len(tested), fmean(right), fmean(found), fmean(claimed), seconds, *figures])
        count, *means = (fmean(column) for column in zip(*draws, strict=True))
        accuracy.append([label, round(count), *means[:3], round(means[3])])
        built_in += [[label, *means[4:8]], ["The same, each counted as its parent", *means[8:]]]
    _print(["Added", "Uses", "`classify`", "`tag`", "Near misses claimed", "CPU seconds"], accuracy)
    _print(["Model", *(f"`{name}`" for name in _BUILT_IN)], built_in)


def tweets(bench: Bench) -> None:
    """Each half is taught, and the other tested."""
    rows, table = bench.gold("tweets"), []
    for label, taught, tested in (("Even rows", rows[::2], rows[1::2]), ("Odd rows", rows[1::2], rows[::2])):
        model, seconds = bench.train("--labels", bench.file(taught))
        before, after = (bench.score(each, "tag", tested) for each in (hatsumimi.load(), model))
        others = [figure for name, figure in zip(_BUILT_IN, bench.built_in(model), strict=True) if name != "tweets"]
        table.append([label, before, after, f"{(after - before) / (1 - before):.0%}", *others, round(seconds)])
    others = [f"`{name}`" for name in _BUILT_IN if name != "tweets"]
    _print(["Taught", "F1 before", "F1 after", "Errors removed", *others, "CPU seconds"], table)


def text(bench: Bench) -> None:
    inputs = {"--text": "streams/wikinews.jsonl.gz", "--wikipedia": "wikipedia/jawiki-20250801-slice.xml.bz2"}
    table = [["The bundled model", *bench.built_in(hatsumimi.load())]]
    for option, name in inputs.items():
        table.append([f"`{option}` {name}", *bench.built_in(bench.train(option, bench.shared / "data" / name)[0])])
    _print(["Model", *(f"`{name}`" for name in _BUILT_IN)], table)


def _drawn(uses: Mapping[str, Mapping[str, list[Row]]], chance: random.Random) -> tuple[list[Row], list[Row]]:
    taught, tested = [], []
    for by_name in uses.values():
        for place, name in enumerate(chance.sample(sorted(by_name), len(by_name))):
            if place < _NAMES:
                taught += by_name[name][:_POSTS_OF_A_NAME]
            else:
                tested += by_name[name]
    return taught, tested


def _classified(model: hatsumimi.Model, rows: list[Row]) -> list[str]:
    spans = [(row["start"], row["end"]) for row in rows]
    return [mention.category for mention in model.classify_many([row["text"] for row in rows], spans)]


def _print(header: list[str], rows: list[list[Any]]) -> None:
    print_table(header, ([f"{cell:.3f}" if isinstance(cell, float) else cell for cell in row] for row in rows))


if __name__ == "__main__":
    sections = {section.__name__: section for section in (added, tweets, text)}
    for name in sys.argv[2:] or sections:
        with tempfile.TemporaryDirectory() as folder:
            sections[name](Bench(Path(sys.argv[1]), Path(folder)))
