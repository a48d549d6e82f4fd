"""The knowledge base against a naive recount of the raw posts, whatever way they came and whatever people did."""

import random
from collections import Counter
from contextlib import suppress
from datetime import timedelta

import pytest

from hatsumimi import Discoverer, HatsumimiError, KnowledgeBase, Post
from hatsumimi.kb import Addition, day_of, detector_state, sieve

NAMES = ["ゼニログ", "ZeniLog", "ポルミナ", "ガルミノス", "Kumovia", "ソラクジラ"]
FRAMES = ["新アプリ『{}』を発表", "「{}」落ちた", "「{}」と「{}」を比べた", "今日は「{}」、明日は「{}」", "晴れた"]
EDITS = [
    lambda kb, one, other: kb.add([Addition(one, "product")]),
    lambda kb, one, other: kb.add([Addition(one, "product", variants=(other,))]),
    lambda kb, one, other: kb.merge([one], into=other),
    lambda kb, one, other: kb.correct(one, name=other),
    lambda kb, one, other: kb.set_status([one], "rejected"),
    lambda kb, one, other: kb.undo(),
    lambda kb, one, other: kb.undo(),
]


class Killed(BaseException):
    pass


def kill(*_):
    raise Killed


def check(kb, read, *, has_all_text):
    for entry in kb.entries():
        posts = sorted((time, text) for time, _, text in read if any(n in text for n in (entry.name, *entry.variants)))
        days = Counter(count.day for count in kb.days([entry.id])[entry.id] for _ in range(count.count))
        assert (entry.count, days) == (len(posts), Counter(day_of(time) for time, _ in posts))
        assert entry.first_seen == (posts[0][0] if posts else None)
        assert entry.trend == pytest.approx(
            sum(0.5 ** ((kb.latest_day() - d).days / 3) for d in days.elements()), abs=1e-3
        )
        if has_all_text:
            shown = posts[:5] + posts[5:][-5:]
            assert [post.time for post in kb.evidence([entry.id])[entry.id]] == [time for time, _ in shown]


@pytest.mark.parametrize("seed", range(12))
def test_any_splits_orders_overlaps_kills_and_edits(db, post, monkeypatch, seed):
    if seed % 2:  # As in a large file.
        monkeypatch.setattr(sieve, "_POSTS_QUICKLY_READ", 0)
        monkeypatch.setattr(sieve, "PAGE_POSTS", 8)
    chance, start = random.Random(seed), post("").time
    stream = [
        Post(
            chance.choice(FRAMES).format(*chance.sample(NAMES, 2)),
            time=start + timedelta(hours=7 * chance.randrange(60)),
            author=chance.choice([None, "a", "b"]),
        )
        for _ in range(120)
    ]
    # Where text expires, only a name that had its entry by then is certain of every post.
    expires, read = seed % 3 == 0, set()
    with KnowledgeBase.open(db, create=True) as kb:
        if expires:
            kb.add([Addition(name, "product") for name in NAMES])
        for _ in range(5):
            with Discoverer(db=db, keep="2d" if expires else None) as discoverer:
                for _ in range(3):
                    first = chance.randrange(len(stream))
                    part = stream[first : first + chance.randrange(40)]
                    chance.shuffle(part)
                    with monkeypatch.context() as patch, suppress(Killed):
                        if chance.random() < 0.2:  # Near the end of the commit.
                            patch.setattr(detector_state, "save", kill)
                        discoverer.feed(part)
                        read |= {(post.time, post.author or "", post.text) for post in part}
                    for edit in chance.choices([EDITS[2], EDITS[4]] if expires else EDITS, k=2):
                        with suppress(HatsumimiError):
                            edit(kb, *chance.sample(NAMES, 2))
                            if expires and chance.random() < 0.7:
                                kb.undo()
                        check(kb, read, has_all_text=not expires)
        before = kb.entries()
        kb.recount()
        assert (kb.entries(), kb.post_count()) == (before, len(read))
        assert any(entry.count > 10 for entry in before)
