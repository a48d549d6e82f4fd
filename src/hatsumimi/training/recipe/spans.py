"""The span finder's step of the recipe."""

import random
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from hatsumimi.categories import default_categories
from hatsumimi.tagging.dictionary import SenseSource
from hatsumimi.tagging.fast.span_finder import SpanNetwork
from hatsumimi.tagging.words import Words
from hatsumimi.training.networks.optimisers import repeatable
from hatsumimi.training.networks.span_network import TorchSpanNetwork
from hatsumimi.training.networks.span_training import train_span_network
from hatsumimi.training.recipe.entries import LexiconEntry
from hatsumimi.training.recipe.inventions import Noise
from hatsumimi.training.recipe.lexicon import DescribedLexicon
from hatsumimi.training.recipe.schema import SpanSettings
from hatsumimi.training.recipe.sentences import SplitSentences
from hatsumimi.training.sentences import Sentence
from hatsumimi.training.span_encoding import Encoded, SpanEncoder
from hatsumimi.training.swapping import NameSwapper

_SWAPPED, _NOISY, _UNLISTED = 0.45, 0.3, 0.15


def train_spans(
    settings: SpanSettings,
    sentences: SplitSentences,
    words: Words,
    described: DescribedLexicon,
    final: DescribedLexicon,
    entries: Sequence[LexiconEntry],
    invented: dict[str, list[str]],
    noise: Noise,
    seed: int,
) -> SpanNetwork:
    """It learns with one lexicon, and is made to run with the `final` one."""
    encoder = SpanEncoder(words, described.lexicon, default_categories(), described.is_common_noun)
    chance, rng = random.Random(seed), np.random.default_rng(seed)
    listed = defaultdict(list)
    for name, category, source in entries:
        if category and source in (SenseSource.LIST, SenseSource.WIKIPEDIA) and 1 < len(name) < 20:
            listed[category].append(name)
    swapper = NameSwapper(sentences.training, [listed, invented], seed)

    def varied(sentence: Sentence) -> Sentence:
        sentence = swapper.swap(sentence, 0.7) if chance.random() < _SWAPPED else sentence
        return noise.add(sentence) if chance.random() < _NOISY else sentence

    def epoch() -> Encoded:
        drawn = [varied(s) for s in sentences.training for _ in range(int(s.scheme.draws + chance.random()))]
        return encoder.encode(drawn, _UNLISTED, rng)

    with repeatable(seed):
        network = TorchSpanNetwork(words.vectors, described.traits, settings.width, settings.lstm_units)
        train_span_network(network, epoch, settings.epochs, seed)
        return network.export(final.traits)
