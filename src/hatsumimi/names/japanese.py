"""Reading kanji: a listed name as it is listed, a person by surname and given name, the rest word by word."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from hatsumimi.names.index import Lookup, index
from hatsumimi.names.kana import IS_READING, KANJI, katakana
from hatsumimi.text.mecab import tagger

Kind = Literal["person", "place", "thing"]

HAS_KANJI = re.compile(f"[{KANJI}ヶヵ]")
_UNKNOWN_PIECE = re.compile(f"[{KANJI}ヶヵ]|[^{KANJI}ヶヵ]+")
_KANA_ENDS = re.compile(f"([ァ-ヴー]*)([{KANJI}ヶ]+)([ァ-ヴー]*)")
_LONGEST_LISTED = 8
_SURFACE_AND_READING = r'-F"%m/%f[7]\\n" -U"%m\\n" -E" "'


class Guess(NamedTuple):
    reading: str
    chance: float


class ReadWord(NamedTuple):
    surface: str
    reading: str
    """IPADIC's; empty if it has none."""


NO_GUESS = Guess("", 0.0)
_LOANWORD = ReadWord("ー", "")


def stored(reading: str, chance: float, weight: int = 0) -> str:
    """A table's value: the reading, its chance in tenths, and a weight from 0 to 9."""
    return f"{reading}{min(int(chance * 10), 9)}{weight}"


def _guess(value: str) -> Guess:
    return Guess(value[:-2], 0.99 if value[-2] == "9" else int(value[-2]) / 10 + 0.05)


class Reader:
    """The tables are arguments so that the recipe can list only the names that would be misread without it."""

    def __init__(self, names: Lookup, words: Lookup) -> None:
        self._names, self._words = names, words

    def listed(self, name: str, kind: Kind) -> str | None:
        names = self._names
        return names.get(f"{kind}:{name}") or names.get(name) or names.get(f"={name}")

    def read(self, text: str, kind: Kind, is_suffix: bool = False) -> Guess:
        """For a run of kanji and kana, which may be the suffix of a Latin word."""
        if not HAS_KANJI.search(text):
            return Guess(katakana(text), 1.0)
        if kind == "person" and (guess := self.person(text)).reading:
            return guess
        words = words_of(text)
        return self._by_words([_LOANWORD, *words], kind, 1) if is_suffix else self._by_words(words, kind)

    def is_full_name(self, name: str) -> bool:
        cut = self.surname_length(name) if 2 < len(name) <= 6 else 0
        parts = self._words.get(f"surname:{name[:cut]}"), self._words.get(f"given:{name[cut:]}")
        return all(part and part[-1] > "1" for part in parts)

    def _by_words(self, words: Sequence[ReadWord], kind: Kind, at: int = 0) -> Guess:
        parts, chance = [], 1.0
        while at < len(words):
            guess, taken = self._listed_run(words, at) or (self._word(words, at, kind), 1)
            if not guess.reading:
                return NO_GUESS
            parts.append(guess.reading)
            chance *= guess.chance
            at += taken
        return Guess("".join(parts), chance)

    def person(self, name: str) -> Guess:
        if (alone := self._words.get(f"surname:{name}")) and (len(name) <= 2 or alone[-1] > "1"):
            return _guess(alone)
        if cut := self.surname_length(name):
            surname, given = _guess(self._words.get(f"surname:{name[:cut]}") or ""), self.given_name(name[cut:])
            return Guess(surname.reading + given.reading, surname.chance * given.chance) if given.reading else NO_GUESS
        # A stage name such as ゴン中山, or a given name alone.
        match = _KANA_ENDS.fullmatch(name)
        roles = ("given", "surname") if match and not match[3] and not alone else ("surname", "given")
        values = [value for role in roles if match and (value := self._words.get(f"{role}:{match[2]}"))]
        if not (match and values):
            return NO_GUESS
        guess = _guess(max(values, key=lambda value: value[-1]))
        return guess._replace(reading=match[1] + guess.reading + match[3])

    def surname_length(self, name: str) -> int:
        """Where a full name most likely divides; 0 if it starts with no surname."""
        best, most = 0, 0.0
        for cut in range(1, min(len(name), 5)):
            if surname := self._words.get(f"surname:{name[:cut]}"):
                rest = name[cut:]
                given = self._words.get(f"given:{rest}")
                is_kana = not HAS_KANJI.search(rest)
                if given or is_kana or (len(rest) <= 2 and cut > 1) or (len(rest) <= 3 and surname[-1] > "2"):
                    weight = 1 + int(surname[-1]) + (3 + int(given[-1]) if given else 3 * is_kana) + (cut == 2) / 2
                    best, most = (cut, weight) if weight > most else (best, most)
        return best

    def surname_weight(self, surname: str) -> int:
        """About the logarithm, to base 2, of the listed people who bear it."""
        return int((self._words.get(f"surname:{surname}") or "0")[-1])

    def given_name(self, name: str) -> Guess:
        if not HAS_KANJI.search(name):
            return Guess(katakana(name), 1.0)
        if value := self._words.get(f"given:{name}"):
            return _guess(value)
        return self._by_words([ReadWord(piece, "") for piece in _UNKNOWN_PIECE.findall(name)], "person")

    def _listed_run(self, words: Sequence[ReadWord], at: int) -> tuple[Guess, int] | None:
        for stop in range(min(len(words), at + _LONGEST_LISTED), at + 1, -1):
            run = "".join(word.surface for word in words[at:stop])
            if reading := self._names.get(run):
                return Guess(reading, 0.95), stop - at
        return None

    def _word(self, words: Sequence[ReadWord], at: int, kind: Kind) -> Guess:
        surface, reading = words[at]
        if not HAS_KANJI.search(surface):
            return Guess(katakana(surface), 1.0)
        if len(words) == 1 and reading:
            return Guess(reading, 0.95 if len(surface) > 1 else 0.6)
        left, right, *general = contexts(words, at, kind)
        if beside := [_guess(value) for key in (left, right) if (value := self._words.get(key))]:
            return max(beside, key=lambda guess: guess.chance)
        for key in general:
            if value := self._words.get(key):
                return _guess(value)
        return Guess(reading, 0.95 if len(surface) > 1 else 0.7)


def contexts(words: Sequence[ReadWord], at: int, kind: Kind) -> tuple[str, ...]:
    """Keys for a word's reading: with the word before, with the word after, then ever more general."""
    surface = words[at].surface
    before = words[at - 1].surface if at else ""
    after = words[at + 1].surface if at + 1 < len(words) else ""
    shaped = f"{_shape(before)}{surface}{_shape(after)}"
    return (
        f"{before}<{surface}" if before else "",
        f"{surface}>{after}" if after else "",
        f"{kind}/{shaped}",
        shaped,
        surface,
    )


def _shape(neighbour: str) -> str:
    if not neighbour:
        return "|"
    if not HAS_KANJI.search(neighbour):
        return "h" if neighbour[0] < "ァ" else "k"
    return "1" if len(neighbour) == 1 else "w"


def words_of(text: str) -> list[ReadWord]:
    lines = tagger(_SURFACE_AND_READING).parse(text).splitlines()
    return [word for line in lines if line.strip() for word in _known_or_cut(*line.split("/"))]


def _known_or_cut(surface: str, reading: str = "") -> Iterator[ReadWord]:
    if IS_READING.fullmatch(reading):
        yield ReadWord(surface, reading)
    else:
        yield from (ReadWord(piece, "") for piece in _UNKNOWN_PIECE.findall(surface))


@cache
def reader() -> Reader:
    return Reader(index("names"), index("words"))
