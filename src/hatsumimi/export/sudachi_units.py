"""The short units that a query will have in Sudachi: its own if it is installed, or else IPADIC's likeness of them."""

import re
from collections.abc import Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from hatsumimi.export.analysis import Token, reading_of
from hatsumimi.export.segments import ipadic_parts
from hatsumimi.export.words import Word

_NUMBER = re.compile(r"[\d〇一二三四五六七八九十百千万億兆]+(?:\.\d+)?")


class Unit(Token, frozen=True, gc=False, kw_only=True):
    tags: tuple[str, ...]
    normalised: str


def short_units(words: Sequence[Word]) -> Iterator[list[Token]]:
    tokenizer = _tokenizer()
    if tokenizer is None:
        return map(_with_whole_numbers, ipadic_parts(words))
    return ([_unit(found) for found in tokenizer.tokenize(word.surface) if found.surface()] for word in words)


def _tokenizer() -> Any:
    size = next((size for size in ("core", "full", "small") if find_spec(f"sudachidict_{size}")), None)
    if not (size and find_spec("sudachipy")):
        return None
    dictionary = import_module("sudachipy").Dictionary(dict=size)
    return dictionary.tokenizer("A") if hasattr(dictionary, "tokenizer") else dictionary.create("A")


def _unit(found: Any) -> Token:
    tags, normalised = found.part_of_speech(), found.normalized_form()
    return Unit(
        found.surface(), known=not found.is_oov(), own_reading=found.reading_form(), tags=tags, normalised=normalised
    )


def _with_whole_numbers(segments: list[Token]) -> list[Token]:
    """Sudachi keeps 2.5 and 二十 in one piece, in a query too."""
    joined: list[Token] = []
    for segment in segments:
        joined.append(segment)
        for size in (3, 2):
            number = "".join(part.surface for part in joined[-size:])
            if len(joined) >= size and _NUMBER.fullmatch(number):
                joined[-size:] = [Token(number, own_reading=reading_of(joined[-size:]))]
                break
    return joined
