"""Whether the kana in brackets after a name are its reading, or something else such as a colour."""

import re
from functools import lru_cache

from hatsumimi.names.index import index
from hatsumimi.names.japanese import HAS_KANJI
from hatsumimi.names.kana import IS_READING, katakana, likeness, plain, sound, sound_changes
from hatsumimi.names.latin import spelt_out
from hatsumimi.names.legal_forms import legal_name
from hatsumimi.names.reading import LONGEST_NAME, guess_reading, listing_key

_GLOSS = re.compile(
    r"[」』”\"]? ?\((?:(?:読み方?|よみ)は?[: ]?)?([ぁ-ゖゝゞァ-ヺー・= ]+)(?:[)、,/;]|もしくは|又は|或いは)"
)
_OR = re.compile(" ?(?:または|もしくは|あるいは) ?")
_JOINT = re.compile("[・ ]+")
_LATIN = re.compile("[A-Za-z0-9]")
_REACH = 2 * LONGEST_NAME
_ALIKE, _MOST_KANA_A_KANJI, _LONGEST_ALIGNED = 0.62, 4, 40


def bracketed_reading(name: str, after: str) -> str | None:
    """The reading in the brackets that `after` starts with; the first, if they hold several."""
    if not (match := _GLOSS.match(plain(after[:_REACH]))):
        return None
    # A dot or space may part two readings, or the words of one.
    parts = [katakana(part) for part in _JOINT.split(_OR.split(match[1].strip())[0])]
    readings = ["".join(parts[:count]) for count in range(1, len(parts) + 1)]
    best, fit = max(((reading, _fit(name, reading)) for reading in readings), key=lambda pair: pair[1])
    return best if fit > 0 else None


def fits_reading(name: str, kana: str) -> bool:
    """Whether the kana can be a reading of the name."""
    return _fit(name, katakana(plain(kana))) > 0


def _fit(name: str, reading: str) -> float:
    """Above 0 if it can be one, and the higher the better."""
    if not IS_READING.fullmatch(reading) or max(len(name), len(reading)) > LONGEST_NAME:
        return 0.0
    name = plain(name)
    return max(_fit_whole(spelling, reading) for spelling in {name, legal_name(name).bare})


def _fit_whole(name: str, reading: str) -> float:
    guesses = {guess_reading(name, kind).reading for kind in ("thing", "person", "place")} - {""}
    if sound(reading) in map(sound, guesses):
        return 1.0
    if not _LATIN.search(name):
        letters = katakana(listing_key(name))
        return _aligned_share(letters, reading) if len(letters) <= _LONGEST_ALIGNED else 0.0
    guesses |= {guess_reading(name.lower(), "thing").reading, spelt_out(name) if name.isascii() else ""}
    alike = max(likeness(guess, reading) for guess in guesses)
    return alike if alike >= _ALIKE and len(reading) > 1 else 0.0


def _aligned_share(letters: str, reading: str) -> float:
    """The share of kanji that have a known sound in the reading, if it is half or more and the kana match."""
    costs = {0: 0}
    for at, letter in enumerate(letters):
        sounds = _sounds(letters[at - 1] if letter == "々" else letter)
        longest = _MOST_KANA_A_KANJI if HAS_KANJI.match(letter) else 0
        following: dict[int, int] = {}
        for start, cost in costs.items():
            steps = [(start + len(one), cost) for one in sounds if reading.startswith(one, start)]
            steps += [(end, cost + 1) for end in range(start + 1, min(start + longest, len(reading)) + 1)]
            for end, total in steps:
                following[end] = min(total, following.get(end, total))
        costs = following
    kanji = len(HAS_KANJI.findall(letters))
    share = 1 - costs[len(reading)] / max(kanji, 1) if len(reading) in costs else 0.0
    return 0.9 * share if share >= 0.5 else 0.0


@lru_cache(1 << 12)
def _sounds(letter: str) -> frozenset[str]:
    if not HAS_KANJI.match(letter):
        return frozenset({letter, *_SPOKEN.get(letter, "")})
    listed = (index("sounds").get(letter) or "").split()
    changed = {one for reading in listed for one in sound_changes(reading)}
    # の is often unwritten, and a long vowel may be written with ー.
    return frozenset(
        changed
        | {one + "ノ" for one in changed}
        | {one[:-1] + "ー" for one in changed if one[1:] and one[-1] in "ウイ"}
    )


_SPOKEN = {
    "ハ": "ワ",
    "ヘ": "エ",
    "ヲ": "オ",
    "ケ": "ガカ",
    "ヅ": "ズ",
    "ヂ": "ジ",
    "ー": "アイウエオ",
    "ヴ": "ブ",
    "ツ": "ッ",
    "ヤ": "ャ",
}
