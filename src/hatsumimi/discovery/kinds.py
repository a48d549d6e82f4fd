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
    "occasion": r"expo|kaigi|(?<![a-z])(?:summit|conference|conf|forum|festival|fes|meetup|hackathon|symposium)"
    r"|[一-鿿ァ-ー]展|選手権|[一-鿿]杯",
    "award": r"(?<![a-z])(?:awards?|prize)",
    "rule": r"補助金|助成金|給付金|新法",
    "doctrine_method": r"protocol|プロトコル",
    "political_org": r"内閣|政権|新党",
}
_ENDING = re.compile("|".join(f"(?P<{key}>{words})\\Z" for key, words in _ENDINGS.items()), re.IGNORECASE)
_AS_AN_EVENT = re.compile(
    r"[」』”\"]? ?(?:\([^()]*\))?"
    r"(?:[をがの]?(?:開催|閉幕)(?!した[^。]|する[^。こと])|[にへ]の?(?:初?出展|登壇|協賛)|で(?:講演|登壇)|の?(?:基調講演|参加レポ))"
)


class _Subject(NamedTuple):
    """Posts with these words are about one kind of thing, which the classifier often takes for these others."""

    category: str
    mistaken_for: tuple[str, ...]
    words: re.Pattern[str]


_SUBJECTS = (
    _Subject(
        "artwork",
        ("product", "corporation"),
        re.compile(r"(?:ゲーム|RPG)[「『]\Z|Steamで配信|ローグライ[クト]|映画[館化]|アニメ化|ネタバレ|攻略|プレイレポ"),
    ),
    _Subject(
        "political_org",
        ("sports_org", "performing_group", "corporation"),
        re.compile(r"[衆参]院選|議席|党首|[新政与野]党|政治(?:団体|資金)|擁立|公認候補"),
    ),
    _Subject("goe", ("person", "product"), re.compile(r"テーマパーク|開業|開園|開館|来園|入園")),
)
_LAST_NOUN = re.compile(r"[ァ-ー一-鿿]{2,20}\Z")
_HONORIFIC = re.compile(r"氏|さん|くん|ちゃん|様|社長|選手|監督")


def told_category(
    name: str, voted: str, hypernym: str | None, places: Sequence[Place], categories: Categories
) -> str | None:
    """What the name and its posts say, if anything. It outweighs the vote."""
    told = _by_hypernym(name, voted, hypernym, places, categories)
    guesses = _by_ending(name, voted), told if told != voted else None, _by_verb(places), _by_subject(voted, places)
    return next((guess for guess in (*guesses, told) if guess and guess in categories), None)


def category_of_term(voted: str, categories: Categories) -> str:
    """Most coinages name a way of doing or thinking."""
    is_open = categories[voted].group not in ("term", "event") and voted != "rule"
    return _TERM_CATEGORY if is_open and _TERM_CATEGORY in categories else voted


def _by_ending(name: str, voted: str) -> str | None:
    """物流EXPO 2029 春 is an event, whatever stands around it. A title or a person's name may end in anything."""
    if voted in ("artwork", "person", "character", "performing_group"):
        return None
    stem = _EDITION.sub("", unicodedata.normalize("NFKC", name))
    if ending := _ENDING.search(stem):
        return ending.lastgroup
    told = default_rules().category(stem)
    return told if told in _TOLD_BY_AN_ENDING and voted == "product" and stem != name else None


def _by_hypernym(
    name: str, voted: str, hypernym: str | None, places: Sequence[Place], categories: Categories
) -> str | None:
    """A person's neighbour is seldom its hypernym; but one Latin word with no honorific is seldom a person."""
    if categories[voted].group == "person":
        if not (name.isascii() and name.isalpha()) or _is_honoured(places):
            return None
        touching = (noun[0] for place in places if (noun := _LAST_NOUN.search(place.before)))
        hypernym = next(filter(default_rules().category, touching), hypernym)
    told = default_rules().category(hypernym) if hypernym else None
    return told if told and told in categories and categories[told].group not in ("term", "none") else None


def _is_honoured(places: Sequence[Place]) -> bool:
    return any(_HONORIFIC.match(place.after) for place in places)


def _by_verb(places: Sequence[Place]) -> str | None:
    as_an_event = sum(bool(_AS_AN_EVENT.match(place.after)) for place in places)
    return "occasion" if as_an_event and 3 * as_an_event >= len(places) else None


def _by_subject(voted: str, places: Sequence[Place]) -> str | None:
    if _is_honoured(places):
        return None
    for category, mistaken_for, words in _SUBJECTS:
        if voted in mistaken_for:
            about = sum(bool(words.search(place.before) or words.search(place.after)) for place in places)
            if about > 1 and 2 * about >= len(places):
                return category
    return None
