"""Checking the names and readings that people give, and finding an entry by any of its spellings."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from hatsumimi.errors import HatsumimiError
from hatsumimi.text.fold import TO_KATAKANA, fold

MAX_NAME_CHARS, MAX_ABOUT_CHARS = 255, 500

UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ud800-\udfff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_KATAKANA = re.compile("[ァ-ヺーヽヾ]+")


class NoSuchEntry(HatsumimiError):
    """The knowledge base has no entry of that name or id."""


class Owner(NamedTuple):
    entry: int
    head: int
    """The entry that it was merged into, or itself."""


def storable(text: str) -> str:
    """UTF-8 cannot hold a lone surrogate."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def to_katakana(text: str) -> str:
    return fold(text).translate(TO_KATAKANA)


def is_katakana(text: str) -> bool:
    return _KATAKANA.fullmatch(text) is not None


def is_a_name(name: str) -> bool:
    """Whether `checked_name` takes it."""
    return len(name) <= MAX_NAME_CHARS and not UNWRITABLE.search(name) and bool(fold(name))


def checked_name(name: str) -> str:
    name = name.strip()
    if len(name) > MAX_NAME_CHARS:
        raise HatsumimiError(f"the name {name[:20]!r}… is too long; the limit is {MAX_NAME_CHARS} characters")
    if UNWRITABLE.search(name):
        raise HatsumimiError(f"the name {name!r} holds a line break or control character; remove it")
    if not fold(name):
        raise HatsumimiError(f"the name {name!r} is empty or only separators; give a name")
    return unicodedata.normalize("NFC", name)


def checked_reading(reading: str) -> str:
    katakana = to_katakana(reading)
    if not is_katakana(katakana) or len(katakana) > MAX_NAME_CHARS:
        raise HatsumimiError(f"the reading {reading[:40]!r} will not do; give one reading, in kana")
    return katakana


def checked_about(about: str) -> str:
    if len(about) > MAX_ABOUT_CHARS:
        raise HatsumimiError(f"the description is over {MAX_ABOUT_CHARS} characters; a few words will do")
    return " ".join(UNWRITABLE.sub(" ", about).split())


def owner_of(sql: sqlite3.Connection, key: str) -> Owner | None:
    query = "SELECT id, coalesce(merged_into, id) FROM spellings JOIN entries ON id = entry WHERE key = ?"
    row = sql.execute(f"{query} AND NOT retired", (key,)).fetchone()
    return Owner(*row) if row else None


def is_linked_spelling(sql: sqlite3.Connection, owner: Owner, key: str) -> bool:
    """Whether the program gave an entry this spelling, which nobody has reported, added or confirmed."""
    query = """SELECT name FROM entries WHERE id IN (?1, ?2)
               AND EXISTS (SELECT 1 FROM aliases WHERE key = ?3 AND entry = ?1 AND status = 'linked')"""
    names = [fold(name) for (name,) in sql.execute(query, (*owner, key))]
    return bool(names) and key not in names


def resolve(sql: sqlite3.Connection, entry: int | str) -> int:
    """The id of the entry that an id or any spelling leads to."""
    if isinstance(entry, str):
        if owner := owner_of(sql, fold(storable(entry))):
            return owner.head
    elif 0 < entry < 2**63 and (
        row := sql.execute("SELECT coalesce(merged_into, id) FROM entries WHERE id = ?", (entry,)).fetchone()
    ):
        return int(row[0])
    raise NoSuchEntry(f"no entry {entry!r} in the knowledge base; look for it with `kb list --search`")


def add_spellings(sql: sqlite3.Connection, entry: int, spellings: Iterable[str]) -> int:
    """Store those that are not retired or another entry's, and count the new ones."""
    return sql.executemany(
        "INSERT OR IGNORE INTO spellings (spelling, key, entry) SELECT ?1, ?2, ?3"
        " WHERE ?2 != '' AND NOT EXISTS (SELECT 1 FROM spellings WHERE key = ?2 AND (entry != ?3 OR retired))",
        [(spelling, fold(spelling), entry) for spelling in map(storable, spellings)],
    ).rowcount
