"""The span finder's step of the recipe."""

import random
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch

from hatsumimi.tagging.dictionary import Source
from hatsumimi.text.native import Array
from recipe.names import Entry
from recipe.sentences import Sentence
from recipe.span_data import STYLES, Encoded, Encoder, NameSwapper
from recipe.span_network import Network
from recipe.span_training import train

_EPOCHS = 6


def train_spans(
    encoder: Encoder, traits: Array, sentences: Sequence[Sentence], entries: Sequence[Entry], seed: int
) -> Network:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    chance, rng = random.Random(seed), np.random.default_rng(seed)
    listed = defaultdict(list)
    for name, category, source in entries:
        if category and source in (Source.LIST, Source.WIKIPEDIA) and 1 < len(name) < 20:
            listed[category].append(name)
    swapper = NameSwapper(sentences, listed, seed)

    def epoch_data(_: int) -> tuple[Encoded, Array]:
        drawn = []
        for sentence in sentences:
            if sentence.source in STYLES:
                drawn += [sentence] * (chance.random() < 0.5)
            else:
                for _ in range(2 if sentence.source == "stockmark" else 1):
                    drawn.append(swapper.swap(sentence, 0.7) if chance.random() < 0.3 else sentence)
        data = encoder.encode(drawn, 0.15, rng)
        return data, np.full((len(data.style), 1), np.nan, np.float32)

    network = Network(encoder.words.vectors, traits)
    for _ in train(network, epoch_data, _EPOCHS, seed):
        pass
    return network
