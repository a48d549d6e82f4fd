"""Every post counts once and on its own day, however it arrives."""

import json
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from datetime import date

import pytest

import hatsumimi
from hatsumimi import HatsumimiError, KnowledgeBase, Post
from hatsumimi.categories import Category, default_categories
from hatsumimi.kb import Addition, Checkpoint
from hatsumimi.serialise import json_lines
from hatsumimi.tagging.folder import Manifest, write_model

ANNOUNCEMENT = "新アプリ『ゼニログ』を発表"
COMMAND = [sys.executable, "-m", "hatsumimi", "discover", "--format", "jsonl"]


def feed(db, posts, **options):
    return [report.name for report in hatsumimi.discover(posts, db=db, **options)]


def add(db, name="ゼニログ", *variants):
    with KnowledgeBase.open(db, create=True) as kb:
        kb.add([Addition(name, "product", variants=variants)])


def entry(db, name="ゼニログ"):
    with KnowledgeBase.open(db) as kb:
        return kb.entry(name)


def days(db, name="ゼニログ"):
    with KnowledgeBase.open(db) as kb:
        (counts,) = kb.days([kb.entry(name).id]).values()
    return Counter(count.day for count in counts for _ in range(count.count))


@pytest.fixture
def read(run, db, tmp_path):
    """Discovers a file of posts, or of the text given, and gives the count of ゼニログ."""

    def read(posts, name="posts.jsonl", *options, status=0):
        (tmp_path / name).write_bytes(posts.encode() if isinstance(posts, str) else json_lines(posts))
        assert run("discover", tmp_path / name, "--db", db, *options)[0] == status
        return entry(db).count

    add(db)
    return read


