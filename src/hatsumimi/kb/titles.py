"""Imported title lists: the names that the world has caught up with."""

import re
import sqlite3
import zlib
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from pathlib import Path

from hatsumimi.kb.database import bump
from hatsumimi.kb.spellings import storable
from hatsumimi.kb.trend import day_of
from hatsumimi.text.fold import fold, without_qualifiers

_DATE = re.compile(r"(?<!\d)20\d\d-?\d\d-?\d\d(?!\d)")


def day_of_list(path: Path | str) -> date:
    """The date in a name such as `jawiki-20260401-all-titles-in-ns0.gz`; today's if there is none."""
    with suppress(ValueError):
        if match := _DATE.search(Path(path).name):
            return date.fromisoformat(match[0])
    return day_of(None)


def keys_of(titles: Iterable[str]) -> set[str]:
    """`オアシス (バンド)` makes オアシス known."""
    return set(map(fold, without_qualifiers(storable("\n".join(titles))).split("\n"))) - {""}


def known_keys(sql: sqlite3.Connection) -> list[str]:
    row = sql.execute("SELECT keys FROM titles").fetchone()
    return zlib.decompress(row[0]).decode().split("\n") if row else []


def add_titles(sql: sqlite3.Connection, keys: set[str], day: date) -> list[int]:
    """Add to the known keys, and mark and return the entries that no earlier list had."""
    known = set(known_keys(sql))
    sql.execute("REPLACE INTO titles VALUES (1, ?)", (zlib.compress("\n".join(sorted(known | keys)).encode(), 1),))
    # A new sense's string was known before its report, so a title of that spelling shows nothing.
    unlisted = sql.execute(
        "SELECT head.id, key FROM spellings JOIN entries own ON own.id = entry"
        " JOIN entries head ON head.id = coalesce(own.merged_into, own.id)"
        " WHERE NOT retired AND head.listed_day IS NULL AND NOT head.new_sense AND head.status != 'rejected'"
    )
    caught_up = sorted({entry for entry, key in unlisted if key in keys})
    sql.executemany("UPDATE entries SET listed_day = ? WHERE id = ?", [(day.toordinal(), e) for e in caught_up])
    bump(sql, "titles")
    return caught_up
