"""`discover --db`: counts, resumption, deletions and people's decisions."""

import json
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager
from datetime import date

import pytest

import hatsumimi
from hatsumimi import HatsumimiError, KnowledgeBase
from hatsumimi.kb import Addition, Checkpoint
from hatsumimi.records import Post
from hatsumimi.sources import Batch, Deletion

ANNOUNCEMENT = "新アプリ『ゼニログ』を発表"
COMMAND = [sys.executable, "-m", "hatsumimi", "discover", "--format", "jsonl"]


@pytest.fixture
def db(tmp_path):
    return tmp_path / "names.db"


def feed(db, *posts):
    return [report.name for report in hatsumimi.discover(posts, db=db)]


def contents(db):
    with KnowledgeBase.open(db) as kb:
        entries = kb.entries()
        ids = [entry.id for entry in entries]
        return entries, kb.days(ids), kb.evidence(ids)


def entry(db, name):
    with KnowledgeBase.open(db) as kb:
        return kb.entry(name)


def test_a_database_changes_no_report_and_counts_on(db, sample):
    assert list(hatsumimi.discover(sample, db=db)) == list(hatsumimi.discover(sample))
    with KnowledgeBase.open(db) as kb:
        found = kb.entry("ゼニログ")
        days = Counter(day.day.day for day in kb.days([found.id])[found.id] for _ in range(day.count))
        assert (found.count, days) == (5, {1: 2, 2: 1, 5: 1, 7: 1})
        assert kb.entry("月舟珈琲").reading == "ツキフネコーヒー"


def test_stopping_after_any_post_ends_as_one_run_does(db, tmp_path, sample):
    whole = feed(tmp_path / "whole.db", *sample)
    assert [name for start in range(0, len(sample), 5) for name in feed(db, *sample[start : start + 5])] == whole
    assert contents(db) == contents(tmp_path / "whole.db")


def test_no_post_is_counted_twice(run, db, tmp_path, sample, write_posts):
    run("discover", write_posts("all.jsonl", sample), "--db", tmp_path / "whole.db")
    for name, posts in ("a", sample[:20]), ("a", sample[:20]), ("a", sample[:40]), ("overlapping", sample[30:]):
        assert run("discover", write_posts(f"{name}.jsonl", posts), "--db", db)[0] == 0
    assert contents(db) == contents(tmp_path / "whole.db")


def test_a_name_is_counted_where_the_tagger_would_miss_it_but_not_inside_another(db):
    with KnowledgeBase.open(db, create=True) as kb:
        kb.add([Addition("Zenilog 2", "product"), Addition("ぽよもち", "food"), Addition("もう眠いよ", "artwork")])
    assert not feed(db, "Zenilog 2を買った", "zenilog-2 が届いた", "Zenilog 2.5は未定", "#ぽよもち 食べた")
    assert not feed(db, "今日は疲れた。もう眠いよ。", "新曲「もう眠いよ」を発表")
    assert (entry(db, "Zenilog 2").count, entry(db, "ぽよもち").count) == (2, 1)
    assert (entry(db, "もう眠いよ").count, entry(db, "もう眠いよ").ordinary_count) == (1, 1)


def test_decisions_and_titles_take_effect_during_a_run(db):
    with hatsumimi.Discoverer(db=db) as discoverer, KnowledgeBase.open(db) as kb:
        assert discoverer.feed([ANNOUNCEMENT])
        kb.set_status(["ゼニログ"], "rejected")
        kb.import_titles(["ソラクジラ戦記"], date(2026, 4, 1))
        assert not discoverer.feed([f"ついに{ANNOUNCEMENT}した。", "新作ゲーム「ソラクジラ戦記」を発売"])
        assert (kb.entry("ゼニログ").status, kb.entry("ゼニログ").count) == ("rejected", 2)
    assert not feed(db, f"本日、{ANNOUNCEMENT}しました。")


def test_a_second_run_on_one_file_is_refused_and_so_is_another_method(db):
    with hatsumimi.Discoverer(db=db) as first:
        first.feed([ANNOUNCEMENT])
        with pytest.raises(HatsumimiError, match="discover"):
            hatsumimi.Discoverer(db=db)
    with pytest.raises(HatsumimiError, match="--method default"):
        hatsumimi.Discoverer(db=db, method="paper")


@pytest.mark.parametrize("key", ["progress", "candidates/0", "wordings/0", "began"])
def test_damaged_state_is_one_clear_line(db, key):
    feed(db, ANNOUNCEMENT)
    with KnowledgeBase.open(db) as kb:
        kb.commit(Checkpoint(state={key: b"[1]"}))
    with pytest.raises(HatsumimiError, match="damaged; restore"):
        hatsumimi.Discoverer(db=db)


