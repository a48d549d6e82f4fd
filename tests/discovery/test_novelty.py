"""Whether a name is new to the world, and choosing reports and entries by that."""

import json

import pytest

import hatsumimi
from hatsumimi import HatsumimiError, KnowledgeBase
from hatsumimi.kb import Addition, Filter

NEW = ["新アプリ『ゼニログ』を発表"]
OLD = [
    "創業50年の喫茶店「月舟珈琲」を訪ねた。",
    "「月舟珈琲」でお茶をした。",
    "駅前の月舟珈琲は混んでいた。",
    "今朝も月舟珈琲へ寄る。",
    "月舟珈琲が好きだ。",
]


def names(reports):
    return [report.name for report in reports]


def test_an_announced_name_is_emerging_and_a_long_established_one_is_not():
    new, old = hatsumimi.discover(NEW + OLD)
    assert (new.name, new.novelty, old.name, old.novelty) == ("ゼニログ", "emerging", "月舟珈琲", "established")
    assert 0 < old.novelty_score < 0.5 < new.novelty_score < 1


def test_a_filter_chooses_the_reports_and_the_knowledge_base_takes_all(tmp_path):
    db = tmp_path / "names.db"
    assert names(hatsumimi.discover(NEW + OLD, novelty="established", db=db)) == ["月舟珈琲"]
    assert not list(hatsumimi.discover(["おはよう"], db=db)), "what was left out does not wait for the next run"
    with KnowledgeBase.open(db) as kb:
        kb.add([Addition("星環堂", "corporation")])
        assert names(kb.entries(Filter(novelty="emerging"))) == ["ゼニログ"]
        assert names(kb.entries(Filter(novelty="established"))) == ["月舟珈琲"]
        assert kb.entry("星環堂").novelty is None


def test_later_posts_revise_the_stored_novelty(tmp_path):
    db = tmp_path / "names.db"
    (report,) = hatsumimi.discover(["アプリ「ゼニログ」を使った。", "家計簿はアプリ「ゼニログ」でつけている。"], db=db)
    later = ["ゼニログは10周年を迎えた。", "長年ゼニログを使っている。", "定番のゼニログが好きだ。"]
    assert not list(hatsumimi.discover(later, db=db))
    with KnowledgeBase.open(db) as kb:
        entry = kb.entry("ゼニログ")
    assert (entry.novelty, entry.novelty_score < report.novelty_score) == ("established", True)


def test_the_commands_filter_by_novelty(run, write_posts, tmp_path):
    posts, db = write_posts("posts.jsonl", [{"text": text} for text in NEW + OLD]), tmp_path / "names.db"
    (row,) = run("discover", posts, "--db", db, "--novelty", "emerging")[1].splitlines()[1:]
    assert {"ゼニログ", "emerging"} <= set(row.split())
    listed = run("kb", "list", "--db", db, "--novelty", "established", "--format", "jsonl")[1]
    assert json.loads(listed)["name"] == "月舟珈琲"
    exported = run("export", "csv", "--db", db, "--novelty", "emerging", "--names-only")[1]
    assert ("ゼニログ" in exported, "月舟珈琲" in exported) == (True, False)


def test_an_unknown_novelty_is_refused():
    with pytest.raises(HatsumimiError, match="emerging or established"):
        hatsumimi.Discoverer(novelty="new")
