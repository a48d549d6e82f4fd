import json
from xml.etree import ElementTree

import pytest

import hatsumimi
from hatsumimi.evaluation.plot import line_chart

SOLD, ROARED = "ヴェルタは新しい洗剤を発売した。", "草原ではヴェルタが獲物を追って吠えた。"


def gold_file(folder, rows):
    (folder / "gold.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return folder / "gold.jsonl"


def test_the_protocol_keeps_ambiguous_words_out_and_sweeps(run, dump, tmp_path):
    options = "--method", "paper", "--plot", tmp_path / "sweep.svg", "--format", "jsonl"
    points, messages = run("eval", "--wikipedia", dump, *options)
    assert "test words: 1, in 24 sentences" in messages
    assert "144 examples from links" in messages
    assert {point["dictionary"] for point in points} == {"threshold", "propagation"}
    assert points[0] == {"dictionary": "threshold", "threshold": 0, "macro": 1, "without_other": 1}
    assert len(ElementTree.parse(tmp_path / "sweep.svg").findall(".//{*}g[@class='plot overlay']/{*}g")) == 4


def test_too_few_links_are_explained(run, dump):
    assert "no word links 13 times" in run("eval", "--wikipedia", dump, "--min-links", 13, status=1)[1]


def test_accuracy_is_averaged_over_pairs(run, dump, tmp_path):
    run("train", "--wikipedia", dump, "--method", "paper", "-o", tmp_path / "model")
    rows = [(SOLD, "corporation")] * 3 + [(ROARED, "living_thing"), (SOLD, "living_thing"), (SOLD, "other")]
    (tmp_path / "gold.csv").write_text("".join(f"{text},ヴェルタ,{key}\n" for text, key in rows), "utf-8")
    lines = gold_file(tmp_path, [{"text": text, "name": "ヴェルタ", "gold": key} for text, key in rows])
    for gold in (lines, tmp_path / "gold.csv"):
        [scores], _ = run("eval", gold, "--model", tmp_path / "model", "--format", "jsonl")
        assert scores == {"macro": 0.5, "without_other": 0.75, "micro": 0.667, "pairs": 3, "examples": 6}


def test_tagging_is_scored_by_exact_span_and_type(run, tmp_path):
    text = "夏目漱石は東京で生まれた。"
    assert [(m.name, m.category) for m in hatsumimi.load().tag(text)] == [("夏目漱石", "person"), ("東京", "gpe")]
    rows = [{"text": text, "gold": gold} for gold in ([[0, 4, "person"], [5, 7, "place"]], [[0, 4, "event"]])]
    [scores], _ = run("eval", gold_file(tmp_path, rows), "--format", "jsonl")
    assert scores == {"f1": 0.571, "precision": 0.5, "recall": 0.667, "span_f1": 0.857, "mentions": 3}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"text": "星"}, "row 1: no answer"),
        ({"gold": "person"}, "row 1: Object missing required field `text`"),
        ({"text": "星", "start": 0, "end": 2, "gold": "person"}, "row 1: the span 0-2 is not in the text"),
        ({"text": "星", "start": 0, "end": 1, "gold": "persn"}, "did you mean 'person'"),
    ],
)
def test_a_bad_gold_row_is_named(run, tmp_path, row, message):
    assert message in run("eval", gold_file(tmp_path, [row]), status=1)[1]


def test_a_chart_takes_flat_lines_and_keeps_labels_as_text():
    chart = ElementTree.fromstring(line_chart({"<a&b>": [(1, 0.5)]}, title="t", x_label="x", y_label="y"))
    assert "<a&b>" in [text.text for text in chart.findall(".//{*}text")]
