"""How IPADIC cuts and reads a name without any user dictionary.

The text goes in as it is, not normalised, since that is how the consumers will see it.
"""

from functools import cache
from typing import Any

import fugashi
import ipadic
from msgspec import Struct

from hatsumimi.kb.spellings import is_katakana, to_katakana


class Token(Struct, frozen=True, gc=False):
    surface: str
    pos: str
    """Three levels, such as `名詞,固有名詞,人名`."""
    reading: str | None
    known: bool


@cache
def _tagger() -> Any:
    return fugashi.GenericTagger(rf'{ipadic.MECAB_ARGS} -F"%H\t%m\n" -U"%H\t%m\n" -E"EOS %pc\n"')


def tokens_of(text: str) -> list[Token]:
    return _tokens(_tagger().parse(text))


def other_cuts(text: str) -> list[list[Token]]:
    """The next-best analyses, best first."""
    return [_tokens(lines) for lines in _tagger().nbest(text, 8).split("\nEOS ")[1:-1]]


def path_cost(text: str) -> int:
    """The lower, the more like Japanese as IPADIC knows it."""
    return int(_tagger().parse(text).rpartition("EOS ")[2])


def reading_of(tokens: list[Token]) -> str | None:
    readings = [token.reading for token in tokens if any(map(str.isalnum, token.surface))]
    return "".join(filter(None, readings)) if readings and all(readings) else None


def _tokens(output: str) -> list[Token]:
    tokens = []
    for line in output.split("\n"):
        features, _, surface = line.partition("\t")
        if surface:
            fields = features.split(",")
            known = len(fields) > 7
            reading = fields[7] if known else to_katakana(surface)
            tokens.append(Token(surface, ",".join(fields[:3]), reading if is_katakana(reading) else None, known))
    return tokens
