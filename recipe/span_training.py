"""Training the span network on partly labelled sentences."""

from collections.abc import Callable, Iterator

import numpy as np
import torch

from hatsumimi.tagging import token_features as slots
from hatsumimi.text.native import Array
from recipe.span_data import Encoded
from recipe.span_network import Network, marginals

_BATCH_TOKENS = 1500


def batches(starts: Array, rng: np.random.Generator, size: int = _BATCH_TOKENS) -> list[Array]:
    """(sentences, tokens) indices. A batch's sentences have one length, so that nothing is padded."""
    lengths = np.diff(starts)
    found = []
    for length in np.unique(lengths).tolist():
        firsts = rng.permutation(starts[:-1][lengths == length])
        parts = np.array_split(firsts, min(max(round(len(firsts) * length / size), 1), len(firsts)))
        found += [part[:, None] + np.arange(length) for part in parts]
    return [found[at] for at in rng.permutation(len(found))]


def _odds(logits: torch.Tensor) -> Array:
    return logits.detach().clamp(-25, 25).exp().numpy()


def _forget_words(features: Array, rng: np.random.Generator, share: float) -> None:
    """Make some words look unseen, since the names that matter are."""
    chance = rng.random(features.shape[:2])
    features[chance < 2.5 * share, slots.WORD] = -1
    features[chance < share, slots.VECTOR] = 0
    features[..., slots.FIRST_CHAR : slots.POS][rng.random((*features.shape[:2], 4)) < 1.5 * share] = -1


@torch.no_grad()
def predict(network: Network, data: Encoded) -> Array:
    """Each token's odds for each label."""
    network.eval()
    odds = np.empty(data.allowed.shape, np.float32)
    for tokens in batches(data.starts, np.random.default_rng(0), 4 * _BATCH_TOKENS):
        odds[tokens] = _odds(network(data.features[tokens], data.style[tokens]))
    return odds


def train(
    network: Network,
    epoch_data: Callable[[int], tuple[Encoded, Array]],
    epochs: int,
    seed: int,
    rate: float = 4e-3,
    sparse_rate: float = 0.05,
    forget: float = 0.1,
) -> Iterator[int]:
    """Yields after each epoch. `epoch_data` gives sentences, and for each token either a teacher's odds or NaN."""
    rng = np.random.default_rng(seed)
    optimiser = torch.optim.AdamW(network.parameters(), rate, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    for epoch in range(epochs):
        data, taught = epoch_data(epoch)
        network.train()
        planned = batches(data.starts, rng)
        for step, tokens in enumerate(planned):
            progress = (epoch + step / len(planned)) / epochs
            pace = min(progress * 30 + 0.05, 1.5 * (1 - progress), 1)
            optimiser.param_groups[0]["lr"] = rate * pace
            features = data.features[tokens]
            _forget_words(features, rng, forget)
            logits = network(features, data.style[tokens])
            odds = _odds(logits)
            target = np.where(np.isnan(taught[tokens]), odds, taught[tokens]) * (
                data.allowed[tokens] + np.float32(1e-9)
            )
            optimiser.zero_grad()
            logits.backward(torch.from_numpy(marginals(odds) - marginals(target)))
            torch.nn.utils.clip_grad_norm_(network.parameters(), 200)
            optimiser.step()
            network.table.learn(network.ids, network.looked_up.grad.numpy(), sparse_rate * pace, 0.01)
        yield epoch
