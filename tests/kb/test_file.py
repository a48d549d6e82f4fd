import random
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from hatsumimi.categories import Categories, Category
from hatsumimi.errors import HatsumimiError
from hatsumimi.kb import Addition, Checkpoint, KnowledgeBase

WRITER = """
import sys
from hatsumimi.kb import Addition, KnowledgeBase
kb = KnowledgeBase.open(sys.argv[1])
def additions():
    yield Addition("書きかけ", "product")
    print("writing", flush=True)
    input()
with kb.discovery_lock():
    print("locked", flush=True)
    input()
    kb.add(additions())
"""


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as sql:
        sql.executescript(script)


def make_newer(path):
    KnowledgeBase.open(path, create=True).close()
    run_sql(path, "PRAGMA user_version = 3")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.write_text("name,category\n" * 50), "not a hatsumimi knowledge base"),
        (lambda path: path.write_text("x"), "not a hatsumimi knowledge base"),
        (lambda path: run_sql(path, "CREATE TABLE entries (x)"), "not a hatsumimi knowledge base"),
        (make_newer, "newer hatsumimi"),
    ],
)
def test_other_files_are_refused_untouched(tmp_path, make, message):
    path = tmp_path / "other.db"
    make(path)
    before = path.read_bytes(), list(tmp_path.iterdir())
    with pytest.raises(HatsumimiError, match=message):
        KnowledgeBase.open(path, create=True)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == before


def test_reading_makes_no_file(tmp_path):
    with pytest.raises(HatsumimiError, match="no such knowledge base"):
        KnowledgeBase.open(tmp_path / "typo.db")
    with pytest.raises(HatsumimiError, match="folder that exists"):
        KnowledgeBase.open(tmp_path / "typo" / "a.db", create=True)
    assert not list(tmp_path.iterdir())


def test_a_damaged_file_says_what_to_do(filled):
    filled.close()
    filled.path.write_bytes(filled.path.read_bytes()[:9000])
    with pytest.raises(HatsumimiError, match="damaged; restore a backup"), KnowledgeBase.open(filled.path) as kb:
        kb.names()


def test_a_full_disk_loses_nothing(filled, found):
    with filled._database.reading() as sql:
        sql.execute("PRAGMA max_page_count = 50")
    checkpoint = Checkpoint(found=[found("星環堂")], state={"big": random.randbytes(10**6)})
    with pytest.raises(HatsumimiError, match="disk is full"):
        filled.commit(checkpoint)
    with KnowledgeBase.open(filled.path) as kb:
        assert kb.count() == 3
        assert len(kb.commit(checkpoint)) == 1


def test_one_discover_at_a_time_while_others_go_on_and_a_kill_frees_it(filled):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", WRITER, filled.path], **pipes) as writer:
        try:
            assert writer.stdout.readline() == "locked\n"
            with pytest.raises(HatsumimiError, match="another `discover`"), filled.discovery_lock():
                pass
            filled.set_status(["ゼニログ"], "accepted")
            print(file=writer.stdin, flush=True)
            assert writer.stdout.readline() == "writing\n"
            with KnowledgeBase.open(filled.path) as reader:
                assert reader.count() == 3
        finally:
            writer.kill()
    with filled.discovery_lock():
        assert (filled.count(), filled.entry("ゼニログ").status) == (3, "accepted")


def test_a_custom_category_set_stays_with_the_file(tmp_path):
    custom = Categories([Category("shop", "店", "organisation")])
    KnowledgeBase.open(tmp_path / "a.db", create=True, categories=custom).close()
    with KnowledgeBase.open(tmp_path / "a.db", create=True) as kb:
        assert list(kb.categories) == list(custom)
        with pytest.raises(HatsumimiError, match="use one of: shop"):
            kb.add([Addition("星環堂", "corporation")])
