import pytest

from hatsumimi.discovery.description import commonest_hypernym, describe, place_at


def described(marked):
    before, name, after = marked.split("|")
    return describe(name, [place_at(before + name + after, len(before), len(before + name))])


@pytest.mark.parametrize(
    ("marked", "reading", "source"),
    [
        ("老舗と、|みすゞ灯工房|（みすずあかりこうぼう）が提携した。", "ミスズアカリコウボウ", "seen"),
        ("|星環堂|（せいかんどう、ほしわどう）は書店である。", "セイカンドウ", "seen"),
        ("「|Zenilog|」(ｾﾞﾆﾛｸﾞ)を発表", "ゼニログ", "seen"),
        ("|霧ヶ瀬透真|（きりがせ・とうま）四段", "キリガセトウマ", "seen"),
        ("|ランタン食堂|（アニメ）", "ランタンショクドウ", "guessed"),
        ("|Zenilog 2|を発表", "ゼニログツー", "guessed"),
        ("|霞月楼|が開店", None, None),
    ],
)
def test_a_reading_is_seen_or_guessed(marked, reading, source):
    description = described(marked)
    assert (description.reading, description.reading_source) == (reading, source)


@pytest.mark.parametrize(
    ("marked", "hypernym"),
    [
        ("新しい生成AIモデル「|Minamo|」を公開", "生成AIモデル"),
        ("新作アニメ『|ランタン|』", "アニメ"),
        ("新人棋士の|霧ヶ瀬透真|四段", "棋士"),
        ("|ゼニログ|という家計簿アプリ", "家計簿アプリ"),
        ("今日の|ゼニログ|", None),
    ],
)
def test_the_hypernym_is_the_noun_beside_the_name(marked, hypernym):
    before, name, after = marked.split("|")
    assert commonest_hypernym([place_at(before + name + after, len(before), len(before + name))]) == hypernym


@pytest.mark.parametrize(
    ("marked", "full_form"),
    [
        ("市は潮見観光推進機構（|潮観機構|）を作った", "潮見観光推進機構"),
        ("潮見みらい観光推進機構（略称：|潮観機構|）は", "潮見みらい観光推進機構"),
        ("潮見市による観光推進機構（略称：|潮観機構|）は", "観光推進機構"),
        ("「日本量子計算推進協議会（|JQCP|）」", "日本量子計算推進協議会"),
        ("新しいZeni Log Protocol (|ZLP|)は", "Zeni Log Protocol"),
        ("『ランタンキッチン』（通称「|らんきち|」）", "ランタンキッチン"),
        ("月舟珈琲（|潮見市|）が", None),
        ("当社は生成AI（|QWX-4|）を活用した。", None),
        ("家計簿アプリ（|ゼニログ|）", None),
        ("霧ヶ瀬透真（|KUMOI|）が登壇", None),
    ],
)
def test_an_abbreviation_points_to_what_stands_before_it(marked, full_form):
    assert described(marked).full_form == full_form
