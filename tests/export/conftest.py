from datetime import datetime

import pytest
from consumers import CONSUMERS

from hatsumimi.export.dictionary import build_dictionary
from hatsumimi.kb import Found, KnowledgeBase
from hatsumimi.records import Evidence, NewName

TIME = datetime.fromisoformat("2026-04-01T12:00+09:00")


@pytest.fixture
def kb(tmp_path):
    with KnowledgeBase.open(tmp_path / "names.db", create=True) as opened:
        yield opened


@pytest.fixture(scope="session")
def build():
    """Export with a two-word table of common n-grams."""

    def is_ordinary(names):
        return [name in ("新しい生活", "業務効率") for name in names]

    return lambda kb, target, *where, **options: build_dictionary(
        kb, target, *where, is_ordinary=is_ordinary, **options
    )


@pytest.fixture(scope="session")
def discover(checkpoint_of):
    """Store a name as found in some posts."""

    def discover(kb, name, *posts, **fields):
        fields = {"category": "product", "score": 0.9, "count": 9, "new_sense": False} | fields
        evidence = [Evidence(None, TIME, post) for post in posts]
        kb.commit(
            checkpoint_of(Found(NewName(name=name, first_seen=TIME, detected_at=TIME, evidence=evidence, **fields)))
        )

    return discover


@pytest.fixture(scope="session")
def consumer_named():
    def consumer_named(name):
        if reason := CONSUMERS[name].missing:
            pytest.skip(reason)
        return CONSUMERS[name]

    return consumer_named
