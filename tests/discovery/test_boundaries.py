"""Whole names, and nothing else: in headlines, in compounds, and inside longer names."""

import pytest

import hatsumimi


def found(posts):
    return {report.name for report in hatsumimi.discover(posts, builtin=False)}


@pytest.mark.parametrize(
    ("name", "piece", "posts"),
    [
        (
            "三浦皇成",
            "三浦皇",
            [
                "三浦皇成が今季初勝利",
                "落馬の三浦皇成、来月に復帰へ",
                "三浦皇成騎手が結婚",
                "重賞Vの三浦皇成「最高です」",
            ],
        ),
        (None, "蓮舫氏", ["蓮舫氏が出馬を表明", "都知事選、蓮舫氏は3位", "蓮舫氏「悔いはない」", "街頭に立つ蓮舫氏"]),
        (
            None,
            "・エスマックス",
            [
                f"{lead}\n・エスマックス{tail}"
                for lead, tail in [("関連", "の記事"), ("提供", "が報じた"), ("出典", "より")]
            ],
        ),
        (
            "港区",
            "東京都港",
            ["東京都港区で火事", "本社は東京都港区にある", "東京都港区の路上で強盗", "港区が給付金", "港区で区長選"],
        ),
        (
            None,
            "九州道全線",
            [
                "九州道全線で通行止め",
                "大雪の九州道全線が再開",
                "九州道全線、速度規制へ",
                "九州道で事故",
                "九州道が渋滞",
                "九州道を逆走",
            ],
        ),
        (
            "プーチン",
            "ロシア・プーチン",
            [
                "ロシア・プーチン大統領が訪中",
                "会見するロシア・プーチン大統領",
                "ロシア・プーチン氏、再選",
                "プーチン氏が演説",
            ],
        ),
        (None, "製品検索", ["製品検索はこちら", "型番から製品検索", "製品検索の使い方", "新しい製品検索が便利だ"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_piece_or_a_compound_is_not_reported(name, piece, posts):
    names = found(posts)
    assert piece not in names
    assert name is None or name in names


def test_a_name_that_also_stands_inside_a_longer_one_is_found():
    posts = [
        "新モデル「Zenilog Aria 4.5」を発表",
        "Zenilog Aria 4.5の料金まとめ",
        "Aria 4.5に乗り換えた",
        "仕事でAria 4.5を試す",
    ]
    assert found(posts) >= {"Zenilog Aria 4.5", "Aria 4.5"}


def test_a_town_is_found_after_its_prefecture():
    posts = ["北海道帯広市で震度4", "住宅が全焼　北海道帯広市", "北海道帯広市の牧場でクマ", "帯広市が新庁舎を計画"]
    assert "帯広市" in found(posts)
