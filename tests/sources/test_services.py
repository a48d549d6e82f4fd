"""Saved posts of X, Mastodon, Misskey and Bluesky."""

import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hatsumimi.errors import HatsumimiError
from hatsumimi.serialise import json_lines
from hatsumimi.sources import parse_time

WHEN = "2026-10-01T00:00:00.000Z"
X_WHEN = "Thu Oct 01 00:00:00 +0000 2026"
TEXT = "星環堂&月舟 https://a.example/b"
ESCAPED = TEXT.replace("&", "&amp;")
HTML = (
    '<p class="quote-inline">RE: <a href="x"><span>引用</span></a></p><p>星環堂&amp;月舟 <a href="https://a.example/b">'
    '<span class="invisible">https://</span><span>a.example/b</span></a></p>'
)
PUBLIC = "https://www.w3.org/ns/activitystreams#Public"
VIEW = {"uri": "at://did:plc:a/app.bsky.feed.post/3k", "record": {"text": TEXT}, "indexedAt": WHEN}
EVENT = {"did": "did:plc:a", "kind": "commit", "time_us": 1790812800000000}
COMMIT = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": "3k", "record": {"text": TEXT}}

# A post and a repost in each shape.
SHAPES = {
    "x-1.1": [
        {"id_str": "1", "created_at": X_WHEN, "text": "星環…", "extended_tweet": {"full_text": ESCAPED}},
        {"id_str": "2", "created_at": X_WHEN, "text": "星", "retweeted_status": {"text": "星"}},
    ],
    "x-2": [
        {"data": [{"id": "1", "created_at": WHEN, "text": "星…", "note_post": {"text": ESCAPED}}], "meta": {}},
        {"meta": {"result_count": 0}},
        {"data": {"id": "2", "text": "星", "referenced_tweets": [{"type": "retweeted", "id": "1"}]}},
    ],
    "x-2-bare": [{"data": [{"id": "1", "created_at": WHEN, "text": ESCAPED}, {"id": "2", "text": "RT @a: 星"}]}],
    "x-archive": [
        {"tweet": {"id_str": "1", "created_at": X_WHEN, "full_text": ESCAPED}},
        {"tweet": {"id_str": "2", "created_at": X_WHEN, "full_text": "RT @a: 星"}},
    ],
    "mastodon": [
        {"id": "1", "uri": "https://m.example/1", "created_at": WHEN, "content": HTML, "reblog": None},
        {"id": "2", "uri": "https://m.example/2", "created_at": WHEN, "content": "", "reblog": {"content": HTML}},
    ],
    "x-notes": [
        {"noteTweet": {"noteTweetId": "9", "createdAt": WHEN, "core": {"text": TEXT, "urls": []}}},
        {"tweet": {"id_str": "2", "created_at": X_WHEN, "full_text": "RT @a: 星"}},
    ],
    "outbox": [{"type": "OrderedCollection", "totalItems": 2, "orderedItems": [
        {"type": "Create", "actor": "a", "published": WHEN, "to": [PUBLIC], "object": {
            "id": "https://m.example/1", "type": "Note", "summary": None, "published": WHEN, "attributedTo": "a",
            "to": ["a/followers"], "cc": [PUBLIC], "content": HTML}},
        {"type": "Announce", "actor": "a", "published": WHEN, "to": [PUBLIC], "object": "https://m.example/0"},
    ]}],
    "misskey": [
        {"id": "a", "createdAt": WHEN, "cw": None, "text": "$[x2 $[spin.y 星環堂]]&<b>[月舟](https://c.example)</b> "
         "https://a.example/b :wai:", "renoteId": "z"},
        {"id": "b", "createdAt": WHEN, "text": None, "cw": None, "renoteId": "a"},
    ],
    "bluesky": [{"feed": [{"post": VIEW}, {"post": VIEW, "reason": {"$type": "app.bsky.feed.defs#reasonRepost"}}]}],
    "jetstream": [EVENT | {"commit": COMMIT}, EVENT | {"commit": COMMIT | {"collection": "app.bsky.feed.repost"}}],
}  # fmt: skip


@pytest.mark.parametrize("as_array", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_markup_goes_and_reposts_are_counted(shape, as_array, save, read):
    whole = read(save(json.dumps(SHAPES[shape]) if as_array else "\n".join(map(json.dumps, SHAPES[shape]))))
    assert [(post.text, post.time) for post in whole.posts] == [(TEXT, parse_time(WHEN))]
    assert whole.skipped == {"repost": 1}


def test_an_unpacked_archive_of_x_is_read_as_a_folder(save, read):
    save(f"window.YTD.tweets.part0 = {json.dumps(SHAPES['x-archive'][1:])}", "data/tweets.js")
    save('window.YTD.account.part0 = [{"account": {"email": "a@a.example"}}]', "data/account.js")
    path = save(f"window.YTD.note_tweet.part0 = {json.dumps(SHAPES['x-notes'][:1], indent=2)}", "data/note-tweet.js")
    whole = read(path.parent)
    assert [(post.id, post.text, post.time) for post in whole.posts] == [("9", TEXT, parse_time(WHEN))]
    assert whole.skipped == {"repost": 1, "media or code": 1}


def test_a_plain_record_is_never_unescaped(save, read):
    assert read(save(json.dumps({"id": "1", "text": ESCAPED}))).posts[0].text == ESCAPED


def test_a_saved_post_among_plain_records_is_still_recognised(save, read):
    whole = read(save("\n".join(map(json.dumps, [{"text": "あ"}, *SHAPES["x-1.1"]]))))
    assert [post.text for post in whole.posts] == ["あ", TEXT]


def test_brackets_and_clock_times_are_not_misskey_markup(save, read):
    note = {"id": "a", "createdAt": WHEN, "cw": "注意", "text": "$[x2 [速報]] 12:30:45 に開店"}
    assert read(save(json.dumps(note))).posts[0].text == "注意\n[速報] 12:30:45 に開店"


ODD_VALUES = st.sampled_from([None, True, 0, -1, 10**30, 1e400, "", " ", "\ud800", [], [None], [[]], {}, {"a": {}}])


def damaged(value):
    """The value with some of its parts swapped for values of other types."""
    if isinstance(value, dict):
        intact = st.fixed_dictionaries({key: damaged(part) for key, part in value.items()})
    else:
        intact = st.tuples(*map(damaged, value)) if isinstance(value, list) else st.just(value)
    return st.integers(0, 5).flatmap(lambda roll: ODD_VALUES if roll == 5 else intact)


@settings(derandomize=True, max_examples=200, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.one_of(*map(damaged, [*SHAPES.values(), [{"id": 1, "text": TEXT, "time": WHEN, "author": "a"}]])))
def test_a_damaged_record_gives_a_sound_post_or_a_message(save, read, records):
    path = save("\n".join(map(json.dumps, records if isinstance(records, tuple) else [records])), "posts.jsonl")
    with suppress(HatsumimiError):
        posts = read(path, positions={}).posts
        assert all(isinstance(post.text, str) and (not post.time or post.time.tzinfo) for post in posts)
        assert json_lines(posts).count(b"\n") == len(posts)
