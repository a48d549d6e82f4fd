"""Seed rules as a table that kernels can read."""

import numpy as np

from hatsumimi.categories import Categories
from hatsumimi.rules import Rules
from hatsumimi.text.keys import name_keys
from hatsumimi.text.table import Table


def hypernym_table(rules: Rules, categories: Categories) -> Table:
    """A hypernym's key to one more than its category's position."""
    positions = [categories.index(category) + 1 for category in rules.by_hypernym.values()]
    return Table.build(name_keys(list(rules.by_hypernym)), np.array(positions, np.int64))
