from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hatsumimi
from hatsumimi import HatsumimiError

PIECES = [
    *"、。「」『』（）・ \n\0\ud800㍿😀#",
    *[
        "ライオン",
        "東京都",
        "ｶﾞﾝﾀﾞﾑ",
        "Zenilog 2.5",
        "月舟珈琲",
        "が発売した",
        "は",
        "の",
        "山田さん",
        "https://a.example",
    ],
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join)
seeded = settings(derandomize=True, deadline=None, max_examples=200)


@pytest.fixture(scope="module")
def model():
    return hatsumimi.load()


def typed(model, text):
    return {mention.name: mention.category for mention in model.tag(text)}


@seeded
@given(text=texts)
def test_mentions_lead_back_to_the_text_and_never_overlap(model, text):
    mentions = model.tag(text)
    assert all(text[m.start : m.end] == m.name != "" for m in mentions)
    assert all(m.category != "other" and 0 < m.score <= 1 for m in mentions)
    assert all(first.end <= second.start for first, second in pairwise(mentions))


@seeded
@given(batch=st.lists(texts, max_size=6))
def test_results_do_not_depend_on_the_batch(model, batch):
    assert model.tag_many(batch) == [model.tag(text) for text in batch]
    assert model.uses(batch, "ライオン") == [model.uses([text], "ライオン")[0] for text in batch]
    batch = [text for text in batch if text]
    spans = [(len(text) // 2, len(text)) for text in batch]
    assert model.classify_many(batch, spans) == [
        model.classify_many([text], [span])[0] for text, span in zip(batch, spans, strict=True)
    ]


@pytest.mark.parametrize(
    ("text", "category"),
    [("ライオンの接近を鳴き声で知らせる。", "living_thing"), ("ライオンは漂白剤を6月に発売した。", "corporation")],
)
def test_context_decides_the_sense(model, text, category):
    assert model.classify(text, "ライオン").category == category
    assert typed(model, text)["ライオン"] == category


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("新店「月舟珈琲」が開業した。", [(3, 7)]),
        ("話題の店『灯里ベーカリー』が開業した。", [(5, 12)]),
        ("㍿星環堂がﾎﾞﾙｶﾞﾘｽを発売した。", [(5, 12)]),
        ("新人棋士の霧ヶ瀬透真四段が初勝利を挙げた。", [(5, 10)]),
        ("初当選の雪ノ下咲良議員が会見した。", [(4, 9)]),
        ("今日も晴れた。" * 3000 + "新店の月舟珈琲が開業した。", [(21_003, 21_007)]),
        ("今日も晴れた。" * 30_000 + "新店の月舟珈琲が開業した。", [(210_003, 210_007)]),
        ("新型スマホ「ホシノ ZQ-07B」を発売した。", [(6, 16)]),
        ("週末は #星見浜ドリームパーク で遊んだ", [(5, 15)]),
    ],
    ids=range(9),
)
def test_exact_spans(model, text, spans):
    assert set(spans) <= {(mention.start, mention.end) for mention in model.tag(text)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("新人棋士の霧ヶ瀬透真四段が初勝利を挙げた。", {"霧ヶ瀬透真": "person"}),
        (
            "週末は星見浜ドリームパークで遊び、翌日はカルネオ山に登った。",
            {"星見浜ドリームパーク": "goe", "カルネオ山": "landform"},
        ),
        (
            "新作ゲーム「ソラクジラ戦記」と家計簿アプリ「ゼニログ」、新薬「ネムリオン錠」が発表された。",
            {"ソラクジラ戦記": "artwork", "ゼニログ": "product", "ネムリオン錠": "drug"},
        ),
        ("インフルエンザで寝込み、うどんを食べた。", {"インフルエンザ": "disease", "うどん": "food"}),
    ],
)
def test_categories(model, text, expected):
    assert expected.items() <= typed(model, text).items()


@pytest.mark.parametrize("name", ["ランタンキッチン", "雨あがり食堂", "青い階段"])
def test_a_name_made_of_common_words_is_found_again(model, name):
    mentions = model.tag(f"新作アニメ『{name}』が始まる。{name}の主題歌も決まった。")
    assert [(m.name, m.category) for m in mentions if m.name in name] == [(name, "artwork")] * 2


@pytest.mark.parametrize(
    "text", ["この夕焼け、ほんとにエモい。", "それな、まじでぴえん。", "@Tokyo_1 https://tokyo.example :tokyo:"]
)
def test_slang_and_addresses_are_no_names(model, text):
    assert model.tag(text) == []


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("会期は6月20日から3週間です。", None),
        ("提携したのは、みすゞ灯工房（みすずあかりこうぼう）だ。", "みすゞ灯工房"),
        ("星環堂（せいかんどう）が新刊を出した。", "星環堂"),
    ],
)
def test_dates_and_readings_are_no_names(model, text, name):
    assert list(typed(model, text)) == ([name] if name else [])


