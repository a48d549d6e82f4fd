"""The table that `names.latin` reads words with.

A key is a word in lower case, an acronym in capitals, `+` and a phrase run together, or `-` and a common word.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel

from hatsumimi.names.kana import IS_READING, katakana, romanised, sound
from hatsumimi.names.latin import spelt_out
from recipe.name_tables.sources import Listed, headwords, written

_BRACKETS = re.compile(r"\([^()]*\)")
_WORD = re.compile("[A-Z]?[a-z]+(?:'[a-z]+)?|[A-Z]+")
_PHRASE = re.compile(r"[A-Za-z][A-Za-z0-9 .&-]{3,30}")
_SOUNDS = (
    "[ts]ch|sh|th|[cts]i(?=[ao])|c(?=[eiy])|[zj]|ts|d?g(?=[eiy])", "s", ("ph", "f"), ("gh", ""), ("ch|ck|[cqg]", "k"),
    ("x", "ks"), "r(?![aeiouy])|re$", "", ("l", "r"), ("v", "b"), ("m", "n"), ("[^a-z]|[aeiouyhw]", ""), r"(.)\1",
    r"\1",
)  # fmt: skip


def latin_table(listed: Sequence[Listed]) -> dict[str, str]:
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    common: Counter[str] = Counter()
    for word, reading, trust in _loanwords():
        votes[word][reading] += trust
        common[word] += trust
    acronyms = (Listed(word, katakana(kana), "", 3.0) for word, kana, _ in headwords("edict") if word.isupper())
    for name, reading, role, trust in (*listed, *acronyms):
        if not name.isascii() or not IS_READING.fullmatch(reading):
            continue
        is_spelt = sound(reading.replace("エッチ", "エイチ")) == sound(spelt_out(name))
        if _WORD.fullmatch(name) and len(name) > 1:
            if name.isupper():
                votes[name][spelt_out(name) if is_spelt else reading] += trust * (1.5 if is_spelt else 1)
            if not is_spelt and len(name) > 2 + name.isupper() and _spells(name, reading, 0.7):
                votes[name.lower()][reading] += trust * (0.4 if role in ("person", "surname", "given", "place") else 1)
        elif _PHRASE.fullmatch(name) and not is_spelt and _spells(name, reading, 0.6):
            is_one_name = " " not in name or (len(name) > 9 and role != "word")
            if is_one_name:
                votes["+" + re.sub("[ .-]", "", name.lower())][reading] += trust
    table = {key: max(readings, key=lambda reading: (readings[reading], reading)) for key, readings in votes.items()}
    for key, reading in list(table.items()):
        # LINE in a list is one band's name; the common word's reading is the safer one.
        if key.isupper() and len(key) > 3 and common[key.lower()] >= 3 and reading != spelt_out(key):
            del table[key]
    for word, reading in written("latin"):
        table[word] = reading
        if word.islower() and len(word) > 3:
            table.pop(word.upper(), None)
    return table | {f"-{word}": table[word] for word, count in common.items() if count >= 4 and len(word) >= 3}


def _loanwords() -> Iterator[tuple[str, str, int]]:
    """English words with the katakana that EDICT glosses by them, alone or word by word."""
    for word, _, glosses in headwords("edict"):
        parts = word.split("・")
        if all(map(IS_READING.fullmatch, parts)):
            is_irregular = bool(re.search(r"\((?:ik|ok|obsc)\)", glosses[0]))
            for gloss in glosses[:4]:
                english = re.split("[ -]", _BRACKETS.sub("", gloss).strip().lower())
                if len(english) == len(parts) and all(map(_spells, english, parts)) and not is_irregular:
                    trust = 1 if len(parts) > 1 else 8 if glosses[-1] == "(P)" else 2
                    yield from (
                        (one, kana, trust) for one, kana in zip(english, parts, strict=True) if _WORD.fullmatch(one)
                    )
                    break


def _spells(word: str, kana: str, least: float = 0.8) -> bool:
    return Indel.normalized_similarity(_consonants(word.lower()), _consonants(romanised(kana))) >= least


def _consonants(letters: str) -> str:
    for pattern, replacement in _SOUNDS:
        letters = re.sub(pattern, replacement, letters)
    return letters
