import numpy as np
import pytest

from hatsumimi.categories import Categories, Category
from hatsumimi.papers.muramoto2011.training import train_perceptrons
from hatsumimi.papers.muramoto2011.verbs import NO_VERB, VerbChooser, base_form, governing_verbs
from hatsumimi.tagging.examples import Example
from hatsumimi.tagging.folder import ModelFolder
from hatsumimi.tagging.protocols import Queries, Tokens
from hatsumimi.text.morphemes import analyse
from hatsumimi.text.spans import locate

VERBS = ModelFolder().part("verbs", VerbChooser)
CATEGORIES = Categories(map(Category, ["firm", "animal", "unseen", "other"]))


def span_of(text, name="ライオン"):
    morphemes, start = analyse([text]), text.index(name)
    return morphemes, locate(morphemes, np.zeros(1), np.array([start]), np.array([start + len(name)]))


@pytest.mark.parametrize(
    ("text", "verb"),
    [
        ("ライオンは汚れを落とす漂白剤を6月に発売した。", "発売する"),
        ("ライオンの接近を鳴き声で知らせた。", "知らせる"),
        ("ライオンが走った草原を見た。", "走る"),
        ("あれはライオンだ。走った。", None),
    ],
)
def test_the_governing_verb(text, verb):
    morphemes, span = span_of(text)
    [token] = governing_verbs(morphemes, span.stop, VERBS.weights)
    assert (None if token == NO_VERB else base_form(morphemes, token)) == verb


def trained(stop_words=()):
    examples = [Example("某社が洗剤を発売した。", 0, 2, ("firm",))] * 200
    examples += [Example("珍獣が草原で吠えた。", 0, 2, ("animal",))] * 10
    examples += [Example("珍獣が稀語で吠えた。", 0, 2, ("animal",))] * 4
    return train_perceptrons(examples, CATEGORIES, stop_words, VERBS)


def choice(classifier, text, senses=(0, 0, 0, 0)):
    morphemes, span = span_of(text)
    queries = Queries(span, span.keys(morphemes), np.array([senses], np.uint8))
    [belief] = classifier.probabilities(Tokens(morphemes, None, None), queries)
    assert belief.sum() == pytest.approx(1)
    return CATEGORIES.keys[belief.argmax()]


def test_context_decides_and_a_rare_category_is_not_drowned():
    classifier = trained()
    assert choice(classifier, "ライオンは新しい洗剤を発売する。") == "firm"
    assert choice(classifier, "草原でライオンが吠える。") == "animal"


def test_the_dictionary_is_a_hard_filter_and_other_is_what_remains():
    assert choice(trained(), "ライオンが洗剤を発売した。", senses=(0, 16, 0, 0)) == "other"


def test_stop_words_and_rare_features_are_dropped():
    def kept(classifier, word):
        def count(text):
            return np.isin(classifier.extractor.features(*span_of(text)).features, classifier.keys).sum()

        return count(f"ライオンです、ね、{word}") - count("ライオンです、ね、")

    assert [kept(trained(), "草原"), kept(trained(["草原"]), "草原"), kept(trained(), "稀語")] == [1, 0, 0]
