"""A watched entry: which posts are about it, and that counts, `entity` and `watch` agree on them."""

import csv
import json
import random
from collections import Counter
from contextlib import suppress
from itertools import pairwise

import pytest

import hatsumimi
from hatsumimi import Discoverer, HatsumimiError, KnowledgeBase
from hatsumimi.kb import Addition, Checkpoint, Filter, day_of, sieve

MAC = Addition("マクドナルド", "corporation", variants=("マック",), about="ハンバーガーチェーン")
ABOUT = [
    "マクドナルドが値上げを発表した",
    "マックでハンバーガーとポテト食べた",
    "昼はマックのチーズバーガーにする",
    "久しぶりにマックシェイク飲んだ",
]
NOT_ABOUT = [
    "テンションがマックスになった",
    "クライマックスで泣いた",
    "コーマックの小説を読む",
    "晴れた",
]
DOUBTFUL = ["ゾルマックのねじを締めた", "新しいゾルマックが届いた", "マックのキーボードが壊れた"]


@pytest.fixture
def stored(db, post):
    with Discoverer(db=db) as discoverer:
        discoverer.feed([post(text, day) for day, text in enumerate([*ABOUT, *NOT_ABOUT, *DOUBTFUL], 1)])
    with KnowledgeBase.open(db) as kb:
        kb.add([MAC])
        yield kb


def about(kb, name="マック"):
    return {post.text for post, _ in kb.judged_posts(name)}


def test_the_description_alone_keeps_the_thing_and_its_products(stored):
    assert about(stored) - {*DOUBTFUL} == {*ABOUT}
    assert stored.entry("マック").count == len(about(stored))
    assert [entry.about for entry in stored.entries(Filter(watched=True))] == [MAC.about]


@pytest.mark.parametrize(
    ("addition", "kept", "dropped"),
    [
        (
            Addition("LINE", "product", variants=("ライン",), about="メッセージアプリ"),
            "あとでラインでメッセージ送るね",
            "コマンドライン引数を読む",
        ),
        (Addition("ゼニラン", "product", about=""), "ゼニランよかった", "ゼニがない"),
        (
            Addition("ライオン", "corporation", about="洗剤や歯磨きのメーカー"),
            "ライオンが新しい洗剤を発売",
            "動物園でライオンが吠えていた",
        ),
        (
            Addition("マクドナルド", "corporation", about=""),
            "マクドナルドなう",
            "@マクドナルド https://example.com/mcdonalds",
        ),
    ],
)
def test_other_senses_longer_words_and_addresses_are_not_it(kb, addition, kept, dropped):
    (entry,) = kb.add([addition])
    assert [bool(uses) for uses in kb.judge(entry).uses([kept, dropped])] == [True, False]


@pytest.mark.parametrize("answer", [True, False])
def test_an_example_settles_its_own_post_and_like_ones_until_it_is_undone(stored, answer):
    before = about(stored)
    stored.teach("マック", [(DOUBTFUL[0], not answer)])
    stored.teach("マック", [(f" {DOUBTFUL[0]}\n", answer), ("ゾルマックはいいぞ", answer), ("ゾルマック買う", answer)])
    assert about(stored) & {*DOUBTFUL[:2]} == ({*DOUBTFUL[:2]} if answer else set())
    assert stored.entry("マック").count == len(about(stored))
    assert DOUBTFUL[0] not in [post.text for post, _ in stored.questions("マック", 20)]
    stored.undo()
    assert (DOUBTFUL[0] in about(stored)) is not answer
    stored.undo()
    assert (about(stored), stored.entry("マック").count, stored.subject("マック").examples) == (before, len(before), ())


def test_an_excluded_string_is_never_it(stored):
    stored.add([Addition("マクドナルド", "corporation", excluded=("マックシェイク", "マックのチーズ"))])
    assert about(stored) - {*DOUBTFUL} == {*ABOUT[:2]}
    assert stored.entry("マック").count == len(about(stored))


def test_taught_text_is_erased_with_its_post(stored, db, post, on_disk):
    with Discoverer(db=db) as discoverer:
        discoverer.feed([post("マックで内緒の話をした", id="gone"), post("マックでポルミナと会った")])
    stored.add([Addition("ポルミナ", "person")])
    stored.teach("マック", [("マックで内緒の話をした", True), ("ポルミナのマックが壊れた", False), (ABOUT[1], True)])
    stored.commit(Checkpoint(deleted_posts=["gone"]))
    stored.forget(["ポルミナ"])
    assert stored.subject("マック").examples == ((ABOUT[1], True),)
    assert not any(word.encode() in on_disk(db) for word in ("内緒の話", "ポルミナ"))


def test_a_judgement_outlives_the_text(db, post):
    with KnowledgeBase.open(db, create=True) as kb:
        kb.add([MAC])
        kb.teach("マック", [("マックが新商品を発表した", False)])
        with Discoverer(db=db, keep="1d") as discoverer:
            discoverer.feed([post("マックが新商品を発表した"), post(ABOUT[1], 2), post("晴れた", 20)])
        kb.teach("マック", [(ABOUT[2], True)])
        kb.recount()
        assert kb.entry("マック").count == 1


