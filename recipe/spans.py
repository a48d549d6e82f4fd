"""The span finder's step of the recipe."""

import random
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch

from hatsumimi.tagging.dictionary import Source
from hatsumimi.text.native import Array
from recipe.inventions import Noise, patterned_names
from recipe.names import Entry
from recipe.sentences import Sentence
from recipe.span_data import Encoded, Encoder, NameSwapper
from recipe.span_network import Network
from recipe.span_training import train

_EPOCHS = 11
_DRAWS = {
    "stockmark": 3.0,
    "wac": 0.3,
    "gsd": 0.4,
    "labelled/uses": 0.0,
    "labelled": 1.0,
    "written/senses": 0.6,
    "written": 2.0,
}
"""How often an epoch sees a sentence, by how its source's name begins. A use has only one of its names labelled."""
_SWAPPED, _NOISY, _UNLISTED = 0.45, 0.3, 0.15


def train_spans(
    encoder: Encoder,
    traits: Array,
    sentences: Sequence[Sentence],
    entries: Sequence[Entry],
    seed: int,
    epochs: int = _EPOCHS,
) -> Network:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    chance, rng = random.Random(seed), np.random.default_rng(seed)
    listed = defaultdict(list)
    for name, category, source in entries:
        if category and source in (Source.LIST, Source.WIKIPEDIA) and 1 < len(name) < 20:
            listed[category].append(name)
    swapper = NameSwapper(sentences, [listed, patterned_names(entries, seed)], seed)
    noise = Noise(entries, seed)

    def varied(sentence: Sentence) -> Sentence:
        sentence = swapper.swap(sentence, 0.7) if chance.random() < _SWAPPED else sentence
        return noise.add(sentence) if chance.random() < _NOISY else sentence

    def epoch() -> Encoded:
        drawn = [varied(s) for s in sentences for _ in range(int(s.by_source(_DRAWS) + chance.random()))]
        return encoder.encode(drawn, _UNLISTED, rng)

    network = Network(encoder.words.vectors, traits)
    train(network, epoch, epochs, seed)
    return network
