import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hatsumimi.names import spelling_key, typed_spellings, usual_aliases, without_legal_form


@pytest.mark.parametrize(
    "spellings",
    [
        "株式会社雲井テクノ|雲井テクノ株式会社|(株)雲井テクノ|㈱雲井テクノ|雲井テクノ（株）|雲井テクノ",
        "Kumoi Tech, Inc.|Kumoi Tech Co., Ltd.|KUMOI-TECH|ＫｕｍｏｉＴｅｃｈ|KumoiTech™",
        "霧ヶ浜テラス|霧ケ浜テラス|霧が浜テラス|霧ヶ濱テラス",
        "メモリーサーバー凪|メモリサーバ凪|メモリ・サーバー凪|ﾒﾓﾘｰｻｰﾊﾞｰ凪",
        "髙砂灯房|高砂灯房|高砂燈房",
        "辻\U000e0100灯庵|辻灯庵",
        "渡邊透真|渡邉 透真|渡辺透真",
        "佐々木工房|佐佐木工房",
        "キヤノネット|キャノネット",
        "ヴェルデ潮見|ベルデ潮見",
        "QWXー4|QWX−4|QWX-4",
    ],
)
def test_spellings_of_one_name_have_one_key(spellings):
    assert len(set(map(spelling_key, spellings.split("|")))) == 1


@pytest.mark.parametrize(
    "pair",
    [
        "アサヒビール|アサヒビル",
        "マリー|マリ",
        "斉藤|斎藤",
        "Zeni 1-1|Zeni 11",
        "Zeni 3.5|Zeni 35",
        "C|C++",
        "筑後|築後",
    ],
)
def test_other_names_have_other_keys(pair):
    assert len(set(map(spelling_key, pair.split("|")))) == 2


@pytest.mark.parametrize("name", ["株式会社", "Zinc", "Costco", "雲井テクノ", "ＡＢＣ"])
def test_a_name_with_no_legal_form_stays(name):
    assert without_legal_form(name) == name


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("株式会社髙砂サーバー", {"髙砂サーバー", "高砂サーバー", "高砂サーバ"}),
        ("GPT-4o", {"gpt-4o", "GPT4o", "gpt4o", "GPT 4o"}),
        ("霧ヶ浜・テラス", {"霧ケ浜・テラス", "霧ヶ浜テラス"}),
    ],
)
def test_typed_spellings(name, typed):
    assert typed_spellings(name)[0] == name
    assert typed <= set(typed_spellings(name))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("Aab1-・ ヶケ髙浜サーバヴァ", min_size=1, max_size=8).filter(lambda name: name.strip()))
def test_typed_spellings_are_few_and_distinct(name):
    typed = typed_spellings(name)
    assert typed[0] == name and len(set(typed)) == len(typed) <= 12


def test_well_known_things_have_their_usual_aliases():
    assert "グーグル" in usual_aliases("Google", "corporation")
    assert "産総研" in usual_aliases("国立研究開発法人産業技術総合研究所")
    assert "マクド" in usual_aliases("マクドナルド")
    assert "マック" not in usual_aliases("マクドナルド")
    assert usual_aliases("アップル", "food") == usual_aliases("ゼニログ") == []
