import csv
import json
import os
from datetime import date

import pytest
from consumers import mecab_tagger
from msgspec.structs import replace

from hatsumimi.categories import Categories, Category
from hatsumimi.cli import main
from hatsumimi.errors import HatsumimiError
from hatsumimi.export.job import Job
from hatsumimi.export.targets import Target
from hatsumimi.kb import Addition, Filter, KnowledgeBase


def rows(dictionary):
    return list(csv.reader(dictionary.content.decode().splitlines()))


def export(kb, *arguments):
    with pytest.raises(SystemExit) as exit:
        main(["export", *map(str, arguments), "--db", str(kb.path)])
    return exit.value.code


@pytest.mark.parametrize(("target", "columns"), [("mecab", 13), ("janome", 13), ("unidic", 30), ("sudachi", 18)])
def test_a_name_without_a_reading_has_every_column(kb, build, target, columns):
    kb.add([Addition("ミナモ・ラボ", "corporation"), Addition("ZQ7ラボ", "corporation")])
    assert {len(row) for row in rows(build(kb, target))} == {columns}


def test_sudachi_gets_one_normalised_key(kb, build):
    kb.add([Addition("ZQ7ラボ", "corporation", None, ("ＺＱ７ラボ", "Zq7ラボ"))])
    assert [(row[0], row[4]) for row in rows(build(kb, "sudachi")) if row[1] != "-1"] == [("zq7ラボ", "ZQ7ラボ")]


def test_kuromoji_gets_one_row_a_name_and_the_reading_shared_out(kb, build):
    kb.add([Addition("月舟", "corporation", "つきふね"), Addition("月舟", "artwork")])
    kb.add([Addition("月舟珈琲", "goe", "つきふねこーひー"), Addition("Sora", "product")])
    dictionary = build(kb, "kuromoji")
    assert rows(dictionary) == [
        ["月舟", "月舟", "ツキフネ", "カスタム名詞"],
        ["月舟珈琲", "月舟 珈琲", "ツキフネ コーヒー", "カスタム名詞"],
    ]
    assert dictionary.left_out == []


def test_a_cost_drops_only_as_far_as_the_evidence_needs(kb, build, discover, tmp_path, monkeypatch):
    post = "新しいデザイン部長が来た"
    discover(kb, "デザイン部")
    (plain,) = rows(build(kb, "mecab"))
    monkeypatch.setattr(Job, "evidence", lambda _, words: {word.entry: [post] for word in words})
    (tried,) = rows(build(kb, "mecab"))
    assert int(tried[3]) < int(plain[3])
    for step, wins in ((0, True), (1500, False)):
        path = tmp_path / f"{step}.csv"
        path.write_text(",".join([*tried[:3], str(int(tried[3]) + step), *tried[4:]]) + "\n", "utf-8")
        assert ("デザイン部" in [word.surface for word in mecab_tagger("ipadic", path)(post)]) is wins


def test_a_name_does_not_learn_to_cut_longer_words(kb, build, discover, tmp_path):
    discover(kb, "Mina", "Minamoが来た", "OpenMinaが来た")
    build(kb, "mecab").save(tmp_path / "a.csv")
    assert mecab_tagger("ipadic", tmp_path / "a.csv")("Minamoが来た")[0].surface == "Minamo"


def test_found_names_that_are_ordinary_text_wait_for_a_person(kb, build, discover, monkeypatch):
    discover(kb, "新しい生活")
    discover(kb, "ランタンキッチン", count=9)
    discover(kb, "ゼニログ", count=50)
    real = KnowledgeBase.entries
    others = {"ランタンキッチン": 3, "ゼニログ": 1}
    monkeypatch.setattr(
        KnowledgeBase,
        "entries",
        lambda *given, **named: [replace(e, ordinary_count=others.get(e.name, 0)) for e in real(*given, **named)],
    )
    dictionary = build(kb, "mecab")
    assert [row[0] for row in rows(dictionary)] == ["ゼニログ"]
    assert [left.reason for left in dictionary.left_out] == [
        "also ordinary text: not the name in 3 of 12 posts",
        "also ordinary text: a common word or phrase",
    ]
    kb.set_status(["新しい生活", "ランタンキッチン"], "accepted")
    assert len(rows(build(kb, "mecab"))) == 3


