"""A file that hatsumimi 0.1.0 made opens whole. See format_1/make.py."""

import gzip
import json
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

import hatsumimi
from hatsumimi import HatsumimiError, KnowledgeBase
from hatsumimi.kb import Addition

FOLDER = Path(__file__).with_name("format_1")
LINKED = [("潮見みらい観光推進機構", "潮観機構")]
KILLED = """
import os, sys
from hatsumimi.kb import KnowledgeBase, format_1
format_1.set_meta = lambda sql, **values: os._exit(9) if "residue" in values else None
KnowledgeBase.open(sys.argv[1])
"""


@pytest.fixture
def old(db):
    db.write_bytes(gzip.decompress((FOLDER / "names.db.gz").read_bytes()))
    return db


def posts(name):
    return [json.loads(line) for line in (FOLDER / name).read_text("utf-8").splitlines()]


def contents(db):
    with KnowledgeBase.open(db) as kb:
        entries = kb.entries()
        ids = [entry.id for entry in entries]
        held = {"entries": entries, "days": kb.days(ids), "evidence": kb.evidence(ids), "names": kb.names()}
    return json.loads(msgspec.json.encode(held))


def assert_whole(db, linked=()):
    expected = json.loads((FOLDER / "contents.json").read_text("utf-8").replace("?api_key=DUMMY123", ""))
    held = contents(db)
    # A name that had no reading gets a guess.
    (unread,) = (entry for entry in expected["entries"] if not entry["reading"])
    unread |= {"reading": "コトノハバッズツー", "reading_source": "guessed"}
    for name, alias in linked:
        next(entry for entry in expected["entries"] if entry["name"] == name)["variants"].append(alias)
        expected["names"][alias] = expected["names"][name]
    fields = expected["entries"][0].keys()
    held["entries"] = [{field: entry[field] for field in fields} for entry in held["entries"]]
    assert held == expected


def layout(db):
    with closing(sqlite3.connect(db)) as sql:
        return sql.execute("PRAGMA user_version").fetchone(), set(sql.execute("SELECT name, sql FROM sqlite_schema"))


def test_it_opens_whole_with_the_layout_of_a_new_file_and_no_key_of_a_feed(old, tmp_path, on_disk):
    assert b"DUMMY123" in on_disk(old)
    assert_whole(old)
    assert b"DUMMY123" not in on_disk(old)
    KnowledgeBase.open(tmp_path / "new.db", create=True).close()
    assert layout(old) == layout(tmp_path / "new.db")
    with KnowledgeBase.open(old) as kb:
        assert list(kb.positions().values()) == [{"cursor": 7}]
        assert kb.known_keys() == ["ゼニログ"]
        assert {decision.reported_name for decision in kb.decisions()} == {"ランタンキッチン", "霧ヶ瀬透真"}
        count = kb.entry("ゼニログ").count
        assert kb.undo()[0] == "merge"
        assert (kb.entry("ZeniLog").count, kb.entry("ゼニログ").count) == (0, count)


def test_the_old_files_again_count_nothing_twice(old):
    for _ in range(2):
        assert not list(hatsumimi.discover([*posts("posts.jsonl"), "新作ゲーム「ホシクズ戦記」を発売"], db=old))
        assert_whole(old, LINKED)


def test_a_table_s_title_does_not_make_an_old_post_new(old):
    own = [post for post in posts("posts.jsonl") if not post["text"].startswith("RT")]
    list(hatsumimi.discover([post | {"text": f"見出し\n{post['text']}"} for post in own], db=old))
    assert_whole(old, LINKED)


def test_discovery_goes_on_as_if_it_had_never_stopped(old, tmp_path):
    list(hatsumimi.discover([*posts("posts.jsonl"), "新作ゲーム「ホシクズ戦記」を発売"], db=tmp_path / "new.db"))
    with KnowledgeBase.open(tmp_path / "new.db") as new:
        new.set_status(["ランタンキッチン"], "rejected")
        new.set_status(["霧ヶ瀬透真"], "accepted")
    later = posts("later.jsonl")
    migrated, unbroken = (list(hatsumimi.discover(later, db=db)) for db in (old, tmp_path / "new.db"))
    # Format 1 had another tagger and counted fewer cues, so the scores differ a little.
    migrated, unbroken = (
        [msgspec.structs.replace(report, score=0, novelty_score=0) for report in reports]
        for reports in (migrated, unbroken)
    )
    assert migrated == unbroken != []
    with KnowledgeBase.open(old) as kb, KnowledgeBase.open(tmp_path / "new.db") as new:
        # Format 1 had passed over one copy of the announcement, and that post is not to be had.
        missed = {entry.name: entry.count - kb.entry(entry.name).count for entry in new.entries()}
        assert {name: count for name, count in missed.items() if count} == {"ゼニログ": 1}


def test_old_words_on_a_later_day_count_and_a_new_entry_gets_the_old_posts(old):
    first = next(post for post in posts("posts.jsonl") if "ゼニログ" in post["text"])
    with KnowledgeBase.open(old) as kb:
        count = kb.entry("ゼニログ").count
        list(hatsumimi.discover([*posts("posts.jsonl"), first | {"time": "2026-12-01"}], db=old))
        assert kb.entry("ゼニログ").count == count + 1
        (added,) = kb.add([Addition("将棋", "occasion")])
        assert (
            kb.entry(added).count + kb.entry(added).ordinary_count
            == sum("将棋" in p["text"] for p in posts("posts.jsonl"))
            > 0
        )


def test_merging_old_entries_doubles_no_post_that_both_may_have_counted(old):
    def by_day(kb, name):
        (days,) = kb.days([kb.entry(name).id]).values()
        return Counter(day.day for day in days for _ in range(day.count))

    with KnowledgeBase.open(old) as kb:
        one, other = by_day(kb, "月舟珈琲"), by_day(kb, "ゼニログ")
        kb.merge(["月舟珈琲"], into="ゼニログ")
        assert by_day(kb, "ゼニログ") == one | other != one + other
        kb.undo()
        assert (by_day(kb, "月舟珈琲"), by_day(kb, "ゼニログ")) == (one, other)


def test_a_kill_leaves_format_1_and_the_next_opening_finishes(old):
    before = layout(old)
    assert subprocess.run([sys.executable, "-c", KILLED, old]).returncode == 9
    assert layout(old) == before
    assert_whole(old)


def test_it_is_not_migrated_under_a_running_discover(old):
    with closing(sqlite3.connect(f"{old}-lock", isolation_level=None)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        with pytest.raises(HatsumimiError, match="another `discover`"):
            KnowledgeBase.open(old)
    assert layout(old)[0] == (1,)


def test_full_forms_and_seen_readings_are_judged_afresh(old):
    with closing(sqlite3.connect(old)) as sql, sql:
        query = "UPDATE entries SET full_form = ?, reading = ?, reading_source = 'seen' WHERE name = ?"
        sql.execute(query, ("生成AI", "シャンパンピンク", "Kotonoha Buds 2"))
        sql.execute(query, ("月舟焙煎珈琲店", "ツキフネコーヒー", "月舟珈琲"))
    with KnowledgeBase.open(old) as kb:
        wrong, right = kb.entry("Kotonoha Buds 2"), kb.entry("月舟珈琲")
    assert (wrong.full_form, wrong.variants, wrong.reading_source) == (None, [], "guessed")
    assert (right.full_form, right.variants, right.reading_source) == ("月舟焙煎珈琲店", ["月舟焙煎珈琲店"], "seen")
