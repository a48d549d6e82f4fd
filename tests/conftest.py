"""What all tests share. With HATSUMIMI_NO_SKIPS=1, as in CI, a skipped test is a failure."""

import os

import pytest

from hatsumimi.cli import main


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
