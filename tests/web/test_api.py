import json
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from hatsumimi.cli import main
from hatsumimi.errors import HatsumimiError
from hatsumimi.export.targets import Target

LION = "ライオンは漂白剤を6月に発売した。"
TEXTS = [LION, "", "㍿星環堂がﾎﾞﾙｶﾞﾘｽを発売した。", "🎡月舟珈琲\x00と\ud800ゼニログ"]
POSTS = [
    {"id": n, "time": f"2026/5/{n} 7:00", "text": text}
    for n, text in enumerate(
        [
            "星環堂は新作ゲーム「ソラクジラ戦記」を発表した。",
            "新作「ソラクジラ戦記」の配信が始まった。",
            "今夜も『ソラクジラ戦記』で遊ぶ。",
            "ゲーム「ソラクジラ戦記」が面白い。",
        ],
        1,
    )
]


@pytest.fixture
def command(capsys, tmp_path):
    def run(*arguments, rows=None):
        if rows:
            (tmp_path / "in.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
            arguments += (tmp_path / "in.jsonl",)
        with pytest.raises(SystemExit) as end:
            main([*map(str, arguments), "--format", "jsonl"])
        assert not end.value.code
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


def test_tag_answers_as_the_command_does(api, command, db):
    assert [api.post("tag", json={"text": LION}).json()] == command("tag", "--text", LION, "--db", db)
    batch = api.post("tag/batch", content=json.dumps({"texts": [*TEXTS, {"text": LION, "id": "x"}]})).json()
    rows = [{"id": n, "text": text} for n, text in enumerate(TEXTS, 1)] + [{"id": "x", "text": LION}]
    assert batch == command("tag", "--db", db, rows=rows)


@pytest.mark.parametrize("explain", [False, True])
def test_classify_answers_as_the_command_does(api, command, db, explain):
    options = ["--db", db, "--among", "gpe,corporation", *["--explain"] * explain]
    settings = {"among": ["gpe", "corporation"], "explain": explain}
    text = "東京都から京都へ行く。"
    one = api.post("classify", json={"text": text, "name": "京都", **settings}).json()
    assert [one] == command("classify", "--text", text, "--name", "京都", *options)
    assert (one["start"], "senses" in one) == (5, explain)
    spans = [{"text": LION, "start": 0, "end": 4}, {"text": text, "start": 0, "end": 3}]
    many = api.post("classify/batch", json={"spans": spans, **settings}).json()
    assert many == command("classify", *options, rows=spans)


def test_an_entry_is_what_kb_show_gives(api, command, db):
    assert [api.get("entries/3").json()] == command("kb", "show", "月舟珈琲", "--db", db)
    page = api.get("entries", params={"search": "ﾐﾅﾓ1", "sort": "score", "limit": 2, "offset": 1}).json()
    assert (page["total"], [entry["name"] for entry in page["entries"]]) == (31, ["ミナモ10号", "ミナモ11号"])


def test_exports_are_the_commands_files(api, db, tmp_path):
    api.post("entries/5/merge", json={"into": 1})
    for target in Target:
        with pytest.raises(SystemExit):
            main(["export", target, "--db", str(db), "--min-score", "0.93", "-o", str(tmp_path / target)])
        assert api.get(f"export/{target}?min_score=0.93").content == (tmp_path / target).read_bytes()
    assert api.get("export/mecab?status=accepted").status_code == 404
    assert api.get("export/mecab/preview?status=accepted").json()["lines"] == 0


def test_submitted_posts_give_the_commands_reports(api, command, kb):
    reports = [report for post in POSTS for report in api.post("discover", json={"posts": [post]}).json()]
    assert reports == command("discover", rows=POSTS)
    assert kb.entry("ソラクジラ戦記").count == len(POSTS)


def test_a_retried_request_gets_the_same_names_and_counts_once(api):
    first, again = (api.post("discover", json={"posts": POSTS}).json() for _ in range(2))
    assert first == again != []
    assert api.get("entries?search=ソラクジラ").json()["entries"][0]["count"] == len(POSTS)
    assert api.post("discover", json={"posts": [*POSTS, {"text": "晴れた"}]}).json() == []


def test_reports_and_entries_are_chosen_by_novelty(api):
    assert api.post("discover", json={"posts": POSTS, "novelty": "established"}).json() == []
    assert api.get("entries?search=ソラクジラ&novelty=emerging").json()["total"] == 1
    assert [entry["name"] for entry in api.get("entries?novelty=established").json()["entries"]] == ["月舟珈琲"]
    assert api.get("entries").json()["total"] - api.get("entries?names_only=true").json()["total"] == 1
    assert api.get("entries?novelty=new").status_code == 422


def test_posts_without_ids_get_distinct_ones_and_private_posts_are_not_read(api):
    for text, visibility in ("が出た", None), ("は内緒", "direct"), ("を入れた", "public"):
        api.post(
            "discover", json={"posts": [{"text": f"新アプリ『ポルミナ』{text}。発表した", "visibility": visibility}]}
        )
    evidence = api.get("entries?search=ポルミナ").json()["entries"][0]["evidence"]
    assert (len(evidence), len({post["id"] for post in evidence})) == (2, 2)


def test_submitting_waits_for_no_discover_and_leaves_the_lock_free(api, kb):
    with kb.discovery_lock():
        refused = api.post("discover", json={"posts": POSTS})
        assert (refused.status_code, "another `discover`" in refused.json()["detail"]) == (409, True)
        assert api.patch("entries/1", json={"status": "accepted"}).status_code == 200
    assert api.post("discover", json={"posts": POSTS}).status_code == 200
    for _ in range(100):
        try:
            with kb.discovery_lock():
                return
        except HatsumimiError:
            time.sleep(0.1)
    pytest.fail("the server kept the lock")


def test_edits_reach_the_tagger_at_once_and_can_be_undone(api):
    def names():
        return [m["name"] for m in api.post("tag", json={"text": "新曲「眠れない夜に」を聴く"}).json()["mentions"]]

    before = names()
    added = api.post("entries", json={"name": "新曲「眠れない夜に」", "category": "artwork", "reading": "しんきょく"})
    assert (added.status_code, added.json()["reading"]) == (201, "シンキョク")
    assert names() == ["新曲「眠れない夜に」"] != before
    assert api.post("undo").json()["action"] == "add"
    assert names() == before
    assert api.post("undo").json() == {"action": None, "entries": []}
    assert [api.delete("entries/1").status_code, api.get("entries/1").status_code] == [204, 404]


def test_trends_default_to_the_latest_week(api):
    week = api.get("trends").json()
    assert (week["first"], week["last"], week["trends"][0]["entry"]["name"]) == ("2026-04-24", "2026-04-30", "ゼニログ")
    assert api.get("trends?first=0001-01-01&last=9999-12-31").status_code == 200


@pytest.mark.parametrize(
    "call, body, field",
    [
        ("POST tag", {}, "text"),
        ("POST tag", {"text": 1}, "text"),
        ("POST tag", [], "body"),
        ("POST tag/batch", {"texts": ["a", {"id": 1}]}, "texts[1].text"),
        ("POST tag/batch", {"texts": [""] * 10_001}, "texts"),
        ("POST classify", {"text": LION}, "name"),
        ("POST classify", {"text": LION, "name": "トラ"}, "name"),
        ("POST classify", {"text": LION, "start": 0, "end": 99}, "end"),
        ("POST classify", {"text": LION, "name": "ライオン", "among": ["cat"]}, "among"),
        ("POST classify/batch", {"spans": [{"text": LION, "start": -1, "end": 2}]}, "spans[0].start"),
        ("POST discover", {"posts": [{"text": "a"}, {"text": "b", "time": "soon"}]}, "posts[1].time"),
        ("POST discover", {"posts": [{"text": "a", "time": "2962-01-01"}]}, "posts[0].time"),
        ("POST entries", {"name": "\ud800", "category": "product"}, "name"),
        ("POST entries", {"name": "星環堂", "category": "shop"}, "category"),
        ("PATCH entries/1", {"reading": "zeni"}, "reading"),
        ("PATCH entries/1", {"name": "Zenilog"}, "name"),
        ("PATCH entries/1", {"status": "good"}, "status"),
        ("PATCH entries/1", {"state": "accepted"}, "state"),
        ("PATCH entries/1", {"\ud800": "accepted"}, "body"),
        ("POST entries/1/merge", {"into": 1}, "into"),
        ("GET entries?until=0", None, "until"),
        ("GET entries?limit=0", None, "limit"),
        ("GET entries?category=shop", None, "category"),
        ("GET trends?first=2026-05-02&last=2026-05-01", None, "first"),
        ("GET export/word", None, "target"),
        ("GET export/csv?status=rejected", None, "status"),
    ],
)
def test_an_invalid_request_names_its_field(unchanged_api, call, body, field):
    response = unchanged_api.request(*call.split(), content=None if body is None else json.dumps(body))
    assert (response.status_code // 100, response.json()["field"]) == (4, field)
    assert response.json()["detail"].startswith(field)


def test_a_lost_file_is_the_servers_fault(api, db):
    assert api.get("health").json()["status"] == "ok"
    db.unlink()
    assert api.get("health").status_code == api.get("entries").status_code == 503


def test_requests_at_once_get_the_answers_of_requests_in_turn(api):
    calls = [partial(api.get, f"export/{target}") for target in ("mecab", "kuromoji", "sudachi")]
    calls += [partial(api.post, "tag/batch", json={"texts": [post["text"]] * 200}) for post in POSTS]
    with ThreadPoolExecutor(8) as pool:
        at_once = list(pool.map(lambda call: call().content, calls * 3))
    assert at_once == [call().content for call in calls] * 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_body_as_windows_saves_it(unchanged_api, encoding):
    saved = json.dumps({"text": LION}, ensure_ascii=False).encode(encoding)
    assert unchanged_api.post("tag", content=saved).json() == unchanged_api.post("tag", json={"text": LION}).json()


@pytest.mark.parametrize("time", [None, "1001-01-01", "2025-12-31T23:59-23:59", 1.7e12])
def test_awkward_posts_are_stored_and_shown(api, time):
    odd = "\ud800\x00"
    posts = [{"text": post["text"] + odd, "id": odd, "author": odd + post["text"], "url": odd} for post in POSTS]
    body = json.dumps({"posts": [{"text": ""}, *(post | {"time": time} for post in posts)]})
    assert "ソラクジラ戦記" in [report["name"] for report in api.post("discover", content=body).json()]
    assert api.get("entries?search=ソラクジラ").json()["entries"][0]["count"] == len(POSTS)
    assert api.get("trends").status_code == 200
