import gzip
import json

import pytest

from hatsumimi.cli import main


@pytest.fixture
def run(tmp_path, capsys):
    def run(*arguments, db="names.db", status=0):
        with pytest.raises(SystemExit) as exit:
            main([*map(str, arguments), "--db", str(tmp_path / db)])
        assert exit.value.code == status
        out, err = capsys.readouterr()
        return err if status else out

    return run


def listed(run, *options, **keywords):
    lines = run("kb", "list", "--format", "jsonl", "--sort", "name", *options, **keywords).splitlines()
    return [(row["name"], row["categories"], row["status"], row["reading"]) for row in map(json.loads, lines)]


def test_a_review_from_the_command_line(run):
    run("kb", "add", "星環堂書", "--category", "corporation")
    run("kb", "add", "ゼニログ", "--category", "product", "--reading", "ぜにろぐ")
    run("kb", "add", "Zenilog", "--category", "product")
    run("kb", "correct", "星環堂書", "--name", "星環堂", "--category", "goe,corporation", "--reading", "ｾｲｶﾝﾄﾞｳ")
    run("kb", "merge", "zenilog", "--into", "ゼニログ")
    run("kb", "reject", "星環堂")
    assert listed(run, "--status", "rejected") == [("星環堂", ["goe", "corporation"], "rejected", "セイカンドウ")]
    run("kb", "undo")
    assert listed(run, "--status", "rejected") == []
    run("kb", "forget", "星環堂")
    assert listed(run) == [("ゼニログ", ["product"], "accepted", "ゼニログ")]


def test_show_gives_counts_and_marked_evidence(filled, run):
    assert "新作[ゼニログ]が出た。" in run("kb", "show", "ｾﾞﾆﾛｸﾞ")
    shown = json.loads(run("kb", "show", "ゼニログ", "--format", "jsonl"))
    assert shown["days"] == [{"day": "2026-04-01", "category": "product", "count": 40}]


def test_a_title_list_is_dated_by_its_name(filled, run, tmp_path):
    titles = tmp_path / "jawiki-20260420-all-titles-in-ns0.gz"
    titles.write_bytes(gzip.compress("page_title\n月舟珈琲_(企業)\n東京\n".encode()))
    assert json.loads(run("kb", "import-titles", titles, "--format", "jsonl"))["days_ahead"] == 10


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
def test_a_table_from_excel(run, tmp_path, encoding):
    table = tmp_path / "names.csv"
    table.write_bytes("読み,名前,カテゴリ\r\nせいかんどう,星環堂,法人\r\n,,\r\n,ゼニログ,\r\n".encode(encoding))
    run("kb", "add", "--file", table, "--category", "product")
    assert listed(run) == [
        ("ゼニログ", ["product"], "accepted", "ゼニログ"),
        ("星環堂", ["corporation"], "accepted", "セイカンドウ"),
    ]


def test_the_csv_export_reads_back(run, tmp_path):
    run("kb", "add", "=月舟", "--category", "corporation,artwork", "--variant", "つきふね", "--reading", "ツキフネ")
    run("export", "csv", "-o", tmp_path / "all.csv")
    assert "'=月舟" in (tmp_path / "all.csv").read_text("utf-8")
    run("kb", "add", "--file", tmp_path / "all.csv", db="copy.db")
    assert listed(run, "--search", "つき", db="copy.db") == listed(run) != []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add", "星環堂", "--category", "company"], "unknown category 'company'; did you mean 'corporation'"),
        (["add", "星環堂"], "--category"),
        (["add", " ", "--category", "goe"], "empty"),
        (["add", "星環\n堂", "--category", "goe"], "control character"),
        (["add", "星" * 256, "--category", "goe"], "limit is 255"),
        (["add", "星環堂", "--category", "goe", "--reading", "せいかんどう、ほしわどう"], "one reading, in kana"),
        (["accept", "星環堂"], "no such knowledge base"),
        (["list", "--since", "01/02/2026"], "--since: "),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_no_file(run, tmp_path, arguments, message):
    (line,) = run("kb", *arguments, status=1).splitlines()
    assert message in line
    assert not list(tmp_path.iterdir())


def test_a_bad_row_is_named_by_its_line(run, tmp_path):
    (tmp_path / "names.csv").write_text("name,category\n星環堂,goe\n月舟,shop\n", "utf-8")
    assert "names.csv:3: unknown category" in run("kb", "add", "--file", tmp_path / "names.csv", status=1)
