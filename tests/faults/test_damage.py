"""A damaged model or knowledge base gives every command one line that says what to do."""

import sqlite3
from contextlib import closing

import pytest

from hatsumimi.categories import default_categories
from hatsumimi.tagging.folder import BUNDLED, Manifest, write_model

COMMANDS = [["tag"], ["classify", "--name", "ゼニログ"], ["grep", "ゼニログ"], ["discover"]]


@pytest.fixture
def posts(tmp_path):
    (tmp_path / "posts.txt").write_text("新アプリ『ゼニログ』を発表\n", "utf-8")
    return tmp_path / "posts.txt"


@pytest.fixture
def db(tmp_path, posts, run):
    assert run("discover", posts, "--db", tmp_path / "names.db")[0] == 0
    return tmp_path / "names.db"


def assert_refused(result, cure):
    code, out, err = result
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert cure in err


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_a_model_with_one_changed_byte(command, posts, run, tmp_path):
    data = bytearray((BUNDLED / "classifier.npz").read_bytes())
    data[len(data) // 2] ^= 1
    (tmp_path / "part").write_bytes(data)
    manifest = Manifest(categories=list(default_categories()), sources=[])
    write_model(tmp_path / "model", manifest, {"classifier": tmp_path / "part"})
    assert_refused(run(*command, posts, "--model", tmp_path / "model"), "damaged; copy the model again")


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_a_knowledge_base_that_was_cut_short(command, posts, db, run):
    db.write_bytes(cut := db.read_bytes()[:9000])
    assert_refused(run(*command, posts, "--db", db), "damaged; restore a backup")
    assert db.read_bytes() == cut


@pytest.mark.parametrize(
    ("damage", "command"),
    [
        ("UPDATE entries SET name = CAST(x'e382ff' AS TEXT)", ["kb", "list"]),
        ("UPDATE entries SET categories = '[\"prod'", ["kb", "list"]),
        ("UPDATE entries SET categories = '[\"prod'", ["tag", "POSTS"]),
        ("UPDATE texts SET text = CAST(x'ff' AS TEXT)", ["kb", "show", "ゼニログ"]),
        ("UPDATE meta SET value = '[{' WHERE key = 'categories'", ["export", "mecab"]),
        ("DELETE FROM meta", ["export", "mecab"]),
        ("REPLACE INTO positions VALUES ('feed', '{')", ["discover", "POSTS"]),
        ("UPDATE detector SET state = x'00'", ["discover", "POSTS"]),
    ],
)
def test_damage_inside_a_value_which_sqlite_does_not_notice(damage, command, posts, db, run):
    with closing(sqlite3.connect(db)) as sql:
        sql.executescript(damage)
    assert_refused(run(*(posts if word == "POSTS" else word for word in command), "--db", db), "damaged; restore")
