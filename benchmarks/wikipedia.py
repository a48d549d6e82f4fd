"""The figures of docs/training.md and docs/paper-2011.md: `python benchmarks/wikipedia.py SHARED [PART...]`.

The parts are `hypernyms`, `speed` (needs wikiextractor), `scale`, `accuracy` and `dictionary`.
"""

import bz2
import csv
import json
import re
import subprocess
import sys
import tempfile
import zlib
from functools import cache
from pathlib import Path

from timing import HATSUMIMI, cost_of

from hatsumimi.categories import default_categories
from hatsumimi.rules import default_rules
from hatsumimi.tagging.dictionary import SenseDictionary, SenseSource
from hatsumimi.text.fold import fold
from hatsumimi.training.patterns import find_pairs
from hatsumimi.training.recipe.files import Files
from hatsumimi.training.recipe.schema import Recipe, read_recipe
from hatsumimi.training.recipe.texts import MeasuredText, documents_by_id, unmeasured_texts
from hatsumimi.training.word_graph import WordGraph
from hatsumimi.wikipedia.catalogue import Catalogue, read_hypernym_lists
from hatsumimi.wikipedia.hypernyms import hypernyms_of

ROOT = Path(__file__).resolve().parent.parent


XML = "wikipedia/jawiki-20250801-slice.xml.bz2"
_DUMPS = (
    XML,
    "wikipedia/jawiki-20220502-cirrus-slice.json.gz",
    "wikipedia/jawiki-2022-wikitext.jsonl.gz",
    "wikipedia/jawiki-country.json.gz",
)
_WHOLE_DUMP_BYTES = 4.7e9
_READ = (
    "import sys, pathlib, hatsumimi.wikipedia.articles as a; sum(1 for _ in a.read_dumps([pathlib.Path(sys.argv[1])]))"
)


def hypernyms(data: Path, scratch: Path) -> None:
    """Right if the first hypernym ends in a labelled head, or if there is none where the label is `-`."""
    rows = {row["id"]: row for row in Files([data / "wikipedia/plain.jsonl.gz"]).rows()}
    lines = (ROOT / "benchmarks/hypernym_labels.tsv").read_text("utf-8").splitlines()
    labels = {row["id"]: tuple(row["heads"].split("|")) for row in csv.DictReader(lines, delimiter="\t")}
    found = hypernyms_of([rows[id_].get("title") or "" for id_ in labels], [rows[id_]["text"] for id_ in labels])
    right = sum((words or ("-",))[0].endswith(heads) for words, heads in zip(found, labels.values(), strict=True))
    print(f"hypernyms: {right} of {len(labels)} first sentences right ({right / len(labels):.3f})")


def speed(data: Path, scratch: Path) -> None:
    dump = _repeated(data, scratch, 10)
    peer = (sys.executable, "-m", "wikiextractor.WikiExtractor", "-q", "--links", "--processes", "1")
    ours, *_ = cost_of(sys.executable, "-c", _READ, dump)
    print(f"reading {dump.stat().st_size / 1e6:.0f} MB of bzip2: hatsumimi {ours:.1f} CPU seconds")
    for label, options in (("as it comes", ()), ("with --no-templates", ("--no-templates",))):
        theirs, *_ = cost_of(*peer, *options, "-o", scratch / f"extracted{len(options)}", dump)
        print(f"wikiextractor {label}: {theirs:.1f} CPU seconds, {theirs / ours:.1f} times as long")


def scale(data: Path, scratch: Path) -> None:
    """The first run only warms the compiled code."""
    measured = []
    for copies in (1, 1, 10, 30):
        dump = _repeated(data, scratch, copies)
        options = (
            "--wikipedia",
            dump,
            "--hypernyms",
            *_recipe(data).wikipedia.hypernyms.paths,
            "-o",
            scratch / "model",
            "--jobs",
            "1",
        )
        measured.append((copies, dump.stat().st_size, *cost_of(*HATSUMIMI, "train", *options)))
    for copies, size, cpu, wall, memory in measured[1:]:
        print(f"train, {copies}x ({size / 1e6:.1f} MB): {cpu:.1f} CPU seconds, {wall:.1f} s, {memory:.0f} MB")
    (_, small, small_cpu, *_), (_, large, large_cpu, *_) = measured[-2:]
    hours = (large_cpu - small_cpu) / (large - small) * _WHOLE_DUMP_BYTES / 3600
    print(f"projected for {_WHOLE_DUMP_BYTES / 1e9} GB: {hours:.1f} CPU hours")


