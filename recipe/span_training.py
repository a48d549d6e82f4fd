"""Training the span network on partly labelled sentences."""

from collections.abc import Callable

import numpy as np
import torch

from hatsumimi.tagging import token_features as slots
from hatsumimi.text.native import Array
from recipe.span_data import Encoded
from recipe.span_network import Network, marginals

_BATCH_TOKENS = 1500
_RATE, _SPARSE_RATE = 4e-3, 0.025


def _batches(starts: Array, rng: np.random.Generator) -> list[Array]:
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
    features[chance < 0.25, slots.WORD] = -1
    features[chance < 0.1, slots.VECTOR] = 0
    features[..., slots.FIRST_CHAR : slots.POS][rng.random((*features.shape[:2], 4)) < 0.15] = -1


def train(network: Network, epoch_data: Callable[[], Encoded], epochs: int, seed: int) -> None:
    """Raise the probability of all the labellings that a sentence allows."""
    rng = np.random.default_rng(seed)
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    for epoch in range(epochs):
        data = epoch_data()
        planned = _batches(data.starts, rng)
        for step, tokens in enumerate(planned):
            progress = (epoch + step / len(planned)) / epochs
            pace = min(progress * 30 + 0.05, 1.5 * (1 - progress), 1)
            optimiser.param_groups[0]["lr"] = _RATE * pace
            features = data.features[tokens]
            _forget_words(features, rng)
            logits = network(features, data.style[tokens])
            odds = logits.detach().clamp(-25, 25).exp().numpy()
            allowed_odds = odds * (data.allowed[tokens] + np.float32(1e-9))
            optimiser.zero_grad()
            logits.backward(torch.from_numpy(marginals(odds) - marginals(allowed_odds)))
            torch.nn.utils.clip_grad_norm_(network.parameters(), 200)
            optimiser.step()
            network.table.learn(network.ids, network.looked_up.grad.numpy(), _SPARSE_RATE * pace, 0.01)
