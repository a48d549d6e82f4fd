from datetime import date, datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hatsumimi
from hatsumimi.kb import Addition, Found, Keep
from hatsumimi.records import NewName, Post
from hatsumimi.reports import spellings
from hatsumimi.reports.building import build, profile
from hatsumimi.reports.periods import Periods
from hatsumimi.reports.tally import LEAST_BURST, bursts


def figures(topics):
    return [(topic.name, topic.category, topic.count, topic.previous) for topic in topics]


def test_spellings_and_aliases_count_together_and_once_a_post(kb, store):
    store("[Google:corporation]の発表。", 14, 4)
    store("[ＧＯＯＧＬＥ:product]と[グーグル:corporation]は同じ。", 13)
    store("[グーグル:corporation]の決算。", 7, 2)
    store("[株式会社月舟:corporation]", 8)
    store("[月舟:corporation]", 8, 2)
    made = build(kb)
    assert (made.since, made.until, made.totals.posts, made.totals.previous_posts) == (
        date(2026, 4, 8),
        date(2026, 4, 14),
        8,
        2,
    )
    assert figures(made.top) == [("Google", "corporation", 5, 2), ("月舟", "corporation", 3, 0)]
    assert [topic.aliases for topic in made.top] == [("グーグル",), ("株式会社月舟",)]
    assert made.top[0].curve == (0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 1, 4)


def test_a_name_is_not_the_term_that_is_written_alike(kb, store):
    store("[ライオン:corporation]の株価。", 1, 3)
    store("[ライオン:product]の洗剤。", 1)
    store("[ライオン:living_thing]が吠えた。", 1, 2)
    assert figures(build(kb).top) == [("ライオン", "corporation", 4, 0), ("ライオン", "living_thing", 2, 0)]
    assert figures(build(kb, categories=["living_thing"]).top) == [("ライオン", "living_thing", 2, 0)]
    assert profile(kb, "ﾗｲｵﾝ", "living_thing")[0].posts[0].text == "ライオンが吠えた。"


def test_an_entry_counts_as_the_knowledge_base_counts_it_unless_it_is_rejected(kb, store):
    store("[ゼニログ:artwork]を使う。", 1, 2)
    store("Zenilogは、タグが付かなくても数える。", 2)
    store("[開催決定:occasion]", 2, 9)
    entry, wrong = kb.add([Addition("ゼニログ", "product", variants=("Zenilog",)), Addition("開催決定", "occasion")])
    kb.set_status([wrong], "rejected")
    (topic,) = build(kb).top
    assert (topic.name, topic.category, topic.count, topic.aliases, topic.entry) == (
        "ゼニログ",
        "product",
        3,
        ("Zenilog",),
        entry,
    )


def test_posts_whose_text_has_expired_still_count(kb, store):
    store("[月舟:corporation]の話。", 2, 3)
    store("[月舟:corporation]と[星環堂:corporation]。", 3, 2)
    store("[星環堂:corporation]の話。", 9)
    store("[月舟:corporation]の続報。", 14)
    kb.keep(Keep(seconds=86_400))
    made = build(kb)
    assert (figures(made.top), made.totals.expired_posts) == ([("月舟", "corporation", 1, 5)], 6)


def test_rising_takes_more_than_a_fluke_or_a_busier_stream(kb, store):
    store("[東京:gpe]の話。", 1, 100)
    store("[東京:gpe]の話。", 14, 200)
    store("[月舟:corporation]が話題。", 14, 12)
    store("[星環堂:corporation]も少し。", 14, 2)
    assert figures(build(kb).rising) == [("月舟", "corporation", 12, 0)]
    assert build(kb, until=date(2026, 4, 1)).rising == []


@given(st.integers(0, 3), st.integers(0, 50), st.floats(0, 1))
@settings(derandomize=True)
def test_three_posts_never_rise(count, previous, share):
    assert bursts(np.array([count]), np.array([previous]), share) < LEAST_BURST


@given(st.dates(), st.dates())
@settings(derandomize=True)
def test_the_steps_cover_both_periods_alike(one, other):
    periods = Periods.of(*sorted([one, other]), date.min)
    widths = np.diff(periods.edges).reshape(2, periods.steps)
    assert (widths[0] == widths[1]).all() and widths[0].sum() == abs((one - other).days) + 1
    assert widths.min() > 0 and (widths[:, 1:] == periods.step_days).all() and periods.steps <= 35


def test_names_past_those_that_are_joined_are_still_reported(kb, store, monkeypatch):
    monkeypatch.setattr(spellings, "MOST_JOINED", 1)
    store("[Google:corporation]", 1, 2)
    store("\0🎡[グーグル:corporation]", 1)
    assert figures(build(kb).top) == [("Google", "corporation", 2, 0), ("グーグル", "corporation", 1, 0)]


def test_a_stray_post_without_a_time_does_not_move_the_period(kb, store):
    store("[月舟:corporation]", 14)
    kb.store_posts([Post("日付のない行")], np.zeros((0, 5), np.int64))
    assert build(kb).until == date(2026, 4, 14)


def test_companions_are_what_chance_does_not_explain(kb, store):
    kb.add([Addition("星環堂", "corporation")])
    for n in range(6):
        store(f"[月舟:corporation]と[星環堂:corporation]が[京都:gpe]で提携、その{n}。[東京:gpe]の天気。", 1)
    store("[月舟:corporation]の珈琲。[東京:gpe]の天気。", 1, 2)
    store("[東京:gpe]の天気。", 1, 40)
    store("[京都:gpe]の天気。", 1, 2)
    found, _ = profile(kb, "月舟")
    assert [(it.name, it.count, it.lift) for it in found.things] == [("星環堂", 6, 6.2), ("京都", 6, 4.7)]
    assert [(it.name, it.count, it.lift) for it in found.words] == [("提携", 6, 6.2)]
    assert sorted(post.text[:4] for post in found.posts) == ["月舟と星", "月舟の珈"]


def test_python_takes_days_in_any_form_and_explains_a_slip(kb, store):
    store("[月舟:corporation]", 2)
    for day in "2026/4/2", date(2026, 4, 2), datetime.fromisoformat("2026-04-01T16:00Z"):
        assert hatsumimi.report(db=kb.path, since=day, until=day).totals.posts == 1
    slips = {
        "exactly one": {"posts": []},
        "swap the two": {"since": "2026-05-01", "until": "2026-04-01"},
        "since: ": {"since": "soon"},
        "did you mean 'corporation'": {"categories": "company"},
        "1 or more": {"limit": -1},
    }
    for message, arguments in slips.items():
        with pytest.raises(hatsumimi.HatsumimiError, match=message):
            hatsumimi.report(db=kb.path, **arguments)


def test_only_emerging_names_emerge_and_not_long_after_their_first_post(kb, store, checkpoint_of):
    def found(name, first_day=10, **fields):
        store(f"新作「[{name}:product]」が出た。", first_day)
        time = datetime.fromisoformat("2026-04-14T12:00+09:00")
        fields = {"novelty": "emerging", "new_sense": False, "score": 0.9, "count": 1, "evidence": []} | fields
        return Found(NewName(name=name, category="product", first_seen=time, detected_at=time, **fields))

    reports = found("ゼニログ"), found("ニコタビ", 1), found("カメロン", -60)
    kb.commit(checkpoint_of(*reports, found("ミナモ号", novelty="established"), found("ゆる家計簿", is_term=True)))
    assert [(topic.name, topic.post.time.day) for topic in build(kb).emerged] == [("ゼニログ", 10), ("ニコタビ", 1)]
