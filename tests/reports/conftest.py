import re
from datetime import datetime, timedelta

import numpy as np
import pytest

from hatsumimi.kb import KnowledgeBase
from hatsumimi.records import Post

NOON = datetime.fromisoformat("2026-04-01T12:00+09:00")
_MARKED = re.compile(r"\[(.+?):(\w+)\]")


@pytest.fixture
def kb(tmp_path):
    with KnowledgeBase.open(tmp_path / "names.db", create=True) as opened:
        yield opened


@pytest.fixture
def store(kb):
    """Stores a text some times on a day of April 2026. `[name:category]` is a mention, so no model has a say."""

    def store(marked, day, times=1, url=None):
        text, first = _MARKED.sub(r"\1", marked), kb.post_count()
        starts = [(len(_MARKED.sub(r"\1", marked[: it.start()])), *it.groups()) for it in _MARKED.finditer(marked)]
        posts = [Post(text, first + n, NOON + timedelta(day - 1), f"user{first + n}", url) for n in range(times)]
        rows = [
            (n, at, at + len(name), kb.categories.index(key), 900) for n in range(times) for at, name, key in starts
        ]
        kb.store_posts(posts, np.array(rows, np.int64).reshape(-1, 5))

    return store
