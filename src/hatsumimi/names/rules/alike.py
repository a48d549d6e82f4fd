"""Names that look alike, or sound alike in two scripts."""

import re
from collections import defaultdict
from collections.abc import Iterator

from hatsumimi.names.catalogue import NameCatalogue, NameSense, linked, may_be_one, shared_posts
from hatsumimi.names.kana import IS_READING, sound, sound_with_length
from hatsumimi.names.latin import by_romaji, is_common_word, read_latin
from hatsumimi.names.spelling import look_alike_key
from hatsumimi.names.things import ThingLink
from hatsumimi.names.usual import known_as

_LATIN_WORDS = re.compile(r"[A-Za-z](?:[A-Za-z&'. -]*[A-Za-z])?")
_KATAKANA = re.compile("[ァ-ヴー]{2}")
_JOINTS = re.compile(r"[ ・=\-]")
_MOST_ALIKE = 6


def look_alikes(catalogue: NameCatalogue) -> Iterator[ThingLink]:
    first: dict[str, NameSense] = {}
    for sense in catalogue.senses:
        if len(key := look_alike_key(sense.key)) > 2:
            other = first.setdefault(key, sense)
            if other.key != sense.key and may_be_one(sense, other):
                yield linked(sense, other, "look_alike", 0.7)


def scripts(catalogue: NameCatalogue) -> Iterator[ThingLink]:
    """グーグル and Google, オープンAI and OpenAI."""
    in_kana = defaultdict(list)
    for sense in catalogue.senses:
        if _KATAKANA.search(sense.name) and (key := _sound_key(_aloud(sense.name))):
            in_kana[key].append(sense)
    pairs: defaultdict[NameSense, list[NameSense]] = defaultdict(list)
    for sense in catalogue.senses if in_kana else ():
        if _LATIN_WORDS.search(sense.name):
            keys = {_sound_key(reading) for reading in (_aloud(sense.name), sense.thing.reading)}
            for kana in {kana: None for key in sorted(keys) for kana in in_kana.get(key, ())[:_MOST_ALIKE]}:
                if _latin_in(kana) < _latin_in(sense) and (may_be_one(kana, sense) or _is_mistyped(kana, sense)):
                    pairs[kana].append(sense)
    for kana, latins in pairs.items():
        for latin in latins[:_MOST_ALIKE]:
            has_rival = sum(other.name.isascii() == latin.name.isascii() for other in latins[:_MOST_ALIKE]) > 1
            yield linked(kana, latin, "same_reading", 0.6 if has_rival else _script_score(kana, latin))


def _is_mistyped(kana: NameSense, latin: NameSense) -> bool:
    """The tagger takes most Latin names that it does not know for products."""
    return kana.group == "person" and latin.category == "product" and bool(latin.posts) and " " in latin.name


def _script_score(kana: NameSense, latin: NameSense) -> float:
    length = len(_sound_key(_aloud(kana.name)))
    if length < 3:
        return 0.7
    if kana.posts and len(shared_posts(kana, latin)) >= 0.25 * len(kana.posts):
        return 0.96
    # ファストリ is Fast Retailing, however Fastly is read.
    is_another = {known.thing for known in known_as(kana.key)} - {known.thing for known in known_as(latin.key)}
    if is_another or kana.thing.is_ordinary:
        return 0.7
    if not (kana.posts or latin.posts):
        return 0.92 if None in (kana.group, latin.group) or kana.group == latin.group else 0.7
    if kana.legal_kind and not latin.legal_kind:
        return 0.7
    shortest = 7 if latin.name.isupper() or kana.category != latin.category else 5 if is_common_word(latin.name) else 4
    return 0.92 if length >= shortest else 0.7


def _aloud(name: str) -> str | None:
    """With its Latin words in katakana, by the tables alone: the network is too slow for a long list."""
    spoken = _LATIN_WORDS.sub(lambda words: read_latin(words[0], by_romaji) or "\0", name)
    return None if "\0" in spoken else _JOINTS.sub("", spoken)


def _sound_key(spoken: str | None) -> str:
    """In a short word, length tells: Meta is not メーター."""
    if not spoken:
        return ""
    loose = sound(spoken)
    return loose if len(loose) > 5 or not IS_READING.fullmatch(spoken) else sound_with_length(spoken)


def _latin_in(sense: NameSense) -> int:
    return sum(letter.isascii() for letter in sense.key)
