"""Where the recipe's inputs are, and which sentences and words it must leave alone."""

import gzip
import json
import os
import random
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from hatsumimi.text.fold import fold

RECIPE = Path(__file__).parent
IPADIC = Path(os.environ.get("IPADIC_SOURCE", "/usr/share/mecab/dic/ipadic"))
JUMAN_WIKIPEDIA = Path(os.environ.get("JUMAN_WIKIPEDIA", "/usr/share/mecab/dic/juman/Wikipedia.csv"))
ENAMDICT = Path(os.environ.get("ENAMDICT", "/usr/share/edict/enamdict"))

BUILD_TEXTS = (
    "wikipedia/plain",
    "streams/wikinews",
    "streams/jser",
    "text/real-persona-chat",
    "text/multi-party-chat",
    "text/jmrd",
    "text/medweb-tweets",
)
_AMBIGUOUS = ("gold/ambiguous-written", "gold/ambiguous-real")
_SHINGLE = 16
_SENTENCE = re.compile(r"[^。\n]*[。\n]+|[^。\n]+")


class Inputs:
    """The data folder. Files for measuring are opened only to learn what to leave out."""

    def __init__(self, data: Path) -> None:
        self.data = data

    def lines(self, name: str) -> Iterator[str]:
        with gzip.open(self.data / name, "rt", encoding="utf-8", newline="\n") as file:
            for line in file:
                yield line.rstrip("\r\n")

    def rows(self, name: str) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.lines(f"{name}.jsonl.gz")]

    @cached_property
    def documents(self) -> dict[str, str]:
        return {row["id"]: row["text"] for name in BUILD_TEXTS for row in self.rows(name)}

    @cached_property
    def unmeasured_documents(self) -> list[str]:
        """The build text less the sentences that the model is measured on, in a fixed random order."""
        texts = [
            "".join(sentence for sentence in _SENTENCE.findall(text) if not self.is_measured(sentence))
            for text in self.documents.values()
        ]
        random.Random(0).shuffle(texts)
        return texts

    @cached_property
    def evaluation_words(self) -> set[str]:
        return {fold(row["text"][row["start"] : row["end"]]) for name in _AMBIGUOUS for row in self.rows(name)}

    def is_measured(self, sentence: str) -> bool:
        """Whether a sentence shares a long stretch with one that the model is measured on."""
        text = fold(sentence)
        return any(text[at : at + _SHINGLE] in self._shingles for at in range(0, max(len(text) - _SHINGLE, 0) + 1, 2))

    @cached_property
    def _shingles(self) -> set[str]:
        texts = [row["text"] for name in (*_AMBIGUOUS, "gold/stockmark-test") for row in self.rows(name)]
        for name in ("gold/gsd-dev.bio.gz", "gold/gsd-test.bio.gz"):
            texts += "".join(line.split("\t")[0] or "\n" for line in self.lines(name)).split("\n")
        return {text[at : at + _SHINGLE] for text in map(fold, texts) for at in range(max(len(text) - _SHINGLE, 0) + 1)}


def ipadic_rows() -> Iterator[list[str]]:
    for file in sorted(IPADIC.glob("*.csv")):
        for line in file.read_text("euc-jp").splitlines():
            yield line.split(",")
