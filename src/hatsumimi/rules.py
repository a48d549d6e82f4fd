"""Seed rules: which category a hypernym such as メーカー points to."""

import re
from collections.abc import Mapping
from functools import cache, cached_property
from importlib.resources import files

from hatsumimi.categories import OTHER
from hatsumimi.text.fold import fold

_KATAKANA = re.compile(r"[ァ-ー]+")


class Rules:
    def __init__(self, categories_by_hypernym: Mapping[str, str]) -> None:
        self.by_hypernym = {fold(hypernym): category for hypernym, category in categories_by_hypernym.items()}

    def category(self, hypernym: str) -> str | None:
        """The category of a hypernym, or of its head if it is a compound (食品メーカー → メーカー)."""
        key = fold(hypernym)
        heads = (key[at:] for at in range(len(key)) if key[at:] in self.by_hypernym and _is_head(key, at))
        return self.by_hypernym.get(next(heads, ""))

    def related(self, default_category: str) -> tuple[str, ...]:
        """Which categories of these rules a thing of a default category can have: 都市 → `city` is related to `gpe`."""
        return self._related.get(default_category, (OTHER,))

    @cached_property
    def _related(self) -> dict[str | None, tuple[str, ...]]:
        related: dict[str | None, tuple[str, ...]] = {}
        for hypernym, category in self.by_hypernym.items():
            usual = default_rules().category(hypernym)
            related[usual] = tuple(sorted({*related.get(usual, ()), category}))
        return related


def _is_head(compound: str, at: int) -> bool:
    """Short words end in one another by chance: マダム is no ダム, 精神 no 神, and Dubai no AI."""
    if not at:
        return True
    joint, head = compound[at - 1 : at + 1], compound[at:]
    if _KATAKANA.fullmatch(joint):
        return at >= (2 if len(head) >= 3 else 4)
    return len(head) >= 3 if joint.isascii() else len(compound) >= 3


def default_rules_text() -> str:
    return files("hatsumimi").joinpath("data/rules.tsv").read_text("utf-8")


@cache
def default_rules() -> Rules:
    return Rules(dict(line.split("\t") for line in default_rules_text().splitlines()))
