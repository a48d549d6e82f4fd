"""What all tests share. With HATSUMIMI_NO_SKIPS=1, as in CI, a skipped test is a failure."""

import os

import pytest

from hatsumimi.cli import main
from hatsumimi.kb import Checkpoint
from hatsumimi.records import Post


def _fail_if_skipped(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("HATSUMIMI_NO_SKIPS") == "1":
        report.outcome = "failed"
        report.longrepr = f"HATSUMIMI_NO_SKIPS=1 forbids this skip: {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _fail_if_skipped((yield))


@pytest.fixture
def run(capsys):
    """Runs a command; gives its exit status, its output and its messages."""

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(list(map(str, arguments)))
        return ended.value.code, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def checkpoint_of():
    """Reports with the posts behind them: their evidence, repeated by other authors to make up each one's count."""

    def checkpoint_of(*found, **more):
        posts = []
        for report in (each.report for each in found):
            shown = [Post(post.text, post.id, post.time, post.author, post.url) for post in report.evidence]
            text = shown[0].text if shown else f"「{report.name}」"
            posts += shown
            posts += [Post(text, n, report.detected_at, f"user{n}") for n in range(len(shown), report.count)]
        return Checkpoint(posts=posts, found=list(found), **more)

    return checkpoint_of
