"""User dictionaries in MeCab's CSV: for IPADIC, for Janome, and for UniDic 2.1.2."""

import re
from collections.abc import Sequence

from hatsumimi.categories import Group
from hatsumimi.export.costs import choose_costs
from hatsumimi.export.job import Job
from hatsumimi.export.words import Word, csv_text

Tag = tuple[int, tuple[str, str, str, str]]
"""A context id and its part of speech."""

_IPADIC_NAME: Tag = (1288, ("名詞", "固有名詞", "一般", "*"))
_IPADIC: dict[Group, Tag] = {
    "person": (1289, ("名詞", "固有名詞", "人名", "一般")),
    "organisation": (1292, ("名詞", "固有名詞", "組織", "*")),
    "place": (1293, ("名詞", "固有名詞", "地域", "一般")),
    "term": (1285, ("名詞", "一般", "*", "*")),
}
_UNIDIC_NAME: Tag = (4786, ("名詞", "固有名詞", "一般", "*"))
_UNIDIC: dict[Group, Tag] = {
    "person": (4788, ("名詞", "固有名詞", "人名", "一般")),
    "place": (4792, ("名詞", "固有名詞", "地名", "一般")),
    "term": (5146, ("名詞", "普通名詞", "一般", "*")),
}
UNIDIC_DISCOUNT = 3000
"""UniDic is not installed for a trial, and its common words are cheaper than IPADIC's; its ・ far cheaper."""

_JANOME_CHARS = 50
_LONG_VOWEL = re.compile("(?<=[ウクグスズツヌフブプムユュルオコゴソゾトドノホボポモヨョロ])ウ")


def write_ipadic(job: Job) -> bytes:
    return _ipadic_rows(job, job.words(_too_long))


def write_janome(job: Job) -> bytes:
    def refusal(word: Word) -> str | None:
        if len(word.surface) > _JANOME_CHARS:
            return f"Janome looks up {_JANOME_CHARS} characters at most"
        return "not every Janome reads a comma or a quote" if {",", '"'} & {*word.surface, *word.name} else None

    return _ipadic_rows(job, job.words(refusal))


def write_unidic(job: Job) -> bytes:
    words = job.words(_too_long)
    rows = []
    for word, cost in zip(words, ipadic_costs(job, words), strict=True):
        context, pos = unidic_tag(word)
        kana = word.reading or "*"
        sound, origin = _pronunciation(kana), "混" if word.group == "term" else "固"
        forms = (kana, word.name, word.surface, sound, word.surface, sound, origin)
        head = (word.surface, context, context, cost - UNIDIC_DISCOUNT * min(3, 1 + word.surface.count("・")))
        rows.append((*head, *pos, *"**", *forms, *"****", kana, kana, kana, kana, *"*****"))
    return csv_text(rows)


def unidic_tag(word: Word) -> Tag:
    return _UNIDIC.get(word.group, _UNIDIC_NAME)


def ipadic_costs(job: Job, words: Sequence[Word]) -> list[int]:
    return (
        choose_costs(words, [_ipadic_tag(word)[0] for word in words], job.evidence(words), job.track) if words else []
    )


def _too_long(word: Word) -> str | None:
    """MeCab silently ends the file at a line of 8,192 bytes. UniDic's rows repeat the most."""
    repeated = word.surface * 3 + word.name + (word.reading or "") * 7
    return "too long for a line of MeCab's" if len(repeated.encode()) + repeated.count('"') > 8000 else None


def _ipadic_tag(word: Word) -> Tag:
    return _IPADIC.get(word.group, _IPADIC_NAME)


def _ipadic_rows(job: Job, words: Sequence[Word]) -> bytes:
    rows = []
    for word, cost in zip(words, ipadic_costs(job, words), strict=True):
        context, pos = _ipadic_tag(word)
        kana = word.reading or "*"
        rows.append((word.surface, context, context, cost, *pos, *"**", word.name, kana, _pronunciation(kana)))
    return csv_text(rows)


def _pronunciation(reading: str) -> str:
    return _LONG_VOWEL.sub("ー", reading)
