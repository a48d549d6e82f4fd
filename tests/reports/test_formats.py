import csv
import io
import json
import tomllib
from datetime import datetime
from importlib.resources import files
from pathlib import Path

import lxml.html
import openpyxl
import pandas as pd
import pytest

import hatsumimi
from hatsumimi.kb import Addition, Found
from hatsumimi.records import Evidence, NewName
from hatsumimi.reports.choices import Section
from hatsumimi.reports.rows import COLUMNS

STREAM = Path(__file__).parents[2] / "examples/stream.jsonl"
NAME = '=<b>"Q"</b>(+)'
MARKUP = "<script>alert(1)</script>\x1b"


@pytest.fixture
def db(kb, store, checkpoint_of):
    store("[東京:gpe]の話。", 2, 20)
    store("[東京:gpe]の話。", 13, 10)
    store(f"[{NAME}:artwork]を聴いた。{MARKUP}", 14, 6, url="javascript:alert(1)")
    time = datetime.fromisoformat("2026-04-10T08:30+09:00")
    first = Evidence("first", time, "新アプリ「ゼニログ」を発表。", url="https://posts.example/1?a&b")
    new = NewName(
        name="ゼニログ",
        category="product",
        score=0.9,
        first_seen=time,
        detected_at=time,
        count=1,
        new_sense=False,
        evidence=[first],
    )
    kb.commit(checkpoint_of(Found(new)))
    return kb.path


def test_rows_are_the_same_in_json_lines_csv_and_pandas(run, db):
    made = hatsumimi.report(db=db)
    for section in Section:
        frame = pd.DataFrame(made.rows(section))
        lines = run("report", "--db", db, "--section", section, "--format", "jsonl")[1].splitlines()
        table = run("report", "--db", db, "--section", section, "--format", "csv")[1].removeprefix("\ufeff")
        assert frame.empty or [*frame] == table.splitlines()[0].split(",")
        counts = [json.loads(line)["count"] for line in lines]
        assert counts == [int(row["count"]) for row in csv.DictReader(io.StringIO(table))] == [*frame.get("count", [])]
    top = pd.DataFrame(made.rows())[["name", "count", "previous", "rising", "emerged"]].to_numpy().tolist()
    assert top == [["東京", 10, 20, False, False], [NAME, 6, 0, True, False], ["ゼニログ", 1, 0, False, True]]
    assert made.rows("emerged")[0]["first_post"] == "新アプリ「ゼニログ」を発表。"


def test_the_table_shows_every_section_and_the_period(run, db):
    status, out, messages = run("report", "--db", db, "--limit", 1)
    assert [line.split()[0] for line in out.splitlines() if line] == [
        *("Most", "name", "東京", "Rising", "name", NAME, "Emerged", "name", "ゼニログ")
    ]
    assert (status, messages) == (
        0,
        "2026-04-08 to 2026-04-14: 17 posts (20 in the period before), 3 things, 1 rising, 1 emerged\n",
    )
    assert "the latest is of 2026-04-14" in run("report", "--db", db, "--since", "2026-06-01")[2]


@pytest.mark.parametrize(("language", "title"), [("ja", "話題レポート"), ("en", "What was talked about")])
def test_the_page_needs_no_other_file_and_keeps_text_as_text(run, db, tmp_path, language, title):
    assert run("report", "--db", db, "-o", tmp_path / "a.HTML", "--language", language)[0] == 0
    page = lxml.html.parse(tmp_path / "a.HTML").getroot()
    assert (page.get("lang"), page.findtext(".//h1")) == (language, title)
    assert [link for _, _, link, _ in page.iterlinks()] == ["https://posts.example/1?a&b"]
    assert not page.xpath("//script")
    assert page.xpath("//*[@id='rising']//mark/text()") == [NAME]
    assert "<script>alert(1)</script>␛" in page.get_element_by_id("rising").text_content()
    assert page.xpath("//*[@id='top']//td/b/text()") == ["10", "6", "1"]


def test_the_workbook_has_numbers_dates_charts_and_no_formula(run, db, tmp_path):
    assert run("report", "--db", db, "-o", tmp_path / "a.xlsx", "--language", "en")[0] == 0
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert [*book["Most mentioned"].values][1][:5] == ("東京", "country or town", 10, 20, -10)
    assert (book["Rising"]["A2"].value, book["Rising"]["A2"].data_type) == (NAME, "s")
    assert book["New names"]["E2"].value == datetime(2026, 4, 10, 8, 30)
    assert [*book["Over time"].values][-1] == (datetime(2026, 4, 14), 6, 0, 6, 0)
    assert len(book["In brief"]._charts) == 2


