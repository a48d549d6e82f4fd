"""The choices that `collect` offers. The command line reads them without loading NumPy."""

from enum import StrEnum

THRESHOLD = 0.8


class Tokenizer(StrEnum):
    IPADIC = "ipadic"
    UNIDIC = "unidic"
    SUDACHI = "sudachi"
