"""Text leaves the file when it is forgotten, withdrawn or old, and the counts stay."""

import random
from datetime import timedelta

import pytest

import hatsumimi
from hatsumimi import HatsumimiError, KnowledgeBase
from hatsumimi.kb import Addition, Checkpoint, Keep


def test_forgetting_leaves_no_byte_of_the_posts_or_their_authors(db, post, run, on_disk):
    posts = [
        post("霧ヶ瀬透真四段が初勝利。ないしょの一", 1, "author-one"),
        post("将棋の霧ヶ瀬透真さんが新アプリ『ゼニログ』を発表。ないしょの二", 9, "author-two"),
        post("決勝には霧ヶ瀬透真四段が進んだ。ないしょの三", 20, "author-three"),
        post("ゼニログ落ちた", 21, "somebody"),
    ]
    assert len(list(hatsumimi.discover(posts, db=db))) == 2
    with KnowledgeBase.open(db) as kb:
        assert run("kb", "forget", "霧ヶ瀬透真", "--db", db)[0] == 0
        assert [word for word in ("霧ヶ瀬", "ないしょ", "author-", "somebody") if word.encode() in on_disk(db)] == [
            "somebody"
        ]
        other = kb.entry("ゼニログ")
        assert (other.count, [post.text for post in kb.evidence([other.id])[other.id]]) == (2, ["ゼニログ落ちた"])
    assert not list(hatsumimi.discover(posts, db=db))
    assert "ないしょ".encode() not in on_disk(db)


@pytest.mark.parametrize("keep", [Keep(), Keep(bytes=150_000)])
def test_withdrawn_posts_leave_no_byte_whatever_happened_to_their_pages(db, post, on_disk, keep):
    chance, withdrawn = random.Random(0), []
    with KnowledgeBase.open(db, create=True) as kb:
        kb.keep(keep)
        kb.add([Addition("ゼニログ", "product")])
        for turn in range(30):
            numbers = range(100 * turn, 100 * turn + 100)
            texts = [f"ゼニログ<{n}>{'あ' * chance.choice([0, 9, 60, 200, 2000 * (n % 20 == 0)])}" for n in numbers]
            posts = [
                post(t, chance.uniform(1, 30), f"user{n % 500}", f"at://{n}")
                for n, t in zip(numbers, texts, strict=True)
            ]
            gone, author = chance.sample(range(numbers.stop), 20), chance.randrange(500)
            kb.commit(
                Checkpoint(posts=posts, deleted_posts=[f"at://{n}" for n in gone], deleted_authors=[f"user{author}"])
            )
            withdrawn += [*gone, *range(author, numbers.stop, 500)]
        assert kb.entry("ゼニログ").count == 3000
        assert len(kb.evidence([1])[1]) == 10
        while_open = on_disk(db)
    data = while_open if keep == Keep() else on_disk(db)
    assert sum(f"<{n}>".encode() in data for n in range(3000)) > 100
    assert [n for n in withdrawn if f"<{n}>".encode() in data] == []


def test_counts_and_evidence_outlive_the_text(db, post, on_disk):
    posts = [post(f"東京でゼニログの<{day}>日目", day) for day in range(1, 61)]
    with KnowledgeBase.open(db, create=True) as kb:
        kb.add([Addition("ゼニログ", "product")])
    list(hatsumimi.discover(posts[:30], db=db, keep="7d"))
    list(hatsumimi.discover(posts, db=db))
    assert [day for day in range(1, 61) if f"<{day}>".encode() in on_disk(db)] == [1, 2, 3, 4, 5, *range(53, 61)]
    with KnowledgeBase.open(db) as kb:
        kb.recount()
        assert (kb.entry("ゼニログ").count, len(kb.days([1])[1]), len(kb.evidence([1])[1])) == (60, 60, 10)
        (tokyo,) = kb.add([Addition("東京", "gpe")])
        assert (kb.entry(tokyo).count, kb.entry(tokyo).first_seen) == (60, posts[0].time)
        assert kb.merge([tokyo], into="ゼニログ").count == 60


def test_past_the_limit_a_post_costs_only_its_key(db, post):
    sizes = []
    for turn in range(4):
        with KnowledgeBase.open(db, create=True) as kb:
            kb.keep(Keep(bytes=100_000))
            kb.add([Addition("ゼニログ", "product")])
            numbers = range(3000 * turn, 3000 * turn + 3000)
            kb.commit(Checkpoint(posts=[post(f"ゼニログ{'あ' * 50}{n}", n / 500) for n in numbers]))
            assert kb.entry("ゼニログ").count == numbers.stop
        sizes.append(db.stat().st_size)
    assert (sizes[3] - sizes[1]) / 6000 < 20


def test_a_keep_that_is_unclear_or_has_no_file_is_refused(db):
    with pytest.raises(HatsumimiError, match="a size"):
        hatsumimi.Discoverer(db=db, keep="a month")
    with pytest.raises(HatsumimiError, match="give --db"):
        hatsumimi.Discoverer(keep=timedelta(7))
    assert not db.exists()
