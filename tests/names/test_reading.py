import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hatsumimi.names import bracketed_reading, fits_reading, reading_of
from hatsumimi.names.kana import IS_READING


@pytest.mark.parametrize(
    ("name", "category", "reading"),
    [
        ("GPT-4o", "product", "ジーピーティーフォーオー"),
        ("Lumivo", "product", "ルミボ"),
        ("QXY 600F", "product", "キューエックスワイロッピャクエフ"),
        ("ZeniLog 3.5 Pro", "product", "ゼニログサンテンゴプロ"),
        ("QX-04D", "product", "キューエックスゼロヨンディー"),
        ("Café Wi-Fi II", None, "カフェワイファイツー"),
        ("C++", None, "シープラスプラス"),
        ("第8回 潮見Summit 2025", "occasion", "ダイハッカイシオミサミットニセンニジュウゴ"),
        ("(株)雲井テクノ", "corporation", "カブシキガイシャクモイテクノ"),
        ("木村晋太郎", "person", "キムラシンタロウ"),
        ("ゴン中山", "person", "ゴンナカヤマ"),
        ("髙橋 みらい", "person", "タカハシミライ"),
        ("僕等がいた", "artwork", "ボクラガイタ"),
        ("みすゞ食堂", "goe", "ミスズショクドウ"),
    ],
)
def test_readings(name, category, reading):
    assert reading_of(name, category) == reading


def test_a_coin_toss_is_left_out():
    assert reading_of("霧ヶ浜テラス", "goe") in ("キリガハマテラス", None)
    assert reading_of("霞月楼", "goe") is reading_of("서울") is reading_of("★") is reading_of("あ" * 300) is None


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(st.sampled_from("Aab's.0１9 &+-・ヶゞ々年日高𠮷のーα\x00\n/") | st.characters(), max_size=12))
def test_any_string_gets_katakana_or_nothing(name):
    for category in (None, "person", "gpe"):
        reading = reading_of(name, category)
        assert reading is None or (IS_READING.fullmatch(reading) and fits_reading(name, reading))


@pytest.mark.parametrize(
    ("name", "after", "reading"),
    [
        ("QXY 600F", "（シャンパンピンク）です。", None),
        ("霞月楼", "」（かげつろう・かすみづきろう）", "カゲツロウ"),
        ("翠嶺庵", "（すいれいあん または みどりねあん）", "スイレイアン"),
        ("霧ヶ瀬透真", "（きりがせ とうま、1999年生）", "キリガセトウマ"),
        ("Lumivo", "（ルミーヴォ）", "ルミーヴォ"),
        ("Lumivo", "（ベータ）", None),
        ("星環堂", "（おすすめ）", None),
        ("潮見銀行", "（アメリカ）", None),
    ],
)
def test_kana_in_brackets_is_a_reading_only_if_it_can_be_one(name, after, reading):
    assert bracketed_reading(name, after) == reading
