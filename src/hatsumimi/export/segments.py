"""The parts of a long name that a search should still find.

A query is cut without knowing the name, so the parts must be the very tokens that the query will have.
"""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import chain, islice, takewhile

import numpy as np
from msgspec.structs import replace

from hatsumimi.export.analysis import Token, reading_of, tokens_of
from hatsumimi.export.lattice import LatticeTokens
from hatsumimi.export.words import Word
from hatsumimi.text import pos
from hatsumimi.text.native import Array

_RUN = re.compile(r"[^\W_]+|[\W_]")
_JAPANESE = re.compile("[ぁ-ゖァ-ヺー一-鿿々]+")
_HIRAGANA = re.compile("[ぁ-ゟー]+")


def segments_of(word: Word, parts: list[Token], surfaces: Container[str]) -> list[Token]:
    """The word's parts, which join to its surface; or none if it has only scraps, as in 霧|ヶ|瀬."""
    joined = _keep_names_whole(parts, word.surface, surfaces)
    is_scraps = len(joined) == len(parts) and all(map(_is_scrap, parts))
    return [] if len(joined) < 2 or is_scraps else with_reading(joined, word.reading)


def ipadic_parts(words: Sequence[Word]) -> Iterator[list[Token]]:
    """Each mark is a part by itself."""
    cuts = tokens_of(chain.from_iterable(_RUN.findall(word.surface) for word in words))
    return (list(chain.from_iterable(islice(cuts, len(_RUN.findall(word.surface))))) for word in words)


def _is_scrap(part: Token) -> bool:
    return not is_word(part) and _JAPANESE.fullmatch(part.surface) is not None


def is_word(part: Token) -> bool:
    """Two hiragana make a word by chance in almost any kana name."""
    is_telling = part.known and not _HIRAGANA.fullmatch(part.surface)
    return len(part.surface) >= (2 if is_telling else 3) and part.surface.isalpha()


def is_telling(tokens: LatticeTokens, chars: Array) -> Array:
    """Which tokens are known words that someone might search for."""
    is_hiragana = (chars[tokens.starts] >= ord("ぁ")) & (chars[tokens.starts] <= ord("ゟ"))
    is_grammar = (tokens.pos >= pos.FIRST_PARTICLE) & (tokens.pos <= pos.AUXILIARY)
    return np.asarray(tokens.is_known & ~is_grammar & (tokens.ends - tokens.starts >= 2 + is_hiragana))


def _keep_names_whole(parts: list[Token], whole: str, surfaces: Container[str]) -> list[Token]:
    """With 霧ヶ瀬透真 in the dictionary, a query for it is one token, and so it must be in 霧ヶ瀬透真記念館."""
    joined, start = [], 0
    while start < len(parts):
        longest, end, text = parts[start], start + 1, ""
        for stop, scrap in enumerate(takewhile(_is_scrap, parts[start:]), start + 1):
            text += scrap.surface
            if stop > end and text != whole and text in surfaces:
                longest, end = Token(text, own_reading=reading_of(parts[start:stop])), stop
        joined.append(longest)
        start = end
    return joined


def with_reading(parts: list[Token], reading: str | None) -> list[Token]:
    """Share out the name's reading: parts that agree with it are peeled off both ends, and one part gets the rest."""
    if not reading:
        return parts
    unread = [place for place, part in enumerate(parts) if part.surface.isalnum()]
    while len(unread) > 1 and (own := parts[unread[0]].reading) and reading.startswith(own):
        reading, unread = reading.removeprefix(own), unread[1:]
    while len(unread) > 1 and (own := parts[unread[-1]].reading) and reading.endswith(own):
        reading, unread = reading.removesuffix(own), unread[:-1]
    if len(unread) == 1 and reading:
        return [replace(part, own_reading=reading) if at == unread[0] else part for at, part in enumerate(parts)]
    return parts
