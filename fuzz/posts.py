"""Fuzz the post and list readers: any input gives posts or a HatsumimiError.

pip install atheris
python fuzz/posts.py -max_total_time=600 -max_len=4096 -timeout=5
"""

import io
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["hatsumimi"]):
    from hatsumimi.errors import HatsumimiError
    from hatsumimi.serialise import csv_lines, json_lines
    from hatsumimi.sources import ReadOptions, by_time, feed_entries, open_sources, read_names, read_table  # noqa: F401

SEEDS = [
    '{"id":1,"time":"2026-04-01T07:00:00+09:00","author":"a","text":"星環堂\\ud800","start":0,"end":3,"name":"星"}\n'
    * 2,
    '題\n日時;本文;name\n2026/4/2 午後7:00;"星""環\n堂";星\n令和8年4月1日(水) 7時5分;月舟;月\n1775000000;a;a\n',
    'date\ttime\ttext\n2026-04-01\t7:00 PM JST\t"a" b\n',
    "window.YTD.tweets.part0 = "
    '[{"tweet":{"id_str":"1","full_text":"a&amp;","created_at":"Thu Oct 01 00:00:00 +0000 2026"}}]',
    '{"data":[{"id":"2","text":"a","referenced_tweets":[{"type":"quoted"}],"note_tweet":{"text":"b"}}],"meta":{}}',
    '{"uri":"u","created_at":"2026-10-01T00:00:00Z","content":"<p class=quote-inline>a</p>&#26143;<br>","reblog":null}',
    '[{"id":"a","createdAt":"20261001","userId":"u","text":"$[x2 [星](https://a.example) :wai:]","renoteId":"b"}]',
    '{"did":"d","time_us":1790812800000000,"kind":"commit","commit":{"operation":"create",'
    '"collection":"app.bsky.feed.post","rkey":"3k","record":{"text":"星"}}}\n'
    '{"$type":"message","payload":{"did":"d","account":{"active":false,"status":"deleted"}}}',
    '{"feed":[{"post":{"uri":"at://d/c/k","record":{"text":"a"},"indexedAt":46113.5},"reason":{"$type":"x"}}]}',
    '<?xml version="1.0" encoding="utf-8"?><rss><channel><item><title>星</title><description>&lt;b&gt;a</description>'
    "<pubDate>Thu, 01 Oct 2026 09:00:00 JST</pubDate></item></channel></rss>",
    '<!DOCTYPE html><html><meta charset="euc-jp"><p>星<code>a</code><ruby>環<rt>かん</ruby><!-- a -->',
    '{"orderedItems":[{"type":"Create","actor":"a","object":{"attributedTo":"a","to":"as:Public","content":"<p>星"}}]}',
    '{"$type":"message","payload":{"$type":"a#sync","did":"d","time":"2026-10-01T00:00:00Z"}}\n',
    "title,description,visibility\n星,環,direct\n月,舟",
    "page_namespace\tpage_title\n0\t星_環\n",
]
OPTIONS = [ReadOptions(), ReadOptions(chronological=True), ReadOptions(spans=True), ReadOptions(text_column="題")]


def _pipe(data: bytes) -> None:
    sys.stdin = io.TextIOWrapper(io.BytesIO(data))


def read(data: bytes) -> None:
    for options in OPTIONS:
        _pipe(data)
        with suppress(HatsumimiError):
            for batch in by_time(open_sources(["-"], options, {})):
                json_lines([*batch.posts, batch.positions])
                csv_lines((post.id, post.time, post.text) for post in batch.posts)
                assert all(post.time is None or post.time.tzinfo for post in batch.posts)
    for read_list in (read_names, lambda path: read_table(path, {"name": (), "category": ()})):
        _pipe(data)
        with suppress(HatsumimiError):
            read_list("-")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS):
            Path(corpus, str(number)).write_bytes(seed.encode())
        atheris.Setup([*sys.argv, corpus], read)
        atheris.Fuzz()
