"""Teaching the span finder. It alone needs torch."""

import random
from collections.abc import Sequence

import numpy as np

from hatsumimi.tagging.fast.span_finder import SpanNetwork
from hatsumimi.tagging.model import Model
from hatsumimi.training.networks.optimisers import repeatable
from hatsumimi.training.networks.span_network import TorchSpanNetwork
from hatsumimi.training.networks.span_training import train_span_network
from hatsumimi.training.sentences import Sentence
from hatsumimi.training.span_encoding import Encoded, SpanEncoder
from hatsumimi.training.swapping import NameSwapper

_EPOCHS, _PACE = 8, 0.1
_FEWEST_REHEARSED = 1000
_SWAPPED, _UNLISTED = 0.3, 0.15


def taught_span_finder(
    model: Model, sentences: Sequence[Sentence], rehearsed: Sequence[Sentence], seed: int
) -> SpanNetwork:
    """Small steps on the user's sentences, among at least as many that the model knows already."""
    chance, rng = random.Random(seed), np.random.default_rng(seed)
    encoder, swapper = SpanEncoder(model.words, model.lexicon, model.categories), NameSwapper(sentences, [{}], seed)

    def epoch() -> Encoded:
        old = chance.sample(rehearsed, min(max(len(sentences), _FEWEST_REHEARSED), len(rehearsed)))
        varied = [swapper.swap(sentence, _SWAPPED) for sentence in sentences]
        return encoder.encode([*sentences, *varied, *old], _UNLISTED, rng)

    with repeatable(seed):
        network = TorchSpanNetwork.continuing(model.folder.part("spans", SpanNetwork), model.words.vectors)
        train_span_network(network, epoch, _EPOCHS, seed, _PACE)
        return network.export()
