"""Sentences that a model carries, and goes over again when it is taught, so that it keeps what it knew."""

import lzma
from collections.abc import Iterable
from typing import NamedTuple

import msgspec
import numpy as np

from hatsumimi.text.arrays import Bytes1d
from hatsumimi.training.sentences import Label, Scheme, Sentence

PART = "rehearsal"
_SCHEME = Scheme(overlooks_terms=True)


class Rehearsal(NamedTuple):
    packed: Bytes1d
    """Rows of text and labels, as MessagePack in XZ."""

    @classmethod
    def build(cls, sentences: Iterable[Sentence]) -> "Rehearsal":
        rows = msgspec.msgpack.encode([(text, labels) for text, labels, _ in sentences])
        return cls(np.frombuffer(lzma.compress(rows), np.uint8))

    def sentences(self) -> list[Sentence]:
        rows = msgspec.msgpack.decode(lzma.decompress(self.packed.tobytes()), type=list[tuple[str, list[Label]]])
        return [Sentence(text, labels, _SCHEME) for text, labels in rows]
