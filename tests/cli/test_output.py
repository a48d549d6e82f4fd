"""The three formats keep a user's text as text."""

import csv
import io
import json
import sys
import unicodedata
from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from hatsumimi.cli.output import Column, Format, Highlighted, Output

COLUMNS = [Column("name", 12), Column("start", only=Format.CSV), Column("score", 5), Column("text")]
AWKWARD = st.text(st.sampled_from('あa\0\x1b\x07\x7f\x85\x9b\r\n\t\u2028\u202e\ud800"\\,=😀'))
QUICK = settings(derandomize=True, max_examples=100, deadline=None)


def shown(format, rows):
    output = Output(format, COLUMNS)
    return (output.header() + output.encode([], rows)).decode()


def test_a_table_lines_up_in_japanese():
    lines = shown(Format.TABLE, [(name, 0, 0.5, "文") for name in ("月舟珈琲", "Luna", "ﾎﾞﾙｶﾞﾘｽ", "😀堂")]).splitlines()
    assert {cell_len(line.partition("0.50")[0]) for line in lines[1:]} == {lines[0].index("score")}


def test_names_are_marked_in_their_neighbourhood(monkeypatch):
    row = ("月舟", 0, 1.0, Highlighted("昨日、新店の月舟が開業した。", [(6, 8)], around=3))
    assert shown(Format.TABLE, [row]).endswith("…新店の[月舟]が開業…\n")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[1;36m月舟\x1b[0m" in shown(Format.TABLE, [row])


@QUICK
@given(AWKWARD)
def test_no_format_passes_a_control_character_to_the_terminal(text):
    table = shown(Format.TABLE, [(text, 0, 1.0, Highlighted(text, [(0, 1)]))])
    assert table.count("\n") == 2
    jsonl = Output(Format.JSONL, COLUMNS).encode([text], []).decode().replace("\x7f", "")
    spreadsheet = shown(Format.CSV, [(text, 0, 1.0, text)]).replace("\r\n", "\n").replace("\t", "")
    assert {char for char in table + jsonl + spreadsheet if unicodedata.category(char) == "Cc"} == {"\n"}


@QUICK
@given(AWKWARD)
def test_json_lines_give_any_text_back(text):
    (line,) = Output(Format.JSONL, COLUMNS).encode([{"text": text}], []).decode().splitlines()
    assert json.loads(line) == {"text": text}


def test_csv_has_a_byte_order_mark_and_no_formula():
    texts = ["=1+1", "+81", "-星", "@a", "\t=A1", "＝1"]
    data = shown(Format.CSV, [("星,\n環", 3, -0.5, Highlighted(text, [(0, 1)], around=0)) for text in texts])
    assert data.startswith("\ufeffname,start,score,text\r\n")
    assert list(csv.reader(io.StringIO(data)))[1:] == [["星,\n環", "3", "-0.5", f"'{text}"] for text in texts]


def test_people_see_japans_time_in_a_form_that_excel_takes_for_a_date():
    rows = [(datetime(2026, 3, 31, 22, 30, 5, 250_000, UTC), 0, 1.0, "文")]
    assert shown(Format.TABLE, rows).splitlines()[1].startswith("2026-04-01 07:30 ")
    assert shown(Format.CSV, rows).splitlines()[1].startswith("2026-04-01 07:30:05,")
