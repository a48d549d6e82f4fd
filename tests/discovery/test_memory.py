"""The parts that keep memory bounded."""

import numpy as np

from hatsumimi.discovery import copies, journal, post_log
from hatsumimi.records import Post
from hatsumimi.sources import Deletion

ROW = np.dtype([("key", np.uint64), ("count", np.int32)], align=True)


def test_a_journal_restores_its_rows_and_stays_short(monkeypatch):
    monkeypatch.setattr(journal, "_LEAST_ROWS_TO_COMPACT", 10)
    written, saved = journal.Journal("rows", 16, ROW, {}), {}
    for turn in range(1, 200):
        slots = [turn % 16, turn * 7 % 16]
        written.rows[slots], written.changed[slots] = (turn, -turn), True
        saved = {key: data for key, data in (saved | written.changes()).items() if data is not None}
        assert np.array_equal(journal.Journal("rows", 16, ROW, saved).rows, written.rows)
        assert len(saved) < 20
    assert written.changes() == {}


def test_the_log_forgets_its_oldest_posts_and_obeys_deletions(monkeypatch):
    monkeypatch.setattr(post_log, "_BUDGET_CHARS", 10_000)
    log = post_log.PostLog()
    log.delete([Deletion(id="nothing")])
    for serial in range(1, 100):
        log.add(serial, Post("\ud800" * 250, serial, author=f"user{serial % 3}"))
    log.delete([Deletion(id="98"), Deletion(author="user0")])
    assert [serial for serial in range(100) if log.get(serial)] == [serial for serial in range(80, 98) if serial % 3]


def test_recent_texts_are_remembered_across_runs_and_old_ones_forgotten(monkeypatch):
    monkeypatch.setattr(copies, "_PIECE", 2)
    monkeypatch.setattr(copies, "_PIECES", 3)
    digests, expected = [1, 2, 1, 3, 4, 5, 1, 6, 6, 3, 1], [1, 1, 0, 1, 1, 1, 0, 1, 0, 0, 1]
    assert copies.RecentTexts().first_sight(digests) == expected
    saved = {}
    for digest, is_first in zip(digests, expected, strict=True):
        recent = copies.RecentTexts(saved)
        assert recent.first_sight([digest]) == [is_first]
        saved = {key: data for key, data in (saved | recent.changes()).items() if data is not None}
        assert len(saved) <= 3
