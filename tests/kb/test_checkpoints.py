from datetime import date, datetime
from itertools import pairwise
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import astuple

from hatsumimi.kb import Addition, Checkpoint, DayCount, KnowledgeBase, Sighting, day_of
from hatsumimi.records import Evidence

APRIL_2 = date(2026, 4, 2)


def test_a_checkpoint_is_there_after_reopening(kb, found):
    state, positions = {"a": b"1", "b": b"2"}, {"feed": {"etag": "x"}}
    kb.commit(Checkpoint(found=[found("ゼニログ")], state=state, positions=positions, post_hashes=[-(2**63), 7]))
    kb.commit(Checkpoint(state={"a": None, "c": b""}))
    with KnowledgeBase.open(kb.path) as again:
        assert again.names() == {"ゼニログ": ["product"]}
        assert again.detector_state() == {"b": b"2", "c": b""}
        assert again.positions() == positions
        assert again.counted([7, 8, -(2**63)]) == {7, -(2**63)}
        assert again.entry("ゼニログ").detected_at.isoformat() == "2026-04-01T12:00:00+09:00"


def test_a_failing_checkpoint_stores_nothing(kb, found):
    with pytest.raises(TypeError):
        kb.commit(Checkpoint(found=[found("ゼニログ")], state={"a": b"1"}, positions={"file": object()}))
    assert (kb.names(), kb.detector_state()) == ({}, {})


def test_counts_grow_by_day_and_sense_without_moving_the_change_counter(filled):
    before = filled.changes()
    days = {(APRIL_2, "product"): 3, (APRIL_2, "corporation"): 1}
    filled.commit(Checkpoint(sightings={"ゼニログ": Sighting(days=days, ordinary_count=2), "unknown": Sighting(days)}))
    entry = filled.entry("ゼニログ")
    assert (entry.count, entry.ordinary_count, filled.changes()) == (44, 2, before)
    assert filled.days([entry.id], since=APRIL_2)[entry.id] == [
        DayCount(APRIL_2, "corporation", 1),
        DayCount(APRIL_2, "product", 3),
    ]


def test_a_day_is_japans():
    assert day_of(datetime.fromisoformat("2026-04-01T15:00Z")) == APRIL_2


@settings(derandomize=True, max_examples=20, deadline=None)
@given(cuts=st.sets(st.integers(0, 30)))
def test_the_result_does_not_depend_on_where_checkpoints_fall(found, cuts):
    posts = [Evidence(number, None, f"ゼニログ{number}") for number in range(30)]
    bounds = sorted({0, *cuts, 30})
    with TemporaryDirectory() as folder, KnowledgeBase.open(f"{folder}/a.db", create=True) as kb:
        kb.commit(Checkpoint(found=[found("ゼニログ", count=0, evidence=[])]))
        for start, end in pairwise(bounds):
            sighting = Sighting({(APRIL_2, "product"): end - start}, evidence=posts[start:end])
            kb.commit(Checkpoint(sightings={"ゼニログ": sighting}))
        entry = kb.entry("ゼニログ")
        assert (entry.count, entry.trend) == (30, 30)
        assert kb.evidence([entry.id])[entry.id] == posts[:5] + posts[-5:]


def test_discovery_never_overwrites_a_person(filled, found):
    filled.set_status(["Zenilog"], "rejected")
    filled.correct("ゼニログ", categories=["artwork"], reading="ぜにろぐ")
    filled.add([Addition("星環堂", "corporation")])
    again = [found("ＺＥＮＩＬＯＧ"), found("ゼニログ", "drug", new_sense=True), found("星環堂"), found("カルネオ山")]
    revised = Sighting(category="drug", reading="ゼニ", reading_source="seen")
    news = filled.commit(Checkpoint(found=again, sightings={"ゼニログ": revised}))
    assert [report.name for report in news] == ["カルネオ山"]
    entry = filled.entry("ゼニログ")
    assert (entry.categories, entry.reading, entry.count) == (["artwork"], "ゼニログ", 40)
    assert filled.keys()["zenilog"] == "rejected"
    assert "Zenilog" not in filled.names()


def test_discovery_may_revise_its_own_guesses(filled, found):
    guessed = Sighting(category="goe", reading="ゲッシュウコーヒー", reading_source="guessed", variants=["月舟 珈琲"])
    filled.commit(Checkpoint(sightings={"月舟珈琲": guessed}))
    assert filled.commit(Checkpoint(found=[found("月舟珈琲", "artwork", new_sense=True)]))
    entry = filled.entry("月舟珈琲")
    assert (entry.categories, entry.reading, entry.variants) == (["goe", "artwork"], "ツキフネコーヒー", ["月舟 珈琲"])


def test_deleted_text_leaves_the_file_and_its_log(kb, found):
    posts = [Evidence("at://a/1", None, "ゼニログ秘密その一"), Evidence(2, None, "ゼニログ秘密その二", author="b")]
    kept = Evidence("2", None, "ゼニログ公開")
    kb.commit(Checkpoint(found=[found("ゼニログ", evidence=[*posts, kept])], state={"k": "秘密".encode() * 5000}))
    kb.commit(Checkpoint(deleted_posts=["at://a/1"], deleted_authors=["b"], state={"k": None}))
    assert kb.evidence([1]) == {1: [kept]}
    on_disk = b"".join(path.read_bytes() for path in kb.path.parent.iterdir())
    assert "公開".encode() in on_disk
    assert "秘密".encode() not in on_disk


def test_awkward_and_huge_posts_are_stored(kb, found):
    posts = [
        Evidence("\ud800", None, "\0ゼニログ\udc00後"),
        Evidence(2**70, None, "あ" * 10**6 + "ゼニログ" + "い" * 999),
    ]
    kb.commit(Checkpoint(found=[found("ゼニログ", evidence=posts)]))
    short, long = kb.evidence([1])[1]
    assert short.text == "\0ゼニログ\ufffd後"
    assert (long.id, len(long.text), "ゼニログ" in long.text) == (2**70, 1000, True)


def test_decisions_come_with_what_the_detector_said(filled):
    before = filled.changes()
    filled.set_status(["Zenilog"], "rejected")
    filled.correct("月舟珈琲", name="月舟", categories=["goe"])
    filled.add([Addition("星環堂", "corporation")])
    assert filled.changes().decisions > before.decisions
    assert [astuple(decision) for decision in filled.decisions()] == [
        ("月舟珈琲", "corporation", 0.95, "月舟珈琲".encode(), "found", "月舟", "goe"),
        ("Zenilog", "product", 0.8, b"Zenilog", "rejected", "Zenilog", "product"),
    ]
