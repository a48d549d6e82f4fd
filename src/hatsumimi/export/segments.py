"""The parts of a long name that a search should still find.

A query is cut without knowing the name, so the parts must be the very tokens that the query will have.
"""

import re
from collections.abc import Container
from functools import lru_cache
from itertools import takewhile

from msgspec.structs import replace

from hatsumimi.export.analysis import Token, other_cuts, reading_of, tokens_of
from hatsumimi.export.words import Word

_RUN = re.compile(r"[^\W_]+|[\W_]")
_LONG_WORD = re.compile("[一-鿿々]{4,}|[ァ-ヺー]{8,}")
_HIRAGANA = re.compile("[ぁ-ゟー]+")


def segments_of(word: Word, surfaces: Container[str]) -> list[Token]:
    """The word's parts, which join to its surface. It stays whole if it has none but scraps, as in 霧|ヶ|瀬."""
    parts = [part for run in _RUN.findall(word.surface) for part in _cut(run)]
    joined = _keep_names_whole(parts, word.surface, surfaces)
    is_scraps = len(joined) == len(parts) and not any(map(_is_word, parts))
    if len(joined) < 2 or is_scraps or "".join(part.surface for part in parts) != word.surface:
        return unsplit(word)
    return _with_reading(joined, word.entry.reading)


def unsplit(word: Word) -> list[Token]:
    return [Token(word.surface, "", word.reading, known=False)]


def _is_word(part: Token) -> bool:
    """Two hiragana make a word by chance in almost any kana name."""
    is_telling = part.known and not _HIRAGANA.fullmatch(part.surface)
    return len(part.surface) >= (2 if is_telling else 3) and part.surface.isalpha()


@lru_cache(maxsize=100_000)
def _cut(run: str) -> tuple[Token, ...]:
    if not run.isalnum():
        return (Token(run, "記号", None, known=False),)
    return tuple(part for token in tokens_of(run) for part in _decompound(token))


def _decompound(token: Token) -> list[Token]:
    """Search modes cut a long word further: 関西国際空港 into 関西, 国際, 空港."""
    if _LONG_WORD.fullmatch(token.surface):
        for cut in other_cuts(token.surface):
            if len(cut) > 1 and all(part.known and len(part.surface) > 1 for part in cut):
                return cut
    return [token]


def _keep_names_whole(parts: list[Token], whole: str, surfaces: Container[str]) -> list[Token]:
    """With 霧ヶ瀬透真 in the dictionary, a query for it is one token, and so it must be in 霧ヶ瀬透真記念館."""
    joined, start = [], 0
    while start < len(parts):
        longest, end, text = parts[start], start + 1, ""
        for stop, scrap in enumerate(takewhile(lambda part: not _is_word(part), parts[start:]), start + 1):
            text += scrap.surface
            if stop > end and text != whole and text in surfaces:
                longest, end = Token(text, "", reading_of(parts[start:stop]), known=False), stop
        joined.append(longest)
        start = end
    return joined


def _with_reading(parts: list[Token], reading: str | None) -> list[Token]:
    """Share out the name's reading: parts that agree with it are peeled off both ends, and one part gets the rest."""
    if not reading:
        return parts
    unread = [place for place, part in enumerate(parts) if part.surface.isalnum()]
    while unread and (own := parts[unread[0]].reading) and reading.startswith(own):
        reading, unread = reading.removeprefix(own), unread[1:]
    while unread and (own := parts[unread[-1]].reading) and reading.endswith(own):
        reading, unread = reading.removesuffix(own), unread[:-1]
    if len(unread) == 1 and reading:
        parts[unread[0]] = replace(parts[unread[0]], reading=reading)
    return parts
