"""What every source must do. A new source gets an entry in `channel`."""

import csv
import gzip
import io
import json
import sys
from datetime import UTC, datetime, timedelta

import pytest

from hatsumimi.records import Post
from hatsumimi.sources import ReadOptions, open_sources

START = datetime.fromisoformat("2026-10-01T07:00:00+09:00")
POSTS = [Post(f'新店「月舟珈琲」の{n}号店, "開業"', str(n), START + timedelta(minutes=n)) for n in range(12)]


def jsonl(posts):
    return "".join(json.dumps({"time": post.time.isoformat(), "text": post.text}) + "\n" for post in posts).encode()


def excel_csv(posts):
    buffer = io.StringIO()
    csv.writer(buffer).writerows([("日時", "本文"), *((f"{post.time:%Y/%m/%d %H:%M}", post.text) for post in posts)])
    return buffer.getvalue().encode("cp932")


def x_archive(posts):
    tweets = [
        {"tweet": {"id_str": post.id, "full_text": post.text, "created_at": f"{post.time:%a %b %d %H:%M:%S %z %Y}"}}
        for post in reversed(posts)
    ]
    return f"window.YTD.tweets.part0 = {json.dumps(tweets, indent=2)}".encode()


FILES = {
    "posts.jsonl": jsonl,
    "posts.jsonl.gz": lambda posts: gzip.compress(jsonl(posts)),
    "posts.csv": excel_csv,
    "newest-first.csv": lambda posts: excel_csv(posts[::-1]),
    "tweets.js": x_archive,
}


@pytest.fixture(params=[*FILES, "followed", "pipe", "feed", "jetstream-1", "jetstream-2"])
def channel(request, save, monkeypatch):
    """Makes the source hold the first so many posts, and opens it."""
    kind = request.param
    if kind.startswith("jetstream"):
        server = request.getfixturevalue("start_jetstream")(int(kind[-1]))

    def publish(posts):
        if kind == "pipe":
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(jsonl(posts))))
            return "-"
        if kind == "feed":
            feeds = request.getfixturevalue("feeds")
            feeds.publish("/feed", posts)
            return f"{feeds.url}/feed"
        if kind.startswith("jetstream"):
            for post in posts[len(server.events) :]:
                server.commit(post.id, {"text": post.text, "langs": ["ja"]}, time=post.time)
            return server.url
        return save(FILES.get(kind, jsonl)(posts), kind)

    def open_source(count, positions):
        options = ReadOptions(chronological=True, follow=kind == "followed")
        (source,) = open_sources([publish(POSTS[:count])], options, json.loads(json.dumps(positions)))
        return source

    return open_source


@pytest.fixture
def run(channel, take):
    def run(count, positions, expected):
        source = channel(count, positions)
        batches = source.batches()
        whole = take(batches, expected if source.live else sys.maxsize)
        batches.close()
        return whole

    return run


def seen(posts):
    return [(post.text, post.time) for post in posts]


def test_posts_come_in_time_order_with_distinct_ids(run):
    whole = run(12, {}, 12)
    assert seen(whole.posts) == seen(POSTS)
    assert len({post.id for post in whole.posts} - {None}) == 12
    assert not whole.problems


def test_a_later_run_gives_what_was_added_and_old_posts_only_as_they_were(run, request):
    keeps_its_place = request.node.callspec.id.startswith(("feed", "jetstream"))
    positions = {}
    for before, after in [(0, 3), (3, 4), (4, 12)]:
        expected = POSTS[before * keeps_its_place : after]
        whole = run(after, positions, len(expected))
        assert seen(whole.posts) == seen(expected)
        positions |= whole.positions
    assert "月舟" not in json.dumps(positions, ensure_ascii=False)


@pytest.mark.parametrize("wrong", [datetime.now(UTC) + timedelta(days=8), datetime(1970, 1, 1, 9, tzinfo=UTC)])
def test_a_time_far_ahead_or_at_the_epoch_is_broken_and_moves_nothing(run, wrong, monkeypatch):
    posts = [*POSTS[:2], Post("未来の投稿", "x", wrong), POSTS[2]]
    monkeypatch.setitem(globals(), "POSTS", posts)
    whole = run(4, {}, 3)
    assert seen(whole.posts) == seen([*posts[:2], posts[3]])
    assert whole.skipped["broken"] == len(whole.problems) == 1
