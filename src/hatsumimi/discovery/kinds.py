"""A report's category, where its own words or its posts say more than the classifier's vote."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from hatsumimi.categories import Categories
from hatsumimi.discovery.description import Place
from hatsumimi.rules import default_rules

_TERM_CATEGORY = "doctrine_method"
_EDITION = re.compile(
    r"(?:[ '’]*(?:20\d\d年?度?|(?<=['’])\d\d|vol\.? ?\d+|#\d+|[春夏秋冬]|spring|summer|autumn|fall|winter"
    r"|tokyo|osaka|japan|online|東京|大阪))+\Z",
    re.IGNORECASE,
)
_TOLD_BY_AN_ENDING = ("occasion", "award", "natural_disaster", "incident", "rule", "political_org")
_ENDINGS = {
    "occasion": r"expo|summit|conference|(?<![a-z])conf|forum|festival|(?<![a-z])fes|meetup|hackathon|kaigi|symposium"
    r"|[一-鿿ァ-ー]展|選手権|[一-鿿]杯",
    "award": r"awards?|prize",
    "rule": r"補助金|助成金|給付金|新法",
    "doctrine_method": r"protocol|プロトコル",
    "political_org": r"内閣|政権|新党",
}
_ENDING = re.compile("|".join(f"(?P<{key}>{words})\\Z" for key, words in _ENDINGS.items()), re.IGNORECASE)
_CLOSE = r"[」』”\"]? ?(?:\([^()]*\))?"
_VERBS = {
    "occasion": re.compile(
        rf"{_CLOSE}(?:[をがの]?(?:開催|開幕|閉幕)(?!した[^。]|する[^。こと])|[にへ]の?(?:初?出展|登壇|協賛|出場)|で(?:講演|登壇)|の?(?:基調講演|会場|参加レポ))"
    ),
    "award": re.compile(rf"{_CLOSE}[をの]?受賞"),
}


class _Subject(NamedTuple):
    """Posts with these words are about one kind of thing, which the classifier often takes for these others."""

    category: str
    mistaken_for: tuple[str, ...]
    words: re.Pattern[str]


_SUBJECTS = (
    _Subject(
        "artwork",
        ("product", "corporation"),
        re.compile(
            r"ゲーム(?![機用向])|Steam(?! ?(?:Deck|OS))|RPG|ローグライ[クト]|アニメ(?!ーション)|劇場版|ネタバレ"
        ),
    ),
    _Subject(
        "political_org",
        ("sports_org", "performing_group", "corporation"),
        re.compile(r"[衆参]院選|議席|党首|[新政与野]党|政治団体|擁立"),
    ),
    _Subject("goe", ("person", "product"), re.compile(r"テーマパーク|開業|開園|開館|来園|入園")),
)
_HONORIFIC = re.compile(r"氏|さん|くん|ちゃん|様|社長|選手|監督")


def category_of(name: str, voted: str, hypernym: str | None, places: Sequence[Place], categories: Categories) -> str:
    """A text that says what kind of thing it names outweighs the vote. A person's neighbour is seldom that."""
    told = hypernym and default_rules().category(hypernym)
    if (
        told
        and told in categories
        and (categories[voted].group == "person" or categories[told].group in ("term", "none"))
    ):
        told = None
    guesses = by_ending(name, voted), told, _by_verb(places), _by_subject(voted, places)
    return next((guess for guess in guesses if guess and guess in categories), voted)


def category_of_term(voted: str, categories: Categories) -> str:
    """Most coinages name a way of doing or thinking."""
    is_open = categories[voted].group not in ("term", "event") and voted != "rule"
    return _TERM_CATEGORY if is_open and _TERM_CATEGORY in categories else voted


def by_ending(name: str, voted: str) -> str | None:
    """物流EXPO 2029 春 is an event, whatever stands around it. A title or a person's name may end in anything."""
    if voted in ("artwork", "person", "character", "performing_group"):
        return None
    stem = _EDITION.sub("", unicodedata.normalize("NFKC", name))
    if ending := _ENDING.search(stem):
        return ending.lastgroup
    told = default_rules().category(stem)
    return told if told in _TOLD_BY_AN_ENDING and voted == "product" and stem != name else None


def _by_verb(places: Sequence[Place]) -> str | None:
    for category, verb in _VERBS.items():
        if 3 * sum(bool(verb.match(place.after)) for place in places) >= max(len(places), 1):
            return category
    return None


def _by_subject(voted: str, places: Sequence[Place]) -> str | None:
    if any(_HONORIFIC.match(place.after) for place in places):
        return None
    for category, mistaken_for, words in _SUBJECTS:
        if voted in mistaken_for:
            about = sum(bool(words.search(place.before) or words.search(place.after)) for place in places)
            if about > 1 and 2 * about >= len(places):
                return category
    return None
