"""Feeds and Jetstream, against servers on loopback."""

import gzip
import threading

import pytest

from hatsumimi.errors import HatsumimiError
from hatsumimi.records import Post
from hatsumimi.sources import Deletion, ReadOptions, limits, open_sources, parse_time, without_secrets
from hatsumimi.sources import feeds as feed_source

MORNING = parse_time("2026-10-01 09:00")
RSS_1 = """<?xml version="1.0" encoding="Shift_JIS"?>
<rdf:RDF xmlns="http://purl.org/rss/1.0/" xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
 xmlns:dc="http://purl.org/dc/elements/1.1/"><channel/><item rdf:about="urn:1"><title>髙橋①</title>
<description>&lt;p&gt;星環堂&amp;amp;月舟&lt;/p&gt;</description><dc:date>2026-10-01T09:00:00</dc:date></item></rdf:RDF>"""
RSS_2 = """<rss version="2.0"><channel><item><guid>urn:1</guid><title>髙橋①</title><description><![CDATA[星環堂&amp;月舟
<script>x()</script>]]></description><pubDate>Thu, 01 Oct 2026 09:00:00 JST</pubDate></item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>urn:1</id><title>髙橋①</title>
<content type="text">星環堂&amp;月舟</content><updated>2026-10-01T00:00:00Z</updated></entry></feed>"""


@pytest.mark.parametrize("data", [RSS_1.encode("cp932"), RSS_2.encode(), ATOM.encode()], ids=["1.0", "2.0", "atom"])
def test_each_kind_of_feed_served_or_saved(data, feeds, save, read):
    feeds.pages["/"] = data
    for argument in (f"{feeds.url}/", save(data)):
        (post,) = read(argument).posts
        assert (post.id, post.text, post.time) == ("urn:1", "髙橋①\n星環堂&月舟", MORNING)


def test_requests_are_conditional_and_say_who_asks(feeds, read):
    feeds.pages["/"], positions = ATOM.encode(), {}
    for _ in range(2):
        read(f"{feeds.url}/", positions=positions)
    first, second = feeds.requests
    assert first["User-Agent"].startswith("hatsumimi/")
    assert (first["If-None-Match"], second["If-None-Match"]) == (None, f'"{hash(feeds.pages["/"])}"')
    assert second["If-Modified-Since"] == "Thu, 01 Oct 2026 00:00:00 GMT"


@pytest.mark.parametrize(
    "form", ["# 朝の巡回\n{0}/a\n\n{0}/b\n", '<opml><outline xmlUrl="{0}/a"/><outline xmlUrl="{0}/b"/>']
)
def test_a_list_of_feeds_is_merged_by_time(form, feeds, save, read):
    for path, minutes in {"/a": [1, 3], "/b": [2]}.items():
        feeds.publish(path, [Post(str(n), n, MORNING.replace(minute=n)) for n in minutes])
    assert [post.text for post in read(feeds=[save(form.format(feeds.url))]).posts] == ["1", "2", "3"]


def test_a_list_holds_only_web_addresses(save, read):
    with pytest.raises(HatsumimiError, match=":1: not a URL"):
        read(feeds=[save("posts.txt\n")])


def drip(handler):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
    while not handler.server.closing.wait(0.05):
        handler.wfile.write(b" ")


def endless(handler):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
    while not handler.server.closing.is_set():
        handler.wfile.write(b" " * 65536)


def packed(handler):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Encoding: gzip\r\n\r\n" + gzip.compress(b" " * 1_000_000))


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (None, "HTTP 404"),
        (b"<html><body>moved</body></html>", "not an RSS or Atom feed"),
        (b'<!DOCTYPE rss [<!ENTITY a "' + b"a" * 999 + b'">]><rss/>', "long XML entities"),
        (lambda handler: None, "check the address"),
        (lambda handler: handler.wfile.write(b"HTTP/1.0 302 Found\r\nLocation: /bad\r\n\r\n"), "redirects"),
        (drip, "no whole answer in 0.7 seconds"),
        (endless, "over 100,000 bytes"),
        (packed, "over 100,000 bytes"),
    ],
    ids=["missing", "html", "entities", "hangs-up", "redirect-loop", "drips", "endless", "packed"],
)
def test_a_bad_feed_is_reported_and_stops_no_other(page, cause, feeds, read, monkeypatch):
    monkeypatch.setattr(limits, "FEED_SECONDS", 0.7 if page is drip else 30)
    monkeypatch.setattr(limits, "FEED_BYTES", 100_000)
    feeds.pages |= {"/bad": page, "/good": ATOM.encode()}
    whole = read(f"{feeds.url}/bad", f"{feeds.url}/good")
    assert len(whole.posts) == 1
    assert [cause in problem.message for problem in whole.problems] == [True]