def test_files_that_grow_and_are_joined_each_night(read, post):
    def site(name, count):
        return [post(f"{name}のゼニログ情報その{n}", 1 + n // 10) for n in range(count)]

    assert read(site("東", 20) + site("西", 20)) == 40
    assert read(site("東", 50) + site("西", 30)) == 80


def test_a_wider_export_that_ends_in_the_same_post(read, post):
    posts = [post(f"ゼニログ{n}日目", n) for n in range(1, 21)]
    assert (read(posts[10:]), read(posts)) == (10, 20)


def test_a_newest_first_table_gains_a_row_on_the_same_day(read):
    rows = "2026-04-02,ゼニログを開いた\n2026-04-01,ゼニログを入れた\n"
    assert read(f"date,text\n{rows}", "posts.csv") == 2
    assert read(f"date,text\n2026-04-02,ゼニログを消した\n{rows}", "posts.csv") == 3


def test_a_mended_row_is_read(read):
    table = "time,text\n2026-04-01,ゼニログを入れた\n2026-04-02,{}\n2026-04-03,ゼニログを消した\n"
    assert read(table.format("ゼニログ,便利だ"), "posts.csv", status=1) == 2
    assert read(table.format('"ゼニログ,便利だ"'), "posts.csv") == 3


def test_two_files_share_only_their_first_post(read, post):
    assert read([post("ゼニログ公開"), post("ゼニログ更新", 9)], "a.jsonl") == 2
    assert read([post("ゼニログ公開"), post("ゼニログ障害", 3)], "b.jsonl") == 3


def test_a_post_is_the_same_in_another_zone_spacing_and_format(read):
    assert read('{"id": 1, "time": "2026-04-01T03:00:00.250Z", "text": "ゼニログ\\n入れた"}\n') == 1
    assert read('time,text\r\n2026-04-01 12:00:00,"ゼニログ\r\n入れた "\r\n', "posts.csv") == 1


def test_posts_without_a_time_are_known_by_author_and_text(read):
    assert read("ゼニログ落ちた\nゼニログ直った\nゼニログ落ちた\n", "a.txt") == 2
    assert read("ゼニログ最高\nゼニログ直った\n", "b.txt") == 3
    assert read([Post("ゼニログ落ちた", author="a"), Post("ゼニログ落ちた", author="b")]) == 5


def test_a_half_written_line_counts_once(db):
    add(db)
    with KnowledgeBase.open(db) as kb:
        kb.commit(Checkpoint(posts=[Post("ゼニログを入")]))
        kb.commit(Checkpoint(posts=[Post("ゼニログを入れた")], superseded=[Post("ゼニログを入")]))
        assert [post.text for post in kb.posts()] == ["ゼニログを入れた"]
    assert entry(db).count == 1


def test_each_post_before_a_late_report_is_on_its_own_day(db, post):
    posts = [post(f"{n}日もゼニログ、よし", n, "one") for n in range(1, 15)] + [post(ANNOUNCEMENT, 15)]
    (report,) = hatsumimi.discover(posts, db=db)
    assert report.detected_at.day == 15
    assert days(db) == {date(2026, 4, day): 1 for day in range(1, 16)}


def test_a_post_counts_once_whichever_spellings_it_uses(db, post):
    add(db, "ゼニログ", "ZeniLog")
    add(db, "株式会社ゼニログ")
    with KnowledgeBase.open(db) as kb:
        kb.decide_aliases("ゼニログ", ["株式会社ゼニログ"], accepted=False)
    feed(db, [post(f"株式会社ゼニログ（ZeniLog）の{n}件目", n) for n in range(1, 11)] + [post("ZeniLogを入れた")])
    with KnowledgeBase.open(db) as kb:
        assert (kb.entry("ゼニログ").count, kb.entry("株式会社ゼニログ").count) == (11, 10)
        assert kb.merge(["株式会社ゼニログ"], into="ゼニログ").count == 11


def test_a_merge_keeps_the_earlier_first_sighting(db, post):
    feed(db, [post("新アプリ『ZeniLog』を発表", 1), post(ANNOUNCEMENT, 9)])
    with KnowledgeBase.open(db) as kb:
        kb.decide_aliases(
            kb.entry("ゼニログ").id, {"ZeniLog", "ゼニログ"} - {kb.entry("ゼニログ").name}, accepted=False
        )
        assert kb.merge(["ZeniLog"], into="ゼニログ").first_seen.day == 1
        kb.undo()
        assert kb.entry("ゼニログ").first_seen.day == 9


def test_the_same_words_are_many_posts_and_one_witness(db, post):
    assert not feed(db, [post("ゼニログ落ちた", day, f"user{day}") for day in range(1, 31)])
    add(db)
    assert days(db) == {date(2026, 4, day): 1 for day in range(1, 31)}


def test_april_then_january_is_as_if_in_order(db, tmp_path, post):
    january = [post(f"ゼニログの{n}回目", n - 90) for n in range(1, 9)]
    april = [post(f"ゼニログで{n}円ためた", n) for n in range(1, 9)]
    results = []
    for path, months in (db, (april, january)), (tmp_path / "ordered.db", (january, april)):
        add(path)
        for month in months:
            feed(path, month)
        with KnowledgeBase.open(path) as kb:
            results.append((kb.entry(1), kb.days([1]), [post.text for post in kb.evidence([1])[1]]))
    assert results[0] == results[1]
    assert results[0][0].first_seen == january[0].time
    assert results[0][2] == [post.text for post in january[:5] + april[3:]]


def test_one_author_s_monthly_posts_are_witnesses_in_either_order(tmp_path, post):
    texts = [
        "霧ヶ瀬透真四段が初勝利。",
        "将棋の霧ヶ瀬透真さんに聞いた。",
        "決勝には霧ヶ瀬透真四段が進んだ。",
        "霧ヶ瀬透真が優勝",
    ]
    posts = [post(text, 30 * month, "one") for month, text in enumerate(texts)]
    for name, order in ("forwards", posts), ("backwards", posts[::-1]):
        assert [found for one in order for found in feed(tmp_path / name, [one])] == ["霧ヶ瀬透真"]
        assert entry(tmp_path / name, "霧ヶ瀬透真").first_seen == posts[0].time


@pytest.mark.parametrize("rejects", [True, False])
def test_posts_read_while_a_name_was_out_are_counted_when_it_is_back(db, post, rejects):
    add(db)
    with KnowledgeBase.open(db) as kb:
        kb.set_status(["ゼニログ"], "rejected") if rejects else kb.undo()
        feed(db, [post("ゼニログ落ちた", day) for day in range(1, 11)])
        kb.undo() if rejects else kb.add([Addition("ゼニログ", "product")])
    assert entry(db).count == 10


def test_a_trimmed_name_gets_the_posts_of_its_new_boundary(db, post):
    add(db, "ゼニログ公式")
    feed(db, [post("ゼニログ公式が更新", 2), post("ゼニログ落ちた", 1)])
    with KnowledgeBase.open(db) as kb:
        trimmed = kb.correct("ゼニログ公式", name="ゼニログ")
    assert (trimmed.count, trimmed.first_seen.day) == (2, 1)


def test_a_new_sense_has_every_post_in_that_sense_and_no_other(db, post):
    birds = ["港でカモメが鳴きながら飛んでいた。", "海辺のカモメに餌をやった。"]
    apps = ["新アプリ『カモメ』を発表", "家計簿アプリ「カモメ」の配信を開始", "新作アプリ「カモメ」をリリースした。"]
    apps += ["決済アプリ「カモメ」が新登場", "スマホアプリ「カモメ」をインストールした。"]
    assert feed(db, [post(text, 10 * n) for n, text in enumerate(birds + apps)]) == ["カモメ"]
    found = entry(db, "カモメ")
    assert (found.new_sense, found.count, found.ordinary_count, found.first_seen.day) == (True, 5, 2, 20)


@pytest.mark.parametrize("when", ["2062-04-01T12:00:00+09:00", "1970-01-01T00:00:00Z"])
def test_an_absurd_time_is_a_broken_line_and_moves_nothing(read, db, post, when):
    read([post("ゼニログを入れた")])
    before = entry(db)
    read(json.dumps({"time": when, "text": "ゼニログを消した"}) + "\n", status=1)
    with pytest.raises(HatsumimiError, match="post 1"):
        feed(db, [{"time": when, "text": "ゼニログを消した"}])
    assert entry(db) == before
    assert before.trend == 1


@pytest.mark.parametrize(
    ("name", "text", "count"),
    [
        ("Zenilog 2", "zenilog-2 が届いた", 1),
        ("Zenilog 2", "Zenilog 2.5は未定", 0),
        ("Zenilog 2", "Zenilog 20は未定", 0),
        ("Zenilog 2", "Kumoi Zenilog 2 Proが出た", 1),
        ("Zenilog", "MyZenilogを入れた", 0),
        ("Zenilog", "詳しくは https://example.com/apps/zenilog を", 0),
        ("Zenilog", "@zenilog ありがとう", 0),
        ("京都", "東京都に住む", 0),
        ("Google", "Googleマップで調べた", 1),
        ("スイッチ", "電源スイッチを切った", 0),
        ("ライン", "コマンドラインの引数", 0),
        ("ぽよもちん", "今日もぽよもちんと遊ぶ", 1),
        ("辻灯庵", "辻\U000e0100灯庵に泊まった", 1),
    ],
)
def test_a_name_is_used_only_as_a_whole_word(db, name, text, count):
    add(db, name)
    feed(db, [text])
    assert entry(db, name).count == count


def test_an_entry_that_is_no_name_counts_its_everyday_uses(db):
    feed(db, ["昨日の議事録を書いた"])
    with KnowledgeBase.open(db) as kb:
        kb.add([Addition("議事録", "other")])
    assert (entry(db, "議事録").count, entry(db, "議事録").ordinary_count) == (1, 0)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGTERM")
@pytest.mark.parametrize(("stop", "status"), [(signal.SIGTERM, 143), (signal.SIGINT, 130)])
def test_after_a_signal_the_database_file_alone_is_whole(db, tmp_path, stop, status):
    add(db, "星環堂")
    (stream := tmp_path / "posts.txt").write_text(f"{ANNOUNCEMENT}\n", "utf-8")
    with (
        KnowledgeBase.open(db) as other_program,
        subprocess.Popen([*COMMAND, stream, "--follow", "--db", db], stdout=subprocess.PIPE) as process,
    ):
        try:
            assert json.loads(process.stdout.readline())["name"] == "ゼニログ"
            other_program.set_status(["星環堂"], "rejected")
            time.sleep(0.2)
            process.send_signal(stop)
            assert process.wait(60) == status
        finally:
            process.kill()
        copy = shutil.copy(db, tmp_path / "copy.db")
    assert (entry(copy).count, entry(copy, "星環堂").status) == (1, "rejected")


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
def test_a_report_that_could_not_be_written_comes_with_the_next_run(db, tmp_path, run):
    (stream := tmp_path / "posts.txt").write_text(f"{ANNOUNCEMENT}\n", "utf-8")
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        assert subprocess.run([*COMMAND, stream, "--db", db], stdout=full, stderr=subprocess.DEVNULL).returncode
    arguments = "discover", stream, "--format", "jsonl"
    assert [run(*arguments, "--db", db)[1] for _ in range(2)] == [run(*arguments)[1], ""]


def test_reports_that_python_never_took_come_next_time(db):
    reports = hatsumimi.discover([ANNOUNCEMENT, "新作ゲーム「ソラクジラ戦記」を発売"], db=db)
    assert next(reports).name == "ゼニログ"
    reports.close()
    assert (feed(db, ["晴れ"]), feed(db, ["雨"])) == (["ソラクジラ戦記"], [])


def test_a_refused_model_changes_nothing(db, tmp_path, monkeypatch):
    feed(db, [ANNOUNCEMENT])
    *others, last = default_categories()
    renamed = [Category("spare", others[0].ja, others[0].group), *others[1:], last]
    write_model(tmp_path / "model", Manifest(categories=renamed, sources=[]), {})
    monkeypatch.setattr("hatsumimi.tagging.model.default_categories", lambda: hatsumimi.categories.Categories(renamed))
    before = db.read_bytes()
    with pytest.raises(HatsumimiError, match="other categories"):
        hatsumimi.Discoverer(db=db, model=tmp_path / "model")
    assert db.read_bytes() == before
