"""Training the default classifier."""

from collections.abc import Sequence

import numpy as np

from hatsumimi.categories import Categories
from hatsumimi.rules import Rules
from hatsumimi.tagging.dictionary import SenseDictionary, look_up_all
from hatsumimi.tagging.examples import Example, allowed_categories, located
from hatsumimi.tagging.fast.classifier import Classifier, Expert, opinions
from hatsumimi.tagging.fast.expert_input import ExpertInput
from hatsumimi.tagging.fast.mention_features import MentionFeatures, mention_features
from hatsumimi.tagging.fast.signatures import Signatures
from hatsumimi.tagging.protocols import Tokens
from hatsumimi.tagging.words import Words
from hatsumimi.text.native import Array
from hatsumimi.training.hypernym_table import hypernym_table
from hatsumimi.training.networks.combiner import affinity_of, fit_combiner
from hatsumimi.training.networks.expert import Schedule, train_expert

_CONTEXT, _NAME = Schedule(width=96, passes=4, dropout=0.25, decay=0.4), Schedule(width=64, passes=3)
_HELD_OUT_ONE_IN = 5
_MOST_TESTED = 40_000


def train_classifier(
    examples: Sequence[Example],
    categories: Categories,
    rules: Rules,
    dictionaries: Sequence[SenseDictionary],
    words: Words,
    seed: int = 0,
    signatures: Signatures | None = None,
) -> Classifier:
    """An example that is all name, such as a row of a list, teaches only the name expert."""
    hypernyms = hypernym_table(rules, categories)
    signatures = signatures or Signatures.build([], words)
    data = MentionFeatures.joined(
        mention_features(Tokens.of(morphemes, words), spans, spans.keys(morphemes), hypernyms)
        for morphemes, spans in located(examples)
    )
    allowed = allowed_categories(examples, categories)
    weights = np.array([example.weight for example in examples])
    matched = np.array([example.matched for example in examples])
    has_context = np.array([example.end - example.start < len(example.text) for example in examples])
    _, name_of, uses = np.unique(data.keys, return_inverse=True, return_counts=True)

    def experts(rows: Array) -> tuple[Expert, Expert]:
        def train(given: ExpertInput, rows: Array, weights: Array, schedule: Schedule) -> Expert:
            rows = rows if rows.any() else ~rows
            drawn = _balance(weights[rows], allowed[rows])
            return train_expert(given.take(rows), allowed[rows], drawn, words.vectors, schedule, seed)

        rarity = np.where(matched, 0.5, 1) / allowed.sum(axis=1) ** 0.5 / uses[name_of] ** 0.7
        return train(data.context, rows & has_context, weights, _CONTEXT), train(data.name, rows, rarity, _NAME)

    # The combiner must see how the experts do on names that are new to them.
    held_out = (data.keys >> np.uint64(20)) % _HELD_OUT_ONE_IN == 0
    context, name = experts(~held_out)
    tested = np.random.default_rng(seed).permutation(np.flatnonzero(held_out & ~matched))[:_MOST_TESTED]
    combiner = fit_combiner(
        opinions(context, name, signatures, data.take(tested), words),
        look_up_all(dictionaries, data.keys[tested]),
        allowed[tested],
        weights[tested] / uses[name_of[tested]] ** 0.5,
        affinity_of(categories, dictionaries),
    )
    return Classifier(*experts(np.ones(len(examples), bool)), combiner, signatures, hypernyms)


def _balance(weights: Array, allowed: Array) -> Array:
    """Draw rare categories more often, half-way to equal."""
    shares = allowed / allowed.sum(axis=1, keepdims=True, dtype=np.float32)
    return np.asarray(weights * (shares @ (weights @ shares + 1e-9) ** -0.5))
