import json

import pytest

from hatsumimi.kb import Addition, KnowledgeBase


@pytest.fixture
def match(run, tmp_path):
    def match(content, *options, name="names.txt"):
        (path := tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        status, out, message = run("match", path, "--format", "jsonl", *options)
        return message if status else [(row["name"], row["group"]) for row in map(json.loads, out.splitlines())]

    return match


ROWS = [
    ("Kumoi, Inc.", "Kumoi, Inc."),
    ("㈱雲井", "雲井"),
    ("雲井", "雲井"),
    ("KUMOI", "Kumoi, Inc."),
    ("雲井", "雲井"),
]
NAMES = [name for name, _ in ROWS]


def test_a_list_keeps_its_rows_and_its_commas(match):
    assert match("\n".join(NAMES)) == match("\r\n".join(NAMES).encode("utf-16")) == ROWS


def test_a_table_as_excel_saves_it(match):
    table = "番号,会社名,分類\r\n" + "".join(f'{n},"{name}",製造業\r\n' for n, name in enumerate(NAMES))
    assert match(table.encode("cp932"), name="list.csv") == match(table) == ROWS
    unusual = table.replace("会社名", "得意先")
    assert "--column" in match(unusual, name="list.csv")
    assert match(unusual, "--column", "得意先", name="list.csv") == ROWS
    assert "no column '仕入先'" in match(table, "--column", "仕入先", name="list.csv")


def test_a_workbook(match, tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in [["取引先名", "売上"], *([name, 1] for name in NAMES)]:
        book.active.append(row)
    book.save(tmp_path / "book")
    assert match((tmp_path / "book").read_bytes(), name="list.xlsx") == ROWS


def test_an_empty_list_is_refused(match):
    assert "no names" in match("\n")


def test_a_knowledge_base_adds_its_decisions(match, tmp_path):
    with KnowledgeBase.open(db := tmp_path / "names.db", create=True) as kb:
        kb.add([Addition("ゼニログ", "product", variants=("家計簿くん",)), Addition("Google", "corporation")])
        kb.decide_aliases("Google", ["グーグル"], accepted=False)
    names = ["ゼニログ", "家計簿くん", "Google", "グーグル"]
    assert [group for _, group in match("\n".join(names))] == ["ゼニログ", "家計簿くん", "Google", "Google"]
    assert [group for _, group in match("\n".join(names), "--db", db)] == ["ゼニログ", "ゼニログ", "Google", "グーグル"]
