"""The figures of docs/discovery.md and docs/paper-2015.md: `python benchmarks/discovery.py SHARED [SECTION...]`."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterable, Sequence
from datetime import timedelta
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from discovery_load import memory
from timing import HATSUMIMI, output_of, print_table

import hatsumimi
from hatsumimi.discovery.scorers import PARTS
from hatsumimi.discovery.settings import FREQUENT, Frequent
from hatsumimi.evaluation.detection import PUBLISHED, curve_chart, measure_detection, title_lengths
from hatsumimi.papers.maki2015.detector import PART as PAPER_PART
from hatsumimi.papers.maki2015.examples import Titles, labelled_names
from hatsumimi.papers.maki2015.nearest_title import NearestTitle
from hatsumimi.papers.maki2015.training import gather_uses, train_svm
from hatsumimi.serialise import json_lines
from hatsumimi.sources import read_names, read_posts
from hatsumimi.text.fold import fold
from hatsumimi.text.keys import name_keys
from hatsumimi.training.draft import Draft
from hatsumimi.training.recipe import detector as recipe
from hatsumimi.training.recipe.files import Files
from hatsumimi.training.recipe.schema import DetectorData, read_recipe

ROOT = Path(__file__).resolve().parent.parent


_FIGURES = {
    "precision": "Precision",
    "strict_precision": "Old names as wrong",
    "recall": "Recall",
    "f1": "F1",
    "median_posts_before_report": "Posts to the report",
    "type_accuracy": "Type",
    "type_accuracy_beyond_products": "Type, not products",
    "unjudged": "Unjudged",
}
_SCRIPTS = {"Latin only": r"[ -~]+", "Latin and Japanese": r".*[a-z].*", "With kanji": r".*[一-鿿].*", "Kana": r".*"}
_BANDS = (0, 0.2, 0.5, 0.8, 0.95, 1)
_SAMPLE = 200
_FIRST_UNSEEN_DIALOGUE = 2500


class Stream(NamedTuple):
    name: str
    warm_up_end: str
    has_known_list: bool


AI_NEWS, LIVEDOOR = Stream("ai-news", "2024-01-01", True), Stream("livedoor", "2012-03-01", False)
HATEBU = Stream("hatebu", "2023-10-01", True)


class Score(NamedTuple):
    figures: dict[str, float]
    mistakes: dict[str, str]
    """The scorer's word for each name that it did not count as a hit, by `fold` key."""


