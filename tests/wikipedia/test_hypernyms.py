import pytest

from hatsumimi.categories import default_categories
from hatsumimi.rules import Rules, default_rules
from hatsumimi.wikipedia.catalogue import Catalogue, read_hypernym_lists
from hatsumimi.wikipedia.hypernyms import hypernyms_of


@pytest.mark.parametrize(
    ("text", "hypernyms"),
    [
        ("星環堂（せいかんどう。英: Seikando）は、洗剤を手がける日本のメーカー。本社は東京。", ("メーカー",)),
        ("星環堂は、京都の書店の一つである。", ("書店",)),
        ("星環堂とは、深海にすむ魚類の一種。", ("魚類",)),
        ("星環堂とは、夜に開く書店のことをいう。", ("書店",)),
        ("星環堂（1950年（昭和25年） - ）は、日本の俳優、歌手。", ("俳優", "歌手")),
        ("星環堂は、平安時代に編まれた歴史書で、六国史を抜粋する。", ("歴史書",)),
        ("星環堂は、日本で、夜に開く書店。", ("書店",)),
        ("星環堂は、江戸幕府の第8代将軍。", ("将軍",)),
        ("星環堂は、漫画『月。舟』に登場する架空の人物。", ("架空の人物",)),
        ("星環堂とは、\n夜に開く書店。", ("書店",)),
        ("星環堂とは、夜に本を売ること。", ()),
        ("この記事では星環堂について述べる。", ()),
        ("", ()),
    ],
)
def test_hypernyms(text, hypernyms):
    assert hypernyms_of(["星環堂"], [text]) == [hypernyms]


@pytest.mark.parametrize(
    ("hypernym", "category"),
    [
        ("食品メーカー", "firm"),
        ("ﾒｰｶｰ", "firm"),
        ("重力ダム", "dam"),
        ("マダム", None),
        ("守護神", "god"),
        ("精神", None),
    ],
)
def test_compounds_fall_back_to_their_head(hypernym, category):
    assert Rules({"メーカー": "firm", "ダム": "dam", "神": "god"}).category(hypernym) == category


def test_seed_rules_cover_every_category():
    assert set(default_rules().by_hypernym.values()) == set(default_categories().keys)
    assert len(default_rules().by_hypernym) >= 2000


@pytest.mark.parametrize(
    ("title", "category"),
    [
        ("星環堂", "corporation"),
        ("セイカン", "corporation"),
        ("月舟", None),
        ("輪", None),
        ("月舟 (バンド)", "performing_group"),
        ("月舟 (霧ヶ瀬透真の曲)", "artwork"),
        ("月舟寺 (京都市)", None),
        ("霧ヶ瀬透真 (野球)", None),
        ("カルネオ", "landform"),
        ("映画", "other"),
    ],
)
def test_a_title_finds_its_category(tmp_path, title, category):
    (tmp_path / "list.csv").write_text("title,hypernym\nカルネオ,火山\n月舟,小説\n", "utf-8")
    catalogue = Catalogue(default_rules(), read_hypernym_lists([tmp_path / "list.csv"]))
    catalogue.add({"星環堂": ("謎", "出版社"), "映画": ("作品",)}, {"セイカン": "星環堂", "月舟": "", "輪": "輪"})
    assert catalogue.category(title) == category


def test_with_few_rules_only_unrelated_kinds_are_other():
    catalogue = Catalogue(Rules({"都市": "city"}))
    catalogue.add({"甲": ("港湾都市",), "乙": ("村",), "丙": ("俳優",)}, {})
    assert [catalogue.category(title) for title in "甲乙丙"] == ["city", None, "other"]


def test_jumans_list_gives_hypernyms_and_redirects(tmp_path):
    row = "{0},1133,1133,5308,名詞,普通名詞,*,*,{0},よみ,自動獲得:Wikipedia Wikipedia{1}\n"
    rows = [("星環堂", "上位語:書店/しょてん"), ("星環", "リダイレクト:星環堂"), ("月舟", "多義")]
    (tmp_path / "Wikipedia.csv").write_text("".join(row.format(*cells) for cells in rows), "utf-8")
    assert read_hypernym_lists([tmp_path / "Wikipedia.csv"]) == {"星環堂": ("書店",), "星環": ("書店",)}
