"""`report` on a knowledge base of a million posts."""

from pathlib import Path

from fastapi.testclient import TestClient
from knowledge_base import history
from setting import Setting
from timing import HATSUMIMI, cost_of, print_table

import hatsumimi
from hatsumimi.kb import Addition
from hatsumimi.web.access import Access
from hatsumimi.web.app import create_app
from hatsumimi.web.service import Service

_PERIODS = {"1,000,000 posts": "2025-06-01", "A week: 20,000, and as many before": None}
_WATCHED = {"Google": "検索の会社", "Apple": "iPhoneの会社", "Amazon": "通販の会社"}
_FILES = {"A table": "a.txt", "HTML": "a.html", "A workbook": "a.xlsx", "JSON Lines, every thing": "a.jsonl"}


def reports(setting: Setting) -> None:
    db = setting.scratch / "history.jsonl.db"
    if not db.exists():  # The section `knowledge_base` leaves it.
        cost_of(*HATSUMIMI, "discover", history(setting).path, "--db", db)
    rows = [_row(setting, db, label, "-o", setting.scratch / name) for label, name in _FILES.items()]
    client = TestClient(create_app(Service(db), Access("127.0.0.1", None, ())), "http://127.0.0.1/api/")
    calls = {
        "Python, `limit=50`": lambda since: hatsumimi.report(db=db, since=since, limit=50),
        "HTTP": lambda since: client.get("report", params={"since": since} if since else {}).raise_for_status(),
    }
    for label, call in calls.items():
        rows.append([label, *(f"{min(setting.timed(call, day) for _ in range(3)):.2f}" for day in _PERIODS.values())])
    with hatsumimi.KnowledgeBase.open(db) as kb:
        kb.add([Addition(name, "corporation", about=about) for name, about in _WATCHED.items()])
        rows.append(_row(setting, db, "HTML, with three watched companies", "-o", setting.scratch / "a.html"))
        kb.undo()
    print_table(["Seconds", *_PERIODS], rows)


def _row(setting: Setting, db: Path, label: str, *arguments: object) -> list[str]:
    periods = (["--since", since] if since else [] for since in _PERIODS.values())
    times = (setting.best(*HATSUMIMI, "report", "--db", db, *period, *arguments, rounds=3) for period in periods)
    return [label, *(f"{seconds:.2f}" for seconds in times)]
