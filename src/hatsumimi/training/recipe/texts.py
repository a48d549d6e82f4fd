"""The running text that a recipe learns from, and the sentences and words that it must leave alone."""

import random
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hatsumimi.text.fold import fold
from hatsumimi.training.recipe.files import Files
from hatsumimi.training.recipe.schema import Measured

_SHINGLE = 16
_SENTENCE = re.compile(r"[^。\n]*[。\n]+|[^。\n]+")


class MeasuredText(NamedTuple):
    words: set[str]
    shingles: set[str]

    @classmethod
    def of(cls, measured: Measured) -> "MeasuredText":
        uses = measured.ambiguous_words.rows()
        texts = [row["text"] for row in (*uses, *measured.texts.rows())]
        texts += "".join(line.split("\t")[0] or "\n" for line in measured.bio.lines()).split("\n")
        words = {fold(use["text"][use["start"] : use["end"]]) for use in uses}
        return cls(words, {shingle for text in filter(None, texts) for shingle in _shingles(text, 1)})

    def has_sentence(self, sentence: str) -> bool:
        """Whether it shares a long stretch with one that the model is measured on."""
        return not self.shingles.isdisjoint(_shingles(sentence, 2))


def _shingles(sentence: str, stride: int) -> Iterator[str]:
    text = fold(sentence)
    return (text[at : at + _SHINGLE] for at in range(0, max(len(text) - _SHINGLE, 0) + 1, stride))


def documents_by_id(texts: Files) -> dict[str, str]:
    return {row["id"]: row["text"] for row in texts.rows()}


def unmeasured_texts(documents: Mapping[str, str], left_out: MeasuredText, seed: int) -> list[str]:
    """In a random order."""
    texts = [
        "".join(sentence for sentence in _SENTENCE.findall(text) if not left_out.has_sentence(sentence))
        for text in documents.values()
    ]
    random.Random(seed).shuffle(texts)
    return texts


def ipadic_rows(ipadic: Files) -> Iterator[list[str]]:
    return (line.split(",") for line in ipadic.lines("euc-jp"))
