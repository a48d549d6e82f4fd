"""Training the span network on partly labelled sentences."""

from collections.abc import Callable

import numpy as np
import torch

from hatsumimi.tagging.fast import token_features as slots
from hatsumimi.tagging.fast.lattice import marginals
from hatsumimi.text.arrays import Ints1d
from hatsumimi.text.native import Array
from hatsumimi.training.networks.optimisers import Optimisers
from hatsumimi.training.networks.span_network import NO_FEATURE, TorchSpanNetwork
from hatsumimi.training.span_encoding import Encoded

_BATCH_TOKENS = 1500
_RATE, _TABLE_RATE, _DECAY, _LONGEST_GRADIENT = 4e-3, 0.015, 0.05, 200


def train_span_network(
    network: TorchSpanNetwork, epoch_data: Callable[[], Encoded], epochs: int, seed: int, top_pace: float = 1.0
) -> None:
    """Raise the probability of all the labellings that a sentence allows."""
    rng = np.random.default_rng(seed)
    optimisers = Optimisers(network, network.table, _RATE, _TABLE_RATE, _DECAY)
    for epoch in range(epochs):
        data = epoch_data()
        planned = _batches(data.starts, rng)
        for step, tokens in enumerate(planned):
            features = data.features[tokens]
            _forget_words(features, rng)
            logits = network(torch.from_numpy(features), torch.from_numpy(data.style[tokens]))
            progress = (epoch + step / len(planned)) / epochs
            pace = top_pace * min(progress * 30 + 0.05, 1.5 * (1 - progress), 1)
            optimisers.step(_crf_loss(logits, data.allowed[tokens]), pace, _LONGEST_GRADIENT)


def _crf_loss(logits: torch.Tensor, allowed: Array) -> torch.Tensor:
    """Its gradient is the CRF's: the labels' marginals less those among the allowed paths, by the product's lattice."""
    odds = logits.detach().clamp(-25, 25).exp().numpy()
    return (logits * torch.from_numpy(marginals(odds) - marginals(odds * (allowed + np.float32(1e-9))))).sum()


def _batches(starts: Ints1d, rng: np.random.Generator) -> list[Array]:
    """(sentences, tokens) indices. A batch's sentences have one length, so that nothing is padded."""
    lengths = np.diff(starts)
    found = []
    for length in np.unique(lengths).tolist():
        firsts = rng.permutation(starts[:-1][lengths == length])
        parts = np.array_split(firsts, min(max(round(len(firsts) * length / _BATCH_TOKENS), 1), len(firsts)))
        found += [part[:, None] + np.arange(length) for part in parts]
    return [found[at] for at in rng.permutation(len(found))]


def _forget_words(features: Array, rng: np.random.Generator) -> None:
    """Make some words look unseen, since the names that matter are."""
    chance = rng.random(features.shape[:2])
    features[chance < 0.45, slots.WORD] = NO_FEATURE
    features[chance < 0.15, slots.VECTOR] = 0
    features[..., slots.FIRST_CHAR : slots.POS][rng.random((*features.shape[:2], 4)) < 0.3] = NO_FEATURE
