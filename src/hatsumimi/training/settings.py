"""The choices that shape a training run. Light, so that the command line can show them."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from hatsumimi.discovery.settings import Method


class Mapper(StrEnum):
    """How the pairs that the patterns find become senses."""

    THRESHOLD = "threshold"
    PROPAGATION = "propagation"


PER_CATEGORY = 20_000
THRESHOLDS = {Mapper.THRESHOLD: 0.45, Mapper.PROPAGATION: 0.2}


class TrainingSettings(NamedTuple):
    method: Method = Method.DEFAULT
    mapper: Mapper = Mapper.THRESHOLD
    threshold: float | None = None
    """The least score of a sense; 0 takes none from the patterns, and None is the mapper's own."""
    per_category: int = PER_CATEGORY
    """The most examples of a category, which bounds the memory taken."""
    stop_words: Sequence[str] | None = None
    seed: int = 0
    threads: int = 1
