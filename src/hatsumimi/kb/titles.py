"""Imported title lists: the names that the world has caught up with."""

import sqlite3
import zlib
from datetime import date

from hatsumimi.kb.database import bump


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
