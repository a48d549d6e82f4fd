"""Each export, loaded into the real program that it is for."""

import pytest
from consumers import CONSUMERS, mecab_tagger, spacy_pipeline
from hypothesis import given, settings
from hypothesis import strategies as st

from hatsumimi.export.sudachi import key_of
from hatsumimi.kb import Addition, KnowledgeBase

NAMES = [
    Addition("星見浜ドリームパーク", "goe", "ほしみはまどりーむぱーく"),
    Addition("ZQ7ラボ", "corporation"),
    Addition("ミナモ・ラボ", "corporation"),
    Addition("月舟", "corporation"),
    Addition("月舟", "artwork"),
    Addition("星環堂", "corporation", "せいかんどう", ("星環堂書店",)),
    Addition("霧ヶ瀬透真", "person"),
    Addition("霧ヶ瀬透真記念館", "goe"),
    Addition("関西国際空港ミナモ館", "goe"),
    Addition("ランタンキッチン", "artwork"),
    Addition("ソラクジラ戦記Ⅱ", "artwork"),
    Addition("ゼニログ", "product", None, ("Zenilog", "ぜに,ろぐ=>#")),
    Addition("カルネオ山", "landform"),
    Addition("ぽよらんど", "goe"),
    Addition("ほしぞらもち", "food"),
]
AWKWARD = ["#夜ふかし部", "ソナタF#", "1,2,サンゴ", 'Luna "Nova" Cafe', "Zenilog 2.5", "Zenilog 2.5 Pro", "A/B\\ラボ"]
AWKWARD += ["ラーーメン星", "Ｍｉｎａｍｏ２４", "𠮷ノ森🌙亭", "星凪（ほし）屋", "a||bラボ", "\\u3042ラボ", "星" * 255]
HARMFUL = ["もう眠いよ。", "兄弟。", "2500円"]
ORDINARY_TEXT = ["今日は疲れた。もう眠いよ。", "あの兄弟は仲がいい。", "二人は兄弟。", "入場料は12500円です。"]


@pytest.fixture(scope="module")
def exported(tmp_path_factory, build):
    folder = tmp_path_factory.mktemp("exports")
    with KnowledgeBase.open(folder / "names.db", create=True) as kb:
        kb.add([*NAMES, *(Addition(name, "artwork") for name in AWKWARD + HARMFUL)])

        def export(target, **options):
            dictionary = build(kb, target, **options)
            path = folder / f"{target}{''.join(options)}.csv"
            dictionary.save(path)
            return path, {left.name for left in dictionary.left_out}

        yield export


@pytest.mark.parametrize("name", CONSUMERS)
def test_names_become_one_token_and_ordinary_text_stays(exported, consumer_named, name):
    consumer = consumer_named(name)
    path, left_out = exported(consumer.target, whole=name == "kuromoji")
    assert set(HARMFUL) <= left_out <= {*HARMFUL, *AWKWARD, "ぜに,ろぐ=>#"}
    assert "Zenilog 2.5 Pro" not in left_out
    if consumer.target in ("mecab", "unidic", "sudachi", "lindera", "spacy"):
        assert left_out - {"星" * 255} == set(HARMFUL)
    names = [name for name in (*(addition.name for addition in NAMES), *AWKWARD) if name not in left_out]
    tokens = consumer.tokenise(path, [*(f"あの{name}が発足" for name in names), *ORDINARY_TEXT])
    assert [name for name, spans in zip(names, tokens, strict=False) if (2, 2 + len(name)) not in spans] == []
    assert tokens[len(names) :] == consumer.tokenise(None, ORDINARY_TEXT)


def test_mecab_gives_the_part_of_speech_and_reading(exported):
    word = mecab_tagger("ipadic", exported("mecab")[0])("星環堂へ")[0]
    assert word.feature_raw == "名詞,固有名詞,組織,*,*,*,星環堂,セイカンドウ,セイカンドー"


def test_unidic_fields_are_where_fugashi_looks_for_them(exported, consumer_named):
    consumer_named("mecab-unidic")
    from fugashi import UnidicFeatures26

    feature = UnidicFeatures26(*mecab_tagger("unidic_lite", exported("unidic")[0])("星環堂へ")[0].feature)
    assert (feature.pos2, feature.lemma, feature.pron, feature.kana) == (
        "固有名詞",
        "星環堂",
        "セイカンドー",
        "セイカンドウ",
    )


@pytest.mark.parametrize("name", ["sudachi-0.6", "sudachi-0.7"])
def test_sudachis_short_units_are_those_of_a_query(exported, consumer_named, name):
    texts = ["星見浜ドリームパーク", "星見浜", "Zenilog 2.5 Pro", "2.5"]
    spans = consumer_named(name).tokenise(exported("sudachi")[0], texts, "A")
    park, beach, product, version = ([text[a:b] for a, b in cut] for text, cut in zip(texts, spans, strict=True))
    assert park == [*beach, "ドリーム", "パーク"]
    assert product == ["Zenilog", " ", *version, " ", "Pro"]


def test_spacy_labels_a_variant_with_its_entry(exported, consumer_named):
    consumer_named("spacy")
    doc = spacy_pipeline(exported("spacy")[0])("Zenilogを使う")
    assert [(entity.text, entity.label_, entity.id_) for entity in doc.ents] == [("Zenilog", "product", "ゼニログ")]


@pytest.fixture(scope="module")
def sudachi_normaliser(consumer_named):
    consumer_named("sudachi-0.7")
    from sudachipy import Dictionary

    return Dictionary().text_normalizer()


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    text=st.lists(st.sampled_from([*"AzＺΣ7７星ほホⅡ㍿ー-〜～()（）…゛ 　\ufa19", "ｶﾞ", "か゛", "星(ほ)"]), max_size=6)
)
def test_a_sudachi_key_is_what_sudachi_looks_up(sudachi_normaliser, text):
    assert key_of("".join(text)) == sudachi_normaliser.normalize("".join(text))
