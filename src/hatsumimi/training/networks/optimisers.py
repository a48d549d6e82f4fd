"""How the networks learn."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import nn


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """One thread is fastest on matrices this small, and keeps the sums in one order."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(), torch.sparse.check_sparse_tensor_invariants(False):  # type: ignore[no-untyped-call]
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)


def hashed_table(rows: int, width: int) -> nn.EmbeddingBag:
    """Sums rows, and learns only on those that a batch uses. The row after the last stands for no feature."""
    zeros = torch.zeros(rows + 1, width)
    return nn.EmbeddingBag.from_pretrained(zeros, freeze=False, mode="sum", sparse=True, padding_idx=rows)


class Optimisers:
    """AdamW for a network's layers, and Adagrad for its hashed table. They expect a loss summed over the batch."""

    def __init__(
        self, network: nn.Module, table: nn.EmbeddingBag, rate: float, table_rate: float, decay: float
    ) -> None:
        self._layers = [weights for weights in network.parameters() if weights is not table.weight]
        matrices, biases = ([weights for weights in self._layers if (weights.ndim > 1) == wanted] for wanted in (1, 0))
        groups = [{"params": matrices, "weight_decay": decay}, {"params": biases, "weight_decay": 0.0}]
        # The accumulator's start keeps a feature that was seen once from taking a full step.
        self._rates = {
            torch.optim.AdamW(groups, betas=(0.9, 0.985), fused=True): rate,
            torch.optim.Adagrad([table.weight], initial_accumulator_value=0.01): table_rate,
        }

    def step(self, loss: torch.Tensor, pace: float, longest_gradient: float | None = None) -> None:
        """`pace` is the share of the full learning rates to take."""
        torch.autograd.backward(loss)
        if longest_gradient:
            nn.utils.clip_grad_norm_(self._layers, longest_gradient)
        for optimiser, rate in self._rates.items():
            for group in optimiser.param_groups:
                group["lr"] = rate * pace
            optimiser.step()
            optimiser.zero_grad()


def partial_label_loss(logits: torch.Tensor, allowed: torch.Tensor) -> torch.Tensor:
    """For each row, minus the log of the probability of all that it may be."""
    return logits.logsumexp(dim=1) - logits.masked_fill(~allowed, -1e4).logsumexp(dim=1)
