"""Posts that are not public, and the keys of feeds, go nowhere."""

import json

import pytest

from hatsumimi.sources import open_sources, without_secrets

SECRET = "まだ内緒だけど、新アプリ『ゼニログ』を発表します。"
WHEN = "2026-10-01T00:00:00Z"
STATUS = {"id": "1", "uri": "https://m.example/1", "created_at": WHEN, "content": SECRET, "reblog": None}
NOTE = {"id": "a", "createdAt": WHEN, "userId": "u", "text": SECRET}
ACTIVITY = {"type": "Create", "actor": "a", "to": ["a/followers"], "cc": []}
CLOSED = [
    *(STATUS | {"visibility": visibility} for visibility in ("direct", "private", "limited")),
    *(NOTE | {"visibility": visibility} for visibility in ("specified", "followers")),
    {"orderedItems": [ACTIVITY | {"object": {"attributedTo": "a", "content": SECRET, "to": ["a/followers"]}}]},
    {"text": SECRET, "time": WHEN, "visibility": "direct"},
    {"id_str": "1", "text": SECRET, "user": {"protected": True}},
    {"data": [{"id": "1", "text": SECRET, "author_id": "7"}], "includes": {"users": [{"id": "7", "protected": True}]}},
    {"data": [{"id": "1", "text": SECRET, "event_type": "MessageCreate"}]},
    {"id": "1", "rev": "2", "text": SECRET, "sender": {"did": "did:plc:a"}, "sentAt": WHEN},
    {"id": "a", "createdAt": WHEN, "text": SECRET, "fromUserId": "u", "toUserId": "v"},
]


@pytest.mark.parametrize("options", [{}, {"text_column": "text"}, {"spans": True, "chronological": False}])
@pytest.mark.parametrize("record", CLOSED)
def test_a_post_that_is_not_public_is_skipped_and_counted(record, options, save, read):
    whole = read(save(json.dumps(record)), **options)
    assert (whole.posts, whole.skipped) == ([], {"not public": 1})


@pytest.mark.parametrize(("record", "open_ones"), [(STATUS, ["public", "unlisted"]), (NOTE, ["public", "home"])])
def test_public_posts_before_it_do_not_let_it_through(record, open_ones, save, read):
    whole = read(save("\n".join(json.dumps(record | {"visibility": it}) for it in [*open_ones, "direct"])))
    assert (len(whole.posts), whole.skipped) == (2, {"not public": 1})


@pytest.mark.parametrize(
    "content",
    [
        f"content,visibility\n{SECRET},direct\n",
        *(
            f"window.YTD.{part}.part0 = " + json.dumps([{"tweet": {"id_str": "1", "full_text": SECRET}}])
            for part in ("twitter_circle_tweet", "deleted_tweets")
        ),
    ],
)
def test_tables_and_the_closed_parts_of_an_archive(content, save, read):
    whole = read(save(content))
    assert (whole.posts, whole.skipped) == ([], {"not public": 1})


@pytest.mark.parametrize("command", [["discover"], ["tag"], ["classify", "--name", "ゼニログ"], ["grep", "ゼニログ"]])
def test_no_command_shows_it(command, save, run):
    code, out, err = run(*command, save(json.dumps(CLOSED[0])), "--format", "jsonl")
    assert (code, out) == (0, "")
    assert "1 not public" in err


@pytest.mark.parametrize("path", ["/rss?api_key=DUMMY123", "/rss?k=DUMMY123&q=AI", "/DUMMY123DUMMY123/rss"])
def test_a_feeds_key_is_sent_and_goes_nowhere_else(path, feeds, read):
    url, positions = feeds.url.replace("//", "//me:DUMMY123@") + path, {}
    failed = read(url, positions=positions)
    echo = f"<item><title>a</title><link>https://a.example{path.replace('&', '&amp;')}</link></item>"
    feeds.pages[path] = f"<rss version='2.0'><channel><item><title>b</title></item>{echo}</channel></rss>".encode()
    whole = read(url, positions=positions)
    assert (len(failed.problems), len(whole.posts)) == (1, 2)
    assert "DUMMY123" not in f"{failed} {whole}"


def test_a_mistyped_address_is_named_without_its_key(run):
    for url in ("htps://127.0.0.1/rss?key=DUMMY123", "ws://127.0.0.1:x/?key=DUMMY123"):
        code, _, err = run("tag", url)
        assert (code, "127.0.0.1" in err, "DUMMY123" in err) == (1, True, False)


def test_a_jetstream_servers_key_is_not_kept(start_jetstream, take):
    server = start_jetstream(2)
    server.commit("1", {"text": "あ"})
    batches = open_sources([f"{server.url}?token=DUMMY123"])[0].batches()
    assert "DUMMY123" not in str(take(batches, 1))
    assert server.queries[0]["token"] == ["DUMMY123"]
    batches.close()


@pytest.mark.parametrize(
    ("stored", "clean"),
    [
        ("https://a.example/rss?api_key=DUMMY123", "https://a.example/rss"),
        ("https://me:DUMMY123@a.example/rss?p=2&Token=DUMMY123#top", "https://a.example/rss?p=2#top"),
        ("https://a.example/rss?k=DUMMY123&q=AI#0123456789abcdef", "https://a.example/rss?q=AI#0123456789abcdef"),
        ("feed:https://a.example/DUMMY123DUMMY123/rss?u=DUMMY123", "feed:https://a.example/…/rss"),
        ("jetstream:wss://me:DUMMY123@a.example/s?wantedDids=a&k=DUMMY123", "jetstream:wss://a.example/s?wantedDids=a"),
    ],
)
def test_what_was_stored_loses_its_keys(stored, clean):
    assert without_secrets(stored) == without_secrets(clean) == clean


@pytest.mark.parametrize(
    "text",
    [
        *("https://a.example/news?id=5&author=a&keyword=b#top", "https://a.example/?", "https://m.example/@a/1"),
        *("at://did:plc:a/app.bsky.feed.post/3k", "a.csv:3", "key=1", ""),
    ],
)
def test_other_strings_stay(text):
    assert without_secrets(text) == text


def test_a_word_that_a_feed_searches_for_is_no_key(feeds, read):
    path, link = "/iphone-17-pro-news/rss?s=iPhone17Pro", "https://a.example/iphone-17-pro-news/1"
    feeds.pages[path] = f"<rss version='2.0'><item><title>iPhone17Pro</title><link>{link}</link></item></rss>".encode()
    assert [(post.text, post.url) for post in read(feeds.url + path).posts] == [("iPhone17Pro", link)]
