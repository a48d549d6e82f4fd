import json

import pytest


@pytest.fixture
def folder(documents, tmp_path):
    (folder := tmp_path / "site").mkdir()
    for post in documents:
        (folder / f"{post.id}.txt").write_text(post.text + "\n", "utf-8")
    return folder


def test_from_a_folder_to_a_dictionary(run, folder, tmp_path):
    status, output, messages = run("collect", folder, "--db", tmp_path / "kb.db", "--format", "jsonl")
    rows = [json.loads(line) for line in output.splitlines()]
    assert (status, rows[0]["name"], rows[0]["count"]) == (0, "格子間酸素拡散", 3)
    assert f"13 posts read, 0 skipped, {len(rows)} results" in messages
    assert run("export", "mecab", "--db", tmp_path / "kb.db", "-o", tmp_path / "names.csv")[0] == 0
    assert "剛力彩芽," in (tmp_path / "names.csv").read_text("utf-8")


def test_a_dump_and_documents_together(run, folder, tmp_path):
    page = {"title": "霧ヶ瀬透真", "text": "'''霧ヶ瀬 透真'''（むがせ すくま）は、日本の俳優。"}
    (dump := tmp_path / "dump.jsonl").write_text(json.dumps(page))
    status, output, messages = run("collect", folder, "--wikipedia", dump, "--db", tmp_path / "kb.db")
    assert status == 0 and "ムガセスクマ" in output and "Pages: 1 read" in messages


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "no such file"),
        (["ws://127.0.0.1:9/"], "sources that end"),
        (["--wikipedia", "site/d1.txt"], "not a Wikipedia dump"),
        (["site", "--db", "nowhere/kb.db"], "no such folder"),
        (["site", "--db", "site/d1.txt"], "not a"),
    ],
)
def test_a_slip_is_one_line_and_leaves_no_file(run, folder, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    status, output, messages = run("collect", "--db", "kb.db", *arguments)
    assert (status, output) == (1, "") and message in messages and messages.count("\n") == 1
    assert not (tmp_path / "kb.db").exists()


def test_reposts_and_absurd_times_move_no_count(run, tmp_path):
    rows = [
        {"text": "剛力彩芽が主演する。", "time": "2024-05-01T10:00:00+09:00"},
        {"text": "RT @someone: 剛力彩芽が主演する。", "time": "2024-05-02T10:00:00+09:00"},
        {"text": "剛力彩芽が歌う。", "time": "1970-01-01T09:00:00+09:00"},
    ]
    (posts := tmp_path / "posts.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    status, output, messages = run("collect", posts, "--db", tmp_path / "kb.db", "--format", "jsonl")
    entry = json.loads(output)
    assert (status, entry["count"], entry["first_seen"][:10]) == (0, 2, "2024-05-01") and "1 repost" in messages
