"""What is held back, and that no text that was cut well is cut worse."""

import csv

import pytest
from consumers import CONSUMERS

from hatsumimi.kb import Addition, KnowledgeBase

AMOUNTS = ["3万8000円", "1億2000万円", "三万八千円", "2500円", "令和8年11月", "約3割", "100万", "第3回"]
SENTENCES = ["今日も一日お疲れさまでした。", "今日も1日お疲れさまでした", "もう眠いよ。", "明日は東京に行きたい"]
SENTENCES += ["いつもお世話になっております。今後ともよろしくお願いいたします。", "今日はいい天気"]
NAMES = ["三十三銀行", "百十四銀行", "ぽよらんど", "あいみょん", "星の灯台守", "1万円の男ミナモ"]
CUT_WELL = [
    "S10を買った",
    "Agentforce 360を使う",
    "Minamo Projectが始まる",
    "QWX-4.5が出た",
    "QWX-40が出た",
    "結婚活動の話",
]


def kinds(dictionary):
    return {left.name: left.kind for left in dictionary.left_out}


@pytest.mark.parametrize("target", ["mecab", "kuromoji", "synonyms"])
def test_amounts_and_sentences_of_any_length_are_held_back(kb, build, target):
    kb.add(Addition(name, "artwork") for name in AMOUNTS + SENTENCES + NAMES)
    ordinary = {name: kind for name, kind in kinds(build(kb, target)).items() if kind in ("amount", "sentence")}
    assert ordinary == dict.fromkeys(AMOUNTS, "amount") | dict.fromkeys(SENTENCES, "sentence")


def test_a_persons_name_that_stops_short_is_held_back(kb, build, discover):
    discover(kb, "三浦皇", "三浦皇成騎手が勝った", "騎手の三浦皇成が勝った", category="person")
    discover(kb, "霧島透", "霧島透氏が語った", "霧島透社長が語った", category="person")
    assert [(left.name, left.example) for left in build(kb, "mecab").left_out] == [("三浦皇", "三浦皇成")]


def test_a_name_from_a_list_must_not_be_short_or_a_plain_phrase(kb, build, discover):
    for name in ("大切な人", "男と女", "月舟", "らしさ", "月舟珈琲", "ミナモの逆襲"):
        discover(kb, name, count=0)
    assert [row[0] for row in csv.reader(build(kb, "mecab").content.decode().splitlines())] == [
        "ミナモの逆襲",
        "月舟珈琲",
    ]
    kb.set_status(["月舟"], "accepted")
    assert "月舟" not in kinds(build(kb, "mecab"))


def test_a_name_that_often_breaks_words_of_the_users_text_is_held_back(kb, build, discover):
    discover(kb, "ミナモ研", "ミナモ研に入った", count=2)
    assert kinds(build(kb, "mecab")) == {}
    discover(kb, "ゼニログ", "ミナモ研究者のゼニログ", "ゼニログとミナモ研修生", "ゼニログとミナモ研磨", count=3)
    discover(kb, "ミナモ研究", "ゼニログのミナモ研究が進む", count=1)
    path = kb.path.with_name("names.csv")
    build(kb, "mecab").save(path)
    texts = ["ゼニログとミナモ研修生", "ゼニログとミナモ研磨"]
    mecab = CONSUMERS["mecab-ipadic"]
    assert all((5, 9) not in spans for spans in mecab.tokenise(path, texts))


@pytest.fixture(scope="module")
def numbered(tmp_path_factory, discover):
    with KnowledgeBase.open(tmp_path_factory.mktemp("numbered") / "names.db", create=True) as kb:
        kb.add(Addition(name, "product") for name in ("S1", "Agentforce 3", "Minamo Pro", "AKQ48"))
        discover(kb, "QWX-4", "QWX-4が出た", "QWX-4とQWX-4.5とQWX-40")
        discover(kb, "婚活", "婚活を始めた", category="other")
        yield kb


@pytest.mark.parametrize("name", ["mecab-ipadic", "mecab-unidic", "sudachi-0.7", "janome", "lindera"])
def test_a_longer_word_or_number_is_one_token_or_as_before(numbered, build, consumer_named, name):
    consumer = consumer_named(name)
    path = numbered.path.with_name(f"{name}.csv")
    build(numbered, consumer.target).save(path)
    whole = ["AKQ48", "QWX-4", "Minamo Pro", *(["S1", "Agentforce 3"] if name != "sudachi-0.7" else [])]
    after = consumer.tokenise(path, [*CUT_WELL, *(f"{name}が出た" for name in whole)])
    assert [spans[0][1] for spans in after[len(CUT_WELL) :]] == list(map(len, whole))
    for text, old, new in zip(CUT_WELL, consumer.tokenise(None, CUT_WELL), after, strict=False):
        assert {end for _, end in new} <= {end for _, end in old}, text
