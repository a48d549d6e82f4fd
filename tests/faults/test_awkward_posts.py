"""Huge and repetitive posts go through every command, under a cap on memory and time."""

import json
import subprocess
import sys

import pytest

CAPPED = """
import os, resource
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Each thread reserves address space.
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (90, 90))
from hatsumimi.cli import main
main()
"""
RUNS = [
    *(letter * 100_000 for letter in "aあア星1 "),
    "😀👨\u200d👩\u200d👧🇯🇵" * 12_500,
    "か" + "\u3099\u0301" * 50_000,
    "「ア」" * 30_000,
    "星環堂（" * 25_000,
    "\0\ud800" * 50_000,
    "今日もよく晴れたので少し遠くまで歩いてみて" * 160_000,  # 10 MB with no full stop
]
# A name of its own after each run shows that no text was lost.
NAMES = [f"ゼニログ{letter}" for letter in "アイウエオカキクケコサシ"]
TEXTS = [f"{run}、ライオンは新アプリ「{name}」を発表" for run, name in zip(RUNS, NAMES, strict=True)]

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    path = tmp_path_factory.mktemp("awkward") / "posts.jsonl"
    path.write_text("".join(f"{json.dumps({'text': text})}\n" for text in TEXTS))

    def capped(*arguments):
        command = [sys.executable, "-c", CAPPED, *arguments, path, "--format", "jsonl"]
        result = subprocess.run(command, capture_output=True)
        assert result.returncode == 0, result.stderr
        return [json.loads(line) for line in result.stdout.splitlines()]

    return capped


def test_tag(capped):
    last = [post["mentions"][-1] for post in capped("tag")]
    assert [text[mention["start"] : mention["end"]] for text, mention in zip(TEXTS, last, strict=True)] == NAMES


def test_classify(capped):
    assert [span["start"] for span in capped("classify", "--name", "ライオン")] == [len(run) + 1 for run in RUNS]


def test_grep(capped):
    assert sum(sense["count"] for sense in capped("grep", "ライオン")) == len(TEXTS)


def test_discover(capped, tmp_path):
    assert {report["name"] for report in capped("discover", "--db", tmp_path / "names.db")} >= set(NAMES)