@pytest.mark.parametrize("target", Target)
def test_rejected_names_never_appear_and_order_does_not_matter(tmp_path, build, discover, target):
    contents = []
    for step in (1, -1):
        with KnowledgeBase.open(tmp_path / f"{step}.db", create=True) as kb:
            for name, full_form in [("ゼニログ", None), ("カルネオ", "ボルガリス"), ("ボルガリス", None)][::step]:
                discover(kb, name, variants=[f"{name}Z"], full_form=full_form)
            kb.set_status(["ボルガリス"], "rejected")
            contents.append(build(kb, target).content.decode())
    assert contents[0] == contents[1]
    assert "カルネオ" in contents[0] or target is Target.KUROMOJI
    assert "ボルガリス" not in contents[0] or (target is Target.CSV and "\nボルガリス" not in contents[0])


def test_filters(kb, build, discover):
    discover(kb, "ゼニログ", score=0.6)
    discover(kb, "カルネオ山", category="landform")
    kb.add([Addition("星環堂", "corporation")])
    for where, names in [
        (Filter(categories=("landform",)), ["カルネオ山"]),
        (Filter(min_score=0.7, until=date(2026, 4, 1)), ["カルネオ山"]),
        (Filter(statuses=("accepted",)), ["星環堂"]),
    ]:
        assert [row[0] for row in rows(build(kb, "mecab", where))] == names
    with pytest.raises(HatsumimiError, match="never exported"):
        build(kb, "csv", Filter(statuses=("rejected",)))


def test_a_custom_category_gets_its_groups_part_of_speech(tmp_path, build):
    custom = Categories([Category("vtuber", group="person")])
    with KnowledgeBase.open(tmp_path / "a.db", create=True, categories=custom) as kb:
        kb.add([Addition("星凪ぽよ", "vtuber")])
        assert rows(build(kb, "mecab"))[0][4:7] == ["名詞", "固有名詞", "人名"]


@pytest.mark.parametrize("target", Target)
def test_no_names_give_a_message_and_no_file(kb, tmp_path, capsys, target):
    assert export(kb, target, "-o", tmp_path / "out") == 1
    assert "no names to export" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_the_command_reports_what_it_left_out(kb, tmp_path, capsys):
    kb.add([Addition("星環堂", "corporation"), Addition("もう眠いよ。", "artwork")])
    assert export(kb, "spacy", "--report", tmp_path / "left.csv") == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["pattern"] == "星環堂"
    assert "left out もう眠いよ。: also ordinary text" in err
    assert "もう眠いよ。" in (tmp_path / "left.csv").read_text("utf-8")
    assert export(kb, "spacy", "--keep-ordinary") == 0
    assert "もう眠いよ。" in capsys.readouterr().out


def test_a_large_export_shows_progress(kb, tmp_path, capsys):
    kb.add(Addition(f"ゼニログ{number}号", "product") for number in range(5000))
    assert export(kb, "mecab", "-o", tmp_path / "out") == 0
    assert "choosing costs: 5,000 names" in capsys.readouterr().err
    assert (tmp_path / "out").read_bytes().count(b"\n") == 5000


def test_a_failed_write_keeps_the_old_file_and_the_knowledge_base_is_no_output(kb, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    kb.add([Addition("星環堂", "corporation")])
    assert export(kb, "csv", "-o", kb.path) == 1
    out = tmp_path / "exports" / "out"
    out.parent.mkdir()
    out.write_text("yesterday")
    monkeypatch.setattr(os, "fsync", full_disk)
    assert export(kb, "csv", "-o", out) == 1
    assert (list(out.parent.iterdir()), out.read_text(), kb.count()) == ([out], "yesterday", 1)
