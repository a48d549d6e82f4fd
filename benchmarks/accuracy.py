"""score.py's figures beside the peers', and the plot of accuracy against speed."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import fugashi
import ipadic
from discovery import AI_NEWS, Benchmark
from setting import Setting
from throughput import GINZA, LOOP, TAG, speed_of
from timing import HATSUMIMI, output_of, print_table

from hatsumimi.evaluation.plot import line_chart
from hatsumimi.serialise import json_lines
from hatsumimi.sources import read_posts

PLOT = Path(__file__).resolve().parent.parent / "docs/accuracy-speed.svg"
_IPADIC_KINDS = {"人名": "person", "組織": "corporation", "地域": "gpe", "一般": "product"}
_NOT_RUN = "not run"


def accuracy(setting: Setting) -> None:
    stockmark = setting.data("gold/stockmark-test.jsonl.gz")
    f1 = dict(zip((TAG, GINZA), _ours_and_ginza(setting, "tag", stockmark, "f1"), strict=True))
    f1[LOOP] = _score(setting, _proper_nouns(stockmark), "tag", stockmark)["f1"]

    def rows() -> Iterator[Sequence[object]]:
        yield "`tag`, `stockmark-test`, F1", f1[TAG], f1[GINZA], f"{f1[LOOP]:.3f} (IPADIC's proper nouns)", "0.88"
        for figure, label, target in (("f1", "F1", "0.76"), ("term_precision", "precision of terms", "0.85")):
            figures = _ours_and_ginza(setting, "tag", setting.data("gold/tweets.jsonl.gz"), figure)
            yield f"`tag`, `tweets`, {label}", *figures, "", target
        for gold, target in (("ambiguous-written", "0.875"), ("ambiguous-real", "0.76")):
            figures = _ours_and_ginza(setting, "classify", setting.data(f"gold/{gold}.jsonl.gz"), "macro")
            yield f"`classify`, `{gold}`, macro", *figures, "", target
        ours, ginza, regex = _discovery(setting)
        job = "`discover --names-only`, `ai-news`, F1 with old names left out"
        yield job, ours, ginza, f"{regex:.3f} (regular expressions)", "above both"

    shown = ([f"{cell:.3f}" if isinstance(cell, float) else cell for cell in row] for row in rows())
    print_table(["Accuracy", "hatsumimi", "GiNZA", "Baseline", "Target"], shown)
    if setting.ginza:
        _plot(setting, f1)


def _score(setting: Setting, answers: bytes, *arguments: object) -> dict[str, float]:
    command = [sys.executable, setting.tool("score"), *map(str, arguments)]
    return json.loads(subprocess.check_output(command, input=answers))


def _ours_and_ginza(setting: Setting, task: str, gold: Path, figure: str) -> tuple[float, float | str]:
    ours = _score(setting, output_of(*HATSUMIMI, task, gold, "--format", "jsonl"), task, gold)[figure]
    if not setting.ginza:
        return ours, _NOT_RUN
    return ours, _score(setting, output_of(setting.ginza, setting.tool("ginza_peer"), task, gold), task, gold)[figure]


def _discovery(setting: Setting) -> Iterator[float | str]:
    stream, known = setting.data("streams/ai-news.jsonl.gz"), setting.data("names/known-2023.txt.gz")
    tagged = setting.ginza and setting.ginza_stream
    score_of = Benchmark(setting.shared, setting.scratch, ()).score_of
    for command in (
        (*HATSUMIMI, "discover", stream, "--names-only", "--no-builtin", "--known", known, "--format", "jsonl"),
        tagged and (setting.ginza, setting.tool("ginza_peer"), "discover", tagged, known),
        (sys.executable, setting.tool("regex_baseline"), stream, known),
    ):
        yield score_of(AI_NEWS, output_of(*command)).figures["f1"] if command else _NOT_RUN


def _proper_nouns(gold: Path) -> bytes:
    """What the loop itself can say: each run of IPADIC's proper nouns of one kind."""
    tagger, answers = fugashi.GenericTagger(ipadic.MECAB_ARGS), []
    for post in read_posts([str(gold)]):
        mentions, end = [], 0
        for kind, run in groupby(tagger(post.text), lambda word: word.feature[1] == "固有名詞" and word.feature[2]):
            name = "".join(word.white_space + word.surface for word in run)
            end += len(name)
            if kind:
                name = name.lstrip()
                mentions.append({"start": end - len(name), "end": end, "name": name, "category": _IPADIC_KINDS[kind]})
        answers.append({"id": post.id, "mentions": mentions})
    return json_lines(answers)


def _plot(setting: Setting, f1: dict[str, float]) -> None:
    names = {TAG: "hatsumimi tag", GINZA: "GiNZA", LOOP: "The fugashi loop, with IPADIC's proper nouns as names"}
    loop = speed_of(setting, LOOP, setting.posts)
    series = {name: [(speed_of(setting, label, setting.posts) / loop, f1[label])] for label, name in names.items()}
    labels = {"x_label": "Speed on short posts, one core (the fugashi loop is 1)", "y_label": "F1 on stockmark-test"}
    PLOT.write_text(line_chart(series, title="Accuracy against speed", **labels), "utf-8")
    print(f"![Accuracy against speed]({PLOT.name})\n")
