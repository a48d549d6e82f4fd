"""The kuromoji and synonyms exports in Lucene: search finds more, and never less."""

import random

import numpy as np
import pytest
from consumers import FILTERS, Analyzer

from hatsumimi.export import lattice
from hatsumimi.export.kuromoji import KuromojiRow, entries_of, rule_of
from hatsumimi.export.search_trial import _judge
from hatsumimi.export.words import FULL_WIDTH, csv_text
from hatsumimi.kb import Addition, Filter, KnowledgeBase

NAMES = [
    Addition("SO-04D", "product"),
    Addition("GPT-5", "product"),
    Addition("S1", "product"),
    Addition("ZQ70 Ultra", "product"),
    Addition("ハリー・ポッター魔法祭", "occasion"),
    Addition("ミナモ&ルカ", "performing_group"),
    Addition("星見浜ドリームパーク", "goe", None, ("ホシドリ",)),
    Addition("関西国際空港ミナモ館", "goe", None, ("KIXミナモ館",)),
    Addition("星の灯台守", "artwork", None, ("ほしもり", "星灯守")),
    Addition("ゼニログ", "product", None, ("Zenilog", "ぜに,ろぐ=>#")),
    Addition("剛力彩芽", "person"),
    Addition("ぽよらんど", "goe"),
    Addition("走れミナモ号", "artwork"),
    Addition("Q++", "language", None, ("キュープラプラ",)),
]
DOCUMENTS = [
    "新型のSO-04Dが出た。GPT-5も出た",
    "S10を買った",
    "ZQ70 Ultraのレビュー",
    "ハリー・ポッター魔法祭にミナモ&ルカが来る",
    "週末は星見浜ドリームパークで遊ぶ",
    "関西国際空港ミナモ館で星の灯台守を見た",
    "ゼニログを使う",
    "剛力彩芽が主演する",
    "芽が出た",
    "結婚活動を始めた",
    "走れミナモ号を読む",
    "Qという言語",
    "ぽよらんどに行く",
]
PARTS = [
    "ハリー・ポッター",
    "魔法",
    "ミナモ",
    "ルカ",
    "星見浜",
    "ドリームパーク",
    "空港",
    "剛力",
    "彩芽",
    "結婚",
    "走る",
    "S10",
]
TYPED = [form for a in NAMES for form in (a.name, a.name.lower(), a.name.translate(FULL_WIDTH))]
GAINS = {
    "ＺＱ７０ Ｕｌｔｒａ": [2],
    "ホシドリ": [4],
    "kixミナモ館": [5],
    "Zenilog": [6],
    "芽": [8],
    "キュープラプラ": [],
}


@pytest.fixture(scope="module")
def exported(tmp_path_factory, build, discover):
    folder = tmp_path_factory.mktemp("search")
    with KnowledgeBase.open(folder / "names.db", create=True) as kb:
        kb.add(NAMES)
        discover(kb, "婚活", "婚活と結婚活動", category="other")
        for target in ("kuromoji", "synonyms"):
            build(kb, target).save(folder / target)
    return folder


@pytest.mark.parametrize("filters", FILTERS)
def test_no_query_loses_a_document_and_some_gain(exported, consumer_named, filters):
    consumer_named("kuromoji")
    queries = [*TYPED, *PARTS, *GAINS]
    before, after = (
        dict(zip(queries, Analyzer(*files, filters=FILTERS[filters]).search(DOCUMENTS, queries), strict=True))
        for files in ((), (exported / "kuromoji", exported / "synonyms"))
    )
    assert [query for query in (*TYPED, *PARTS) if set(before[query]) - set(after[query])] == []
    assert after["S1"] == []
    assert before["芽"] == [7, 8]
    gains = {query: hits for query, hits in GAINS.items() if filters != "stock" or query != "kixミナモ館"}
    assert {query: after[query] for query in gains} == gains


def test_the_synonyms_load_without_the_dictionary_too(exported, consumer_named):
    consumer_named("kuromoji")
    assert Analyzer(None, exported / "synonyms", filters=FILTERS["stock"]).search(DOCUMENTS, ["Zenilog"]) == [[6]]


def test_an_entry_that_would_break_a_word_of_the_users_text_is_left_out(kb, build, discover):
    discover(kb, "婚活", "婚活を始めた", category="other")
    assert build(kb, "kuromoji").content.decode().startswith("婚活,婚活,")
    discover(kb, "ゼニログ", "ゼニログで結婚活動を始めた")
    dictionary = build(kb, "kuromoji")
    assert dictionary.content.startswith(b"#")
    assert [(left.name, "結婚活動" in left.reason) for left in dictionary.left_out] == [("婚活", True)]


