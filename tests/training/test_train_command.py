import json
import shutil

import pytest

import hatsumimi
from hatsumimi.runners import InProcess
from hatsumimi.runners.processes import Processes
from hatsumimi.sources import ReadOptions
from hatsumimi.training import extraction, workspace
from hatsumimi.training.progress import Progress
from hatsumimi.wikipedia import dumps

SOLD, ROARED = "ヴェルタは新しい洗剤を発売した。", "草原ではヴェルタが獲物を追って吠えた。"


def categories(folder):
    model = hatsumimi.load(folder)
    return [model.classify(text, "ヴェルタ").category for text in (SOLD, ROARED)]


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_trained_model_types_a_name_that_it_never_saw(run, dump, tmp_path, method):
    run("train", "--wikipedia", dump, "--method", method, "-o", tmp_path / "model")
    assert categories(tmp_path / "model") == ["corporation", "living_thing"]
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_rules_replace_the_categories(run, dump, tmp_path):
    (tmp_path / "rules.tsv").write_text("会社\t企業\torganization\n哺乳類\tbeast\n", "utf-8")
    (tmp_path / "text.jsonl").write_text('{"text": "ノクタスという会社がある。\\ud800"}\n{"text\n', "utf-8")
    inputs = "--wikipedia", dump, "--text", tmp_path / "text.jsonl", "--rules", tmp_path / "rules.tsv"
    _, messages = run("train", *inputs, "-o", tmp_path / "model")
    model = hatsumimi.load(tmp_path / "model")
    assert [(c.key, c.group) for c in model.categories] == [
        ("企業", "organisation"),
        ("beast", "none"),
        ("other", "none"),
    ]
    assert categories(tmp_path / "model") == ["企業", "beast"]
    assert {sense.category: sense.sources for sense in model.explain("ノクタス", 0, 4).senses}["企業"] == ("pattern",)
    assert "text.jsonl:2" in messages


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("会社\n", ":1: no category"),
        ("会社\tfirm\n会社\tshop\n", ":2: 会社 is already firm"),
        ("会社\tfirm\tanimal\n", ":1: unknown group 'animal'"),
        ("会社\tbig firm\n", ":1: the category 'big firm' has a space"),
        ("会社\tother\n", "0 categories"),
        ("惑星\tplanet\n", "no example of any category"),
    ],
)
def test_a_failed_run_leaves_the_old_model(run, dump, tmp_path, rules, message):
    options = "--wikipedia", dump, "--method", "paper", "-o", tmp_path / "model"
    run("train", *options)
    (tmp_path / "rules.tsv").write_text(rules, "utf-8")
    assert message in run("train", *options, "--rules", tmp_path / "rules.tsv", status=1)[1]
    assert categories(tmp_path / "model") == ["corporation", "living_thing"]


def test_a_folder_of_other_things_is_refused_before_any_reading(run, dump, tmp_path):
    (tmp_path / "notes.txt").touch()
    _, messages = run("train", "--wikipedia", dump, "-o", tmp_path, status=1)
    assert messages.splitlines() == [f"hatsumimi: {tmp_path}: exists and is not a model; choose a new or empty folder"]


def test_the_default_method_takes_the_place_of_the_papers(run, dump, tmp_path):
    run("train", "--wikipedia", dump, "--method", "paper", "-o", tmp_path)
    assert json.loads((tmp_path / "model.json").read_bytes())["implementations"]["classifier"] == "perceptrons"
    run("train", "--wikipedia", dump, "--model", tmp_path, "-o", tmp_path)
    assert json.loads((tmp_path / "model.json").read_bytes())["implementations"]["classifier"] == "experts"
    assert not (tmp_path / "perceptrons.npz").exists()


def test_training_keeps_what_the_bundled_model_and_then_the_given_one_knew(run, dump, tmp_path):
    (tmp_path / "text.txt").write_text("ノクタスという会社がある。東京都に住む。", "utf-8")
    run("train", "--text", tmp_path / "text.txt", "-o", tmp_path / "first")
    run("train", "--wikipedia", dump, "--model", tmp_path / "first", "-o", tmp_path / "second")
    shutil.rmtree(tmp_path / "first")
    model = hatsumimi.load(tmp_path / "second")
    assert model.classify("昨日から風邪で、うどんを食べた。", "うどん").category == "food"
    for name, source in (("ノクタス", "pattern"), ("ボルガリス", "wikipedia")):
        assert source in {s.category: s.sources for s in model.explain(name, 0, len(name)).senses}["corporation"]
    assert model.folder.manifest.sources == ["the bundled model", "text.txt", "wiki.jsonl"]


class Counting(InProcess):
    def __init__(self, stop_at=None):
        self.done, self.stop_at = 0, stop_at

    def map(self, make_stage, items):
        for result in super().map(make_stage, items):
            if self.done == self.stop_at:
                raise KeyboardInterrupt
            self.done += 1
            yield result


def extracted(folder, runner, dump):
    space = workspace.Workspace(folder, runner, Progress())
    space.extract([dump], [], ReadOptions())
    return [list(space.parts(kind, "")) for kind in extraction.PARTS]


def test_extraction_is_the_same_resumed_and_on_two_processes(dump, tmp_path, monkeypatch):
    monkeypatch.setattr(dumps, "SHARD_BYTES", 1000)
    whole = extracted(tmp_path / "whole", everything := Counting(), dump)
    with pytest.raises(KeyboardInterrupt):
        extracted(tmp_path / "resumed", Counting(stop_at=3), dump)
    assert extracted(tmp_path / "resumed", rest := Counting(), dump) == whole
    assert extracted(tmp_path / "resumed", nothing := Counting(), dump) == whole
    assert (rest.done, nothing.done) == (everything.done - 3, 0)
    assert extracted(tmp_path / "parallel", Processes(2, backlog=2), dump) == whole


def test_a_changed_input_is_read_again(tmp_path):
    for title in ("甲", "乙乙"):
        (tmp_path / "wiki").write_text(json.dumps({"title": title, "text": "本文。"}))
        assert list(extracted(tmp_path / "work", InProcess(), tmp_path / "wiki")[0][0].hypernyms) == [title]


def test_rules_lists_what_is_unmapped_with_a_suggestion(run, dump):
    [row], _ = run("rules", "--wikipedia", dump, "--format", "jsonl")
    assert (row["hypernym"], row["links"], row["samples"]) == ("商社連合体", 6, ["霧舟"])
    assert hatsumimi.load().categories[row["category"]].group == "organisation"
