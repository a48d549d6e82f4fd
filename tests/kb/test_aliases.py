import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hatsumimi
from hatsumimi.errors import HatsumimiError
from hatsumimi.kb import Addition, KnowledgeBase
from hatsumimi.kb.entities import EntityModel, Entries
from hatsumimi.pipeline import Discoverer


@pytest.fixture
def told(kb, found, checkpoint_of, post):
    """Stores reports and further posts, and links."""

    def tell(*reports, texts=()):
        checkpoint = checkpoint_of(*(found(*report) if isinstance(report, tuple) else report for report in reports))
        checkpoint.posts += [post(text, author=f"writer{n}") for n, text in enumerate(texts)]
        news = kb.commit(checkpoint)
        kb.link()
        return news

    return tell


def aliases(kb, name):
    entry = kb.entry(name)
    return {alias.name: (alias.kind, alias.status) for alias in kb.aliases([entry.id])[entry.id]}


def names(kb):
    return sorted(entry.name for entry in kb.entries())


@pytest.mark.parametrize(
    "spellings",
    [
        ["雲井テクノ", "株式会社雲井テクノ", "雲井テクノ株式会社", "(株)雲井テクノ"],
        ["霧ヶ浜テラス", "霧ケ浜テラス"],
        ["メモリーサーバー凪", "メモリサーバ凪"],
        ["髙砂灯房", "高砂灯房"],
    ],
)
@pytest.mark.parametrize("is_added", [False, True])
def test_spellings_are_one_entry(kb, told, spellings, is_added):
    for spelling in spellings:
        kb.add([Addition(spelling, "corporation")]) if is_added else told((spelling, "corporation"))
    (entry,) = kb.entries()
    assert {entry.name, *entry.variants} == set(spellings)
    assert entry.count == (0 if is_added else 2 * len(spellings))


def test_a_look_alike_is_suggested_and_a_person_decides(kb, told):
    told(("ニコタビ", "product", 1, 5), ("二コ夕ビ", "product", 2, 2))
    (suggestion,) = kb.all_aliases(["suggested"])
    assert (suggestion.entry_name, suggestion.name, suggestion.kind) == ("ニコタビ", "二コ夕ビ", "look_alike")
    assert kb.decide_aliases("ニコタビ", ["二コ夕ビ"], accepted=True).count == 7
    assert (names(kb), aliases(kb, "ニコタビ")) == (["ニコタビ"], {"二コ夕ビ": ("look_alike", "accepted")})
    kb.undo()
    assert (kb.entry("ニコタビ").count, kb.entry("二コ夕ビ").count, kb.alias_count(["suggested"])) == (5, 2, 1)
    kb.decide_aliases("ニコタビ", ["二コ夕ビ"], accepted=False)
    kb.link(afresh=True)
    assert (len(names(kb)), kb.alias_count(["suggested"])) == (2, 0)


def test_a_variation_selector_makes_no_other_name(kb, post, checkpoint_of):
    kb.add([Addition("辻\U000e0100灯庵", "goe")])
    checkpoint = checkpoint_of()
    checkpoint.posts = [post(f"「{name}」へ", day) for day, name in enumerate(["辻\U000e0100灯庵", *["辻灯庵"] * 3], 1)]
    kb.commit(checkpoint)
    (entry,) = kb.entries()
    assert (entry.count, entry.variants) == (4, ["辻灯庵"])


def test_a_stated_short_form_is_linked_with_its_evidence_and_a_hypernym_is_not(kb, told):
    texts = ["潮見観光推進機構（潮観機構）が発足", "潮観機構に聞いた", "当社は生成AI（QWX-4）を活用した。"]
    told(("潮見観光推進機構", "corporation"), ("QWX-4", "product"), texts=texts)
    (alias,) = kb.all_aliases(["linked", "suggested"])
    assert (alias.name, alias.status, [post.text for post in alias.evidence]) == ("潮観機構", "linked", texts[:1])
    assert (kb.entry("潮観機構").count, kb.entry("QWX-4").variants) == (4, [])