def test_a_name_that_runs_into_its_neighbour_gets_an_entry(kb, build, discover):
    discover(kb, "カルネオ", "「カルネオ」が発足した", "カルネオグループが発表した")
    discover(kb, "ボルガリス", "ボルガリスが発表した")
    assert [line.split(",")[0] for line in build(kb, "kuromoji").content.decode().splitlines()] == ["カルネオ"]


def test_a_line_holds_only_what_passed_the_filter_and_each_term_once(kb, build, discover):
    discover(kb, "QWX-40", variants=["QWX 40", "qwx-40", "ＱＷＸ－４０"], full_form="生成AI")
    discover(kb, "生成AI")
    kb.set_status(["QWX-40"], "accepted")
    assert build(kb, "synonyms", Filter(statuses=("accepted",))).content.decode() == "QWX-40, ＱＷＸ－４０\n"


def test_a_full_width_number_does_not_find_a_version(kb, build):
    kb.add([Addition("Minamo 12", "product")])
    assert "１２" in build(kb, "synonyms").content.decode()
    kb.add([Addition("Minamo 1.2", "product")])
    assert "１２" not in build(kb, "synonyms").content.decode()


def test_the_trial_cuts_text_as_lucene_does(consumer_named, tmp_path):
    pieces = [
        *"のはを、。・ー 1１AＡ々𠮷🌙+",
        "令和",
        "東京都",
        "関西国際空港",
        "コミュニケーション",
        "ゼニログ",
        "走れ",
        "ＮＴＴ",
    ]
    pieces += ["シニアソフトウェアエンジニア", "彩芽", "婚", "活動", "GPT", "ｶﾞｲﾄﾞ", "ありがとうございます", "二十", "Ω"]
    chance = random.Random(0)
    texts = ["".join(chance.choices(pieces, k=chance.randint(1, 12))) for _ in range(2000)]
    rows = [
        KuromojiRow("ゼニログ", "ゼニ ログ", "ゼニ ログ"),
        KuromojiRow("婚活", "婚活", "コンカツ"),
        KuromojiRow("婚活動", "婚 活動", "コン カツドウ"),
    ]
    (tmp_path / "rows.csv").write_bytes(csv_text(map(rule_of, rows)))
    joined = lattice.texts_of(texts)
    found = lattice.tokens(lattice.cut(joined, entries_of(rows)))
    real = consumer_named("kuromoji").tokenise(tmp_path / "rows.csv", texts)
    spans = [(at + start, at + end) for at, own in zip(joined.starts, real, strict=False) for start, end in own]
    assert list(zip(found.starts[found.is_emitted], found.ends[found.is_emitted], strict=True)) == spans


def test_usual_aliases_come_once_and_a_common_word_is_no_short_name(kb, build, discover):
    for name in ("Google", "グーグル", "株式会社ゼニログ", "株式会社未来"):
        discover(kb, name, category="corporation")
    discover(kb, "産業技術総合研究所", category="corporation")
    discover(kb, "産総研", category="corporation")
    kb.set_status(["Google"], "accepted")
    lines = [set(line.replace(" ", "").split(",")) for line in build(kb, "synonyms").content.decode().splitlines()]
    assert [sum(term in line for line in lines) for term in ("グーグル", "産総研", "ゼニログ", "未来")] == [1, 1, 1, 0]


def test_a_name_of_one_kanji_stays_a_part(kb, build):
    kb.add([Addition("堺市", "gpe"), Addition("森啓", "person")])
    assert [line.split(",")[1] for line in build(kb, "kuromoji").content.decode().splitlines()] == ["堺 市", "森 啓"]


def test_an_entry_that_spoils_its_neighbour_goes_while_another_harms_elsewhere():
    candidates = entries_of([KuromojiRow("シネマズ", "シネマズ", "シネマズ"), KuromojiRow("婚活", "婚活", "コンカツ")])
    texts = lattice.texts_of(["TOHOシネマズ六本木ヒルズにて公開", "結婚活動"])
    no_cuts = np.zeros(0, bool)
    # In one pass, since a later one reads only the texts that held a dropped entry.
    assert sorted(_judge(texts, candidates, lattice.NO_ENTRIES, no_cuts, no_cuts)[1]) == [0, 1]
