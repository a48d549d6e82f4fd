"""Ctrl-C and a closed pipe end a command quietly, and `discover` keeps what it has read."""

import json
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

from hatsumimi.categories import default_categories

COMMAND = [sys.executable, "-m", "hatsumimi"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
POST = "新アプリ『ゼニログ』を発表\n".encode()
EVERY_KEY = ",".join(default_categories().keys)
# tests/cli/test_commands.py does the same to `tag`, with one process and with two.
COMMANDS = pytest.mark.parametrize(
    "command",
    [["classify", "--name", "ゼニログ"], ["grep", "ゼニログ", "--category", EVERY_KEY], ["discover"]],
    ids=lambda command: command[0],
)


@pytest.fixture
def start(command, tmp_path, run):
    db = tmp_path / "names.db"
    run("kb", "add", "星環堂", "--category", "corporation", "--db", db)

    @contextmanager
    def start():
        with subprocess.Popen([*COMMAND, *command, "--db", db, "--format", "jsonl"], **PIPES) as process:
            # So that a read of an answer that never comes fails, and does not hang.
            deadline = threading.Timer(90, process.kill)
            deadline.start()
            try:
                yield process
            finally:
                deadline.cancel()

    return start


def stored(run, tmp_path):
    listed = run("kb", "list", "--status", "found", "--db", tmp_path / "names.db", "--format", "jsonl")[1]
    return [(entry["name"], entry["count"]) for entry in map(json.loads, listed.splitlines())]


@COMMANDS
@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c(command, start, run, tmp_path):
    with start() as process:
        process.stdin.write(POST)
        process.stdin.flush()
        assert "ゼニログ" in process.stdout.readline().decode()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert process.stderr.read().decode().splitlines()[-1].startswith("1 post read")
    assert stored(run, tmp_path) == ([("ゼニログ", 1)] if command == ["discover"] else [])


@COMMANDS
def test_a_closed_pipe(command, start, run, tmp_path):
    with start() as process:
        process.stdout.close()
        process.stdin.write(POST)
        process.stdin.close()
        assert (process.stderr.read(), process.wait(60)) == (b"", 0)
    assert stored(run, tmp_path) == ([("ゼニログ", 1)] if command == ["discover"] else [])
