import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hatsumimi.names import SURE, Thing, alias_chance, group, link, statements_in
from hatsumimi.names.matches import matches


def groups(*names):
    return [row.group for row in matches(names)]


def score(things, texts=()):
    """Of the best link between the first two things."""
    statements = {}
    for post, text in enumerate(texts):
        for statement in statements_in(text):
            statements.setdefault(statement, set()).add(post)
    return max((found.score for found in link(things, statements) if {found.alias, found.main} == {0, 1}), default=0)


@pytest.mark.parametrize(
    "names",
    [
        "雲井テクノ|株式会社雲井テクノ|雲井テクノ株式会社|(株)雲井テクノ",
        "Google|グーグル|Google LLC",
        "Kumoi Cloud|クモイクラウド",
        "産業技術総合研究所|産総研",
        "潮見ホールディングス|潮見HD",
        "Claude Opus 4.6|Opus 4.6",
        "霧ヶ瀬透真|霧ヶ瀬透真氏",
    ],
)
def test_one_thing(names):
    names = names.split("|")
    assert groups(*names) == [names[0]] * len(names)


@pytest.mark.parametrize(
    "names",
    [
        "GPT-4|GPT-4o|GPT-4.1|GPT-4o mini",
        "Claude|Claude Code|Code",
        "Llama 2|Code Llama 2",
        "Google|Google Cloud|Cloud",
        "株式会社雲井|有限会社雲井|雲井",
        "Light|Right|ライト",
        "株式会社KUMOI|クモイ株式会社",
        "Meta|メーター",
        "田中|田中太郎",
        "NTT|NTTデータ|データ",
    ],
)
def test_never_one_thing(names):
    assert groups(*names.split("|")) == names.split("|")


def test_a_look_alike_is_only_suggested():
    first, second = matches(["ニコタビ", "二コ夕ビ"])
    assert (first.group, second.group, second.suggestion) == ("ニコタビ", "二コ夕ビ", "ニコタビ")


def test_categories_keep_namesakes_apart():
    assert score([Thing("アップル", "food"), Thing("Apple", "corporation")]) == 0


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("潮見観光推進機構（潮観機構）は", ("潮見観光推進機構", "潮観機構", "short")),
        ("新しいZeni Log Protocol (ZLP)は", ("Zeni Log Protocol", "ZLP", "short")),
        ("ZLP（Zeni Log Protocol）は", ("Zeni Log Protocol", "ZLP", "short")),
        ("日本量子計算推進協議会（JQCP）", ("日本量子計算推進協議会", "JQCP", "short")),
        ("株式会社雲井テクノ（本社：潮見市、以下「雲井」）は", ("株式会社雲井テクノ", "雲井", "called")),
        ("「ゼニログ」（ZeniLog）", ("ゼニログ", "ZeniLog", "script")),
        ("ゼニログ（旧カネメモ）", ("ゼニログ", "カネメモ", "former")),
        ("当社は生成AI（QWX-4）を活用した。", None),
        ("家計簿アプリ（ゼニログ）", None),
        ("霧ヶ瀬透真（雲井テクノ）", None),
        ("雲井テクノ（以下、当社）", None),
        ("Zeni Log 2（ZL3）", None),
        ("Zeni Summary（β版）", None),
    ],
)
def test_brackets_alone_prove_nothing(text, stated):
    assert list(statements_in(text)) == ([stated] if stated else [])


def test_an_acronym_of_two_things_is_not_sure():
    things = [Thing("ZLP", "product", {0, 1}), Thing("Zeni Log Protocol", "product", {0})]
    assert score(things, ["Zeni Log Protocol（ZLP）"]) >= SURE
    rival = Thing("Zone Link Player", "product", {1})
    assert 0 < score([*things, rival], ["Zeni Log Protocol（ZLP）", "Zone Link Player（ZLP）"]) < SURE


def test_a_surname_needs_posts_that_leave_no_doubt():
    things = [Thing("ルミボフ", "person", {1, 2, 3}), Thing("ミラ・ルミボフ", "person", {1, 2, 4})]
    assert score(things) >= SURE
    assert score([*things, Thing("ボリス・ルミボフ", "person", {5, 6})]) < SURE
    assert score([Thing("田中", "person", {1, 2, 3}), Thing("田中太郎", "person", {1, 4, 5})]) < SURE


def test_a_product_drops_its_maker_only_where_the_posts_name_the_maker():
    def maker_in(posts):
        short, long = Thing("Zenilog", "product", {1, 2, 3, 4}), Thing("Kumoi Zenilog", "product", {9})
        return score([short, long, Thing("Kumoi", "corporation", posts)])

    assert maker_in({1, 2, 3}) >= SURE > maker_in({7, 8})


def test_things_that_are_apart_never_meet_by_way_of_a_third():
    things = [Thing("Google"), Thing("グーグル"), Thing("Google LLC")]
    main = group(things, link(things), apart=[(1, 2)]).main
    assert main[0] == main[2] != main[1]


def test_a_redirect_is_sure_only_if_the_names_bear_it_out():
    assert alias_chance("潮見観光推進機構", "潮観機構") >= SURE
    assert alias_chance("Lumivo", "ルミボ") >= SURE
    assert max(alias_chance("Lumivo 2", "Lumivo 3"), alias_chance("雲井テクノ", "ゼニログ")) < SURE


_PARTS = ["株式会社", "有限会社", "雲井", "テクノ", "Kumoi", "クモイ", " ", "・", "2", "氏", "ー", "Google", "(", "HD"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.lists(st.sampled_from(_PARTS), max_size=4).map("".join), max_size=8))
def test_each_row_comes_back_in_a_group_that_its_main_name_is_in(names):
    rows = matches(names)
    group_of = {row.name: row.group for row in rows}
    assert [row.name for row in rows] == names
    assert all(group_of[row.group] == row.group for row in rows)


def test_a_much_used_product_is_not_the_company_of_its_name_unless_posts_have_both():
    product = Thing("Zenilog", "product", set(range(20)))
    assert score([product, Thing("Zenilog Inc.", "corporation", {30})]) < SURE
    assert score([product, Thing("Zenilog Inc.", "corporation", {1, 2})]) >= SURE
