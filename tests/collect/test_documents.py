import random
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hatsumimi
from hatsumimi import HatsumimiError, KnowledgeBase, Post
from hatsumimi.collect import collect
from hatsumimi.collect.documents import collect_batches
from hatsumimi.collect.entries import entries_for
from hatsumimi.collect.findings import Finding, Sifter
from hatsumimi.collect.ledger import Ledger
from hatsumimi.collect.occurrences import OccurrenceFinder
from hatsumimi.collect.tokenizers import cutter
from hatsumimi.kb import Addition
from hatsumimi.runners import InProcess
from hatsumimi.runners.processes import Processes
from hatsumimi.sources import Batch, Deletion


@pytest.fixture(scope="module")
def found(documents, tmp_path_factory):
    return {entry.name: entry for entry in collect(documents, tmp_path_factory.mktemp("collect") / "kb.db").entries}


@pytest.fixture(scope="module")
def sift():
    model = hatsumimi.load()
    finder, cut = OccurrenceFinder(model), cutter("ipadic")

    def sift(texts, batch=100, rows=1 << 19, threshold=0.5):
        with Ledger(rows) as ledger:
            for first in range(0, len(texts), batch):
                ledger.add(texts[first : first + batch], finder(texts[first : first + batch]))
            return sorted(Sifter(model, ledger, cut, threshold, 1).findings(), key=lambda finding: finding.name)

    return sift


def facts(entries):
    return [(e.name, e.category, e.score, e.count, e.reading, e.hypernym, sorted(e.variants)) for e in entries]


def contents(db):
    with closing(sqlite3.connect(db)) as sql:
        return [line for line in sql.iterdump() if '"meta"' not in line]


@pytest.mark.parametrize(
    ("name", "category", "count"),
    [
        ("AKB48", "performing_group", 1),
        ("剛力彩芽", "person", 1),
        ("霧ヶ瀬透真", "person", 2),
        ("ZQ-07B", "product", 2),
    ],
)
def test_names_are_registered_however_old(found, name, category, count):
    assert (found[name].category, found[name].count, found[name].status) == (category, count, "found")


def test_coinages_and_technical_terms_are_registered(found):
    assert "term" in found["婚活"].reasons
    assert (found["格子間酸素拡散"].category, found["格子間酸素拡散"].count) == ("other", 3)


@pytest.mark.parametrize(
    "string", ["東京", "製品検索", "新機能", "3万8000円", "霧ヶ瀬透真さん", "東京都港区", "酸素拡散"]
)
def test_known_words_phrases_amounts_and_pieces_are_not(found, string):
    assert string not in found


def test_the_entry_in_most_documents_comes_first(found):
    counts = [entry.count for entry in found.values()]
    assert counts == sorted(counts, reverse=True) and counts[0] > counts[-1]


def test_a_stated_reading_goes_before_a_guess(found):
    assert (found["霞月楼"].reading, found["霞月楼"].reading_source) == ("カゲツロウ", "seen")
    assert (found["婚活"].reading, found["婚活"].reading_source) == ("コンカツ", "guessed")


def test_a_name_that_is_left_whole_is_registered_only_for_its_other_name(documents, tmp_path):
    glossed = ["新アプリ『ニコタビ』（Nikotabi）を発表した。", "アプリ『ニコタビ』が人気だ。"]
    collect(
        [*documents, "新アプリ『ゼニログ』を発表した。", "アプリ『ゼニログ』が人気だ。", *glossed], tmp_path / "kb.db"
    )
    with KnowledgeBase.open(tmp_path / "kb.db") as kb:
        assert kb.entry("Google").id == kb.entry("グーグル").id
        assert kb.entry("株式会社雲井テクノ").id == kb.entry("雲井テクノ").id
        assert [entry.name for entry in kb.entries_named(["ゼニログ", "ニコタビ"])] == ["ニコタビ"]


@pytest.mark.parametrize(("tokenizer", "package"), [("unidic", "unidic_lite"), ("sudachi", "sudachidict_core")])
def test_each_tokenizer_has_its_own_gaps(documents, tmp_path, found, tokenizer, package):
    pytest.importorskip(package)
    names = {entry.name for entry in collect(documents, tmp_path / "kb.db", tokenizer=tokenizer).entries}
    assert "霧ヶ瀬透真" in names and "婚活" in found and "婚活" not in names


def test_min_count_and_threshold(documents, tmp_path, found):
    assert [entry.name for entry in collect(documents, tmp_path / "a.db", min_count=3).entries] == ["格子間酸素拡散"]
    assert {entry.name for entry in collect(documents, tmp_path / "b.db", threshold=0.3).entries} > set(found)


