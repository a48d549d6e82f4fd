"""What every source must do. A new source gets an entry in `channel`."""

import csv
import gzip
import io
import json
import sys
from datetime import datetime, timedelta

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


def test_nothing_comes_twice(run):
    again = run(12, run(12, {}, 12).positions, 0)
    assert not again.posts
    assert not again.problems


def test_only_what_was_added_comes_after_each_growth(run):
    positions = {}
    for before, after in [(0, 3), (3, 4), (4, 12)]:
        whole = run(after, positions, after - before)
        assert seen(whole.posts) == seen(POSTS[before:after])
        positions |= whole.positions
