"""Seed rules: which category a hypernym such as メーカー points to."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from hatsumimi.text.fold import fold


class Rules:
    def __init__(self, categories_by_hypernym: Mapping[str, str]) -> None:
        self.by_hypernym = {fold(hypernym): category for hypernym, category in categories_by_hypernym.items()}

    def category(self, hypernym: str) -> str | None:
        """The category of a hypernym, or of its head if it is a compound (食品メーカー → メーカー)."""
        key = fold(hypernym)
        return next((self.by_hypernym[key[at:]] for at in range(len(key)) if key[at:] in self.by_hypernym), None)


@cache
def default_rules() -> Rules:
    lines = files("hatsumimi").joinpath("data/rules.tsv").read_text("utf-8").splitlines()
    return Rules({hypernym: category for hypernym, category in (line.split("\t") for line in lines)})
