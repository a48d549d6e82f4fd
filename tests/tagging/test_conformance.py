"""What every implementation of a protocol must do. A new one needs its entry in `BUILDERS`."""

from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hatsumimi
from hatsumimi.categories import default_categories
from hatsumimi.papers.muramoto2011.training import train_perceptrons
from hatsumimi.papers.muramoto2011.verbs import VerbChooser
from hatsumimi.tagging.examples import Example
from hatsumimi.tagging.fast.adapter import AdaptedClassifier
from hatsumimi.tagging.folder import Manifest, ModelFolder, write_model
from hatsumimi.tagging.implementations import IMPLEMENTATIONS, implementations_of
from hatsumimi.tagging.protocols import LEAST_PROBABILITY, TYPE_COUNT, Tokens
from hatsumimi.text.characters import characters
from hatsumimi.text.keys import name_keys, span_keys
from hatsumimi.text.morphemes import AFTER_NEWLINE, analyse
from hatsumimi.text.spans import locate
from hatsumimi.training.teaching.adapting import new_adapter

SOLD, ROARED = "某社が洗剤を発売した。", "珍獣が草原で吠えた。"
PIECES = [
    *"、。「」 \n\0㍿😀",
    "ライオン",
    "東京都",
    "Zenilog 2.5",
    "が発売した",
    "の",
    "山田さん",
    "https://a.example",
]
batches = st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), max_size=4)
seeded = settings(derandomize=True, deadline=None, max_examples=40)
bundled = cache(hatsumimi.load)


def perceptrons():
    examples = [Example(SOLD, 0, 2, ("corporation",)), Example(ROARED, 0, 2, ("living_thing",))] * 10
    return train_perceptrons(examples, default_categories(), (), ModelFolder().part("verbs", VerbChooser))


BUILDERS = {
    "lexicon": {"hashed": lambda: bundled().lexicon},
    "span_finder": {"bilstm-crf": lambda: bundled().span_finder},
    "classifier": {"experts": lambda: bundled().classifier, "perceptrons": perceptrons},
}


def stored(role):
    """A fixture of each implementation, after a round trip through a model folder that names it."""

    @pytest.fixture(scope="module", params=IMPLEMENTATIONS[role])
    def implementation(request, tmp_path_factory):
        built = BUILDERS[role][request.param]()
        parts, folder = {IMPLEMENTATIONS[role][request.param].part: built}, tmp_path_factory.mktemp(role)
        manifest = Manifest(
            categories=list(default_categories()), sources=[], implementations=implementations_of(parts)
        )
        write_model(folder, manifest, parts)
        loaded = getattr(hatsumimi.load(folder), role)
        assert type(loaded) is type(built)
        return loaded

    return implementation


lexicon, span_finder, base_classifier = map(stored, ("lexicon", "span_finder", "classifier"))


@pytest.fixture(scope="module", params=["as it is", "under an adapter"])
def classifier(request, base_classifier):
    if request.param == "as it is":
        return base_classifier
    layer = new_adapter(bundled())
    noise = np.random.default_rng(0).normal(0, 0.01, layer.dense.shape).astype(np.float32)
    return AdaptedClassifier(base_classifier, layer._replace(dense=noise), bundled().lexicon.dictionary)


def tokens_of(texts):
    return Tokens.of(analyse(texts), bundled().words)


def assert_in_order_and_on_one_line(morphemes, first, stop):
    assert all(earlier < later for earlier, later in pairwise(zip(first, stop, strict=True)))
    for low, high in zip(first, stop, strict=True):
        assert 0 <= low < high <= len(morphemes.key)
        assert AFTER_NEWLINE not in morphemes.gap[low + 1 : high]


@seeded
@given(texts=batches)
def test_a_lexicon_matches_what_its_dictionary_holds(lexicon, texts):
    morphemes = analyse(["東京都に住む", *texts])
    first, stop, _ = lexicon.matches(morphemes).T
    assert_in_order_and_on_one_line(morphemes, first, stop)
    keys = span_keys(morphemes.chars, morphemes.start[first], morphemes.end[stop - 1], characters().folded)
    assert name_keys(["東京都"])[0] in keys
    assert lexicon.dictionary.table.get(keys).all()


def test_a_lexicon_knows_senses_in_any_spelling(lexicon):
    known, unknown = lexicon.dictionary.look_up(name_keys(["ﾗｲｵﾝ", "ぽよみのぬるぽ"]))
    assert known[default_categories().index("living_thing")]
    assert not unknown.any()


@seeded
@given(texts=batches)
def test_a_span_finder_gives_probabilities_whatever_the_batch(span_finder, texts):
    tokens = tokens_of(texts)
    first, stop, types = span_finder.candidates(tokens, bundled().lexicon)
    assert_in_order_and_on_one_line(tokens.morphemes, first, stop)
    assert types.shape == (len(first), TYPE_COUNT)
    assert (types >= 0).all()
    assert (types.sum(axis=1) >= LEAST_PROBABILITY - 1e-6).all()
    assert all(types[(first <= token) & (token < stop)].sum() < 1.001 for token in range(len(tokens.word_ids)))
    alone = [span_finder.candidates(tokens_of([text]), bundled().lexicon) for text in texts]
    assert types.tolist() == [row for found in alone for row in found.types.tolist()]


def test_a_span_finder_finds_a_plain_name(span_finder):
    first, stop, types = span_finder.candidates(tokens_of(["東京都に住む。"]), bundled().lexicon)
    assert types[(first == 0) & (stop == 2)].sum() > 0.5


def beliefs(classifier, texts, end=None):
    tokens, ends = tokens_of(texts), np.array([end or len(text) // 2 + 1 for text in texts])
    spans = locate(tokens.morphemes, np.arange(len(texts)), np.zeros(len(texts)), ends)
    return classifier.probabilities(tokens, bundled().queries(tokens.morphemes, spans))


@seeded
@given(texts=batches)
def test_a_classifier_gives_probabilities_whatever_the_batch(classifier, texts):
    together = beliefs(classifier, texts)
    assert (together.shape, together.dtype) == ((len(texts), classifier.width), np.float32)
    assert np.allclose(together.sum(axis=1), 1, atol=1e-4)
    assert together.tolist() == [beliefs(classifier, [text])[0].tolist() for text in texts]


def test_a_classifier_reads_the_context(classifier):
    chosen = beliefs(classifier, [f"ライオン{text[2:]}" for text in (SOLD, ROARED)], end=4).argmax(axis=1)
    assert [default_categories().keys[position] for position in chosen] == ["corporation", "living_thing"]
