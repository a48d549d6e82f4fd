from datetime import datetime, timedelta

import pytest

from hatsumimi.kb import Found, KnowledgeBase
from hatsumimi.records import Evidence, NewName, Post


@pytest.fixture
def kb(tmp_path):
    with KnowledgeBase.open(tmp_path / "names.db", create=True) as opened:
        yield opened


@pytest.fixture(scope="session")
def found():
    """A report on a day of April 2026, at noon in Japan."""

    def make(name, category="product", day=1, count=2, score=0.9, **fields):
        time = datetime.fromisoformat("2026-04-01T12:00+09:00") + timedelta(day - 1)
        fields = {"evidence": [Evidence(f"post-{name}", time, f"新作{name}が出た。")], "new_sense": False} | fields
        report = NewName(
            name=name, category=category, score=score, first_seen=time, detected_at=time, count=count, **fields
        )
        return Found(report, features=name.encode(errors="replace"))

    return make


@pytest.fixture
def filled(kb, found, checkpoint_of):
    reports = [
        found("ゼニログ", day=1, count=40, score=0.7, variants=["ｾﾞﾆﾛｸﾞ"]),
        found(
            "月舟珈琲", "corporation", day=10, count=3, score=0.95, reading="ツキフネコーヒー", reading_source="seen"
        ),
        found("Zenilog", day=20, count=5, score=0.8),
    ]
    kb.commit(checkpoint_of(*reports))
    return kb


@pytest.fixture
def db(tmp_path):
    return tmp_path / "names.db"


@pytest.fixture(scope="session")
def post():
    """A post on a day of April 2026, at noon in Japan."""

    def make(text, day=1, author=None, id=None):
        return Post(text, id, datetime.fromisoformat("2026-04-01T12:00+09:00") + timedelta(day - 1), author)

    return make


@pytest.fixture(scope="session")
def on_disk():
    """Every byte of a knowledge base's files."""
    return lambda db: b"".join(file.read_bytes() for file in db.parent.glob(f"{db.name}*") if file.stat().st_size)
