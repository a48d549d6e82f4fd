"""What kind of thing a report names: events by their words, and coinages."""

import pytest

import hatsumimi
from hatsumimi import KnowledgeBase
from hatsumimi.categories import default_categories
from hatsumimi.discovery.description import place_at
from hatsumimi.discovery.kinds import told_category
from hatsumimi.kb import Filter

QUIET = [f"{number}番の席が空いた。" for number in range(1500)]
COINAGE = ["「湯船難民」が都会で急増", "湯船難民とは何か", "私が「湯船難民」になった理由", "“湯船難民”を救う銭湯"]
COMPOUND = [
    "社内検索を改善した",
    "社内検索の精度を測る",
    "はじめての社内検索",
    "なぜ社内検索は遅いのか",
    "社内検索が便利",
]


@pytest.mark.parametrize(
    ("marked", "voted", "category"),
    [
        (["|Harbor Summit 2029|の話"], "product", "occasion"),
        (["|物流DX EXPO 2029 春 東京|の話"], "corporation", "occasion"),
        (["|Harbor Award 2029 Winter|の話"], "occasion", "award"),
        (["|省エネ補助金2029|の話"], "product", "rule"),
        (["「|Minamo 2029|」に出展します", "|Minamo 2029|の話"], "product", "occasion"),
        (["|ホシクズ|がSteamで配信", "|ホシクズ|の攻略"], "product", "artwork"),
        (["|Minamo Pad|でゲームを遊ぶ", "|Minamo Pad|のゲーム性能"], "product", "product"),
        (["新興企業|Moonreed|が資金を調達"], "person", "corporation"),
        (["企業の|Moonreed|さんに聞く"], "person", "person"),
        (["|MINAFORUM|の新型PC"], "corporation", "corporation"),
        (["|Minamo 2029|の話"], "product", "product"),
        (["|さよならの展覧会|を読んだ"], "artwork", "artwork"),
        (["|ミナモ社|が開催した説明会", "|ミナモ社|の株価"], "corporation", "corporation"),
    ],
)
def test_a_names_ending_and_its_posts_outweigh_the_vote(marked, voted, category):
    parts = [text.split("|") for text in marked]
    places = [place_at(before + name + after, len(before), len(before + name)) for before, name, after in parts]
    assert (told_category(parts[0][1], voted, None, places, default_categories()) or voted) == category


def test_a_coinage_that_bursts_is_a_term_and_a_plain_compound_is_nothing():
    (report,) = hatsumimi.discover(QUIET + COMPOUND + COINAGE)
    assert (report.name, report.is_term, report.novelty) == ("湯船難民", True, "emerging")
    assert not list(hatsumimi.discover(QUIET + COINAGE, names_only=True))


def test_one_writers_phrase_is_no_coinage():
    assert not list(hatsumimi.discover(QUIET + [{"text": text, "author": "a"} for text in COINAGE]))


def test_the_knowledge_base_keeps_a_term_and_a_told_category(tmp_path):
    event = [
        "新イベント「Zenilog Summit」を発表",
        *(f"Zenilog Summit{tail}" for tail in ("を起動", "の設定", "を使う", "が重い", "を買う")),
    ]
    list(hatsumimi.discover(QUIET + COINAGE + event, db=tmp_path / "names.db"))
    with KnowledgeBase.open(tmp_path / "names.db") as kb:
        assert kb.entry("湯船難民").is_term
        assert {(e.name, e.category) for e in kb.entries(Filter(names_only=True))} == {("Zenilog Summit", "occasion")}
