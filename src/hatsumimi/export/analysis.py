"""How IPADIC cuts and reads a name without any user dictionary.

The text goes in as it is, not normalised, since that is how the consumers will see it.
"""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from msgspec import Struct

from hatsumimi.export import lattice
from hatsumimi.export.ipadic_tables import reading_of_word
from hatsumimi.kb.spellings import is_katakana, to_katakana
from hatsumimi.text import pos
from hatsumimi.text.mecab import tagger

_BATCH = 20_000


class Token(Struct, frozen=True, gc=False):
    surface: str
    pos: int = pos.FIRST_PROPER_NOUN
    known: bool = False
    word: int | None = None
    """Its number in IPADIC."""
    own_reading: str | None = None

    @property
    def reading(self) -> str | None:
        reading = self.own_reading or (to_katakana(self.surface) if self.word is None else reading_of_word(self.word))
        return reading if is_katakana(reading) else None


def tokens_of(
    texts: Iterable[str], entries: lattice.UserEntries = lattice.NO_ENTRIES, *, search: bool = True
) -> Iterator[list[Token]]:
    """Each text's tokens, punctuation and spaces too. Search mode cuts 関西国際空港 into 関西, 国際, 空港."""
    remaining = iter(texts)
    while batch := list(islice(remaining, _BATCH)):
        found, joined = lattice.tokens(lattice.cut(lattice.texts_of(batch), entries, search=search)), "\n".join(batch)
        columns = (column.tolist() for column in (found.starts, found.ends, found.pos, found.words, found.is_known))
        tokens = [
            Token(joined[start:end], tag, known, word if known else None)
            for start, end, tag, word, known in zip(*columns, strict=True)
        ]
        yield from (tokens[first : last - 1] for first, last in pairwise(found.first.tolist()))


def path_cost(text: str, dictionary_options: str = "") -> int:
    """The lower, the more like Japanese as IPADIC, or the dictionary that MeCab's options name, knows it."""
    return int(tagger(f'{dictionary_options} -F"." -U"." -E" %pc"').parse(text).rpartition(" ")[2])


def reading_of(tokens: list[Token]) -> str | None:
    readings = [token.reading for token in tokens if any(map(str.isalnum, token.surface))]
    return "".join(filter(None, readings)) if readings and all(readings) else None