class Benchmark:
    def __init__(self, shared: Path, scratch: Path, ginza: Sequence[Path]) -> None:
        self._shared, self._scratch, self._ginza = shared, scratch, ginza
        self._data, self._model = shared / "data", hatsumimi.load()
        self._known = shared / "data/names/known-2023.txt.gz"

    @cached_property
    def _recipe(self) -> DetectorData:
        return read_recipe(ROOT / "recipe/recipe.toml", self._data).detector

    def accuracy(self) -> None:
        nothing = self._scratch / "nothing.txt"
        nothing.write_text("")
        for stream, default in self._default.items():
            known = self._known if stream.has_known_list else nothing
            runs = {"Default": default}
            if stream.has_known_list:
                runs["`--novelty emerging`"] = self._discover(stream, "--novelty", "emerging")
            runs["The written weights alone"] = self._discover(stream, "--model", self._unlearnt)
            runs["Regular expressions"] = output_of(
                sys.executable, self._tool("regex_baseline"), self._path(stream), known
            )
            if self._ginza and stream is AI_NEWS:
                python, tagged = self._ginza
                runs["GiNZA, third post"] = output_of(python, self._tool("ginza_peer"), "discover", tagged, known)
            self._table(stream.name, ((label, self.score_of(stream, out)) for label, out in runs.items()))

    @cached_property
    def _unlearnt(self) -> Path:
        draft = Draft()
        draft.add(dict(zip(PARTS, recipe.read_prior(self._recipe.prior).values(), strict=True)))
        draft.write(folder := self._scratch / "unlearnt")
        return folder

    def novelty(self) -> None:
        """How often a name with such a score is labelled new rather than old."""
        pairs = [
            (report["novelty_score"], label == "new")
            for stream in (AI_NEWS, HATEBU)
            for labels in [self._labels(stream)]
            for report in map(json.loads, self._default[stream].splitlines())
            if (label := labels.get(fold(report["name"]), [""])[0]) in ("new", "old")
            and report["detected_at"] >= stream.warm_up_end
        ]
        scores, is_new = np.array(pairs).T
        bands = [(low, high, (low <= scores) & (scores < high + (high == 1))) for low, high in pairwise(_BANDS)]
        rows = [
            [f"{a} to {b}", int(rows.sum()), *(values[rows].mean().round(2) for values in (scores, is_new))]
            for a, b, rows in bands
        ]
        print_table(["Novelty score", "Names", "Mean score", "Labelled new"], rows)

    def scripts(self) -> None:
        rows = []
        for stream, reports in self._default.items():
            missed = {key for key, word in self.score_of(stream, reports).mistakes.items() if word == "missed"}
            early = "\n".join(fold(post.text) for post in self._posts(stream) if str(post.time) < stream.warm_up_end)
            wanted = ("new",) if stream.has_known_list else ("new", "old")
            names = [key for key, (label, _) in self._labels(stream).items() if label in wanted and key not in early]
            script = {name: next(s for s in _SCRIPTS if re.fullmatch(_SCRIPTS[s], name)) for name in names}
            groups = [[name for name in names if script[name] == wanted] for wanted in _SCRIPTS]
            groups.append(np.array(names)[self._model.lexicon.dictionary.table.get(name_keys(names)) == 0].tolist())
            rows.append([stream.name, *(f"{len(set(group) - missed)} of {len(group)}" for group in groups)])
        print_table(["Found", *_SCRIPTS, "In no bundled list"], rows)

    def feedback(self) -> None:
        posts = self._posts(AI_NEWS)
        middle = posts[0].time + (posts[-1].time - posts[0].time) / 2
        self._replay("Second half by posts", posts, len(posts) // 2)
        self._replay("Second half by time", posts, sum(post.time < middle for post in posts))

    def _replay(self, title: str, posts: Sequence[Any], half: int) -> None:
        labels = self._labels(AI_NEWS)
        second_half = AI_NEWS._replace(warm_up_end=posts[half].time.isoformat()[:19])
        rows = []
        for answers in False, True:
            db = self._scratch / f"feedback-{half}-{answers}.db"
            with hatsumimi.Discoverer(db=db, builtin=False, known_files=[self._known]) as discoverer:
                reports = discoverer.feed(posts[:half])
                mistakes = self.score_of(AI_NEWS, json_lines(reports)).mistakes
                decisions = _answer(db, reports, labels, mistakes) if answers else 0
                score = self.score_of(second_half, json_lines(discoverer.feed(posts[half:])))
            rows.append((f"After {decisions} decisions", score))
        self._table(title, rows)

    def chat(self) -> None:
        """Prints the reports too, since only reading them tells which are false."""
        dialogues = Files([self._data / "text/real-persona-chat.jsonl.gz"]).rows()[_FIRST_UNSEEN_DIALOGUE:]
        lines = [line for dialogue in dialogues for line in dialogue["text"].split("\n")]
        names = [report.name for report in hatsumimi.discover(lines)]
        print(f"{len(names)} reports in {len(lines):,} utterances: {' '.join(names)}\n")

    def second_look(self) -> None:
        """What the streams' labels leave open, against the model-labelled strings beside this file."""
        lines = (ROOT / "benchmarks/report_labels.tsv").read_text("utf-8").splitlines()
        labels, rows = {fold(name): label for name, label in (line.split("\t") for line in lines)}, []

        def add(title: str, keys: Sequence[str], *right: str) -> None:
            rows.append([title, len(keys), sum(labels.get(key) in right for key in keys), len({*keys} - labels.keys())])

        unjudged = []
        for stream, reports in self._default.items():
            mistakes = self.score_of(stream, reports).mistakes
            add(f"{stream.name}, false alarms", [key for key, word in mistakes.items() if word == "wrong"], "name")
            unjudged += [key for key, word in mistakes.items() if word == "unjudged"]
        add("Unjudged, a random sample", sample_of(unjudged), "name", "term")
        reports = map(json.loads, self._discover(HATEBU, names_only=False).splitlines())
        add("hatebu, terms", [fold(report["name"]) for report in reports if report["is_term"]], "term")
        print_table(["Second look", "Reports", "Right", "Without a label"], rows)

    def paper_on_a_stream(self) -> None:
        """The 2015 method, trained as the paper does on `hatebu` until 2024 and run on the rest. It is not shipped."""
        later = HATEBU._replace(warm_up_end="2025-01-01")
        posts = [post for post in self._posts(HATEBU) if str(post.time) >= HATEBU.warm_up_end]
        early = [post for post in posts if str(post.time) < later.warm_up_end]
        added = [key for key, (label, *_) in self._labels(HATEBU).items() if label == "new"]
        titles = Titles(read_names(self._known), "\n".join(added))
        print(measure_detection(early.copy, titles, FREQUENT, seed=0)[0], "\n")
        names = labelled_names(early.copy, titles, FREQUENT, seed=0)
        draft = Draft()
        draft.add({PAPER_PART: train_svm(gather_uses(early.copy, names, NearestTitle([titles.known]), FREQUENT), 0)})
        draft.write(folder := self._scratch / "paper")

        def run(**options: Any) -> Score:
            reports = hatsumimi.discover(posts[len(early) :], known=titles.known, builtin=False, **options)
            return self.score_of(later, json_lines(list(reports)))

        rows = [("The default detector", run(names_only=True))]
        for label, frequent in ("10 posts in 7 days", FREQUENT), ("3 in 30", Frequent(9, 3, timedelta(30))):
            options = {"method": "paper", "frequent": frequent, "guess_readings": False}
            rows.append((f"{label}, every candidate", run(threshold=0, **options)))
            rows.append((f"{label}, the bundled SVM", run(**options)))
            rows.append((f"{label}, trained on the stream", run(model=folder, **options)))
            rows.append((f"{label}, trained, threshold 0.7", run(model=folder, threshold=0.7, **options)))
        self._table("hatebu from 2025", rows)

    def paper(self) -> None:
        posts, titles = recipe.hidden_titles(self._recipe, self._model, seed=0)
        result, curve = measure_detection(posts.copy, titles, FREQUENT, seed=0)
        (ROOT / "docs/detector-curve.svg").write_text(curve_chart(curve), "utf-8")
        print(
            result,
            PUBLISHED,
            *title_lengths(read_names(self._data / "names/wikipedia-titles-2016.txt.gz")),
            sep="\n",
        )

    def memory(self) -> None:
        memory(self._scratch)

    def score_of(self, stream: Stream, reports: bytes) -> Score:
        labels = self._data / f"gold/{stream.name}-labels.tsv"
        command = [sys.executable, self._tool("score"), "discover", self._path(stream), labels, stream.warm_up_end]
        options = ["--errors"] if stream.has_known_list else ["--errors", "--old-is-new"]
        done = subprocess.run([*command, *options], input=reports, capture_output=True, check=True)
        rows = (line.split("\t", 1) for line in done.stderr.decode().splitlines() if "\t" in line)
        return Score(json.loads(done.stdout), {fold(name): word for word, name in rows})

    @cached_property
    def _default(self) -> dict[Stream, bytes]:
        return {stream: self._discover(stream) for stream in (AI_NEWS, HATEBU, LIVEDOOR)}

    def _discover(self, stream: Stream, *options: object, names_only: bool = True) -> bytes:
        options += ("--names-only",) * names_only
        known = ("--known", self._known) if stream.has_known_list else ()
        return output_of(
            *HATSUMIMI, "discover", self._path(stream), "--no-builtin", *known, "--format", "jsonl", *options
        )

    def _table(self, title: str, scores: Iterable[tuple[str, Score]]) -> None:
        rows = ([label, *(score.figures[figure] for figure in _FIGURES)] for label, score in scores)
        print_table([title, *_FIGURES.values()], rows)

    def _labels(self, stream: Stream) -> dict[str, list[str]]:
        lines = (self._data / f"gold/{stream.name}-labels.tsv").read_text("utf-8").splitlines()
        return {fold(name): rest for name, *rest in (line.split("\t") for line in lines)}

    def _posts(self, stream: Stream) -> list[Any]:
        return list(read_posts([self._path(stream)]))

    def _path(self, stream: Stream) -> Path:
        return self._data / f"streams/{stream.name}.jsonl.gz"

    def _tool(self, name: str) -> Path:
        return self._shared / f"tools/{name}.py"


def sample_of(keys: Iterable[str]) -> list[str]:
    """By hash, so that it changes little when the reports do."""
    return sorted(set(keys), key=lambda key: zlib.crc32(key.encode()))[:_SAMPLE]


def _answer(db: Path, reports: Sequence[Any], labels: dict[str, list[str]], mistakes: dict[str, str]) -> int:
    """Accept and correct what the labels call a name, reject what the scorer calls wrong, and leave the rest."""
    with hatsumimi.KnowledgeBase.open(db) as kb:
        for report in reports:
            label, category = labels.get(fold(report.name), ("", ""))
            if label in ("new", "old"):
                kb.correct(report.name, categories=[category] if category else None, status="accepted")
            elif mistakes.get(fold(report.name)) == "wrong":
                kb.set_status([report.name], "rejected")
        return len(kb.decisions())


def main() -> None:
    sections = (
        "accuracy",
        "novelty",
        "scripts",
        "second_look",
        "chat",
        "feedback",
        "paper",
        "paper_on_a_stream",
        "memory",
    )
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and tools/")
    parser.add_argument("sections", nargs="*", metavar="SECTION", default=sections, help=", ".join(sections))
    saved = "GiNZA's Python, and what `ginza_peer.py tag` printed for ai-news"
    parser.add_argument("--ginza", nargs=2, type=Path, default=(), metavar=("PYTHON", "TAGGED"), help=saved)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(arguments.shared, Path(scratch), arguments.ginza)
        for section in arguments.sections:
            getattr(benchmark, section)()


if __name__ == "__main__":
    main()
