from contextlib import suppress
from datetime import date
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hatsumimi.errors import HatsumimiError
from hatsumimi.kb import Addition, Checkpoint, Filter, KnowledgeBase, NoSuchEntry


def names(entries):
    return [entry.name for entry in entries]


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (Filter(search="ＺＥＮＩ"), ["Zenilog"]),
        (Filter(search="つきふね"), ["月舟珈琲"]),
        (Filter(search="%"), []),
        (Filter(categories=("corporation", "drug")), ["月舟珈琲"]),
        (Filter(min_score=0.8), ["Zenilog", "月舟珈琲"]),
        (Filter(since=date(2026, 4, 10), until=date(2026, 4, 10)), ["月舟珈琲"]),
        (Filter(statuses=("accepted",)), []),
    ],
)
def test_filters(filled, where, expected):
    assert names(filled.entries(where)) == expected
    assert filled.count(where) == len(expected)


def test_sorting_and_paging(filled):
    assert names(filled.entries(sort="trend")) == ["Zenilog", "ゼニログ", "月舟珈琲"]
    assert names(filled.entries(sort="score")) == ["月舟珈琲", "Zenilog", "ゼニログ"]
    assert names(filled.entries(sort="count", limit=1, offset=1)) == ["Zenilog"]


def test_trends_rank_the_rise_not_the_volume(filled, post):
    filled.commit(Checkpoint(posts=[post("ゼニログ", 12 if n < 100 else 19, f"user{n}") for n in range(201)]))
    week = date(2026, 4, 15), date(2026, 4, 21)
    assert [(t.entry.name, t.count, t.before) for t in filled.trends(*week)] == [
        ("Zenilog", 5, 0),
        ("ゼニログ", 101, 100),
    ]
    assert filled.trends(*week, categories=["corporation"]) == []


def test_a_given_category_replaces_a_guess_and_joins_other_given_ones(filled):
    filled.add([Addition("月舟珈琲", "goe"), Addition("月舟珈琲", "芸術作品")])
    entry = filled.entry("月舟珈琲")
    assert (entry.categories, entry.status, entry.count) == (["goe", "artwork"], "accepted", 3)


def test_adding_is_all_or_nothing(kb):
    with pytest.raises(HatsumimiError, match="did you mean 'product'"):
        kb.add([Addition("星環堂", "corporation"), Addition("ゼニログ", "prodct")])
    assert kb.names() == {}


def test_a_mended_boundary_is_neither_tagged_nor_reported_again(filled, found, post):
    filled.commit(Checkpoint(posts=[post("月舟珈琲店に寄った")]))
    entry = filled.correct("月舟珈琲", name="月舟珈琲店")
    assert (entry.variants, entry.reading, entry.count) == ([], "ゲッシュウコーヒーテン", 1)
    assert "月舟珈琲" not in filled.names()
    assert filled.commit(Checkpoint(found=[found("月舟珈琲")])) == []
    with pytest.raises(HatsumimiError, match="merge the two"):
        filled.correct("Zenilog", name="ゼニログ")
    assert filled.add([Addition("月舟珈琲", "goe")]) != [entry.id]


def test_choosing_a_variant_as_the_name_keeps_the_old_one(filled):
    assert filled.correct("Zenilog", name="ZeniLog").variants == ["Zenilog"]


def test_posts_counted_during_a_merge_survive_its_undoing(filled, post):
    merged = filled.merge(["Zenilog"], into="ゼニログ")
    assert (merged.count, merged.variants, filled.count()) == (45, ["Zenilog", "ｾﾞﾆﾛｸﾞ"], 2)
    assert len(filled.evidence([merged.id])[merged.id]) == 10
    filled.commit(Checkpoint(posts=[post("Zenilogを入れた", 21)]))
    assert filled.entry("Zenilog").count == 46
    filled.undo()
    assert (filled.entry("ゼニログ").count, filled.entry("Zenilog").count) == (40, 6)


