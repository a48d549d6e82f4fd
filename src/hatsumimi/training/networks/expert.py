"""One expert of the classifier: a one-layer network over word vectors and hashed features."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from hatsumimi.tagging.fast.classifier import ROLE_WIDTH, TOPIC_GAIN, Expert
from hatsumimi.tagging.fast.engine.layers import Dense, quantise
from hatsumimi.tagging.fast.expert_input import HASHED_ROWS, ExpertInput
from hatsumimi.tagging.words import VECTOR_SCALE
from hatsumimi.text.arrays import Bools2d, Doubles1d, Quantised2d
from hatsumimi.training.networks.optimisers import Optimisers, hashed_table, partial_label_loss, repeatable

_BATCH, _FEWEST_STEPS = 256, 200
_RATE, _TABLE_RATE = 3e-3, 0.03


class Schedule(NamedTuple):
    width: int
    passes: float
    dropout: float = 0.2
    feature_dropout: float = 0.3
    decay: float = 0.1


def packed(layer: nn.Linear) -> Dense:
    return Dense.pack(layer.weight.detach().numpy().T, layer.bias.detach().numpy())


class ExpertNetwork(nn.Module):
    def __init__(self, vectors: Quantised2d, roles: int, classes: int, schedule: Schedule) -> None:
        super().__init__()
        self._vectors, self._schedule = torch.from_numpy(vectors.astype(np.float32)) * VECTOR_SCALE, schedule
        self.hashed = hashed_table(HASHED_ROWS, schedule.width)
        self.attention = nn.Parameter(torch.zeros(vectors.shape[1]))
        self.hidden = nn.Linear(roles * ROLE_WIDTH + vectors.shape[1], schedule.width)
        self.output = nn.Linear(schedule.width, classes)

    def forward(self, given: ExpertInput) -> Tensor:
        ids, words, topic, weights = map(torch.from_numpy, given)
        if self.training:
            share = self._schedule.feature_dropout
            ids = ids.masked_fill(torch.rand(ids.shape) < share, HASHED_ROWS)
            words = words * (torch.rand(words.shape) >= share)
            weights = weights * (torch.rand(weights.shape) >= share / 2)
        around = nn.functional.embedding(topic, self._vectors)
        weights = weights * self._salience(around)
        mean = (weights[:, None] @ around)[:, 0] * TOPIC_GAIN / (1 + weights.sum(dim=1, keepdim=True))
        in_roles = nn.functional.embedding(words, self._vectors)[..., :ROLE_WIDTH].flatten(1)
        hidden = (self.hidden(torch.cat([in_roles, mean], dim=1)) + self.hashed(ids)).relu()
        logits: Tensor = self.output(nn.functional.dropout(hidden, self._schedule.dropout, self.training))
        return logits

    @torch.no_grad()
    def export(self) -> Expert:
        table = quantise(self.hashed.weight[:HASHED_ROWS].detach().numpy())
        return Expert(*table, self._salience(self._vectors).numpy(), packed(self.hidden), packed(self.output))

    def _salience(self, vectors: Tensor) -> Tensor:
        return (vectors @ self.attention).clamp(-4, 4).exp()


def train_expert(
    given: ExpertInput, allowed: Bools2d, weights: Doubles1d, vectors: Quantised2d, schedule: Schedule, seed: int
) -> Expert:
    """`allowed` marks the categories that each example may have, and `weights` how often it is drawn.

    The expert's logits leave out how common each category is, which is the combiner's business.
    """
    prior = torch.from_numpy(np.log((weights / allowed.sum(axis=1)) @ allowed / weights.sum() + 1e-4)).float()
    steps = max(int(schedule.passes * len(allowed) / _BATCH), _FEWEST_STEPS)
    drawn = np.random.default_rng(seed).choice(len(allowed), (steps, _BATCH), p=weights / weights.sum())
    with repeatable(seed):
        network = ExpertNetwork(vectors, given.words.shape[1], allowed.shape[1], schedule)
        optimisers = Optimisers(network, network.hashed, _RATE, _TABLE_RATE, schedule.decay)
        for step, rows in enumerate(drawn):
            loss = partial_label_loss(network(given.take(rows)) + prior, torch.from_numpy(allowed[rows])).sum()
            optimisers.step(loss, pace=min(1, 1.5 * (1 - step / steps)))
        return network.export()
