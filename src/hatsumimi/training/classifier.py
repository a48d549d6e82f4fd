"""Training the default classifier."""

from collections.abc import Sequence

import numpy as np

from hatsumimi.categories import Categories
from hatsumimi.rules import Rules
from hatsumimi.tagging.classifier import Classifier, Expert, opinions
from hatsumimi.tagging.dictionary import Dictionary, look_up_all
from hatsumimi.tagging.mention_features import Features, View, mention_features
from hatsumimi.tagging.signatures import Signatures
from hatsumimi.tagging.words import Words
from hatsumimi.text.morphemes import analyse
from hatsumimi.text.native import Array
from hatsumimi.text.spans import locate
from hatsumimi.text.table import Table
from hatsumimi.training.classifier_expert import Schedule, train_expert
from hatsumimi.training.classifier_judge import fit_judge, kinship_of
from hatsumimi.training.examples import Example
from hatsumimi.training.hypernym_table import hypernym_table

_CONTEXT, _NAME = Schedule(width=96, passes=3, dropout=0.25, decay=0.5), Schedule(width=64, passes=3)
_BATCH = 2000
_HELD_OUT_ONE_IN = 5
_MOST_JUDGED = 40_000


def train_classifier(
    examples: Sequence[Example],
    categories: Categories,
    rules: Rules,
    dictionaries: Sequence[Dictionary],
    words: Words,
    seed: int = 0,
    signatures: Signatures | None = None,
) -> Classifier:
    """An example that is all name, such as a row of a list, teaches only the name expert."""
    hypernyms = hypernym_table(rules, categories)
    signatures = signatures or Signatures.build([], words)
    data, labels = encode_examples(examples, categories, words, hypernyms)
    weights = np.array([example.weight for example in examples])
    matched = np.array([example.matched for example in examples])
    has_context = np.array([example.end - example.start < len(example.text) for example in examples])
    _, name_of, uses = np.unique(data.keys, return_inverse=True, return_counts=True)

    def experts(rows: Array) -> tuple[Expert, Expert]:
        def train(view: View, rows: Array, weights: Array, schedule: Schedule) -> Expert:
            rows = rows if rows.any() else ~rows
            drawn = _balance(weights[rows], labels[rows])
            return train_expert(view.take(rows), labels[rows], drawn, words.vectors, schedule, seed)

        rarity = np.where(matched, 0.5, 1) / labels.sum(axis=1) ** 0.5 / uses[name_of] ** 0.7
        return train(data.context, rows & has_context, weights, _CONTEXT), train(data.name, rows, rarity, _NAME)

    # The judge must see how the experts do on names that are new to them.
    held_out = (data.keys >> np.uint64(20)) % _HELD_OUT_ONE_IN == 0
    context, name = experts(~held_out)
    judged = np.random.default_rng(seed).permutation(np.flatnonzero(held_out & ~matched))[:_MOST_JUDGED]
    judge = fit_judge(
        opinions(context, name, signatures, data.take(judged), words),
        look_up_all(dictionaries, data.keys[judged]),
        labels[judged],
        weights[judged] / uses[name_of[judged]] ** 0.5,
        kinship_of(categories, dictionaries),
    )
    return Classifier(*experts(np.ones(len(examples), bool)), judge, signatures, hypernyms)


def encode_examples(
    examples: Sequence[Example], categories: Categories, words: Words, hypernyms: Table
) -> tuple[Features, Array]:
    parts = []
    for at in range(0, len(examples), _BATCH):
        texts, starts, ends, *_ = zip(*examples[at : at + _BATCH], strict=True)
        morphemes = analyse(texts)
        spans = locate(morphemes, np.arange(len(texts)), np.array(starts), np.array(ends))
        parts.append(mention_features(morphemes, spans, words, hypernyms))
    labels = np.zeros((len(examples), len(categories)), bool)
    for row, example in enumerate(examples):
        for category in example.categories:
            labels[row, categories.index(category)] = True
    contexts, names, keys, apposed = zip(*parts, strict=True)
    context, name = (View(*map(np.concatenate, zip(*views, strict=True))) for views in (contexts, names))
    return Features(context, name, np.concatenate(keys), np.concatenate(apposed)), labels


def _balance(weights: Array, labels: Array) -> Array:
    """Draw rare categories more often, half-way to equal."""
    shares = labels / labels.sum(axis=1, keepdims=True, dtype=np.float32)
    return np.asarray(weights * (shares @ (weights @ shares + 1e-9) ** -0.5))