def test_a_failed_commit_loses_nothing(db, monkeypatch):
    def full(*_):
        raise HatsumimiError("the disk is full")

    with hatsumimi.Discoverer(db=db) as discoverer:
        with monkeypatch.context() as patch, pytest.raises(HatsumimiError, match="full"):
            patch.setattr(KnowledgeBase, "commit", full)
            discoverer.feed([ANNOUNCEMENT])
        assert [report.name for report in discoverer.feed([ANNOUNCEMENT])] == ["ゼニログ"]


def test_a_deleted_post_leaves_the_file_and_later_reports(db):
    class Source:
        live, size = True, None

        def batches(self):
            yield Batch(
                [Post(f"{ANNOUNCEMENT}。内緒の話", "1"), Post("霧ヶ瀬透真四段が初勝利。内緒だよ", "2", author="a")]
            )
            yield Batch(deletions=[Deletion(id="1"), Deletion(author="a")])
            yield Batch([Post("将棋の霧ヶ瀬透真さんに聞いた。", "3"), Post("決勝には霧ヶ瀬透真四段が進んだ。", "4")])

    with hatsumimi.Discoverer(db=db) as discoverer:
        reports = [report for _, news in discoverer.run([Source()]) for report in news]
        assert not any("内緒".encode() in file.read_bytes() for file in db.parent.iterdir() if file.stat().st_size)
    assert [evidence.id for evidence in reports[1].evidence] == ["3", "4"]


def invented(count, start=0):
    kana = "ガギグゲゴザズゼゾダドバビブベボ"
    return [f"{kana[n % 16]}ルミ{kana[n // 16 % 16]}ノ{kana[n // 256 % 16]}ス" for n in range(start, start + count)]


def test_one_rejection_silences_no_other_announcement(db):
    feed(db, ANNOUNCEMENT)
    with KnowledgeBase.open(db) as kb:
        kb.set_status(["ゼニログ"], "rejected")
    assert feed(db, "新アプリ『ポルミナ』を発表") == ["ポルミナ"]


def test_decisions_teach_scores_and_categories(db, tmp_path):
    def score_and_category(path, frame):
        (report,) = hatsumimi.discover([frame.format("ゼニログ")], db=path, threshold=0)
        return report.score, report.category

    frame = "新アプリ「{}」を発表"
    untaught, _ = score_and_category(tmp_path / "untaught.db", frame)
    for path in db, tmp_path / "corrected.db":
        names = feed(path, *map(frame.format, invented(20)))
        with KnowledgeBase.open(path) as kb:
            for name in names:
                kb.set_status([name], "rejected") if path == db else kb.correct(name, categories=["artwork"])
    assert score_and_category(db, frame)[0] < 0.5 < untaught
    assert score_and_category(tmp_path / "corrected.db", frame)[1] == "artwork"


@contextmanager
def running(*arguments):
    """A process that is killed on leaving, or after a minute and a half, so that no read of it waits for ever."""
    with subprocess.Popen([*COMMAND, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        deadline = threading.Timer(90, process.kill)
        deadline.start()
        try:
            yield process
        finally:
            deadline.cancel()
            process.kill()


def test_a_killed_run_resumes_to_the_same_end(db, tmp_path):
    frames = ["アプリ「{}」を入れた。", "家計簿なら「{}」が便利だ。", "今日は{}で記録をつけた。"]
    texts = [frame.format(name) for start in range(0, 600, 50) for frame in frames for name in invented(50, start)]
    lines = [
        json.dumps({"id": n, "time": 1_790_000_000 + 600 * n, "text": text}) + "\n" for n, text in enumerate(texts)
    ]
    stream = tmp_path / "stream.jsonl"
    for written, delay in (300, 0), (900, 0.1), (1500, 0.25):
        stream.write_text("".join(lines[:written]))
        with running(stream, "--follow", "--db", db) as process:
            assert process.stdout.readline()
            with stream.open("a") as growing:
                growing.writelines(lines[written : written + 200])
            time.sleep(delay)
    stream.write_text("".join(lines))
    subprocess.run([*COMMAND, stream, "--db", db], check=True, capture_output=True)
    feed(tmp_path / "whole.db", *map(json.loads, lines))
    assert contents(db) == contents(tmp_path / "whole.db")


def test_a_pipe_gets_its_answer_while_it_is_open(db):
    with running("--db", db) as process:
        process.stdin.write(f"{ANNOUNCEMENT}\n".encode())
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["name"] == "ゼニログ"
        assert [mention.name for mention in hatsumimi.load(db=db).tag("ぜひゼニログを")] == ["ゼニログ"]
