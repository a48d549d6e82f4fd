"""User dictionaries in IPADIC's 13 columns: for MeCab, Janome and Lindera."""

import re
from collections.abc import Iterator, Sequence

from hatsumimi.export.costs import HIGHEST, IPADIC, LATIN_END, costed, ipadic_tag
from hatsumimi.export.job import Job
from hatsumimi.export.words import Word, csv_text

_JANOME_CHARS = 50
_SPACE_COST = 6000
_LONG_VOWEL = re.compile("(?<=[ウクグスズツヌフブプムユュルオコゴソゾトドノホボポモヨョロ])ウ")


def write_ipadic(job: Job) -> bytes:
    return csv_text(_rows(*costed(job, job.words(too_long), IPADIC)))


def write_lindera(job: Job) -> bytes:
    """Its short form of three columns would give every name a cost of -10,000 and no part of speech to connect by."""
    return _with_spaces_as_tokens(job, job.words())


def write_janome(job: Job) -> bytes:
    def refusal(word: Word) -> str | None:
        if len(word.surface) > _JANOME_CHARS:
            return f"Janome looks up {_JANOME_CHARS} characters at most"
        return "not every Janome reads a comma or a quote" if re.search('[,"]', word.surface + word.name) else None

    return _with_spaces_as_tokens(job, job.words(refusal))


def _with_spaces_as_tokens(job: Job, words: list[Word]) -> bytes:
    """MeCab skips a space, but these pay for it. An entry saves that, and must be as much dearer to cut no word."""
    words, costs = costed(job, words, IPADIC)
    spaces = (word.surface.count(" ") if LATIN_END.search(word.surface) else 0 for word in words)
    costs = [min(HIGHEST, cost + _SPACE_COST * count) for cost, count in zip(costs, spaces, strict=True)]
    return csv_text(_rows(words, costs))


def too_long(word: Word) -> str | None:
    """MeCab silently ends the file at a line of 8,192 bytes. UniDic's rows repeat the most."""
    repeated = word.surface * 3 + word.name + (word.reading or "") * 7
    return "too long for a line of MeCab's" if len(repeated.encode()) + repeated.count('"') > 8000 else None


def pronunciation(reading: str) -> str:
    return _LONG_VOWEL.sub("ー", reading)


def _rows(words: Sequence[Word], costs: Sequence[int]) -> Iterator[tuple[object, ...]]:
    for word, cost in zip(words, costs, strict=True):
        context, pos = ipadic_tag(word)
        kana = word.reading or "*"
        yield word.surface, context, context, cost, *pos, "*", "*", word.name, kana, pronunciation(kana)