SPELLINGS = st.sampled_from(["A1", "a-1", "B2", "C3", "D4", "E5"])
EDITS = st.sampled_from(
    [
        lambda kb, one, _: kb.set_status([one], "rejected"),
        lambda kb, one, other: kb.add([Addition(one, "drug", "あ", (other,))]),
        lambda kb, one, other: kb.correct(one, name=other, categories=["goe"]),
        lambda kb, one, other: kb.merge([one], into=other),
    ]
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(steps=st.lists(st.tuples(EDITS, SPELLINGS, SPELLINGS), max_size=8))
def test_undo_retraces_any_edits(found, checkpoint_of, steps):
    with TemporaryDirectory() as folder, KnowledgeBase.open(f"{folder}/a.db", create=True) as kb:
        kb.commit(checkpoint_of(found("A1"), found("B2", day=2, count=3), found("C3", count=5)))
        history = []
        for edit, one, other in steps:
            before = kb.entries(), kb.names(), kb.keys()
            with suppress(HatsumimiError):
                edit(kb, one, other)
                history.append(before)
            assert all(kb.entry(entry.name).id == entry.id for entry in kb.entries())
        for before in reversed(history):
            kb.undo()
            assert (kb.entries(), kb.names(), kb.keys()) == before
        assert kb.undo() is None


@settings(derandomize=True, max_examples=60, deadline=None)
@given(steps=st.lists(st.tuples(EDITS, SPELLINGS, SPELLINGS), min_size=2, max_size=4))
def test_an_edit_undone_out_of_turn_is_as_if_never_made(found, checkpoint_of, steps):
    def state(kb):
        return sorted((e.name, e.status, e.categories, e.variants, e.count) for e in kb.entries()), kb.keys()

    def edited(kb, steps):
        for edit, one, other in steps:
            with suppress(HatsumimiError):
                edit(kb, one, other)
                yield edit, one, other

    with (
        TemporaryDirectory() as folder,
        KnowledgeBase.open(f"{folder}/a.db", create=True) as kb,
        KnowledgeBase.open(f"{folder}/b.db", create=True) as twin,
    ):
        for each in kb, twin:
            each.commit(checkpoint_of(found("A1"), found("B2", day=2, count=3), found("C3", count=5)))
        made = [*edited(kb, steps)]
        expected = state(kb)
        with suppress(HatsumimiError):
            kb.undo(1)
            assert [*edited(twin, made[1:])] == made[1:]
            expected = state(twin)
        assert state(kb) == expected


def test_undo_takes_the_edit_that_it_names_unless_a_later_one_builds_on_it(filled):
    filled.set_status(["月舟珈琲"], "rejected")
    rejection = filled.latest_edit()
    filled.merge(["Zenilog"], into="ゼニログ")
    merger = filled.latest_edit()
    filled.set_status(["ゼニログ"], "accepted")
    assert names(filled.undo(rejection)[1]) == ["月舟珈琲"]
    for edit, why in (rejection, "undone already"), (merger, "a later edit"):
        with pytest.raises(HatsumimiError, match=why):
            filled.undo(edit)
    assert [filled.entry(name).status for name in ("月舟珈琲", "Zenilog")] == ["found", "accepted"]


def test_a_forgotten_name_leaves_the_file_and_may_be_found_again(filled, found):
    filled.merge(["Zenilog"], into="ゼニログ")
    filled.forget(["ゼニログ"])
    assert b"Zenilog" not in b"".join(path.read_bytes() for path in filled.path.parent.iterdir())
    with pytest.raises(NoSuchEntry):
        filled.entry("Zenilog")
    assert filled.commit(Checkpoint(found=[found("ゼニログ")]))


def test_title_lists_add_up_and_the_first_one_sets_the_lead(filled):
    (entry,) = filled.import_titles(["東京", "ゼニログ (アプリ)", ""], date(2026, 5, 1))
    assert (entry.name, entry.days_ahead) == ("ゼニログ", 30)
    assert names(filled.import_titles(["ゼニログ", "ZENILOG"], date(2026, 6, 1))) == ["Zenilog"]
    assert filled.entry("ゼニログ").days_ahead == 30
    assert filled.known_keys() == ["zenilog", "ゼニログ", "東京"]
    assert names(filled.entries(Filter(listed=False))) == ["月舟珈琲"]
