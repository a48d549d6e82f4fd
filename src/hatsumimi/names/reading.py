"""Guessing how a name is read."""

import re
import unicodedata

from hatsumimi.categories import default_categories
from hatsumimi.names.japanese import NO_GUESS, Guess, Kind, Reader, reader
from hatsumimi.names.kana import IS_READING, KANJI, plain, without_repeat_marks
from hatsumimi.names.latin import Guesser, by_network, by_romaji, read_latin
from hatsumimi.names.legal_forms import READINGS, legal_name
from hatsumimi.names.numbers import COUNTERS, counted
from hatsumimi.names.spelling import usual_kanji
from hatsumimi.text.fold import fold

LEAST_CHANCE = 0.55
LONGEST_NAME = 255

_JAPANESE = f"[{KANJI}ぁ-ゖゝゞァ-ヺーヽヾ]"
_COUNTER = rf"(?:{'|'.join(COUNTERS)})(?![{KANJI}](?![{KANJI}]))"
_RUN = re.compile(
    rf"(?P<number>[0-9]+)(?P<counter>{_COUNTER})"
    rf"|(?P<latin>\.?[A-Za-z0-9&+#@%](?:(?!(?<![0-9.])[0-9]+{_COUNTER})[ -~])*)"
    rf"|(?P<japanese>{_JAPANESE}+)|(?P<other>[^\W_])"
)
_GREEK = {
    "α": "アルファ", "β": "ベータ", "γ": "ガンマ", "δ": "デルタ", "ε": "イプシロン", "ζ": "ゼータ", "θ": "シータ",
    "λ": "ラムダ", "μ": "ミュー", "π": "パイ", "σ": "シグマ", "τ": "タウ", "φ": "ファイ", "ψ": "プサイ", "ω": "オメガ",
}  # fmt: skip
_ACCENTED = re.compile("[À-ÖØ-öø-ž]")
_WO = re.compile("(?<=[ァ-ヺー])ヲ(?=ン)")
_THOUSANDS = re.compile(r"(?<=[0-9]),(?=[0-9]{3}(?![0-9]))")
_KINDS: dict[str, Kind] = {"person": "person", "place": "place", "facility": "place"}


def reading_of(name: str, category: str | None = None, *, quick: bool = False) -> str | None:
    """A name's likeliest reading in katakana, or None if it would be a coin toss.

    With `quick`, a Latin word that no table has is read only if it is spelt like Japanese.
    """
    is_person = group_of(category) in (None, "none") and reader().is_full_name(name)
    guess = guess_reading(name, "person" if is_person else kind_of(category), by_romaji if quick else by_network)
    return guess.reading if guess.chance >= LEAST_CHANCE else None


def group_of(category: str | None) -> str | None:
    """The coarse kind of a default category."""
    return default_categories()[category].group if category and category in default_categories() else None


def kind_of(category: str | None) -> Kind:
    return _KINDS.get(group_of(category) or "", "thing")


def listing_key(name: str) -> str:
    return fold(name).translate(usual_kanji())


def guess_reading(name: str, kind: Kind, unlisted: Guesser = by_network, japanese: Reader | None = None) -> Guess:
    """The best guess, however poor. Its reading is empty if a part of the name has none."""
    if len(name) > LONGEST_NAME:
        return NO_GUESS
    japanese = japanese or reader()
    legal = legal_name(name := plain(name).strip())
    if form := READINGS.get(legal.form):
        reading, chance = guess_reading(legal.bare, "thing", unlisted, japanese)
        return Guess(form + reading if legal.leads else reading + form, chance) if reading else NO_GUESS
    if not name.isascii():
        if listed := japanese.listed(listing_key(name), kind):
            return Guess(listed, 1.0)
        name = _ACCENTED.sub(lambda letter: unicodedata.normalize("NFD", letter[0])[0], name).replace("’", "'")
        name = _WO.sub("オ", without_repeat_marks(name).translate(usual_kanji()))
    runs = list(_RUN.finditer(_THOUSANDS.sub("", name)))
    if kind == "person" and len(runs) == 2 and all(run["japanese"] for run in runs):
        surname, given = japanese.read(runs[0][0], kind), japanese.given_name(runs[1][0])
        guesses = [surname, given]
    else:
        guesses = [_read_run(run, kind, unlisted, japanese, is_part=len(runs) > 1) for run in runs]
    reading, chance = "".join(guess.reading for guess in guesses), 1.0
    for guess in guesses:
        chance *= guess.chance if guess.reading else 0.0
    return Guess(reading, chance) if chance and IS_READING.fullmatch(reading) else NO_GUESS


def _read_run(run: re.Match[str], kind: Kind, unlisted: Guesser, japanese: Reader, is_part: bool) -> Guess:
    if text := run["japanese"]:
        if is_part and len(text) > 2 and (listed := japanese.listed(text, kind)):
            return Guess(listed, 0.95)
        return japanese.read(text, kind, is_suffix=run.string[: run.start()][-1:].isalnum())
    if run["counter"]:
        reading = counted(run["number"], run["counter"])
    else:
        reading = read_latin(run["latin"], unlisted) if run["latin"] else _GREEK.get(run["other"].lower())
    return Guess(reading, 1.0) if reading else NO_GUESS
