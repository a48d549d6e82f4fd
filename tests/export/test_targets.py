"""The formats that need more than a tokenizer to check: index settings, speech, input methods, UniDic's editions."""

import csv
import json

import pytest
from consumers import NO_OPEN_JTALK, OPEN_JTALK_DICTIONARY, Analyzer
from fugashi import UnidicFeatures29

from hatsumimi.errors import HatsumimiError
from hatsumimi.kb import Addition

NAMES = [
    Addition("星環堂", "corporation", "せいかんどう", ("ホシワ書店",)),
    Addition("霧ヶ瀬透真", "person", "きりがせとうま"),
    Addition("Zq-Lab 70", "product", "ずくらぼせぶんてぃー"),
    Addition("星の灯台守", "artwork", "ほしのとうだいもり", ("星灯守",)),
]


def test_the_index_settings_work_in_lucene_with_no_file(kb, build, consumer_named, tmp_path):
    consumer_named("kuromoji")
    kb.add(NAMES)
    body = json.loads(build(kb, "opensearch").content)
    analysis, field = body["settings"]["analysis"], body["mappings"]["properties"]["text"]
    indexing, searching = (analysis["analyzer"][field[role]] for role in ("analyzer", "search_analyzer"))
    *filters, synonyms = searching["filter"]
    assert indexing == searching | {"filter": filters}
    mappings = analysis["char_filter"][indexing["char_filter"][0]]["mappings"]
    parts = {
        "rules": analysis["tokenizer"][indexing["tokenizer"]]["user_dictionary_rules"],
        "synonyms": analysis["filter"][synonyms]["synonyms"],
        "mappings": [json.loads(f'"{mapping}"') for mapping in mappings],
    }
    for name, lines in parts.items():
        (tmp_path / name).write_text("\n".join(lines), "utf-8")
    analyzer = Analyzer(*(tmp_path / name for name in parts), filters=filters)
    documents = ["ＺＱ－ＬＡＢ　７０の話", "星環堂で星の灯台守を買う", "ﾎｼﾜ書店のｶﾞｲﾄﾞ", "未登録のS10"]
    expected = {"zq-lab 70": [0], "ホシワ書店": [1, 2], "星灯守": [1], "ガイド": [2], "Ｓ１０": [3]}
    assert dict(zip(expected, analyzer.search(documents, list(expected)), strict=True)) == expected


def test_settings_without_rules_name_no_empty_list(kb, build):
    kb.add([Addition("Zenilog", "product")])
    assert b"[]" not in build(kb, "opensearch").content


@pytest.mark.skipif(bool(NO_OPEN_JTALK), reason=str(NO_OPEN_JTALK))
def test_open_jtalk_says_the_names(kb, build, tmp_path):
    import pyopenjtalk

    marks = "Q!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~ｶﾞq"
    kb.add([*NAMES, Addition(marks, "artwork", "きごう")])
    build(kb, "openjtalk").save(tmp_path / "names.csv")
    system, built = OPEN_JTALK_DICTIONARY.encode(), str(tmp_path / "names.dic")
    pyopenjtalk.mecab_dict_index(str(tmp_path / "names.csv"), built, system)
    speaker = pyopenjtalk.OpenJTalk(dn_mecab=system, userdic=built.encode())
    said = [speaker.run_frontend(f"あの{name}だ")[1] for name in ("霧ヶ瀬透真", "Zq-Lab 70", "星環堂", marks)]
    assert [(word["pron"].replace("’", ""), word["acc"], word["mora_size"]) for word in said] == [
        ("キリガセトーマ", 5, 7),
        ("ズクラボセブンティー", 6, 9),
        ("セイカンドー", 3, 6),
        ("キゴー", 1, 3),
    ]


def test_an_input_method_gets_hiragana_and_mozcs_parts_of_speech(kb, build):
    kb.add([*NAMES[:2], Addition("星" * 101, "artwork", "ほし"), Addition("Ω∴Ж", "product")])
    dictionary = build(kb, "ime")
    assert [line.split("\t") for line in dictionary.content.decode().splitlines()] == [
        ["ほしわしょてん", "ホシワ書店", "組織", "corporation"],
        ["せいかんどう", "星環堂", "組織", "corporation"],
        ["きりがせとうま", "霧ヶ瀬透真", "人名", "person"],
    ]
    assert [left.kind for left in dictionary.left_out] == ["no_reading", "format"]


def test_a_current_unidic_gets_its_own_ids_and_columns(kb, build, tmp_path):
    contexts = [
        "名詞,固有名詞,一般,*,*,*,*,*,*,*,*,*",
        "名詞,固有名詞,一般,*,*,*,*,*,固,*,*,*,*,*,*",
        '名詞,固有名詞,一般,*,*,*,*,*,固,*,*,*,"0,1",*,*',
        "名詞,固有名詞,人名,一般,*,*,*,*,固,*,*,*,*,*,*",
        "名詞,固有名詞,地名,一般,*,*,*,*,固,*,*,*,*,*,*",
        "名詞,普通名詞,一般,*,*,*,*,*,漢,*,*,*,*,*,*",
    ]
    kb.add(NAMES[:2])
    with pytest.raises(HatsumimiError, match=r"left-id\.def"):
        build(kb, "unidic", dicdir=tmp_path)
    for name, first in (("left-id.def", 10), ("right-id.def", 20)):
        (tmp_path / name).write_text("".join(f"{n} {line}\n" for n, line in enumerate(contexts, first)), "utf-8")
    _, shop, person = csv.reader(build(kb, "unidic", dicdir=tmp_path).content.decode().splitlines())
    assert (shop[1:3], person[1:3]) == (["11", "21"], ["13", "23"])
    features = UnidicFeatures29(*shop[4:])
    assert (features.lemma, features.pron, features.kana, features.formBase) == (
        "星環堂", "セイカンドー", "セイカンドウ", "セイカンドウ",
    )  # fmt: skip
    (tmp_path / "left-id.def").write_text("1288 名詞,固有名詞,一般,*,*,*,*\n", "utf-8")
    with pytest.raises(HatsumimiError, match="not UniDic's"):
        build(kb, "unidic", dicdir=tmp_path)
