"""Merge all entries into the lexicon."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from hatsumimi.categories import OTHER, default_categories
from hatsumimi.rules import default_rules
from hatsumimi.tagging.dictionary import SenseDictionary, SenseSource
from hatsumimi.tagging.fast.lexicon import HashedLexicon
from hatsumimi.tagging.gazetteer import prefix_filter
from hatsumimi.tagging.protocols import TERM, TYPES
from hatsumimi.text.arrays import Bools1d, Bytes2d, Floats2d
from hatsumimi.text.native import Array
from hatsumimi.training.recipe.entries import Flag, LexiconEntry

_LONGEST_NAME = 40
_PREFIX_BYTES = 2_000_000
_GROUPS = (*TYPES, "none")


class DescribedLexicon(NamedTuple):
    lexicon: HashedLexicon
    traits: Floats2d
    """What each kind of entry is made of, as 0/1 columns; the span finder learns a weight for each column."""
    is_common_noun: Bools1d
    """For each of the dictionary's profiles."""


def build_lexicon(*entries: Iterable[LexiconEntry]) -> DescribedLexicon:
    categories = default_categories()
    flag_column, head_column = len(categories), len(categories) + 1
    rows = [
        (name, flag_column if category is None else categories.index(category), int(bits))
        for name, category, bits in chain(*entries)
        if 0 < len(name) <= _LONGEST_NAME
    ]
    for hypernym, category in default_rules().by_hypernym.items():
        rows.append((hypernym, head_column, 1 << _GROUPS.index(categories[category].group)))
    wide = SenseDictionary.build(rows, len(categories) + 2)
    senses = np.ascontiguousarray(wide.senses[:, :flag_column])
    # Nearly everything is merely listed, so only a string with nothing else keeps that flag as a trait.
    flags = wide.senses[:, flag_column] & ~np.uint8(Flag.LISTED)
    sense_traits = _sense_traits(senses)
    typed = np.delete(sense_traits, [_GROUPS.index("none"), 2 * len(_GROUPS) - 1], axis=1).any(axis=1)
    columns = [typed, wide.senses.any(axis=1), sense_traits, _bits(flags), _bits(wide.senses[:, head_column])]
    traits, kind_of_profile = np.unique(np.column_stack(columns), axis=0, return_inverse=True)
    prefixes = prefix_filter(list({name for name, _, _ in rows}), _PREFIX_BYTES)
    first_typed_kind = int(np.argmax(traits[:, 0]))
    # Only a string that is first of all a name, and no common word, is reason enough to overrule MeCab.
    is_name = sense_traits[:, :TERM].any(axis=1) & (
        flags & (Flag.COMMON_WORD | Flag.EVERYDAY).value != Flag.COMMON_WORD
    )
    lexicon = HashedLexicon(
        SenseDictionary(wide.table, senses), prefixes, kind_of_profile.astype(np.int32), first_typed_kind, is_name
    )
    is_common_noun = flags & (Flag.COMMON_WORD | Flag.PROPER).value == Flag.COMMON_WORD
    return DescribedLexicon(lexicon, traits.astype(np.float32), is_common_noun)


def _bits(values: Array) -> Array:
    return np.unpackbits(values[:, None], axis=1).astype(bool)


def _sense_traits(senses: Bytes2d) -> Array:
    """For each group, whether it is a usual sense of the string, and whether it is a possible one."""
    categories = default_categories()
    in_group = np.array([[category.group == group for group in _GROUPS] for category in categories])
    in_group[categories.index(OTHER)] = [group == "none" for group in _GROUPS]
    written = senses & SenseSource.WRITTEN_USUAL.value > 0
    listed = senses & (SenseSource.LIST | SenseSource.WIKIPEDIA).value > 0
    usual = np.where(written.any(axis=1, keepdims=True), written, listed) @ in_group
    return np.hstack([usual, ((senses > 0) @ in_group) & ~usual])
