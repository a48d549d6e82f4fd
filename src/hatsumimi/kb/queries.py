"""Reading entries."""

import math
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime
from heapq import nlargest
from typing import Any

from msgspec.json import decode

from hatsumimi.kb import posts
from hatsumimi.kb.counts import first_and_latest
from hatsumimi.kb.database import to_json
from hatsumimi.kb.records import DayCount, Entry, Filter, Sort, Trend
from hatsumimi.kb.spellings import storable, to_katakana
from hatsumimi.kb.trend import day_of, last_credible_day, start_of, trend_on
from hatsumimi.records import Evidence, Post
from hatsumimi.text.fold import fold

MAX_EVIDENCE_CHARS = 1000

_ORDERS: dict[Sort, str] = {
    "trend": "heat DESC, id DESC",
    "score": "score DESC, id DESC",
    "date": "entered DESC, id DESC",
    "count": "count DESC, id DESC",
    "name": "name",
}

# The entries whose ids are in a JSON list, and those merged into them, each with the entry that stands for it.
_FAMILIES = """WITH family (member, head) AS (
    SELECT value, value FROM json_each(?1)
    UNION ALL SELECT e.id, merged_into FROM json_each(?1) CROSS JOIN entries e ON merged_into = value)"""


def count(sql: sqlite3.Connection, where: Filter) -> int:
    condition, values = _condition(where)
    return int(sql.execute(f"SELECT count(*) FROM entries WHERE {condition}", values).fetchone()[0])


def select(sql: sqlite3.Connection, where: Filter, sort: Sort, limit: int | None, offset: int) -> list[int]:
    condition, values = _condition(where)
    query = f"SELECT id FROM entries WHERE {condition} ORDER BY {_ORDERS[sort]} LIMIT ? OFFSET ?"
    page = [min(number, 2**63 - 1) for number in (-1 if limit is None else limit, offset)]
    return [row[0] for row in sql.execute(query, [*values, *page])]


def entries(sql: sqlite3.Connection, ids: Sequence[int]) -> list[Entry]:
    spellings, today = spellings_of(sql, ids), latest_day(sql) or 0
    rows = sql.cursor()
    rows.row_factory = sqlite3.Row
    rows.execute("SELECT e.* FROM json_each(?) CROSS JOIN entries e ON e.id = value", (to_json(ids),))
    return [_entry(row, spellings[row["id"]], today) for row in rows]


def spellings_of(sql: sqlite3.Connection, ids: Sequence[int], *, retired: bool = False) -> dict[int, list[str]]:
    spellings = defaultdict(list)
    query = f"{_FAMILIES} SELECT head, spelling FROM family CROSS JOIN spellings ON entry = member WHERE retired <= ?2"
    for head, spelling in sql.execute(query, (to_json(ids), retired)):
        spellings[head].append(spelling)
    return spellings


def days(sql: sqlite3.Connection, ids: Sequence[int], since: date | None) -> dict[int, list[DayCount]]:
    result: dict[int, list[DayCount]] = {entry: [] for entry in ids}
    for entry, day, category, count in sql.execute(
        "SELECT entry, day, iif(category = '', json_extract(categories, '$[0]'), category), sum(days.count)"
        " FROM json_each(?) CROSS JOIN entries ON entries.id = value CROSS JOIN days ON entry = value"
        " WHERE day >= ? GROUP BY 1, 2, 3 ORDER BY 1, 2, 3",
        (to_json(list(result)), since.toordinal() if since else 0),
    ):
        result[entry].append(DayCount(date.fromordinal(day), category, count))
    return result


def evidence(sql: sqlite3.Connection, ids: Sequence[int]) -> dict[int, list[Evidence]]:
    shown: dict[int, list[int]] = {entry: [] for entry in ids}
    for head, _, post in sql.execute(
        f"{_FAMILIES} SELECT DISTINCT head, seconds, post FROM family CROSS JOIN evidence ON entry = member"
        " CROSS JOIN posts ON posts.id = post ORDER BY 2, 3",
        (to_json(list(shown)),),
    ):
        shown[head].append(post)
    shown = {head: first_and_latest(its_posts) for head, its_posts in shown.items()}
    stored, names = posts.by_id(sql, {post for some in shown.values() for post in some}), spellings_of(sql, ids)
    return {
        head: [excerpt(stored[post], names[head], MAX_EVIDENCE_CHARS) for post in some if post in stored]
        for head, some in shown.items()
    }


