"""Fitting the judge: how far to trust each expert and each source of senses, by how fully a string is listed."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from hatsumimi.categories import Categories
from hatsumimi.tagging.classifier import FULLY_LISTED, LISTING_SOURCES, SIGNED, Judge, Opinions
from hatsumimi.tagging.dictionary import WRITTEN_SOURCES, Dictionary, Source
from hatsumimi.text.native import Array
from hatsumimi.training.classifier_expert import softmax

_SOURCES = [source for source in Source if source != Source.KNOWLEDGE_BASE]
_BITS = np.array([[bits & source > 0 for source in _SOURCES] + [bits > 0] for bits in range(128)], np.float32)
_BITS[Source.KNOWLEDGE_BASE] = 0
# What holds with few examples: the five of `Judge.weights`, kinship, each source, and being listed at all.
_START = np.array([0.8, 0.7, 2.0, 0.0, 4.0, 0.3, 2.0, 1.5, 1.0, 1.0, 0.5, 0.5, 1.5])
_KIN = 5
_PULL_TO_START = 3.0
# A written entry already says which senses are likely. A bias on top would only drown a word's rarer senses.
_PULLS_OF_BIAS = (3.0, 3.0, 60.0, 200.0)
# A knowledge base's word is final on a new name. On a word with other uses it is one strong sense more.
_KNOWLEDGE_BASE_GAIN, _GAIN_OVER_USUAL_SENSE, _GOOD_FIT = 30.0, 1.5, 0.5


def fit_judge(opinions: Opinions, senses: Array, labels: Array, weights: Array, kinship: Array) -> Judge:
    """From the experts' opinions on examples that they were not trained on."""
    context, name, fit = (opinion[:, : labels.shape[1]] for opinion in opinions[:3])
    apposed = opinions.apposed[:, None] == np.arange(labels.shape[1]) + 1
    listed = senses & LISTING_SOURCES > 0
    level = np.where((senses & WRITTEN_SOURCES).any(axis=1), FULLY_LISTED, listed.any(axis=1))
    level[fit.any(axis=1)] = SIGNED
    fitted = []
    for each, pull_of_bias in enumerate(_PULLS_OF_BIAS):
        rows = level == each
        kin = listed[rows] @ kinship[each] / np.maximum(listed[rows].sum(axis=1, keepdims=True), 1) * ~listed[rows]
        measures = np.stack([context[rows], name[rows], fit[rows], fit[rows] != 0, apposed[rows], kin], axis=2)
        evidence = np.concatenate([measures, _BITS[senses[rows]]], axis=2, dtype=np.float64)
        fitted.append(_fit(evidence, labels[rows], weights[rows], pull_of_bias))
    own, kin_weight, source_weights, bias = np.hsplit(np.array(fitted, np.float32), [_KIN, _KIN + 1, len(_START)])
    by_sources = source_weights @ _BITS.T
    gains = by_sources[:, Source.WRITTEN_USUAL] + _GAIN_OVER_USUAL_SENSE
    gains[:FULLY_LISTED] = _KNOWLEDGE_BASE_GAIN
    gains[SIGNED] += own[SIGNED, 2] * _GOOD_FIT + own[SIGNED, 3]
    by_sources[:, Source.KNOWLEDGE_BASE :] = gains[:, None]
    return Judge(own.copy(), by_sources, kin_weight[:, None] * kinship, bias.copy())


def kinship_of(categories: Categories, dictionaries: Sequence[Dictionary]) -> Array:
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


def _fit(evidence: Array, labels: Array, weights: Array, pull_of_bias: float) -> Array:
    start = np.append(_START, np.zeros(labels.shape[1]))
    pull = np.append(np.full(len(_START), _PULL_TO_START), np.full(labels.shape[1], pull_of_bias))

    def loss(parameters: Array) -> tuple[float, Array]:
        believed = softmax(evidence @ parameters[: len(_START)] + parameters[len(_START) :]) + 1e-300
        right = (believed * labels).sum(axis=1, keepdims=True)
        wrong = weights[:, None] * (believed - believed * labels / right)
        gradient = np.append(np.tensordot(wrong, evidence, 2), wrong.sum(axis=0)) + pull * (parameters - start)
        return pull @ (parameters - start) ** 2 / 2 - weights @ np.log(right[:, 0]), gradient

    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 150}).x)
