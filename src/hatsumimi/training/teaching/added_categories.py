"""Adding a category from a few names.

The classifier already takes a cosmetics brand for a company or a product: those are its parents. What is left to learn
is one direction among the meanings that sets it apart from other companies. A linear discriminant finds that from ten
names, and is little misled by the brands that stand, unmarked, among the rehearsed companies.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hatsumimi.categories import OTHER, Categories, Category
from hatsumimi.tagging.examples import Example
from hatsumimi.tagging.fast.adapter import Adapter
from hatsumimi.tagging.model import Model
from hatsumimi.text.arrays import Floats1d, Floats2d, Keys1d
from hatsumimi.text.keys import name_keys
from hatsumimi.text.native import Array
from hatsumimi.training.teaching.adapting import adapted_of, read_examples

_LEAST_SHARE_OF_A_PARENT = 0.25
_LEAST_IN_PARENTS = 0.1
_SHRINKAGE = 3.0
_SHARE_OF_ITS_PARENTS = 0.35
_ROUNDS = 3


class _Uses(NamedTuple):
    belief: Floats2d
    """The classifier's."""
    meaning: Floats2d
    keys: Keys1d


def with_added_categories(
    model: Model, keys: Sequence[str], examples: Sequence[Example], rehearsed: Sequence[Example]
) -> tuple[Categories, Adapter]:
    adapter, categories = adapted_of(model).adapter, list(model.categories)
    others, columns = _uses(model, rehearsed), []
    for key in keys:
        own = _uses(model, [example for example in examples if example.categories == (key,)])
        parents = own.belief.mean(axis=0) / own.belief.mean(axis=0).max()
        parents *= parents >= _LEAST_SHARE_OF_A_PARENT
        in_parents = others.belief @ parents * ~np.isin(others.keys, own.keys)
        columns.append((parents, *_discriminant(own, others.meaning, in_parents)))
        categories.append(_category(key, parents @ adapter.inheritance[:, : adapter.first_added], model.categories))
    inheritance, likeness, bias = (np.array(column, np.float32).T for column in zip(*columns, strict=True))
    return Categories(categories), adapter._replace(
        inheritance=np.hstack([adapter.inheritance, inheritance]).copy(),
        likeness=np.hstack([adapter.likeness, likeness]).copy(),
        likeness_bias=np.append(adapter.likeness_bias, bias),
        dense=np.pad(adapter.dense, ((0, 0), (0, len(keys)))),
        hashed=np.pad(adapter.hashed, ((0, 0), (0, len(keys)))),
    )


def parents_of(adapter: Adapter, categories: Categories, key: str) -> list[str]:
    """The categories that an added one is a kind of, the main one first. Any other has none."""
    position = categories.index(key)
    if position < adapter.first_added:
        return []
    shares = adapter.inheritance[:, position] @ adapter.inheritance[:, : adapter.first_added]
    return [
        categories.keys[parent]
        for parent in np.argsort(-shares)
        if shares[parent] >= _LEAST_SHARE_OF_A_PARENT * shares.max()
    ]


def _uses(model: Model, examples: Sequence[Example]) -> _Uses:
    inputs = read_examples(model, adapted_of(model), examples)
    belief, meaning = np.concatenate([i.belief for i in inputs]), np.concatenate([i.meanings.whole for i in inputs])
    return _Uses(belief, meaning, name_keys([example.name for example in examples]))


def _category(key: str, shares: Floats1d, categories: Categories) -> Category:
    """It takes its main parent's group, and so its part of speech in exports."""
    parent = list(categories)[shares.argmax()]
    group = "term" if parent.key == OTHER else parent.group
    return Category(key, group=group, covers=f"Taught; a kind of {parent.key}")


def _discriminant(own: _Uses, others: Floats2d, in_parents: Array) -> tuple[Array, float]:
    """The weights and the bias of the log-odds that a use of one of the parents is one of the category."""
    names = np.array([own.meaning[own.keys == key].mean(axis=0) for key in np.unique(own.keys)])
    is_near = in_parents >= min(_LEAST_IN_PARENTS, np.quantile(in_parents, 0.99))
    others, in_parents = others[is_near], in_parents[is_near] + 1e-9
    weights = in_parents
    for _ in range(_ROUNDS):
        centre, spread = np.average(others, axis=0, weights=weights), np.cov(others.T, aweights=weights, bias=True)
        precision = np.linalg.inv(spread + (_SHRINKAGE * spread.trace() / len(spread) + 1e-6) * np.eye(len(spread)))
        offsets = names - centre
        direction = precision @ offsets.mean(axis=0)
        direction /= np.sqrt(direction @ spread @ direction) + 1e-9
        # How far out a new name will lie, in standard deviations: each name, as all the others see it.
        without = (offsets.sum(axis=0) - offsets) @ precision
        distances = (offsets * without).sum(axis=1) / (np.sqrt((without @ spread * without).sum(axis=1)) + 1e-9)
        distance = max(float(np.median(distances)), 0.0)
        prior = np.log(_SHARE_OF_ITS_PARENTS / (1 - _SHARE_OF_ITS_PARENTS))
        direction, bias = distance * direction, prior - distance * (centre @ direction + distance / 2)
        # Those that look like members are no evidence of what the rest are like.
        weights = in_parents / (1 + np.exp(np.minimum(others @ direction + bias, 30)))
    return direction, float(bias)
