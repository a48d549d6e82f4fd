from collections import Counter

import pytest

from hatsumimi.categories import Categories, Category
from hatsumimi.rules import Rules
from hatsumimi.tagging.dictionary import SenseDictionary, SenseSource
from hatsumimi.training.corpus import count_within_bounds
from hatsumimi.training.patterns import find_pairs
from hatsumimi.training.word_graph import WordGraph

CATEGORIES = Categories(map(Category, ["firm", "animal", "other"]))


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("昨日ライオンという会社を見た。", [("ライオン", "会社")]),
        ("トラやライオンなどの大きな動物がいる。", [("トラ", "動物"), ("ライオン", "動物")]),
        ("ライオン以外の有名なメーカーも。", [("ライオン", "メーカー")]),
        ("映画「夜の舟」を見た。", [("夜の舟", "映画")]),
        ("『夜の舟』という小説。", [("夜の舟", "小説")]),
        ("エルナ・ヴォルカという歌手。", [("エルナ・ヴォルカ", "歌手")]),
        ("社長「もう帰ります」。雨だということだ。", []),
        ("という。などの「", []),
    ],
)
def test_the_four_patterns(text, pairs):
    assert sorted(find_pairs([text])) == pairs


@pytest.fixture
def graph():
    pairs = Counter({("甲", "大手"): 3, ("虎", "大手"): 1, ("新", "大手"): 1, ("乙", "会社"): 1})
    pairs |= Counter({("乙", "老舗"): 2, ("遠", "老舗"): 1})
    seeds = SenseDictionary.build([("甲", 0, SenseSource.WIKIPEDIA), ("虎", 1, SenseSource.WIKIPEDIA)], len(CATEGORIES))
    return WordGraph(pairs, seeds, Rules({"会社": "firm"}), CATEGORIES)


def senses_of(word, scored, threshold):
    return {CATEGORIES.keys[category] for name, category, _ in scored.entries(threshold) if name == word}


def test_a_hypernym_maps_by_its_rule_or_by_its_share_of_seeds(graph):
    scored = graph.by_threshold()
    assert [senses_of("新", scored, p) for p in (0.25, 0.75, 0.8)] == [{"firm", "animal"}, {"firm"}, set()]
    assert senses_of("乙", scored, 1) == {"firm"}
    assert senses_of("新", scored.best(1), 0.25) == {"firm"}


def test_propagation_reaches_words_that_share_no_hypernym_with_a_seed(graph):
    assert senses_of("遠", graph.by_threshold(), 0.01) == set()
    assert senses_of("遠", graph.by_propagation(), 0.1) == {"firm"}


def test_no_pairs_give_no_senses():
    graph = WordGraph({}, SenseDictionary.build([], len(CATEGORIES)), Rules({}), CATEGORIES)
    assert [*graph.by_threshold().entries(0.1), *graph.by_propagation().entries(0.1)] == []


def test_bounded_counting_keeps_what_is_frequent():
    counts = count_within_bounds(((key, 1) for rare in range(1000) for key in ("often", rare)), most=50)
    assert len(counts) <= 50
    assert counts["often"] == 1000