def test_symbols_do_no_harm(model):
    text = ';;速報 <新店> Luna "Nova" Cafe が開業'
    mentions = model.tag(text)
    assert mentions
    assert all(text[m.start : m.end] == m.name for m in mentions)


def test_given_names_are_tagged_wherever_mecab_cuts(model):
    taught = model.with_names({"ぽよみの": ["drug"], "Zeni-Log": ["food"], "カモメ": ["product"]})
    assert typed(taught, "きのうはぽよみのがよかった")["ぽよみの"] == "drug"
    assert typed(taught, "ＺＥＮＩ ＬＯＧを見た")["ＺＥＮＩ ＬＯＧ"] == "food"
    assert typed(taught, "カモメのアプリを最新版に更新した")["カモメ"] == "product"
    assert typed(taught, "港の上をカモメの群れが鳴きながら飛んでいる")["カモメ"] == "living_thing"
    assert "ぽよみの" not in typed(model, "きのうはぽよみのがよかった")


@pytest.mark.parametrize(
    "text", ["ゼニログ最高", "ゼニログ 最高", "ゼニログ ホシミル どっちがいい", "ゼニログ・ホシミルを比べた"]
)
def test_a_given_name_is_not_lost_inside_a_longer_guess(model, text):
    taught = model.with_names({"ゼニログ": "product", "ホシミル": ["product"]})
    names = list(typed(taught, text))
    assert any("ゼニログ" in name for name in names)
    assert ("ホシミル" in names) == ("ホシミル" in text)


def test_given_categories_are_checked_unless_stored(model):
    with pytest.raises(HatsumimiError, match="did you mean 'food'"):
        model.with_names({"ぬるぽよ": ["fod"]})
    assert typed(model.with_stored_names({"ぬるぽよ": ["fod", "drug"]}), "ぬるぽよが好き")["ぬるぽよ"] == "drug"


@pytest.mark.parametrize(
    ("text", "name", "category"),
    [
        ("新アプリ『ゼニログ』を発表", "ゼニログ", "product"),
        ("配車アプリ「カモメ」を使った。", "カモメ", "product"),
        ("スズメというバンドを知った。", "スズメ", "performing_group"),
    ],
)
def test_a_stated_hypernym_outweighs_the_dictionary(model, text, name, category):
    assert model.classify(text, name).category == typed(model, text)[name] == category


def test_columns_are_read_by_position(model):
    texts = ["東京へ行く", "ライオンが吠えた", None]
    column = pd.Series(texts, index=[2, 0, 1])
    assert [[use.name for use in uses] for uses in model.uses(column, "ライオン")] == [[], ["ライオン"], []]
    assert [m.name for m in model.classify_many(column.iloc[:2], [(0, 2), (0, 4)])] == ["東京", "ライオン"]


def test_one_character_is_one_use(model):
    assert [use.name for use in model.uses(["え…"], ".")[0]] == ["…"]


def test_uses_are_whole_words_in_any_spelling(model):
    found = model.uses(["ﾗｲｵﾝが吠えた", "西武ライオンズが勝った", "何もない"], "ライオン")
    assert [[use.name for use in uses] for uses in found] == [["ﾗｲｵﾝ"], [], []]


def test_among_narrows_the_choice(model):
    assert model.classify("ライオンが吠えた。", "ライオン", among=["corporation", "artwork"]).category != "living_thing"
    with pytest.raises(HatsumimiError, match="did you mean 'corporation'"):
        model.classify("ライオンが吠えた。", "ライオン", among=["corporations"])


def test_a_name_must_be_in_its_text(model):
    with pytest.raises(HatsumimiError, match="not in the text"):
        model.classify("ライオンが吠えた。", "トラ")


def test_explanation_names_sources_and_deciding_words(model):
    explanation = model.explain("ライオンは漂白剤を6月に発売した。", 0, 4)
    assert explanation.senses[0].category == explanation.mention.category == "corporation"
    assert "written" in explanation.senses[0].sources
    assert explanation.clues
    assert all(word in "は漂白剤を6月に発売した。" for word, _ in explanation.clues)


def test_missing_values_have_no_names(model):
    assert model.tag_many(iter([None, float("nan"), "東京都に住む"])) == [[], [], model.tag("東京都に住む")]


def test_threads_share_a_model(model):
    posts = [f"{n}日、山田太郎さんが京都府を訪れた。" * 20 for n in range(60)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(model.tag, posts)) == model.tag_many(posts)


def test_ordinary_phrases(model):
    assert model.is_ordinary(["兄弟", "よろしくお願いします", "ゼニログ"]).tolist() == [True, True, False]
