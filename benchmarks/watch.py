"""`watch`: F1 from a description and after ten answers, and its speed."""

import csv
import gzip
import random
import shutil
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import mean

from msgspec.json import Decoder
from setting import Setting
from throughput import fugashi_loop
from timing import HATSUMIMI, cost_of, print_table

import hatsumimi
from hatsumimi.kb import Addition, KnowledgeBase
from hatsumimi.sources import read_posts

Answers = list[tuple[str, bool]]
Things = dict[Addition, tuple[Answers, Answers]]
"""For each thing, the posts to teach and those to score."""

_TAUGHT = 10


def watch(setting: Setting) -> None:
    sets = {"`watch`": _shared_set(setting), "`hatebu`": _titles(setting)}
    scores = {
        name: [_scores(setting, thing, *posts) for thing, posts in things.items()] for name, things in sets.items()
    }
    labels = "Every post with the keyword", "From the description", "After ten answers"
    columns = [[f"{mean(f1):.3f} ({min(f1):.2f})" for f1 in zip(*rows, strict=True)] for rows in scores.values()]
    header = ["Mean F1 (the worst thing's)", *(f"{name}, {len(things)} things" for name, things in sets.items())]
    print_table(header, zip(labels, *columns, strict=True))
    _speed(setting, [*sets["`hatebu`"]])


def _thing(row: dict[str, str]) -> Addition:
    return Addition(row["name"], row["category"], variants=(row["keyword"],), about=row["description"])


def _shared_set(setting: Setting) -> Things:
    things: Things = defaultdict(lambda: ([], []))
    for row in Decoder().decode_lines(gzip.decompress(setting.data("gold/watch.jsonl.gz").read_bytes())):
        things[_thing(row)][not row["teach"]].append((row["text"], row["about"]))
    return things


def _titles(setting: Setting) -> Things:
    text_of = {str(post.id): post.text for post in read_posts([setting.data("streams/hatebu.jsonl.gz")])}
    things: Things = {}
    with Path(__file__).with_name("watch_labels.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            posts = [
                (text_of[id], column == "about") for column in ("about", "not_about") for id in row[column].split()
            ]
            random.Random(0).shuffle(posts)
            things[_thing(row)] = posts[:_TAUGHT], posts[_TAUGHT:]
    return things


def _scores(setting: Setting, thing: Addition, taught: Answers, scored: Answers) -> list[float]:
    def f1(kept: Sequence[object]) -> float:
        right = sum(is_about for (_, is_about), is_kept in zip(scored, kept, strict=True) if is_kept)
        return 2 * right / (sum(map(bool, kept)) + sum(is_about for _, is_about in scored))

    texts = [text for text, _ in scored]
    with KnowledgeBase.open(setting.scratch / f"{hash(thing)}.db", create=True) as kb:
        kb.add([thing])
        described = f1(kb.judge(thing.name).uses(texts))
        kb.teach(thing.name, taught)
        return [f1(texts), described, f1(kb.judge(thing.name).uses(texts))]


def _speed(setting: Setting, things: Sequence[Addition]) -> None:
    stream, db = setting.data("streams/hatebu.jsonl.gz"), setting.scratch / "watch.db"
    texts = [post.text for post in read_posts([stream])]
    loop = setting.timed(deque, map(fugashi_loop(), texts), 0)
    cost_of(*HATSUMIMI, "discover", stream, "--db", db)
    command: Callable[..., float] = partial(setting.best, *HATSUMIMI, rounds=1)
    name, keyword = things[0].name, things[0].variants[0]
    add = "kb", "add", name, "--category", things[0].category, "--about", things[0].about
    seconds = {
        f"`kb add {name} --about`, with its history": command(*add, "--db", db),
        "`watch` on the file": command("watch", keyword, stream, "--db", db),
        "`watch --stored`": command("watch", keyword, "--stored", "--db", db),
    }
    with KnowledgeBase.open(shutil.copy(db, many := setting.scratch / "many.db")) as kb:
        for thing in things:
            kb.watch(thing.variants[0], thing.about or "", category=thing.category)
    for label, path in ("one", db), (str(len(things)), many):
        seconds[f"`tag_many`, with {label} watched"] = setting.timed(hatsumimi.load(db=path).tag_many, texts)
    rows = ((label, f"{value:.1f}", f"{loop / value:.1f}x") for label, value in seconds.items())
    print_table([f"{len(texts):,} titles", "Seconds", "Against the loop"], rows)