def test_following_polls_again_while_another_feed_hangs(feeds, take, monkeypatch):
    monkeypatch.setattr(feed_source, "POLL_SECONDS", 0.02)
    posts = [Post(str(n), n, MORNING) for n in range(2)]
    feeds.pages["/slow"] = drip
    batches = open_sources([f"{feeds.url}/slow", f"{feeds.url}/"], ReadOptions(follow=True))[0].batches()
    for count in (1, 2):
        feeds.publish("/", posts[:count])
        whole = take(batches, 1)
        assert ([post.text for post in whole.posts], whole.problems) == ([posts[count - 1].text], [])
    batches.close()


def test_a_busy_server_is_left_alone_as_long_as_it_asks(feeds, monkeypatch):
    monkeypatch.setattr(feed_source, "POLL_SECONDS", 0.001)
    feeds.pages["/"] = lambda handler: handler.wfile.write(b"HTTP/1.0 429 Busy\r\nRetry-After: 3600\r\n\r\n")
    batches = open_sources([f"{feeds.url}/"], ReadOptions(follow=True))[0].batches()
    assert "HTTP 429" in next(batches).problems[0].message
    threading.Event().wait(0.2)
    assert len(feeds.requests) == 1
    batches.close()


@pytest.fixture(params=[1, 2], ids=["v1", "v2"])
def server(request, start_jetstream):
    return start_jetstream(request.param)


def listen(server, take, count, positions=None):
    batches = open_sources([server.url], positions=positions)[0].batches()
    whole = take(batches, count)
    batches.close()
    return whole


def test_jetstream_gives_japanese_posts_and_deletions(server, take):
    server.commit("1", {"text": "Hello", "langs": ["en"]})
    server.commit("2", {"text": "你好"})
    server.commit("3", {"text": "", "langs": ["ja"]})
    server.commit("4", {"text": "星環堂", "langs": ["en", "ja-JP"], "createdAt": "1999-01-01T00:00:00Z"})
    server.commit("4", {"text": "星環堂です", "langs": ["ja"]}, operation="update")
    server.commit("4", operation="delete")
    server.send("account", {"did": "did:plc:a", "active": False, "status": "deactivated"})
    server.send("account", {"did": "did:plc:a", "active": False, "status": "deleted"})
    server.events.append((0, "{not json"))
    server.commit("5", {"text": "言語の指定なし"})
    whole = listen(server, take, 2)
    assert [(post.text, post.time.year, post.author) for post in whole.posts] == [
        ("星環堂", 2026, "did:plc:a"),
        ("言語の指定なし", 2026, "did:plc:a"),
    ]
    assert whole.deletions == [Deletion(id=whole.posts[0].id), Deletion(author="did:plc:a")]
    assert whole.skipped == {"not Japanese": 2, "without text": 1, "edited": 1, "broken": 1}


def test_jetstream_drops_and_replays_lose_and_double_nothing(server, take):
    server.drop_after, server.rewind = 6, 2
    for key in "0123245678":
        server.commit(key, {"text": f"その{key}"})
    assert [post.text[-1] for post in listen(server, take, 9).posts] == list("012345678")
    assert ["cursor" in query for query in server.queries[:2]] == [False, True]


def test_a_gap_that_the_server_no_longer_has_is_reported(start_jetstream, take):
    server = start_jetstream(2)
    server.events.append((2**62, '{"$type":"message","payload":{"$type":"x#info","name":"OutdatedCursor"}}'))
    server.commit("2", {"text": "あと"})
    assert ["OutdatedCursor" in problem.message for problem in listen(server, take, 1).problems] == [True]


def test_a_server_whose_sequence_starts_afresh_is_read_on(start_jetstream, take):
    server = start_jetstream(2)
    for key in "123":
        server.commit(key, {"text": "まえ"})
    positions = listen(server, take, 3).positions
    server.events.clear()
    server.commit("4", {"text": "あと"}, time=MORNING.replace(hour=12))
    assert [post.text for post in listen(server, take, 1, positions).posts] == ["あと"]


def test_a_position_of_the_first_release_is_taken_up(start_jetstream, take):
    server = start_jetstream(2)
    server.commit("1", {"text": "まえ"})
    server.commit("2", {"text": "あと"})
    stored = {"sequence": 1, "microseconds": server.events[0][0] + 1, "recent": []}
    positions = {without_secrets(f"jetstream:{server.url}"): stored}
    assert [post.text for post in listen(server, take, 1, positions).posts] == ["あと"]


