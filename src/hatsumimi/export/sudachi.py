"""Sudachi's 18-column user dictionary source, which both 0.6 and 0.7 build."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat

from hatsumimi.export.analysis import Token
from hatsumimi.export.costs import LIKE_IPADIC, costed
from hatsumimi.export.job import Job
from hatsumimi.export.segments import segments_of
from hatsumimi.export.sudachi_units import Unit, short_units
from hatsumimi.export.unidic import OLD_UNIDIC
from hatsumimi.export.words import Word, csv_text, in_order, left_out
from hatsumimi.kb.spellings import MAX_NAME_CHARS
from hatsumimi.text.pos import FIRST_PARTICLE, LAST_PARTICLE

SUDACHI_DISCOUNT = 1500
"""Off the cost that the trial with IPADIC gave."""

# What Sudachi's default plugins do to text before they look it up; an entry under any other key never matches.
_NORMALISED = re.compile("[^\u2160-\u217f\u2e80-\u2fd5\uf900-\ufad9゛゜]+")
_ALREADY_NORMAL = re.compile("(?:[ぁ-ゖァ-・一-鿿]ー?)*")
_VOICED = re.compile(
    "[うかきくけこさしすせそたちつてとウカキクケコサシスセソタチツテト]゛|[はひふへほハヒフヘホ][゛゜]"
)
_COMBINING = str.maketrans("゛゜", "\u3099\u309a")
_PROLONGED = re.compile("[-ー⁓〜〰]{2,}")
_YOMIGANA = re.compile(r"(?<=[一-鿿々])\([ぁ-ゟァ-ヿ]{1,4}\)")
_SYNTAX = re.compile(r'[,/\\"]')

_NOUN = ("名詞", "普通名詞", "一般", "*", "*", "*")
_SYMBOL = ("補助記号", "一般", "*", "*", "*", "*")
_SPACE = ("空白", "*", "*", "*", "*", "*")
_PARTICLE = ("助詞", "格助詞", "*", "*", "*", "*")

Part = tuple[str, ...]
"""Key, six parts of speech and reading: the form in which a split refers to a row."""


def key_of(surface: str) -> str:
    if _ALREADY_NORMAL.fullmatch(surface):
        return surface
    lowered = _VOICED.sub(lambda match: match[0].translate(_COMBINING), "".join(map(str.lower, surface)))
    normal = _NORMALISED.sub(lambda match: unicodedata.normalize("NFKC", match[0]), lowered)
    return _YOMIGANA.sub("", _PROLONGED.sub("ー", normal))


def write_sudachi(job: Job) -> bytes:
    return csv_text(_rows(job, *costed(job, _one_a_key(job, job.words(_refusal)), LIKE_IPADIC)))


def _rows(job: Job, words: list[Word], costs: list[int]) -> Iterator[tuple[object, ...]]:
    normalised_parts: dict[Part, str] = {}
    surfaces = {word.surface for word in words}
    cuts = repeat([], len(words)) if job.whole else short_units(words)
    for word, cost, units in zip(words, costs, cuts, strict=True):
        key = _escaped(key_of(word.surface))
        context, _, pos = OLD_UNIDIC.tag(word)
        described = list(map(_part, segments_of(word, units, surfaces)))
        if "".join(part[0] for part, _ in described) != key:
            described = []
        normalised_parts.update(described)
        split = "/".join(",".join(part) for part, _ in described) or "*"
        head = (key, context, context, cost - SUDACHI_DISCOUNT, _escaped(word.surface))
        forms = (word.reading or "", _escaped(word.name), "*")
        yield (*head, *pos, "*", "*", *forms, "B" if described else "A", split, "*", "*")
    # A part's row has the id -1, so it serves splits and never matches text by itself.
    for part in sorted(normalised_parts):
        yield (part[0], -1, -1, 0, *part, normalised_parts[part], "*", "A", "*", "*", "*")


def _refusal(word: Word) -> str | None:
    return None if 0 < len(key_of(word.surface)) <= MAX_NAME_CHARS else "too long for Sudachi once normalised"


def _one_a_key(job: Job, words: list[Word]) -> list[Word]:
    """Spellings that Sudachi normalises alike need one row, and the entry's own name gets it."""
    chosen: dict[str, Word] = {}
    for word in sorted(words, key=lambda word: word.surface != word.name):
        key = key_of(word.surface)
        holder = chosen.setdefault(word.surface if key == word.surface else key, word)  # One string, not two.
        if holder.entry != word.entry:
            job.left_out.append(left_out(word.surface, "format", f"Sudachi cannot tell it from {holder.surface}"))
    return in_order(chosen.values())


@lru_cache(maxsize=1 << 16)
def _part(segment: Token) -> tuple[Part, str]:
    """And its normalised form, which is what a search engine indexes."""
    key = _escaped(key_of(segment.surface))
    if isinstance(segment, Unit):
        return (key, *segment.tags, segment.reading or key), _escaped(segment.normalised)
    is_symbol = not any(map(str.isalnum, segment.surface))
    is_particle = FIRST_PARTICLE <= segment.pos <= LAST_PARTICLE
    pos = _SPACE if key.isspace() else _SYMBOL if is_symbol else _PARTICLE if is_particle else _NOUN
    return (key, *pos, segment.reading or key), key


def _escaped(text: str) -> str:
    return _SYNTAX.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
