"""Whether the kana in brackets after a name are its reading, or something else such as a colour."""

import re
from functools import lru_cache
from typing import get_args

from hatsumimi.names.index import index
from hatsumimi.names.japanese import HAS_KANJI, Kind
from hatsumimi.names.kana import IS_READING, katakana, likeness, plain, sound, sound_changes
from hatsumimi.names.latin import spelt_out
from hatsumimi.names.legal_forms import READINGS, legal_name
from hatsumimi.names.reading import LONGEST_NAME, guess_reading, listing_key
from hatsumimi.names.spelling import bare_key

_GLOSS = re.compile(
    r"[」』”\"]? ?\((?:(?:読み方?|よみ)は?[: ]?)?([ぁ-ゖゝゞァ-ヺー・= ]+)(?:[)、,/;]|もしくは|又は|或いは)"
)
_OR = re.compile(" ?(?:または|もしくは|あるいは) ?")
_JOINT = re.compile("[・ ]+")
_LATIN = re.compile("[A-Za-z0-9]")
_MOST_CUTS = 400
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
    kinds: tuple[Kind, ...] = get_args(Kind) if HAS_KANJI.search(name) else ("thing",)
    guesses = {guess_reading(name, kind).reading for kind in kinds} - {""}
    if sound(reading) in map(sound, guesses):
        return 1.0
    if not _LATIN.search(name):
        letters = katakana(listing_key(name))
        return _aligned_share(letters, reading) if len(letters) <= _LONGEST_ALIGNED else 0.0
    guesses |= {guess_reading(name.lower(), "thing").reading, spelt_out(name) if name.isascii() else ""}
    fitting = [guess for guess in guesses if 0.6 < len(sound(guess)) / max(len(sound(reading)), 1) < 1.6]
    alike = max((likeness(guess, reading) for guess in fitting), default=0.0)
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


def trimmed_reading(old_name: str, reading: str, name: str) -> str | None:
    """As much of one name's reading as belongs to a part of that name, or to another spelling of it."""
    old, new = legal_name(plain(old_name)), legal_name(plain(name))
    if old.form in READINGS:
        form = READINGS[old.form].replace("ガイシャ", "[カガ]イシャ")
        reading = re.sub(f"^{form}(?=.)" if old.leads else f"(?<=.){form}$", "", reading)
    before, part, after = listing_key(old.bare).partition(listing_key(new.bare))
    if bare_key(old.bare) != bare_key(new.bare):
        starts = range(1, len(reading)) if before else [0]
        stops = range(1, len(reading)) if after else [len(reading)]
        cuts = [reading[start:stop] for start in starts for stop in stops if start < stop] if part else [reading]
        reading = max(cuts[:_MOST_CUTS], key=lambda cut: _fit(new.bare, cut), default="")
        if _fit(new.bare, reading) < (0.8 if part else 0.9):
            return None
    form = READINGS.get(new.form, "")
    return form + reading if new.leads else reading + form
