"""The span network in torch, and its conversion to and from the arrays that the product runs."""

import numpy as np
import torch
from torch import Tensor, nn

from hatsumimi.tagging.fast import token_features as slots
from hatsumimi.tagging.fast.engine.layers import Dense, quantise
from hatsumimi.tagging.fast.lattice import LABELS
from hatsumimi.tagging.fast.span_finder import SpanNetwork
from hatsumimi.tagging.words import VECTOR_SCALE
from hatsumimi.text.arrays import Floats2d, Quantised2d
from hatsumimi.training.networks.expert import packed
from hatsumimi.training.networks.optimisers import hashed_table

NO_FEATURE = slots.MATCH_OFFSET
"""In a slot before the lexicon's, for a feature that is left out."""
_DROPOUT = 0.3
_STYLES = 8
_WAYS = ("", "_reverse")


class TorchSpanNetwork(nn.Module):
    def __init__(self, vectors: Quantised2d, traits: Floats2d, width: int, units: int) -> None:
        """`traits` is (kind of the lexicon's entry, trait). The engine needs `width` and `units` in multiples of 32."""
        super().__init__()
        self._vectors, self._traits = torch.from_numpy(vectors.astype(np.float32)) * VECTOR_SCALE, torch.tensor(traits)
        self.table = hashed_table(NO_FEATURE, width)
        # What is done to one word's vector is folded into the embedding table, so its size is free at run time.
        self.from_vector = nn.Sequential(nn.Linear(vectors.shape[1], 256), nn.GELU(), nn.Linear(256, width))
        self.from_traits = nn.Parameter(torch.randn(slots.ROLES, traits.shape[1], width) * 0.03)
        self._fixed_matches = torch.zeros(len(traits) * slots.ROLES, width)
        self.style = nn.Embedding(_STYLES, width, padding_idx=0)
        nn.init.zeros_(self.style.weight)
        self.convolution = nn.Linear(3 * width, width)
        self.lstm = nn.LSTM(width, units, batch_first=True, bidirectional=True)
        self.hidden = nn.Linear(width + 2 * units, width)
        self.output = nn.Linear(width, LABELS)

    @classmethod
    def continuing(cls, trained: SpanNetwork, vectors: Quantised2d) -> "TorchSpanNetwork":
        """One that answers as a trained one does. What that learnt of the lexicon's entries stays fixed."""
        embeddings = torch.from_numpy(trained.embeddings * np.float32(trained.embedding_scale))
        no_traits = np.zeros(((len(embeddings) - NO_FEATURE) // slots.ROLES, 1), np.float32)
        network = cls(vectors, no_traits, embeddings.shape[1], len(trained.gates.bias) // 8)
        network._fixed_matches = embeddings[NO_FEATURE:]
        state = network.state_dict()
        state["table.weight"][:NO_FEATURE] = embeddings[:NO_FEATURE]
        for name in ("from_vector.2.weight", "from_vector.2.bias", *(f"lstm.bias_hh_l0{way}" for way in _WAYS)):
            state[name].zero_()
        for name in ("convolution", "hidden", "output"):
            weights, bias = getattr(trained, name).unpack()
            state[f"{name}.weight"], state[f"{name}.bias"] = torch.tensor(weights.T), torch.tensor(bias)
        (of_inputs, bias), (of_states, _) = (
            trained.gates.unpack(),
            Dense(trained.recurrent, trained.gates.bias).unpack(),
        )
        for name, both in (("weight_ih", of_inputs.T), ("weight_hh", of_states.T), ("bias_ih", bias)):
            state |= {
                f"lstm.{name}_l0{way}": half for way, half in zip(_WAYS, torch.tensor(both).chunk(2), strict=True)
            }
        network.load_state_dict(state)
        return network

    def forward(self, features: Tensor, style: Tensor) -> Tensor:
        """(sentence, token, label) logits, from (sentence, token, slot) features."""
        flat = features.flatten(0, 1)
        words, word_of_token = flat[:, slots.VECTOR].unique(return_inverse=True)  # type: ignore[no-untyped-call]
        matches, match_of_slot = (flat[:, slots.ALONE :] - slots.MATCH_OFFSET).unique(return_inverse=True)  # type: ignore[no-untyped-call]
        x = self.table(flat[:, : slots.ALONE]) + self.from_vector(self._vectors[words]).index_select(0, word_of_token)
        x = x + nn.functional.embedding_bag(match_of_slot, self._matches(matches), mode="sum")
        return self.encode(self._drop(x.unflatten(0, features.shape[:2]) + self.style(style)))

    def encode(self, x: Tensor) -> Tensor:
        """Logits from the tokens' embeddings."""
        padded = nn.functional.pad(x, (0, 0, 1, 1))
        x = x + self.convolution(torch.cat([padded[:, :-2], x, padded[:, 2:]], dim=2)).relu()
        logits: Tensor = self.output(self.hidden(self._drop(torch.cat([x, self.lstm(x)[0]], dim=2))).relu())
        return logits

    @torch.no_grad()
    def export(self, traits: Floats2d | None = None) -> SpanNetwork:
        """With `traits`, for another lexicon, whose kinds of entry have those."""

        def both_ways(name: str) -> Floats2d:
            return torch.cat([getattr(self.lstm, f"{name}_l0{way}") for way in _WAYS]).numpy()

        own = self.table.weight[:NO_FEATURE].clone()
        own[: len(self._vectors)] += self.from_vector(self._vectors)
        if traits is None:
            matches = self._matches(torch.arange(len(self._fixed_matches)))
        else:
            matches = (torch.tensor(traits) @ self.from_traits).transpose(0, 1).flatten(0, 1)
        gates = Dense.pack(both_ways("weight_ih").T, both_ways("bias_ih") + both_ways("bias_hh"))
        recurrent = Dense.pack(both_ways("weight_hh").T, gates.bias).weights
        table = quantise(torch.cat([own, matches]).numpy())
        return SpanNetwork(*table, packed(self.convolution), gates, recurrent, packed(self.hidden), packed(self.output))

    def _matches(self, rows: Tensor) -> Tensor:
        """The embeddings of these rows, each of which is a kind of entry in a role."""
        by_role = self._traits[rows // slots.ROLES] @ self.from_traits
        return by_role[rows % slots.ROLES, torch.arange(len(rows))] + self._fixed_matches[rows]

    def _drop(self, x: Tensor) -> Tensor:
        """One mask for a whole sentence, which is far cheaper to draw than one a token."""
        return x * nn.functional.dropout(torch.ones(len(x), 1, x.shape[2]), _DROPOUT) if self.training else x