def excerpt(post: Post, spellings: Sequence[str], most_chars: int) -> Evidence:
    places = (post.text.find(spelling) for spelling in spellings) if len(post.text) > most_chars else ()
    return Evidence.of(post, min((place for place in places if place >= 0), default=0), most_chars)


def latest_day(sql: sqlite3.Connection) -> int | None:
    day: int | None = sql.execute("SELECT max(day) FROM days WHERE day <= ?", (last_credible_day(),)).fetchone()[0]
    return day


def trends(sql: sqlite3.Connection, first: int, last: int, where: Filter, limit: int) -> list[Trend]:
    condition, values = _condition(where)
    rows = sql.execute(
        f"""WITH sums AS (SELECT entry, sum(count * (day >= ?)) AS during, sum(count) AS total
                          FROM days WHERE day BETWEEN ? AND ? GROUP BY entry)
            SELECT id, during, total - during FROM sums CROSS JOIN entries ON id = entry
            WHERE during > total - during AND {condition}""",
        [first, first - (last - first + 1), last, *values],
    )
    top = nlargest(limit, (((now - old) / math.sqrt(now + old), entry, now, old) for entry, now, old in rows))
    found = entries(sql, [entry for _, entry, _, _ in top])
    return [Trend(entry, now, old, round(burst, 3)) for entry, (burst, _, now, old) in zip(found, top, strict=True)]


def _condition(where: Filter) -> tuple[str, list[Any]]:
    terms: list[tuple[str, Sequence[Any]]] = [("merged_into IS NULL", [])]
    if search := storable(where.search.strip()):
        spelt = "SELECT coalesce(merged_into, id) FROM spellings CROSS JOIN entries ON id = entry WHERE instr(key, ?)"
        terms.append((f"id IN ({spelt}) OR instr(reading, ?)", [fold(search) or search, to_katakana(search) or search]))
    if where.categories:
        keys = [to_json(key) for key in set(where.categories)]
        terms.append((" OR ".join(["instr(categories, ?)"] * len(keys)), keys))
    if where.statuses:
        terms.append(("instr(?, status)", [" ".join(where.statuses)]))
    if where.min_score is not None:
        terms.append(("score >= ?", [where.min_score]))
    if where.since:
        terms.append(("entered >= ?", [start_of(where.since)]))
    if where.until:
        terms.append(("entered < ?", [start_of(where.until) + 86_400]))
    if where.listed is not None:
        terms.append(("(listed_day IS NOT NULL) = ?", [where.listed]))
    if where.watched:
        terms.append(("about IS NOT NULL", []))
    if where.novelty:
        terms.append(("novelty = ?", [where.novelty]))
    if where.names_only:
        terms.append(("NOT is_term", []))
    return " AND ".join(f"({term})" for term, _ in terms), [value for _, values in terms for value in values]


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def _entry(row: sqlite3.Row, spellings: list[str], today: int) -> Entry:
    categories = decode(row["categories"])
    detected_at = _time(row["detected_at"])
    listed_on = date.fromordinal(row["listed_day"]) if row["listed_day"] else None
    return Entry(
        id=row["id"],
        name=row["name"],
        category=categories[0],
        status=row["status"],
        count=row["count"],
        score=row["score"],
        trend=trend_on(today, row["heat"]),
        categories=categories,
        variants=sorted(spelling for spelling in spellings if spelling != row["name"]),
        reading=row["reading"],
        reading_source=row["reading_source"],
        hypernym=row["hypernym"],
        full_form=row["full_form"],
        about=row["about"],
        new_sense=bool(row["new_sense"]),
        novelty=row["novelty"],
        novelty_score=row["novelty_score"],
        is_term=bool(row["is_term"]),
        reasons=decode(row["reasons"]),
        first_seen=_time(row["first_seen"]),
        detected_at=detected_at,
        ordinary_count=row["ordinary_count"],
        listed_on=listed_on,
        days_ahead=(listed_on - day_of(detected_at)).days if listed_on and detected_at else None,
    )
