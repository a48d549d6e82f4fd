import bz2
import json
from xml.sax.saxutils import escape

import pytest

from hatsumimi import HatsumimiError, KnowledgeBase
from hatsumimi.collect import collect_wikipedia

PAGES = {
    "霧ケ瀬透真": "#REDIRECT [[霧ヶ瀬透真]]",
    "霧ヶ瀬透真": "{{人物|a=b}}\n'''霧ヶ瀬 透真'''（きりがせ とうま、1999年 - ）は、[[俳優]]。\n==経歴==\n略。",
    "星環堂": "'''株式会社星環堂'''（せいかんどう）は、日本の出版社。",
    "株式会社星環堂": "#転送 [[星環堂]]",
    "月舟文庫": "#REDIRECT [[星環堂]]",
    "星環堂書店": "#REDIRECT [[星環堂#書店]]",
    "星環堂 (映画)": "『'''星環堂'''』（ほしわどう）は、2020年の日本映画。長い長い長い長い説明がここに続いている。",
    "IZeni": "'''iZeni'''（アイゼニ）は、家計簿のアプリケーションソフトウェア。",
    "カルネオ": "'''カルネオ連邦'''（カルネオれんぽう）は、架空ではない国家。",
    "格子間酸素": "'''格子間酸素'''（こうしかんさんそ）とは、結晶の隙間に入ったものをいう。",
    "友達 (映画)": "『'''友達'''』（ともだち）は、2021年の日本映画。",
    "1999年": "'''1999年'''は、平年。",
    "潮見市の産業": "漁業が盛んだ。",
    "俳優の一覧": "* [[霧ヶ瀬透真]]",
    "霧舟": "'''霧舟'''\n{{aimai}}",
}


def xml(path, pages):
    body = "".join(
        f"<page><title>{title}</title><ns>0</ns><revision><text>{escape(text)}</text></revision></page>"
        for title, text in pages
    )
    path.write_bytes(bz2.compress(f"<mediawiki>{body}</mediawiki>".encode()))
    return path


def entries_in(db):
    with KnowledgeBase.open(db) as kb:
        return {entry.name: entry for entry in kb.entries(sort="name")}


@pytest.fixture(scope="module")
def entries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wikipedia")
    collect_wikipedia(xml(folder / "dump.xml.bz2", PAGES.items()), folder / "kb.db")
    return entries_in(folder / "kb.db")


def test_only_subjects_that_the_tokenizer_lacks_are_registered(entries):
    assert set(entries) == {"霧ヶ瀬透真", "星環堂", "iZeni", "カルネオ", "格子間酸素"}
    assert {(entry.status, entry.count) for entry in entries.values()} == {("found", 0)}


@pytest.mark.parametrize(
    ("name", "category", "reading"),
    [
        ("霧ヶ瀬透真", "person", "キリガセトウマ"),
        ("星環堂", "corporation", "セイカンドウ"),
        ("iZeni", "product", "アイゼニ"),
    ],
)
def test_the_first_sentence_gives_category_and_reading(entries, name, category, reading):
    assert (entries[name].category, entries[name].reading, entries[name].reading_source) == (category, reading, "seen")


def test_the_reading_of_a_fuller_name_is_not_taken(entries):
    assert entries["カルネオ"].reading == "カルネオ"


def test_only_redirects_that_are_surely_the_same_thing_are_aliases(entries):
    assert (entries["霧ヶ瀬透真"].variants, entries["星環堂"].variants) == (["霧ケ瀬透真"], ["株式会社星環堂"])


def test_parts_in_any_order_and_form_give_the_same_and_a_second_run_adds_nothing(entries, tmp_path):
    (parts := tmp_path / "parts").mkdir()
    pages = list(PAGES.items())[::-1]
    xml(parts / "1.xml.bz2", pages[::2])
    (parts / "2.jsonl").write_text("".join(json.dumps({"title": t, "text": x}) + "\n" for t, x in pages[1::2]))
    assert collect_wikipedia(parts, tmp_path / "kb.db").added == len(entries)
    assert collect_wikipedia([parts], tmp_path / "kb.db").added == 0
    assert entries_in(tmp_path / "kb.db") == entries


def test_a_truncated_dump_writes_nothing(tmp_path):
    dump = xml(tmp_path / "dump.xml.bz2", PAGES.items())
    dump.write_bytes(bz2.compress(bz2.decompress(dump.read_bytes())[:-20]))
    with pytest.raises(HatsumimiError, match="truncated"):
        collect_wikipedia(dump, tmp_path / "kb.db")
    assert not (tmp_path / "kb.db").exists()
