"""A quick first test of which names may have to do with any of a list. Most names of a stream do not."""

import re
from collections.abc import Iterator, Sequence

from hatsumimi.names.japanese import HAS_KANJI, reader
from hatsumimi.names.kana import plain, sound, without_v
from hatsumimi.names.legal_forms import READINGS
from hatsumimi.names.spelling import look_alike_key, regular_letters, spelling_key
from hatsumimi.names.things import Thing
from hatsumimi.names.usual import known_as, names_of

_UNSURE = re.compile(
    rf"{'|'.join(sorted(READINGS, key=len, reverse=True))}|\(.\)|[ ,](?:inc|corp|llc|co|ltd)\b|氏$"
    r"|[^\w\n ]|[ーヶケがガのノ之]",
    re.MULTILINE | re.IGNORECASE,
)
_BRACKET = re.compile("[(（]")
_KATAKANA = re.compile("[ァ-ヴー]{2}")
_LATIN = re.compile("[A-Za-z]")
_EDGE, _REACH, _WELL_USED = 3, 14, 5


class Neighbours:
    def __init__(self, things: Sequence[Thing]) -> None:
        names = [thing.name for thing in things]
        self.keys = {*map(spelling_key, names)}
        usual = [name for key in self.keys for known in known_as(key) for name in names_of(known.thing)]
        words = [*_rough_words(names)]
        whole = {"".join(parts) for parts in words}
        self._firsts = {parts[0] for parts in words if parts[1:]}
        self._wanted = whole | self._firsts | {end for parts in words for end in (parts[-1], "".join(parts[1:]))}
        self._wanted |= {*map("".join, _rough_words([*usual, *(thing.reading or "" for thing in things)]))}
        self._wanted.discard("")
        self._starts, self._ends = {name[:_EDGE] for name in whole}, {name[-_EDGE:] for name in whole}
        people = (name for name in names if HAS_KANJI.match(name) and (len(name) <= 3 or reader().is_full_name(name)))
        self._surnames = {name[:2] for name in people}
        self._has_katakana = any(map(_KATAKANA.search, names))

    def among(self, names: Sequence[str], uses: Sequence[int]) -> list[int]:
        """The places of those that share a spelling, reading, maker, ending or surname with one of the list."""
        wanted, firsts, surnames = self._wanted, self._firsts, self._surnames
        return [
            at
            for at, (name, parts, count) in enumerate(zip(names, _rough_words(names), uses, strict=True))
            if "".join(parts) in wanted
            or name[:2] in surnames
            or (len(parts) > 1 and (parts[0] in firsts or parts[-1] in wanted or "".join(parts[1:]) in wanted))
            # How a Latin word is read takes too long to find out for all.
            or (count >= _WELL_USED and self._has_katakana and _LATIN.search(name))
        ]

    def beside_brackets(self, texts: Sequence[str]) -> list[int]:
        """The places of the texts in which a name of the list may end before a bracket, or start within it."""
        brackets = [(at, found.start()) for at, text in enumerate(texts) for found in _BRACKET.finditer(text)]
        sides = [
            side
            for at, place in brackets
            for side in (texts[at][max(place - _REACH, 0) : place], texts[at][place + 1 : place + _REACH])
        ]
        rough = ["".join(parts) for parts in _rough_words(sides)]
        return sorted(
            {
                at
                for (at, _), before, inside in zip(brackets, rough[::2], rough[1::2], strict=True)
                if {before[-_EDGE:], before[-2:]} & self._ends
                or {inside[:_EDGE], inside[:2]} & self._starts
                or any(mark in inside for mark in ("以下", "称", "本社", "旧"))
            }
        )


def likenesses(thing: Thing) -> set[str]:
    """Keys that a thing shares with any that may be linked to it with no posts to go by."""
    key = spelling_key(thing.name)
    keys = {
        look_alike_key(key),
        sound(thing.reading or ""),
        *(f"#{names_of(known.thing)[0]}" for known in known_as(key)),
    }
    return keys - {""}


def _rough_words(names: Sequence[str]) -> Iterator[list[str]]:
    """Each name's words, less all that spellings may differ in. Names are changed as one text, which is much faster."""
    text = plain("\n".join(name.replace("\n", " ") for name in names)).replace("・", " ")
    # The marks that were taken out are free to stand for the spaces and line ends, which would go too.
    text = without_v(_UNSURE.sub("", text)).lower().replace(" ", "/").replace("\n", "|").translate(regular_letters())
    return (line.strip("/").split("/") for line in text.split("|")[: len(names)])
