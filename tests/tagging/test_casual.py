"""Posts and chat: what is no name, what MeCab cuts wrongly, lists, and one answer from every command."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hatsumimi
from hatsumimi.tagging.fast.lexicon import HashedLexicon
from hatsumimi.tagging.folder import ModelFolder
from hatsumimi.tagging.protocols import Tokens
from hatsumimi.text.keys import name_keys
from hatsumimi.text.morphemes import analyse, surfaces
from hatsumimi.training.sentences import from_marked


@pytest.fixture(scope="module")
def model():
    return hatsumimi.load()


def typed(model, text):
    return {mention.name: mention.category for mention in model.tag(text)}


@pytest.mark.parametrize(
    "text",
    ["お手数かけます。", "うまくいかない。", "日曜休みだし。", "あけましておめでとうございます", "帰ろう", "うにゃー"],
)
def test_verbs_greetings_and_cries_are_nothing(model, text):
    assert model.tag(text) == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("イプサの化粧水リピ3本目", ["イプサ"]),
        ("キャンメイクとちふれとケイトで迷う", ["キャンメイク", "ちふれ", "ケイト"]),
        ("新作は@cosmeで買える。", ["@cosme"]),
        ("ライブ@Zepp", ["Zepp"]),
        ("担当@Tanakaさんに連絡", []),
        ("それは@google_jpに聞いて", []),
    ],
)
def test_names_and_nothing_else(model, text, names):
    assert list(typed(model, text)) == names


@pytest.mark.parametrize(
    ("text", "names", "category"),
    [
        ("あいみょんと芦田愛菜が共演する。", ["あいみょん", "芦田愛菜"], "person"),
        ("出席者：森、林、東、南、原", [*"森林東南原"], "person"),
        ("住所は東京都架空区桜台9-99-9", ["東京都架空区桜台"], "gpe"),
    ],
)
def test_people_and_places(model, text, names, category):
    assert typed(model, text) == dict.fromkeys(names, category)


@pytest.mark.parametrize(
    ("text", "word", "category"),
    [
        ("コマンドライン引数", "ライン", "other"),
        ("エアコンのスイッチ入れた", "スイッチ", "other"),
        ("スイッチの新作ソフト買った", "スイッチ", "product"),
        ("うまくいかない。", "いか", "other"),
    ],
)
def test_an_ordinary_word_is_a_name_only_where_tag_sees_one(model, text, word, category):
    [use] = model.uses([text], word)[0]
    assert use.category == model.classify(text, word).category == typed(model, text).get(word, "other") == category


def test_classify_and_grep_give_every_mention_the_category_of_tag(model):
    texts = [from_marked(line)[0] for line in Path(__file__).with_name("floor.txt").read_text("utf-8").splitlines()]
    found = [(text, mention) for text in texts for mention in model.tag(text)]
    assert len(found) > 150
    for text, mention in found:
        assert model.explain(text, mention.start, mention.end).senses[0].category == mention.category
        assert model.classify_many([text], [(mention.start, mention.end)])[0].category == mention.category
        assert (mention.start, mention.category) in [(u.start, u.category) for u in model.uses([text], mention.name)[0]]


def pieces(lexicon, model, text):
    return surfaces(lexicon.recut(Tokens.of(analyse([text]), model.words)).morphemes)


@pytest.mark.parametrize(
    ("text", "end"), [("あいみょんと", ["ょん", "と"]), ("ポメラユーザー", ["ポメラ", "ユーザー"])]
)
def test_a_token_is_cut_where_a_known_name_ends(model, text, end):
    assert pieces(model.lexicon, model, text)[-len(end) :] == end != surfaces(analyse([text]))[-len(end) :]


def test_a_lexicon_that_was_stored_without_cuts_leaves_tokens_whole(model, tmp_path):
    with np.load(ModelFolder().path / "lexicon.npz") as archive:
        np.savez(tmp_path / "lexicon.npz", **{key: archive[key] for key in archive if key != "cuts_tokens"})
    (tmp_path / "model.json").write_bytes((ModelFolder().path / "model.json").read_bytes())
    assert pieces(ModelFolder(tmp_path).part("lexicon", HashedLexicon), model, "ポメラユーザー") == ["ポメラユーザー"]


@settings(derandomize=True, deadline=None, max_examples=100)
@given(
    st.lists(
        st.lists(st.sampled_from(["あいみょん", "と", "ポメラ", "ユーザー", "新潟県", "内", "\n", " "])).map("".join)
    )
)
def test_cutting_keeps_each_text_and_its_keys(model, texts):
    before = analyse(texts)
    after, _, word_ids = model.lexicon.recut(Tokens.of(before, model.words))

    def joined(tokens):
        return ["".join(surfaces(tokens)[low:high]) for low, high in pairwise(tokens.first_token)]

    assert joined(after) == joined(before)
    assert after.key.tolist() == name_keys(surfaces(after)).tolist()
    assert word_ids.tolist() == model.words.table.get(after.key).tolist()
