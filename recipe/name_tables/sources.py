"""The dictionaries and lists that the tables are learnt from."""

import bz2
import gzip
import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sudachipy import Dictionary

from hatsumimi.names.kana import IS_READING, katakana, plain

EDRDG = Path(os.environ.get("EDRDG", "/usr/share/edict"))
"""Debian's edict, enamdict and kanjidic."""
UNICODE = Path(os.environ.get("UNICODE_DATA", "/usr/share/unicode"))
WRITTEN = Path(__file__).with_name("written")

_EDRDG_LINE = re.compile(r"(\S+) (?:\[(\S+)\] )?/(.*)/")
_SUDACHI_ROLES = {"姓": "surname", "名": "given"}
_LISTS = {
    "mozcut-jawiki-2025-07": ("", 3.0),
    "mozcut-persons": ("person", 3.5),
    "municipalities": ("place", 9.0),
    "stations-lines": ("place", 2.0),
    "gsi-gazetteer": ("place", 4.0),
    "gsi-mountains": ("place", 3.0),
    "edinet-companies": ("", 2.0),
    "nando-diseases": ("", 2.0),
    "azookey-proper": ("", 1.0),
}
_AZOOKEY_ROLES = {
    "人名,姓": "surname",
    "人名,名": "given",
    "人名,一般": "person",
    "地域,一般": "place",
    "地域,国": "place",
}


class Listed(NamedTuple):
    name: str
    reading: str
    role: str
    """person, surname, given, place, word, or empty for a name of any kind."""
    trust: float


class Headword(NamedTuple):
    word: str
    kana: str
    glosses: list[str]


class SudachiWord(NamedTuple):
    surface: str
    normalised: str
    reading: str
    part_of_speech: tuple[str, ...]


@cache
def sudachi_words() -> list[SudachiWord]:
    entries = Dictionary(dict="core").entries()
    nouns = (word for word in entries if word.part_of_speech()[0] == "名詞")
    return [SudachiWord(w.surface(), w.normalized_form(), w.reading_form(), w.part_of_speech()[1:4]) for w in nouns]


def headwords(dictionary: str) -> Iterator[Headword]:
    for line in (EDRDG / dictionary).read_text("euc-jp", "replace").splitlines()[1:]:
        if match := _EDRDG_LINE.match(line):
            yield Headword(plain(match[1]), match[2] or match[1], match[3].split("/"))


def kanjidic() -> list[str]:
    return (EDRDG / "kanjidic").read_text("euc-jp", "replace").splitlines()[1:]


def unihan(file: str) -> Iterator[tuple[str, str, list[str]]]:
    """Rows of a character, a field, and the characters that its value names."""
    with bz2.open(UNICODE / f"Unihan_{file}.txt.bz2", "rt", encoding="utf-8") as lines:
        for code, field, value in (line.split("\t") for line in lines if line.startswith("U+")):
            yield chr(int(code[2:], 16)), field, [chr(int(other, 16)) for other in re.findall(r"U\+(\w+)", value)]


def written(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (WRITTEN / f"{name}.tsv").read_text("utf-8").splitlines()]


def listed_names(data: Path) -> list[Listed]:
    found = (row._replace(name=plain(row.name), reading=katakana(row.reading)) for row in _listed(data))
    return [row for row in found if IS_READING.fullmatch(row.reading)]


def _listed(data: Path) -> Iterator[Listed]:
    for file, (role, trust) in _LISTS.items():
        for name, kind, reading in _rows(data / "names" / "lists" / f"{file}.tsv.gz"):
            yield Listed(name, reading, _AZOOKEY_ROLES.get(kind.removeprefix("固有名詞,"), role), trust)
    for name, reading in _rows(data / "names" / "wikipedia-readings-2020.tsv.gz"):
        yield Listed(name, reading, "", 2.5)
    for surface, _, reading, (kind, subkind, part) in sudachi_words():
        if subkind == "人名":
            yield Listed(surface, reading, _SUDACHI_ROLES.get(part, "person"), 2.0)
        elif subkind != "地名":
            yield Listed(surface, reading, "" if kind == "固有名詞" else "word", 2.0)
        elif len(surface) <= 4:  # the longer ones are addresses
            yield Listed(surface, reading, "place", 1.5)
    for word, kana, glosses in headwords("enamdict"):
        if glosses[0].startswith("(h)"):
            yield Listed(word, kana, "person", 2.0)


def _rows(path: Path) -> Iterator[list[str]]:
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as lines:
        yield from (line.rstrip("\r\n").split("\t") for line in lines)
