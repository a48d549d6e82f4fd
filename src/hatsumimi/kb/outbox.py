"""Reports between being stored and being received. Evidence is kept by reference, so erasing a post reaches it."""

import sqlite3
from collections.abc import Sequence

from msgspec.json import decode
from msgspec.structs import replace

from hatsumimi.kb import posts
from hatsumimi.kb.database import to_json
from hatsumimi.kb.queries import excerpt
from hatsumimi.kb.spellings import storable
from hatsumimi.records import REPORT_EVIDENCE_CHARS, NewName
from hatsumimi.serialise import json_lines

_ANSWERS_KEPT = 10_000


def put(sql: sqlite3.Connection, entry: int, report: NewName, evidence: Sequence[int], request: int | None) -> None:
    bare = json_lines([replace(report, name=storable(report.name), evidence=[])]).decode()
    query = "INSERT INTO outbox (entry, report, evidence, request) VALUES (?, ?, ?, ?) RETURNING id"
    (row,) = sql.execute(query, (entry, bare, to_json(evidence), request)).fetchone()
    if request is not None:
        sql.execute("DELETE FROM outbox WHERE id <= ? AND +request IS NOT NULL", (row - _ANSWERS_KEPT,))


def waiting(sql: sqlite3.Connection, request: int | None) -> list[NewName]:
    """The answer to a request or, for None, the undelivered reports; less those rejected since."""
    reports = []
    for bare, evidence in sql.execute(
        "SELECT report, evidence FROM outbox CROSS JOIN entries ON entries.id = entry"
        " WHERE request IS ? AND status != 'rejected' ORDER BY outbox.id",
        (request,),
    ).fetchall():
        reports.append(report := decode(bare, type=NewName))
        witnesses = posts.by_id(sql, decode(evidence)).values()
        report.evidence = [excerpt(post, [report.name, *report.variants], REPORT_EVIDENCE_CHARS) for post in witnesses]
    return reports


def mark_delivered(sql: sqlite3.Connection, reports: Sequence[NewName]) -> None:
    sql.execute(
        "DELETE FROM outbox WHERE request IS NULL AND (json_extract(report, '$.name') IN (SELECT value FROM"
        " json_each(?)) OR (SELECT status FROM entries WHERE id = entry) = 'rejected')",
        (to_json([storable(report.name) for report in reports]),),
    )
