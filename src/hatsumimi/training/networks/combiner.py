"""Fitting the combiner: how far to trust each expert and each source of senses, by how fully a string is listed."""

from collections.abc import Sequence

import numpy as np
import torch

from hatsumimi.categories import Categories
from hatsumimi.tagging.dictionary import WRITTEN_SOURCES, SenseDictionary, SenseSource
from hatsumimi.tagging.fast.combiner import (
    FULLY_LISTED,
    HAS_SIGNATURE,
    LEVELS,
    SIGNATURE_FIT,
    SIGNED,
    WEIGHTS,
    Combiner,
    Opinions,
    combined_scores,
)
from hatsumimi.text.arrays import Bools2d, Bytes2d, Doubles1d, Floats2d, Floats3d
from hatsumimi.training.networks.optimisers import partial_label_loss, repeatable

# What holds with few examples.
_START_OF_WEIGHTS, _START_OF_AFFINITY, _START_OF_BEING_LISTED = (0.8, 0.7, 2.0, 0.0, 4.0), 0.3, 1.5
_START_OF_SOURCES = {
    SenseSource.WRITTEN_USUAL: 2.0,
    SenseSource.WRITTEN: 1.5,
    SenseSource.LIST: 1.0,
    SenseSource.WIKIPEDIA: 1.0,
    SenseSource.PATTERN: 0.5,
    SenseSource.COARSE_LIST: 0.5,
}
_START = np.array([*_START_OF_WEIGHTS, _START_OF_AFFINITY, *_START_OF_SOURCES.values(), _START_OF_BEING_LISTED])
_BITS = np.array([[bits & source > 0 for source in _START_OF_SOURCES] + [bits > 0] for bits in range(128)], np.float32)
_BITS[SenseSource.KNOWLEDGE_BASE] = 0
_PULL_TO_START = 3.0
# A written entry already says which senses are likely. A bias on top would only drown a word's rarer senses.
_PULLS_OF_BIAS = (3.0, 3.0, 60.0, 200.0)
# Most examples have a word's usual sense, so the fit undervalues what alone finds its rarer ones.
_TRUST_IN_SIGNATURES = 1.4
# A knowledge base's word is final on a new name. On a word with other uses it is one strong sense more.
_KNOWLEDGE_BASE_GAIN, _GAIN_OVER_USUAL_SENSE, _GOOD_FIT = 30.0, 1.5, 0.5


def fit_combiner(
    opinions: Opinions, senses: Bytes2d, allowed: Bools2d, weights: Doubles1d, affinity: Floats3d
) -> Combiner:
    """From the experts' opinions on examples that they were not trained on."""
    size = len(_START) + allowed.shape[1]

    def scores_under(parameters: Floats2d) -> Floats2d:
        return combined_scores(_combiner(parameters, affinity), opinions, senses)

    # The scores are linear in the parameters, so the product's own code gives each one's evidence when it alone is 1.
    units = np.eye(size, dtype=np.float32)
    evidence = np.stack([scores_under(np.tile(unit, (LEVELS, 1))) for unit in units[: len(_START)]], axis=2)
    level = scores_under(np.outer(np.arange(LEVELS, dtype=np.float32), units[-1]))[:, -1]
    fitted = [
        _fit(evidence[level == each], allowed[level == each], weights[level == each], pull)
        for each, pull in enumerate(_PULLS_OF_BIAS)
    ]
    combiner = _combiner(np.array(fitted, np.float32), affinity)
    combiner.weights[SIGNED, SIGNATURE_FIT] *= _TRUST_IN_SIGNATURES
    gains = combiner.by_sources[:, SenseSource.WRITTEN_USUAL] + _GAIN_OVER_USUAL_SENSE
    gains[:FULLY_LISTED] = _KNOWLEDGE_BASE_GAIN
    gains[SIGNED] += combiner.weights[SIGNED, SIGNATURE_FIT] * _GOOD_FIT + combiner.weights[SIGNED, HAS_SIGNATURE]
    combiner.by_sources[:, SenseSource.KNOWLEDGE_BASE :] = gains[:, None]
    return combiner


def affinity_of(categories: Categories, dictionaries: Sequence[SenseDictionary]) -> Floats3d:
    """By level of listing, how much one sense suggests another: by group, or as written entries pair them."""
    groups = np.array([category.group for category in categories])
    same_group = (groups[:, None] == groups) & (groups != "none")
    together = np.zeros(same_group.shape)
    for dictionary in dictionaries:
        written = dictionary.senses & WRITTEN_SOURCES > 0
        together += (written.T * np.bincount(dictionary.table.values(), minlength=len(written))) @ written
    shares = (together + 0.3) / (together.diagonal()[:, None] + 20)
    paired = np.log(shares + 0.003) + 3
    return np.array([same_group, same_group, paired, paired], np.float32)


def _combiner(parameters: Floats2d, affinity: Floats3d) -> Combiner:
    """From (level, parameter): those of `_START`, then each category's bias."""
    weights, of_affinity, of_sources, bias = np.hsplit(parameters, [WEIGHTS, WEIGHTS + 1, len(_START)])
    return Combiner(weights.copy(), of_sources @ _BITS.T, of_affinity[:, None] * affinity, bias.copy())


def _fit(evidence: Floats3d, allowed: Bools2d, weights: Doubles1d, pull_of_bias: float) -> Doubles1d:
    start = torch.from_numpy(np.append(_START, np.zeros(allowed.shape[1])))
    pull = torch.tensor([_PULL_TO_START] * len(_START) + [pull_of_bias] * allowed.shape[1])
    parameters, measures = start.clone().requires_grad_(), torch.from_numpy(evidence).double()
    optimiser = torch.optim.LBFGS([parameters], max_iter=150, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        logits = measures @ parameters[: len(_START)] + parameters[len(_START) :]
        errors = partial_label_loss(logits, torch.from_numpy(allowed)) * torch.from_numpy(weights)
        torch.autograd.backward(total := errors.sum() + (pull * (parameters - start) ** 2).sum() / 2)
        return total.detach()

    with repeatable(0):
        optimiser.step(loss)  # type: ignore[no-untyped-call]
    return parameters.detach().numpy()
