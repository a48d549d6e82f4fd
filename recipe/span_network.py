"""The span network in PyTorch, and its conversion to the arrays that the product runs."""

import numpy as np
import torch
from torch import Tensor, nn

from hatsumimi.tagging import token_features as slots
from hatsumimi.tagging.lanes import WIDTH
from hatsumimi.tagging.lattice import (
    BEGIN,
    CLOSED,
    END,
    INSIDE,
    LABELS,
    OUTSIDE,
    SINGLE,
    STATES,
    TYPE_COUNT,
    forward_backward,
)
from hatsumimi.tagging.layers import Dense, quantise
from hatsumimi.tagging.span_finder import SpanNetwork
from hatsumimi.text.native import Array, kernel
from hatsumimi.training.sparse import SparseTable
from recipe.span_data import STYLES

_DROPOUT = 0.2


class Network(nn.Module):
    def __init__(self, vectors: Array, traits: Array, width: int = 64) -> None:
        super().__init__()
        self.vectors, self.traits = torch.from_numpy(vectors.astype(np.float32) / 40), traits
        self.table = SparseTable(slots.MATCH_OFFSET, width)
        # What is done to one word's vector is folded into the embedding table, so its size is free at run time.
        self.from_vector = nn.Sequential(nn.Linear(vectors.shape[1], 256), nn.GELU(), nn.Linear(256, width))
        self.from_traits = nn.Linear(slots.ROLES * traits.shape[1], width, bias=False)
        self.style = nn.Embedding(len(STYLES), width, padding_idx=0, _weight=torch.zeros(len(STYLES), width))
        self.convolution = nn.Linear(3 * width, width)
        self.lstm = nn.LSTM(width, WIDTH, batch_first=True, bidirectional=True)
        self.hidden = nn.Linear(width + 2 * WIDTH, width)
        self.output = nn.Linear(width, LABELS)

    def forward(self, features: Array, style: Array) -> Tensor:
        """Logits for (sentences, tokens, slots) features, of which -1 are left out."""
        flat = features.reshape(-1, slots.SLOTS)
        self.ids = np.ascontiguousarray(flat[:, : slots.ALONE])
        self.looked_up = torch.from_numpy(self.table.sum_rows(self.ids)).requires_grad_()
        rows, row_of_token = np.unique(flat[:, slots.VECTOR], return_inverse=True)
        x = self.looked_up + self.from_vector(self.vectors[rows]).index_select(0, torch.from_numpy(row_of_token))
        x = x + self.from_traits(torch.from_numpy(_match_traits(flat, self.traits)))
        x = self._drop((x + self.style(torch.from_numpy(style.ravel()))).view(*features.shape[:2], -1))
        padded = nn.functional.pad(x, (0, 0, 1, 1))
        x = x + self.convolution(torch.cat([padded[:, :-2], x, padded[:, 2:]], dim=2)).relu()
        encoded = torch.cat([x, self.lstm(x)[0]], dim=2)
        return self.output(self.hidden(self._drop(encoded)).relu()).float()

    def _drop(self, x: Tensor) -> Tensor:
        """One mask for a whole sentence, which is far cheaper to draw than one a token."""
        return x * nn.functional.dropout(torch.ones(len(x), 1, x.shape[2]), _DROPOUT)

    @torch.no_grad()
    def export(self, traits: Array) -> SpanNetwork:
        """For a lexicon whose kinds of entry have these traits."""

        def pack(layer: nn.Linear) -> Dense:
            return Dense.pack(layer.weight.numpy().T, layer.bias.numpy())

        def both_ways(name: str) -> Array:
            return np.stack([getattr(self.lstm, f"{name}_l0{way}").numpy() for way in ("", "_reverse")])

        own = self.table.weights.copy()
        own[: len(self.vectors)] += self.from_vector(self.vectors).numpy()
        by_role = self.from_traits.weight.numpy().T.reshape(slots.ROLES, self.traits.shape[1], -1)
        matches = np.einsum("kt,rtw->krw", traits, by_role).reshape(-1, own.shape[1])
        gates = Dense.pack(np.vstack(both_ways("weight_ih")).T, (both_ways("bias_ih") + both_ways("bias_hh")).ravel())
        recurrent = Dense.pack(np.vstack(both_ways("weight_hh")).T, gates.bias).weights
        embeddings, scale = quantise(np.vstack([own, matches]))
        return SpanNetwork(
            embeddings, scale, pack(self.convolution), gates, recurrent, pack(self.hidden), pack(self.output)
        )


@kernel
def _match_traits(features: Array, traits: Array) -> Array:
    count = traits.shape[1]
    result = np.zeros((len(features), slots.ROLES * count), np.float32)
    for token in range(len(features)):
        for slot in range(slots.ALONE, slots.SLOTS):
            kind, role = divmod(features[token, slot] - slots.MATCH_OFFSET, slots.ROLES)
            if kind:
                result[token, role * count : (role + 1) * count] = traits[kind]
    return result


@kernel
def marginals(odds: Array) -> Array:
    """Each label's probability at each token, for (sentences, tokens, labels) odds."""
    result = np.zeros_like(odds)
    length = odds.shape[1]
    before, after, scale = np.empty((length + 1, STATES)), np.empty((length + 1, STATES)), np.empty(length)
    for sentence in range(len(odds)):
        forward_backward(odds[sentence], length, before, after, scale)
        for token in range(length):
            paths, left, right = result[sentence, token], before[token], after[token + 1]
            paths[OUTSIDE] = left[CLOSED] * right[CLOSED]
            for kind in range(TYPE_COUNT):
                paths[SINGLE + kind] = paths[OUTSIDE]
                paths[BEGIN + kind] = left[CLOSED] * right[kind]
                paths[INSIDE + kind] = left[kind] * right[kind]
                paths[END + kind] = left[kind] * right[CLOSED]
            for label in range(LABELS):
                paths[label] *= odds[sentence, token, label] * scale[token]
    return result
