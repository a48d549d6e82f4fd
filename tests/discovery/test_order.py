"""The detector never looks ahead, and neither batches, processes nor restarts change what it says."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import hatsumimi
from hatsumimi.discovery import post_log
from hatsumimi.discovery.copies import RecentTexts, are_fresh
from hatsumimi.discovery.detector import Detector
from hatsumimi.discovery.known import Known
from hatsumimi.discovery.settings import Frequent, Method, Settings
from hatsumimi.pipeline.methods import judge_for, observer_for
from hatsumimi.records import Post
from hatsumimi.runners.processes import Processes
from hatsumimi.sources import Batch

NAMES = ["ゼニログ", "Zenilog 2.5", "Zenilog 2.5 Pro", "霧ヶ瀬透真", "月舟珈琲", "カモメ", "潮観機構"]
FRAMES = [
    "新アプリ「{}」を発表",
    "{}を使ってみた。",
    "「{}」",
    "と{}さんが言う",
    "(略称:{})",
    "話題の{}",
    "#{} 新",
    "{}.",
    ".{}",
]
texts = st.lists(st.builds(str.format, st.sampled_from(FRAMES), st.sampled_from(NAMES)), max_size=2).map("".join)


@pytest.fixture(scope="module", params=list(Method))
def reports_of(request):
    """Runs batches through tables so small that they overflow, saving and restoring the state where told."""
    model, chosen = hatsumimi.load(), Settings(0.2, 2, request.param, Frequent(4, 2))
    observer, judge = observer_for(model, Known.build([], builtin=True), chosen), judge_for(model, chosen, NAMES[:1])
    judge.limits = judge.limits._replace(candidates=8, pending=16)

    def reports_of(batches, restart=False):
        saved, seen_texts, log, reports = {}, RecentTexts(), post_log.PostLog(), []
        detector = Detector(model, judge, chosen, saved, log)
        for posts in batches:
            strings = [post.text for post in posts]
            seen = observer(strings)
            reports += detector.step(posts, seen, are_fresh(strings, seen.digests, seen_texts.first_sight)[0]).reports
            if restart:
                saved = {key: data for key, data in (saved | detector.changes()).items() if data is not None}
                detector = Detector(model, judge, chosen, saved, log)
                detector.know(np.array([r.history["key"] for r in reports], np.uint64), np.zeros(0, np.uint64))
        return [report.new_name for report in reports]

    return reports_of


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(strings=st.lists(texts, min_size=12, max_size=40), cuts=st.lists(st.integers(0, 40), max_size=5))
def test_any_batching_and_any_prefix_agree(reports_of, monkeypatch, strings, cuts):
    monkeypatch.setattr(post_log, "_BUDGET_CHARS", 2000)
    posts = [Post(text, number) for number, text in enumerate(strings)]
    whole, edges = reports_of([posts]), [0, *sorted(cuts), len(posts)]
    batches = [posts[start:end] for start, end in pairwise(edges)]
    assert reports_of(batches) == whole
    assert reports_of(batches[:1]) == [report for report in whole if report.evidence[-1].id < edges[1]]
    if not any(report.new_sense for report in whole):
        assert reports_of(batches, restart=True) == whole


def test_posts_fed_one_by_one_give_the_same_reports(sample):
    with hatsumimi.Discoverer() as discoverer:
        one_by_one = [report for post in sample for report in discoverer.feed([post])]
    assert one_by_one == list(hatsumimi.discover(sample)) != []


def test_processes_give_the_same_reports(sample):
    posts = [Post(row["text"], row["id"]) for row in sample]

    class Source:
        live, size = False, 0

        def batches(self):
            yield from (Batch(posts[start : start + 4]) for start in range(0, len(posts), 4))

    with hatsumimi.Discoverer() as discoverer:
        in_workers = [report for _, news in discoverer.run([Source()], Processes(2, backlog=2)) for report in news]
    assert in_workers == list(hatsumimi.discover(posts)) != []