def test_a_rejected_link_gives_back_the_counts_and_is_never_made_again(kb, told):
    told(
        ("雲井テクノ", "corporation", 1, 5),
        ("雲井テクノ株式会社", "corporation"),
        ("Kumoi Cloud",),
        ("クモイクラウド",),
    )
    assert len(names(kb)) == 2
    kb.decide_aliases("Kumoi Cloud", ["クモイクラウド"], accepted=False)
    kb.link(afresh=True)
    assert (kb.entry("Kumoi Cloud").count, kb.entry("クモイクラウド").count) == (2, 2)
    assert aliases(kb, "Kumoi Cloud") == {"クモイクラウド": ("script", "rejected")}
    with pytest.raises(HatsumimiError, match="main name"):
        kb.decide_aliases("雲井テクノ", ["雲井テクノ"], accepted=False)


def test_an_alias_that_was_linked_early_is_still_reported(kb, told):
    told(("潮見観光推進機構", "corporation"), texts=["潮見観光推進機構（潮観機構）が発足"])
    assert "潮観機構" not in kb.keys()  # noqa: SIM118
    assert [report.name for report in told(("潮観機構", "corporation"))] == ["潮観機構"]
    assert (names(kb), kb.entry("潮観機構").count) == (["潮見観光推進機構"], 5)


def test_names_that_a_person_added_are_merged_only_as_spellings(kb):
    kb.add([Addition("Apple", "corporation"), Addition("アップル", "corporation")])
    assert (len(names(kb)), kb.alias_count(["suggested"])) == (2, 1)


def test_undoing_an_addition_keeps_the_entries_that_were_linked_to_it(kb, told):
    kb.add([Addition("雲井テクノ", "corporation")])
    told(("株式会社雲井テクノ", "corporation"))
    kb.undo()
    assert [(entry.name, entry.count) for entry in kb.entries()] == [("株式会社雲井テクノ", 2)]


def test_a_persons_work_survives_a_merge(kb, told):
    told(("霞月楼",))
    kb.add([Addition("割烹霞月楼", "goe", "かっぽうかげつろう")])
    entry = kb.merge(["割烹霞月楼"], into="霞月楼")
    assert (entry.status, entry.category, entry.reading) == ("accepted", "goe", "カゲツロウ")


def test_forgetting_takes_a_name_out_of_other_entries_suggestions(kb, told, on_disk):
    told(("ニコタビ", "product", 1, 5), ("二コ夕ビ", "product", 2, 2))
    kb.forget(["二コ夕ビ"])
    assert "二コ夕ビ".encode() not in on_disk(kb.path)


@pytest.mark.parametrize(
    ("name", "typed", "trimmed", "reading", "source"),
    [
        ("X Mile株式会社", None, "X Mile", "エックスマイル", "guessed"),
        ("X Mile株式会社", "くろすまいるかぶしきがいしゃ", "X Mile", "クロスマイル", "given"),
        ("株式会社テクノア", "かぶしきがいしゃてくのあ", "テクノア", "テクノア", "given"),
        ("新店霞月楼", "しんてんかげつろう", "霞月楼", "カゲツロウ", "given"),
        ("霞月楼", "かげつろう", "ゼニログ", "ゼニログ", "guessed"),
    ],
)
def test_a_trimmed_name_has_a_reading_that_fits(kb, name, typed, trimmed, reading, source):
    kb.add([Addition(name, "corporation", typed)])
    entry = kb.correct(name, name=trimmed)
    assert (entry.reading, entry.reading_source) == (reading, source)


def test_a_run_of_discover_ends_with_links_and_guessed_readings(db, post):
    texts = ["新サービス「Lumivo」を発表。", "新アプリ「Lumivo」の提供を開始しました。", "Lumivo（ルミボ）を試した。"]
    with Discoverer(db=db, threshold=0.3) as discoverer:
        (report,) = discoverer.feed(post(text, day, f"writer{day}") for day, text in enumerate(texts, 1))
    assert report.reading == "ルミボ"
    with KnowledgeBase.open(db) as kb:
        assert aliases(kb, "Lumivo") == {"ルミボ": ("script", "linked")}


