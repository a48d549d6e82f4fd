"""What every runner must do."""

import itertools
import operator
import os
import subprocess
import sys
import threading
from functools import partial

import pytest

from hatsumimi.errors import HatsumimiError
from hatsumimi.runners import InProcess, map_paired
from hatsumimi.runners.cluster import Cluster
from hatsumimi.runners.processes import Processes

# Stages come from the standard library, since a spawned process cannot import a test module.
DOUBLING = partial(partial, operator.mul, 2)
CALLING = partial(partial, operator.call)

RUNNERS = {"one": InProcess(), "pool": Processes(2, backlog=1), "pool-if-busy": Processes(2)}


@pytest.fixture(params=[*RUNNERS, "ray"])
def runner(request):
    return RUNNERS.get(request.param) or Cluster(request.getfixturevalue("two_nodes").address)


def test_results_keep_their_order_and_their_items(runner):
    pairs = map_paired(runner, DOUBLING, map(str, range(100)), int)
    assert list(pairs) == [(str(n), 2 * n) for n in range(100)]


def test_a_result_does_not_wait_for_the_next_item(runner):
    answered = threading.Event()

    def items():
        yield 1
        yield answered.wait(30)

    results = runner.map(DOUBLING, items())
    assert next(results) == 2
    answered.set()
    assert list(results) == [2]


def test_endless_input_is_read_only_a_little_ahead(runner):
    items = itertools.count()
    results = runner.map(DOUBLING, items)
    assert list(itertools.islice(results, 3)) == [0, 2, 4]
    results.close()
    assert next(items) < 50


def test_an_error_of_the_input_comes_after_the_results_before_it(runner):
    def items():
        yield from range(20)
        raise HatsumimiError("truncated")

    results = []
    with pytest.raises(HatsumimiError, match="truncated"):
        results.extend(runner.map(DOUBLING, items()))
    assert len(results) == 20


def test_a_failure_to_load_reaches_the_caller(runner):
    with pytest.raises(ValueError, match="no model"):
        list(runner.map(partial(int, "no model"), range(20)))


def test_only_a_large_input_starts_processes():
    assert set(Processes(2).map(CALLING, [os.getpid] * 3)) == {os.getpid()}
    assert os.getpid() not in set(Processes(2).map(CALLING, [os.getpid] * 30))


def test_a_dead_worker_is_one_line():
    with pytest.raises(HatsumimiError, match="fewer --jobs"):
        list(Processes(2, backlog=1).map(CALLING, [partial(os._exit, 1)]))


def test_a_worker_that_dies_as_it_starts_does_not_block_a_large_stage(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import functools, operator, os\n"
        "from hatsumimi.runners.processes import Processes\n"
        "if __name__ != '__main__':\n"
        "    os._exit(1)\n"
        "stage = functools.partial(functools.partial, operator.getitem, bytes(7_000_000))\n"
        "list(Processes(2, backlog=1).map(stage, range(9)))\n"
    )
    assert b"a worker process died" in subprocess.run([sys.executable, script], capture_output=True, timeout=60).stderr