@pytest.mark.parametrize("period", [("2030-01-01", "2030-01-01"), ("0001-01-01", "9999-12-31")])
def test_any_period_can_be_shown(db, tmp_path, period):
    since, until = (datetime.fromisoformat(day).date() for day in period)
    made = hatsumimi.report(db=db, since=since, until=until)
    made.save(tmp_path / "a.xlsx")
    assert ("この期間の投稿はありません" in made.html()) == (since == until)
    assert openpyxl.load_workbook(tmp_path / "a.xlsx")["概要"]["B5"].value == (0 if since == until else 37)


def test_both_languages_have_every_word():
    words = tomllib.loads(files("hatsumimi.reports").joinpath("words.toml").read_text("utf-8"))
    assert words["en"].keys() == words["ja"].keys()


def test_files_and_posts_give_what_their_knowledge_base_would(run, tmp_path):
    run("discover", STREAM, "--db", tmp_path / "kb")
    stored = run("report", "--db", tmp_path / "kb", "--format", "jsonl")[1]
    assert "ゼニログ" in stored and run("report", STREAM, "--format", "jsonl")[1] == stored
    posts = map(json.loads, STREAM.read_text("utf-8").splitlines())
    assert (
        hatsumimi.report(posts).rows()
        == hatsumimi.report(files=STREAM).rows()
        == [*map(json.loads, stored.splitlines())]
    )


def test_a_broken_line_fails_the_command_but_not_the_report(run, tmp_path):
    (tmp_path / "a.jsonl").write_text(STREAM.read_text("utf-8") + "{oops\n", "utf-8")
    status, _, messages = run("report", tmp_path / "a.jsonl", "-o", tmp_path / "a.html")
    assert (status, "1 broken" in messages, "ゼニログ" in (tmp_path / "a.html").read_text("utf-8")) == (1, True, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([STREAM], "either files or --db"),
        (["--format", "xlsx"], "needs a file"),
        (["--format", "html", "--section", "top"], "leave out --section"),
        (["--since", "2026-05-01", "--until", "2026-04-01"], "swap the two"),
        (["--category", "company"], "did you mean 'corporation'"),
    ],
)
def test_a_slip_is_explained(run, db, arguments, message):
    status, out, messages = run("report", "--db", db, *arguments)
    assert (status, out, message in messages) == (1, "", True)


def test_it_says_when_the_default_week_leaves_out_some_of_a_file(run, tmp_path):
    (tmp_path / "a.csv").write_text("日時,本文\n2026/3/1,京都に行く。\n2026/4/1,奈良に行く。\n", "utf-8")
    assert "without 1 of the posts" in run("report", tmp_path / "a.csv")[2]
    assert "2 posts (0 in" in run("report", tmp_path / "a.csv", "--since", "2026/3/1")[2]


def test_watched_things_have_shares_of_voice_in_every_format(run, kb, store, tmp_path):
    posts = {
        "月舟の珈琲を飲んだ。": (14, 6),
        "星環堂の本を買った。": (13, 2),
        "星環堂に行った。": (2, 3),
        "月舟が浮かぶ。": (14, 5),
    }
    for text, when in posts.items():
        store(text, *when)
    store("[東京:gpe]の天気。", 14, 30)
    kb.add(Addition(name, "corporation", about="店") for name in ("月舟", "星環堂", "未登場社"))
    kb.teach("月舟", [("月舟の珈琲を飲んだ。", True), ("月舟が浮かぶ。", False)])
    kb.teach("星環堂", [("星環堂の本を買った。", True), ("星環堂に行った。", True)])
    made = hatsumimi.report(db=kb.path)
    fields = "name", "count", "share", "previous_share", "words", "posts"
    assert [[row[field] for field in fields] for row in made.rows("watched")] == [
        ["月舟", 6, 0.75, 0, ["珈琲"], ["月舟の珈琲を飲んだ。"]],
        ["星環堂", 2, 0.25, 1, [], ["星環堂の本を買った。"]],
        ["未登場社", 0, 0, 0, [], []],
    ]
    assert (*made.rows("watched")[0],) == COLUMNS[Section.WATCHED]
    assert "75%, with 珈琲" in run("report", "--db", kb.path)[1]
    assert lxml.html.fromstring(made.html()).xpath("//*[@class='voice']//td/b/text()") == ["75%", "25%", "0%"]
    book = openpyxl.load_workbook(io.BytesIO(made.workbook("en")))
    assert [*book["Watched"].values][1] == ("月舟", "company", 6, 0, 6, 0.75, 0)
