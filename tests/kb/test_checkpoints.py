from datetime import date, datetime

import numpy as np
import pytest
from msgspec.structs import astuple

from hatsumimi.kb import Addition, Checkpoint, Collected, DayCount, KnowledgeBase, Revision, day_of
from hatsumimi.kb.posts import key_of
from hatsumimi.records import Post

APRIL_2 = date(2026, 4, 2)


def test_a_checkpoint_is_there_after_reopening(kb, found):
    state, positions = {"a": b"1", "b": b"2"}, {"feed": {"etag": "x"}}
    kb.commit(Checkpoint(found=[found("ゼニログ")], state=state, positions=positions, posts=[Post("あ")]))
    kb.commit(Checkpoint(state={"a": None, "c": b""}))
    with KnowledgeBase.open(kb.path) as again:
        assert again.names() == {"ゼニログ": ["product"]}
        assert dict(again.detector_state()) == {"b": b"2", "c": b""}
        assert again.positions() == positions
        assert again.discovered([key_of(Post("あ")), key_of(Post("い"))]) == {key_of(Post("あ"))}
        assert again.entry("ゼニログ").detected_at.isoformat() == "2026-04-01T12:00:00+09:00"


def test_a_failing_checkpoint_stores_nothing(kb, found):
    with pytest.raises(TypeError):
        kb.commit(Checkpoint(found=[found("ゼニログ")], state={"a": b"1"}, positions={"file": object()}))
    assert (kb.names(), dict(kb.detector_state())) == ({}, {})


def test_counts_grow_by_day_and_sense_without_moving_the_change_counter(filled, post):
    before, corporation = filled.changes(), filled.categories.index("corporation")
    posts = [post("ゼニログが上場", 2), post("ゼニログ落ちた", 2), post("ゼニログ、ゼニログ", 2), post("晴れ", 2)]
    filled.commit(Checkpoint(posts=posts, mentions=np.array([[0, 0, 4, corporation, 900]])))
    entry = filled.entry("ゼニログ")
    assert (entry.count, filled.changes()) == (43, before)
    assert filled.days([entry.id], since=APRIL_2)[entry.id] == [
        DayCount(APRIL_2, "corporation", 1),
        DayCount(APRIL_2, "product", 2),
    ]


def test_registered_names_get_the_stored_posts_and_discovery_still_reads_those(kb, post):
    posts = [post("格子間酸素拡散を測った"), post("格子間酸素拡散の理論", 2)]
    for _ in range(2):
        kb.store_posts(posts, np.zeros((0, 5), np.int32))
    names = [Collected("格子間酸素拡散", "theory", 0.9)]
    assert (kb.register(names), kb.register(names)) == (1, 0)
    assert kb.entries_named(["格子間 酸素拡散", "格子間酸素拡散", "酸素"]) == kb.entries()
    keys = [*map(key_of, posts)]
    assert (kb.entry("格子間酸素拡散").count, kb.discovered(keys), list(kb.posts())) == (2, set(), posts[::-1])
    kb.commit(Checkpoint(posts=posts))
    assert (kb.entry("格子間酸素拡散").count, kb.discovered(keys)) == (2, set(keys))


def test_a_day_is_japans():
    assert day_of(datetime.fromisoformat("2026-04-01T15:00Z")) == APRIL_2


def test_discovery_never_overwrites_a_person(filled, found):
    filled.set_status(["Zenilog"], "rejected")
    filled.correct("ゼニログ", categories=["artwork"], reading="ぜにろぐ")
    filled.add([Addition("星環堂", "corporation")])
    again = [found("ＺＥＮＩＬＯＧ"), found("ゼニログ", "drug", new_sense=True), found("星環堂"), found("カルネオ山")]
    revised = Revision(category="drug", reading="ゼニ")
    news = filled.commit(Checkpoint(found=again, revisions={"ゼニログ": revised}))
    assert [report.name for report in news] == ["カルネオ山"]
    entry = filled.entry("ゼニログ")
    assert (entry.categories, entry.reading, entry.count) == (["artwork"], "ゼニログ", 40)
    assert filled.keys()["zenilog"] == "rejected"
    assert "Zenilog" not in filled.names()


def test_discovery_may_revise_its_own_guesses(filled, found):
    revised = Revision(category="goe", reading="ゲッシュウコーヒー")
    filled.commit(Checkpoint(posts=[Post("「月舟 珈琲」に寄った")], revisions={"月舟珈琲": revised}))
    assert filled.commit(Checkpoint(found=[found("月舟珈琲", "artwork", new_sense=True)]))
    entry = filled.entry("月舟珈琲")
    assert (entry.categories, entry.reading, entry.variants) == (["goe", "artwork"], "ツキフネコーヒー", ["月舟 珈琲"])


def test_awkward_and_huge_posts_are_stored(kb, found):
    posts = [Post("\0ゼニログ\udc00後", "\ud800"), Post("あ" * 10**6 + "ゼニログ" + "い" * 999, 2**70)]
    kb.commit(Checkpoint(found=[found("ゼニログ")], posts=posts))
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