EDITS = [
    lambda kb, text: kb.add([MAC]),
    lambda kb, text: kb.add([Addition("ゾルマック", "product")]),
    lambda kb, text: kb.watch("マック", "アップルのパソコン", category="product"),
    lambda kb, text: kb.unwatch("マック"),
    lambda kb, text: kb.teach("マック", [(text, True)]),
    lambda kb, text: kb.teach("マック", [(text, False)]),
    lambda kb, text: kb.merge(["ゾルマック"], into="マック"),
    lambda kb, text: kb.merge(["マック"], into="ゾルマック"),
    lambda kb, text: kb.decide_aliases("マック", ["マックシェイク"], accepted=False),
    lambda kb, text: kb.undo(),
]


@pytest.mark.parametrize("seed", range(6))
def test_counts_follow_the_judgement_through_any_posts_and_edits(db, tmp_path, post, monkeypatch, seed):
    if seed % 2:  # As in a large file.
        monkeypatch.setattr(sieve, "_POSTS_QUICKLY_READ", 0)
        monkeypatch.setattr(sieve, "PAGE_POSTS", 4)
    chance, texts, read = random.Random(seed), [*ABOUT, *NOT_ABOUT, *DOUBTFUL], {}
    with KnowledgeBase.open(db, create=True) as kb, Discoverer(db=db) as discoverer:
        kb.add([MAC])
        for _ in range(14):
            posts = [post(chance.choice(texts), chance.randrange(1, 9)) for _ in range(4)]
            discoverer.feed(posts)
            read |= {(one.time, one.text): one for one in posts}
            with suppress(HatsumimiError):
                chance.choice(EDITS)(kb, chance.choice(texts))
            for entry in kb.entries(Filter(watched=True)):
                uses = kb.judge(entry.id).uses([text for _, text in read])
                days = Counter(day_of(time) for (time, _), some in zip(read, uses, strict=True) if some)
                assert {count.day: count.count for count in kb.days([entry.id])[entry.id]} == days
        for entry in kb.entries(Filter(watched=True)):
            kb.unwatch(entry.id)
        with KnowledgeBase.open(tmp_path / "plain.db", create=True) as plain, Discoverer(db=plain.path) as again:
            again.feed(read.values())
            for entry in kb.entries():
                (twin,) = plain.add([Addition(entry.name, entry.category, variants=tuple(entry.variants))])
                assert entry.count == plain.entry(twin).count


def test_entity_follows_the_judgement(stored, db):
    texts = [*ABOUT, *NOT_ABOUT, *DOUBTFUL]
    stored.teach("マック", [(DOUBTFUL[2], False)])
    model = hatsumimi.load(db=db)
    tagged = dict(zip(texts, model.tag_many(texts), strict=True))
    assert {text for text, found in tagged.items() if any(one.entity == MAC.name for one in found)} == about(stored)
    assert all(one.end <= other.start for found in tagged.values() for one, other in pairwise(found))
    assert [model.classify(text, "マック").entity for text in (ABOUT[1], DOUBTFUL[2])] == [MAC.name, None]


def test_the_commands_from_a_description_to_taught_answers(run, db, tmp_path):
    posts, asked = tmp_path / "posts.txt", tmp_path / "asked.csv"
    posts.write_text("\n".join([*ABOUT, *NOT_ABOUT, *DOUBTFUL]), "utf-8")
    run("kb", "add", MAC.name, "--category", "corporation", "--alias", "マック", "--about", MAC.about, "--db", db)
    assert run("watch", "マック", posts, "--db", db, "--unsure", 20, "-o", asked)[0] == 0
    rows = [*csv.DictReader(asked.read_text("utf-8-sig").splitlines())]
    assert {*DOUBTFUL} <= {row["text"] for row in rows}
    assert run("kb", "teach", "マック", asked, "--db", db)[0] == 1
    with asked.open("w", encoding="cp932", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(
            row | {"about": {DOUBTFUL[0]: "×", DOUBTFUL[1]: "FALSE", DOUBTFUL[2]: "○"}.get(row["text"], "")}
            for row in rows
        )
    assert "1 of 3 posts" in run("kb", "teach", "マック", asked, "--db", db)[2]
    run("discover", posts, "--db", db)
    for source in posts, "--stored":
        lines = run("watch", "マック", source, "--db", db, "--format", "jsonl")[1].splitlines()
        assert {json.loads(line)["text"] for line in lines} == {*ABOUT, DOUBTFUL[2]}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("text,about\nマックなう,maybe\n", ":2: `about` is 'maybe'"), ("text,about\nマックなう,\n", "no answers")],
)
def test_unclear_answers_are_refused(run, stored, db, tmp_path, rows, cause):
    (file := tmp_path / "answers.csv").write_text(rows, "utf-8")
    status, _, message = run("kb", "teach", "マック", file, "--db", db)
    assert (status, cause in message) == (1, True)


def test_json_answers_are_booleans(run, stored, db, tmp_path):
    rows = [
        {"text": DOUBTFUL[0], "about": True},
        {"text": DOUBTFUL[1], "about": False},
        {"text": "晴れ", "about": False},
    ]
    (file := tmp_path / "answers.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert "1 of them hold none of its spellings" in run("kb", "teach", "マック", file, "--db", db)[2]
    assert dict(stored.subject("マック").examples) == {row["text"]: row["about"] for row in rows}


def test_any_string_can_be_rejected_so_that_it_is_not_tagged(run, kb, db):
    def names():
        return [mention.name for mention in hatsumimi.load(db=db).tag("東京と大阪へ行った")]

    assert run("kb", "reject", "東京", "--db", db)[0] == 0
    assert names() == ["大阪"]
    kb.undo()
    assert (names(), kb.count()) == (["東京", "大阪"], 0)