def accuracy(data: Path, scratch: Path) -> None:
    """The sweep on each gold file, from the dump slices and the build text without the gold sentences."""
    text = scratch / "text.txt"
    texts = unmeasured_texts(documents_by_id(_recipe(data).texts), MeasuredText.of(_recipe(data).measured), seed=0)
    text.write_text("\n".join(sentence for each in texts for sentence in re.findall(r"[^。\n]+。?", each)), "utf-8")
    corpus = [part for dump in _DUMPS for part in ("--wikipedia", data / dump)]
    corpus += (
        "--text",
        text,
        "--hypernyms",
        *_recipe(data).wikipedia.hypernyms.paths,
        "--work",
        scratch / "work",
        "--format",
        "jsonl",
    )
    corpus += "--max-examples", "4000"
    for gold in ("ambiguous-written", "ambiguous-real"):
        plot = ("--plot", ROOT / "docs/threshold-sweep.svg") if gold == "ambiguous-real" else ()
        command = [*HATSUMIMI, "eval", data / f"gold/{gold}.jsonl.gz", "--method", "paper", *corpus, *plot]
        points = list(map(json.loads, subprocess.check_output(command).splitlines()))
        for mapper in ("threshold", "propagation"):
            curve = [point for point in points if point["dictionary"] == mapper]
            cells = (f"{p['threshold']}: {p['macro']:.3f}/{p['without_other']:.3f}" for p in curve)
            print(f"{gold}, {mapper}: {', '.join(cells)}")


def dictionary(data: Path, scratch: Path) -> None:
    """Hide a fifth of the seed names, and see how many of their senses each mapper finds again."""
    categories = default_categories()
    seeds = set(Catalogue(default_rules(), read_hypernym_lists(_recipe(data).wikipedia.hypernyms.paths)).seeds())
    pairs = find_pairs(documents_by_id(_recipe(data).texts).values())
    hidden = {word for word, _ in pairs if zlib.crc32(fold(word).encode()) % 5 == 0}
    hidden = {fold(word) for word in hidden} & {fold(name) for name, _ in seeds}
    wanted = {(fold(name), categories.index(key)) for name, key in seeds if fold(name) in hidden}
    shown = [(name, categories.index(key), SenseSource.WIKIPEDIA) for name, key in seeds if fold(name) not in hidden]
    graph = WordGraph(pairs, SenseDictionary.build(shown, len(categories)), default_rules(), categories)
    print(f"{len(pairs):,} pairs, {len(hidden):,} hidden names")
    for mapper, senses in (("threshold", graph.by_threshold()), ("propagation", graph.by_propagation())):
        for threshold in (0.1, 0.2, 0.3, 0.45, 0.6, 0.8):
            found = {(fold(word), category) for word, category, _ in senses.entries(threshold) if fold(word) in hidden}
            right = len(found & wanted)
            figures = right / len(found), right / len(wanted), 2 * right / (len(found) + len(wanted))
            print("{} at {}: precision {:.3f}, recall {:.3f}, F1 {:.3f}".format(mapper, threshold, *figures))


@cache
def _recipe(data: Path) -> Recipe:
    return read_recipe(ROOT / "recipe/recipe.toml", data)


def _repeated(data: Path, scratch: Path, copies: int) -> Path:
    """The XML slice so many times over, each copy under new titles and ids, as a multistream file."""
    dump = scratch / f"{copies}.xml.bz2"
    if not dump.exists():
        xml = bz2.decompress((data / XML).read_bytes()).decode()
        start, end = xml.index("  <page>"), xml.rindex("</mediawiki>")
        with dump.open("wb") as file:
            file.write(bz2.compress(xml[:end].encode()))
            for copy in range(1, copies):
                pages = xml[start:end].replace("</title>", f" {copy}</title>").replace("<id>", f"<id>{copy}0000")
                file.write(bz2.compress(pages.encode()))
            file.write(bz2.compress(xml[end:].encode()))
    return dump


if __name__ == "__main__":
    parts = {part.__name__: part for part in (hypernyms, speed, scale, accuracy, dictionary)}
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[2:] or parts:
            parts[name](Path(sys.argv[1], "data"), Path(folder))