def test_a_second_run_changes_nothing(documents, tmp_path):
    first, before = collect(documents, tmp_path / "kb.db"), contents(tmp_path / "kb.db")
    second = collect(documents[::-1], tmp_path / "kb.db")
    assert (first.added > 0, second.added, second.entries) == (True, 0, first.entries)
    assert contents(tmp_path / "kb.db") == before


def test_peoples_decisions_stay(documents, tmp_path):
    with KnowledgeBase.open(tmp_path / "kb.db", create=True) as kb:
        kb.add([Addition("AKB48", "product", "エーケービー"), Addition("婚活", "occasion")])
        kb.set_status(["婚活"], "rejected")
    entries = {entry.name: entry for entry in collect(documents, tmp_path / "kb.db").entries}
    assert (entries["AKB48"].category, entries["AKB48"].reading) == ("product", "エーケービー")
    assert "婚活" not in entries


def test_order_and_processes_change_no_entry(documents, tmp_path, found):
    batches = [Batch([post]) for post in random.Random(1).sample(documents, len(documents))]
    again = collect_batches(batches, tmp_path / "kb.db", "ipadic", 0.8, 1, None, Processes(2, backlog=2))
    assert facts(again.entries) == facts(found.values())
    collect(documents, tmp_path / "as-given.db")
    with KnowledgeBase.open(tmp_path / "kb.db") as one, KnowledgeBase.open(tmp_path / "as-given.db") as other:
        assert list(one.posts()) == list(other.posts())


@settings(max_examples=15, deadline=None, derandomize=True)
@given(order=st.randoms(use_true_random=True), batch=st.integers(1, 9), rows=st.integers(1, 80))
def test_order_batches_and_spilling_to_disk_change_no_finding(documents, sift, order, batch, rows):
    texts = [post.text for post in documents] + ["ＡＫＢ４８の曲だ。", "Akb48の曲だ。", documents[0].text]
    assert sift(order.sample(texts, len(texts)), batch, rows) == sift(texts)


def test_memory_holds_a_bounded_part_of_the_occurrences(documents):
    texts = [f"{post.text}型番はZQ-{number}Bだ。" for number in range(30) for post in documents[:1]]
    found = OccurrenceFinder(hatsumimi.load())(texts)
    with Ledger(rows_in_memory=20) as ledger:
        ledger.add(texts, found)
        parts = list(ledger.parts())
    commonest = np.unique(found.occurrences["key"], return_counts=True)[1].max()
    assert sum(map(len, parts)) == len(found.occurrences) > 2 * (20 + commonest)
    assert max(map(len, parts)) <= 20 + commonest


def test_a_persons_name_that_stops_short_gets_no_entry():
    people = {"霧ヶ瀬透真": 2, "霧ヶ瀬透": 2, "月舟真": 9, "月舟真一": 1}
    findings = [Finding(name, "person", 0.9, documents, "name", True, []) for name, documents in people.items()]
    assert [entry.name for entry in entries_for(findings)] == ["月舟真", "霧ヶ瀬透真", "月舟真一"]


def test_boilerplate_is_one_witness(sift):
    footer = "会員向け製品検索一覧はこちら。製品検索の案内。"
    assert "製品検索" not in [f.name for f in sift([f"{n}日は晴れた。\n{footer}" for n in range(50)], threshold=0.8)]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.text("婚活AKB48剛力彩芽ｶﾞ㍿「」（）・-' \n\0\ud800\u200b\U000e0100𠮷を。", max_size=30), max_size=5))
def test_any_text_gives_names_that_stand_in_it(sift, texts):
    for finding in sift(texts, threshold=0.01):
        assert any(finding.name in text for text in texts) and finding.name == finding.name.strip()


def test_a_name_deep_in_a_long_document(tmp_path):
    text = "今日は晴れた。\n" * 9000 + "剛力彩芽が主演する。"
    assert [(entry.name, entry.count) for entry in collect(["", text], tmp_path / "kb.db").entries] == [("剛力彩芽", 1)]


def test_a_withdrawn_post_is_not_kept(tmp_path):
    batches = [Batch([Post("剛力彩芽の内緒の話。", "at://a/1")]), Batch(deletions=[Deletion(id="at://a/1")])]
    collect_batches(batches, tmp_path / "kb.db", "ipadic", 0.8, 1, None, InProcess())
    assert not any("内緒".encode() in file.read_bytes() for file in tmp_path.iterdir())


@pytest.mark.parametrize(
    ("posts", "options", "message"),
    [
        (["剛力彩芽が主演する。", {"body": "x"}], {}, "post 2 has no 'text'"),
        ([], {"tokenizer": "juman"}, "unknown tokenizer"),
        ([], {"threshold": 0}, "threshold"),
    ],
)
def test_a_failed_run_writes_nothing(tmp_path, posts, options, message):
    with pytest.raises(HatsumimiError, match=message):
        collect(posts, tmp_path / "kb.db", **options)
    assert not list(tmp_path.iterdir())