def test_old_posts_that_come_again_after_a_sync_are_skipped(start_jetstream, take, save, read):
    server = start_jetstream(2)
    server.commit("3k2a4bcdefg22", {"text": "鍵が2023年のもの", "createdAt": "2023-07-01T00:00:00Z"})
    server.commit("1", {"text": "いま", "createdAt": "2026-10-01T00:00:00Z"})
    server.send("sync", {"did": "did:plc:a"})
    server.commit("2", {"text": "むかし", "createdAt": "2023-05-01T00:00:00Z"})
    server.commit("3", {"text": "あと", "createdAt": "2026-10-01T00:00:05Z"})
    for whole in (listen(server, take, 2), read(save("\n".join(frame for _, frame in server.events)))):
        assert ([post.text for post in whole.posts], whole.skipped) == (["いま", "あと"], {"replayed": 2})


def rss(*items, declaration=""):
    return (
        f"{declaration}<rss version='2.0'><channel>{''.join(f'<item>{item}</item>' for item in items)}</channel></rss>"
    )


def test_only_a_guid_with_its_text_identifies_an_entry(feeds, read):
    shared = [f"<title>お知らせ{n}</title><link>https://a.example/news</link>" for n in range(3)]
    positions, found = {}, []
    for items in (shared[:1], [*shared, "<guid>1</guid><title>まえ</title>"], ["<guid>1</guid><title>あと</title>"]):
        feeds.pages["/"] = rss(*items).encode()
        posts = read(f"{feeds.url}/", positions=positions).posts
        assert len({post.id for post in posts}) == len(posts)
        found += posts
    assert sorted(post.text for post in found) == ["あと", "お知らせ0", "お知らせ1", "お知らせ2", "まえ"]
    assert {post.time for post in found} == {None}


NEWS = "①新アプリ『ゼニログ』を髙橋㈱が発表"


def in_euc_jp(text):
    """With Windows' characters where browsers read them."""
    extra = {"①": b"\xad\xa1", "㈱": b"\xad\xea", "髙": b"\xfc\xe2"}
    return b"".join(extra.get(letter) or letter.encode("euc_jp") for letter in text)


@pytest.mark.parametrize(
    ("real", "declared", "charset"),
    [
        ("euc", "EUC-JP", None),
        ("euc", None, "euc-jp"),
        ("euc", None, None),
        ("utf-8", "Shift_JIS", "utf-8"),
        ("utf-8", "Shift_JIS", None),
        ("cp932", "Windows-31J", None),
        ("cp932", "x-sjis", None),
        ("cp932", "Shift_JIS", "utf-8"),
        ("cp932", "Shift_JIS", "ISO-8859-1"),
        ("utf-8", "unheard-of", "none"),
    ],
)
def test_a_feed_is_decoded_by_the_first_label_that_fits(real, declared, charset, feeds, read):
    text = rss(f"<title>{NEWS}</title>", declaration=f"<?xml version='1.0' encoding='{declared}'?>" * bool(declared))
    head = f"HTTP/1.0 200 OK\r\nContent-Type: text/xml{f'; charset={charset}' * bool(charset)}\r\n\r\n".encode()
    feeds.pages["/"] = lambda it: it.wfile.write(head + (in_euc_jp(text) if real == "euc" else text.encode(real)))
    assert [post.text for post in read(f"{feeds.url}/").posts] == [NEWS]


@pytest.mark.parametrize("cut", [18, 30, 41])
def test_a_feed_that_is_cut_off_is_reported_and_gives_its_whole_entries(cut, feeds, read):
    feeds.pages["/"], positions = rss("<title>一つ目</title>", "<title>二つ目の記事</title>").encode()[:-cut], {}
    whole = read(f"{feeds.url}/", positions=positions)
    assert [post.text for post in whole.posts] == ["一つ目"]
    assert "cut off" in whole.problems[0].message
    assert read(f"{feeds.url}/", positions=positions).problems


@pytest.mark.parametrize(("zone", "time"), [("Asia/Tokyo", MORNING), ("+900", MORNING), ("Europe/Paris", None)])
def test_an_entry_has_the_right_time_or_none(zone, time, save, read):
    (post,) = read(save(rss(f"<title>a</title><pubDate>Thu, 01 Oct 2026 09:00:00 {zone}</pubDate>"))).posts
    assert post.time == time