def test_mentions_carry_their_entity_but_not_in_another_sense(kb):
    kb.add([Addition("マクドナルド", "corporation", variants=("マクド",)), Addition("ライオン", "corporation")])
    model = EntityModel().with_entries(Entries.of(kb))
    assert [(m.name, m.entity) for m in model.tag("マクドが新商品を発売した。")] == [("マクド", "マクドナルド")]
    lion = model.classify("動物園でライオンの赤ちゃんが生まれた。", "ライオン")
    assert (lion.category, lion.entity) == ("living_thing", None)


def test_the_commands(run, db, tmp_path):
    run("kb", "add", "マクドナルド", "--category", "corporation", "--variant", "マクド", "--db", db)
    (posts := tmp_path / "posts.txt").write_text("マクド行きたい\nマックで昼食\n", "utf-8")

    def grep():
        _, out, _ = run("grep", "マクドナルド", posts, "--db", db, "--format", "jsonl")
        return sum(json.loads(line)["count"] for line in out.splitlines())

    assert grep() == 1
    run("kb", "link", "マクド", "マック", "--db", db)
    assert grep() == 2
    run("kb", "unlink", "マクドナルド", "マック", "--db", db)
    _, out, _ = run("kb", "aliases", "--db", db, "--format", "jsonl")
    assert [(row["name"], row["status"]) for row in map(json.loads, out.splitlines())] == [
        ("マクド", "accepted"),
        ("マック", "rejected"),
    ]
    assert "マクド (given, accepted" in run("kb", "show", "マクドナルド", "--db", db)[1]
    assert run("kb", "relink", "--db", db)[2] == "aliases: 1, suggestions: 0\n"


def test_merging_names_that_are_linked_already_confirms_the_link_and_chooses_the_main_name(kb, told):
    told(("株式会社雲井", "corporation", 1, 5), ("雲井", "corporation"))
    for alias, main in ("株式会社雲井", "雲井"), ("雲井", "株式会社雲井"):
        assert kb.merge([alias], into=main).name == main
        assert {name: status for name, (_, status) in aliases(kb, main).items()} == {alias: "accepted"}


_NAMES = ["雲井", "株式会社雲井", "雲井(株)", "Kumoi Cloud", "クモイクラウド", "ニコタビ", "二コ夕ビ"]
_STEPS = st.tuples(
    st.sampled_from(["report", "add", "link", "unlink", "merge", "undo"]), *[st.sampled_from(_NAMES)] * 2
)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(_STEPS, max_size=12))
def test_any_steps_lose_no_report_and_leave_counts_true(tmp_path_factory, found, checkpoint_of, steps):
    with KnowledgeBase.open(tmp_path_factory.mktemp("steps") / "names.db", create=True) as kb:
        reported = set()
        for step, name, other in steps:
            with suppress(HatsumimiError):
                if step == "report":
                    reported |= {news.name for news in kb.commit(checkpoint_of(found(name, "corporation")))}
                    kb.link()
                elif step == "add":
                    kb.add([Addition(name, "corporation")])
                elif step == "merge":
                    kb.merge([other], into=name)
                elif step == "undo":
                    kb.undo()
                else:
                    kb.decide_aliases(name, [other], accepted=step == "link")
        entries = kb.entries()
        held = [name for entry in entries for name in (entry.name, *entry.variants)]
        assert len(held) == len(set(held)) and reported <= set(held)
        kb.recount()
        assert kb.entries() == entries


@pytest.mark.parametrize(("text", "is_it"), [("ZN-5.1が出た", False), ("ZN-5Bが出た", False), ("次はZN-5.", True)])
def test_another_version_is_not_the_entity(kb, text, is_it):
    kb.add([Addition("ZN-5", "product")])
    assert any(mention.entity for mention in hatsumimi.load(db=kb.path).tag(text)) is is_it


def test_a_reported_name_with_invisible_characters_is_linked_like_any_other(kb, found, checkpoint_of):
    kb.commit(checkpoint_of(found("株式会社ゼニラン", "corporation", count=5), found("ゼ\ufeffニラン", "corporation")))
    kb.link()
    assert kb.entry("ゼニラン").id == kb.entry("株式会社ゼニラン").id
