"""Which part of a name's reading belongs to which kanji."""

import re
from collections import defaultdict
from functools import cache

from hatsumimi.names.japanese import HAS_KANJI
from hatsumimi.names.kana import katakana, sound_changes
from recipe.name_tables.sources import kanjidic


@cache
def kanji_sounds() -> dict[str, list[str]]:
    """KANJIDIC's readings, those in names too, with and without their endings."""
    sounds: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for line in kanjidic():
        for reading in re.findall(r"(?<= )-?([ぁ-ー.]+)", line.partition("{")[0]):
            stem, _, ending = map(katakana, reading.partition("."))
            noun = ending[:-1] + ending[-1:].translate(_AS_NOUN)
            sounds[line[0]].update(dict.fromkeys([stem, stem + ending, stem + ending[:-1], stem + noun]))
    return {kanji: list(readings) for kanji, readings in sounds.items()} | {"ヶ": ["ガ", "カ"], "ケ": ["ケ", "ガ"]}


_AS_NOUN = str.maketrans("ウクグスツヌブムル", "イキギシチニビミリ")


@cache
def _ways(letter: str) -> list[str]:
    if letter not in kanji_sounds():
        return [] if HAS_KANJI.match(letter) else [katakana(letter)]
    ways = {changed for reading in kanji_sounds()[letter] for changed in sound_changes(reading)}
    return sorted(ways, key=lambda way: (-len(way), way))


def align(name: str, reading: str, previous: str = "") -> list[str] | None:
    """The reading of each character, or None if the name is read as a whole."""
    if not name:
        return None if reading else []
    letter = previous if name[0] == "々" else name[0]
    for way in _ways(letter) if letter else ():
        if reading.startswith(way) and (rest := align(name[1:], reading[len(way) :], letter)) is not None:
            return [way, *rest]
    return None
