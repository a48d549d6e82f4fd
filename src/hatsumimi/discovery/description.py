"""What the text around a name tells of it: its hypernym, its reading, and the name that it abbreviates."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

import fugashi
import ipadic

from hatsumimi.rules import default_rules
from hatsumimi.text.fold import TO_KATAKANA, fold

_REACH, _MOST_PLACES = 60, 3
_WORD = r"[0-9A-Za-z々ァ-ヺー一-鿿]"
_HYPERNYM_BEFORE = re.compile(rf"(?<!{_WORD})({_WORD}{{2,20}}) ?[「『“\"の・]\Z")
_NEW = re.compile("(?:最?新(?:型|作|人)|最新|新(?![一-鿿]))(?=..)")
_HYPERNYM_AFTER = re.compile(rf"[」』”\"]?(?:という|っていう|などの)({_WORD}{{2,20}})")
_GLOSS = re.compile(r"[」』”\"]? ?\((?:(?:読み方?|よみ)は?[: ]?)?([ぁ-ゖゝゞァ-ヺー・ ]+)[)、,/]")
_BEFORE_AN_ABBREVIATION = re.compile(
    rf"(?:[「『]([^「」『』\n]{{3,50}})[」』]|((?:{_WORD}|(?<=[A-Za-z0-9])[ &.-](?=[A-Za-z0-9])|・){{3,50}}))"
    r" ?\((以下|略称|通称|愛称|略して)?[は、,: ]*[「『]?\Z"
)
# The start of a name such as 潮見みらい観光推進機構, up to the end of its word in hiragana.
_KANA_WORD_BEFORE = re.compile(rf"(?<!{_WORD}){_WORD}*(?![はがのをにでとへもしす])[ぁ-ゖ]{{3,6}}\Z")
_KATAKANA = re.compile("[ァ-ヴヷ-ヺー]+")  # ヶ is read in several ways
_REPEAT = re.compile("([ァ-ヺ])([ヽヾ])")
_LETTERS = re.compile(r"\w")


class Place(NamedTuple):
    """One use of a name, normalised."""

    before: str
    after: str


class Description(NamedTuple):
    hypernym: str | None
    reading: str | None
    reading_source: Literal["seen", "guessed"] | None
    full_form: str | None


def places_of(name: str, text: str, skipping: int) -> Iterator[Place]:
    """The first few uses of one spelling in a text, but for the one that starts at `skipping`."""
    end = 0
    for _ in range(_MOST_PLACES):
        if (start := text.find(name, end)) < 0:
            return
        end = start + len(name)
        if start != skipping:
            yield place_at(text, start, end)


def place_at(text: str, start: int, end: int) -> Place:
    return Place(_normal(text[max(start - _REACH, 0) : start]), _normal(text[end : end + _REACH]))


def describe(name: str, places: Sequence[Place]) -> Description:
    name = _normal(name)
    hypernyms = Counter(filter(None, map(hypernym_at, places)))
    seen = next(filter(None, (reading_at(name, place) for place in places)), None)
    reading = seen or _guessed_reading(name)
    return Description(
        hypernym=hypernyms.most_common(1)[0][0] if hypernyms else None,
        reading=reading,
        reading_source="seen" if seen else "guessed" if reading else None,
        full_form=next(filter(None, (_full_form(name, place) for place in places)), None),
    )


def hypernym_at(place: Place) -> str | None:
    match = _HYPERNYM_BEFORE.search(place.before[-24:]) or _HYPERNYM_AFTER.match(place.after)
    if not (match and default_rules().category(hypernym := match[1])):
        return None
    if hypernym.startswith("新") and fold(hypernym[1:]) in default_rules().by_hypernym:
        return hypernym[1:]
    return hypernym[new.end() :] if (new := _NEW.match(hypernym)) else hypernym


def reading_at(name: str, place: Place) -> str | None:
    """The kana in brackets after a name, if they can spell it: 星環堂（せいかんどう、ほしわどう）."""
    if not (match := _GLOSS.match(place.after)):
        return None
    reading = _katakana(match[1])
    letters = _katakana(fold(name))
    # The name's own kana must be in the reading, and each other letter takes up to six.
    pattern = "".join(part if _KATAKANA.fullmatch(part) else "." for part in letters)
    runs = re.sub(r"\.+", lambda run: f".{{{(len(run[0]) + 2) // 3},{6 * len(run[0])}}}", pattern)
    is_short = letters.isascii() and len(reading) < 2
    return reading if runs.count("{") <= 4 and not is_short and re.fullmatch(runs, reading) else None


def _full_form(name: str, place: Place) -> str | None:
    match = _BEFORE_AN_ABBREVIATION.search(place.before) if "(" in place.before[-10:] else None
    if not match or not place.after.lstrip("」』").startswith((")", "、", ",", "という")):
        return None
    full_form = match[1] or match[2]
    start = _KANA_WORD_BEFORE.search(place.before, 0, match.start()) if match[2] else None
    if start and start[0][0] == name[0] != full_form[0]:
        full_form = start[0] + full_form
    letters = iter(fold(full_form))
    abbreviates = len(name) < len(full_form) and all(letter in letters for letter in fold(name))
    is_acronym = name.isascii() and name.isupper() and len(name) <= 8 and not full_form.isascii()
    return full_form if (match[3] or abbreviates or is_acronym) and fold(full_form) != fold(name) else None


def _guessed_reading(name: str) -> str | None:
    reading = _katakana(_reader().parse(name))
    return reading if _KATAKANA.fullmatch(reading) else None


def _katakana(text: str) -> str:
    """The letters alone, with hiragana and repeat marks written out in katakana."""
    letters = "".join(_LETTERS.findall(text)).translate(TO_KATAKANA)
    return _normal(_REPEAT.sub(lambda match: match[1] * 2 + "\u3099" * (match[2] == "ヾ"), letters))


@cache
def _reader() -> fugashi.GenericTagger:
    return fugashi.GenericTagger(ipadic.MECAB_ARGS + ' -F"%f[7]" -U"%m" -E" "')


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
