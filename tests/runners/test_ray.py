"""Commands on Ray give what one process gives."""

import json
import pickle
import shutil
import socket
import sys
from functools import partial
from importlib.util import find_spec
from operator import call
from pathlib import Path

import pytest

import hatsumimi
from hatsumimi.categories import default_categories
from hatsumimi.cli import main
from hatsumimi.runners import InProcess
from hatsumimi.runners.cluster import Cluster
from hatsumimi.runners.parcel import pack
from hatsumimi.sources import ReadOptions, decoding, open_sources
from hatsumimi.tagging.folder import Manifest, write_model

pytestmark = pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")

STREAM = Path(__file__).parents[2] / "examples/stream.jsonl"
CALLING = partial(partial, call)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 256)


@pytest.fixture
def run(capfd):
    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as ending:
            main(list(map(str, arguments)))
        out, err = capfd.readouterr()
        assert ending.value.code == status, err
        return err if status else out

    return run


@pytest.fixture
def doubting_model(tmp_path):
    """A model that no score satisfies, so that its results cannot be the bundled model's."""
    calibration = hatsumimi.load().calibration._replace(threshold=2.0)
    manifest = Manifest(categories=list(default_categories()), sources=[])
    write_model(tmp_path / "model", manifest, {"calibration": calibration})
    return tmp_path / "model"


def test_ray_alone_is_a_local_cluster_on_loopback_that_ends_with_the_command(run, monkeypatch):
    from hatsumimi.cli import tag

    seen, texts_of = {}, tag.texts_of

    def look_around(output, batch):
        if not seen:
            seen["addresses"] = {node["NodeManagerAddress"] for node in sys.modules["ray"].nodes()}
            seen["processes"] = {
                kind: processes[0].process
                for kind, processes in sys.modules["ray"]._private.worker._global_node.all_processes.items()
            }
        return texts_of(output, batch)

    alone = run("tag", STREAM)
    monkeypatch.setattr(tag, "texts_of", look_around)
    assert run("tag", "--ray", STREAM, "--jobs", 2) == alone
    assert seen["addresses"] == {"127.0.0.1"}
    assert "raylet" in seen["processes"] and "dashboard" not in seen["processes"]
    assert all(process.wait(10) is not None for process in seen["processes"].values())


def test_a_wrong_address_is_refused_at_once(run):
    assert "HOST:PORT" in run("tag", STREAM, "--ray=head", status=1)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        assert "start the cluster" in run("tag", STREAM, "--ray", f"127.0.0.1:{unheard.getsockname()[1]}", status=1)


def test_a_model_travels_without_its_folder_or_the_other_files_in_it(doubting_model):
    (doubting_model / "notes.txt").write_text("private notes")
    parcel = pack(partial(hatsumimi.Model, doubting_model))
    shutil.rmtree(doubting_model)
    assert pickle.loads(parcel)().calibration.threshold == 2.0
    assert b"private notes" not in parcel


def test_both_nodes_work(two_nodes):
    code = "__import__('time').sleep(0.1) or __import__('ray').get_runtime_context().get_node_id()"
    nodes = set()
    for node in Cluster(two_nodes.address).map(CALLING, [partial(eval, code)] * 300):
        nodes.add(node)
        if len(nodes) == 2:
            break
    assert len(nodes) == 2


def test_the_item_of_a_killed_worker_is_done_again(two_nodes, tmp_path):
    (fuse := tmp_path / "fuse").touch()
    die_once = f"import os\nif os.path.exists({str(fuse)!r}):\n os.remove({str(fuse)!r}); os.kill(os.getpid(), 9)"
    items = [partial(int, 1), partial(exec, die_once), partial(int, 3)]
    assert list(Cluster(two_nodes.address).map(CALLING, items)) == [1, None, 3]
    assert not fuse.exists()


def test_a_node_with_another_version_is_refused(two_nodes, run, monkeypatch):
    monkeypatch.setattr("hatsumimi.runners.cluster.version", lambda _: "0.0.0")
    messages = run("tag", STREAM, "--ray", two_nodes.address, status=1)
    assert "one version on every node" in messages and "Traceback" not in messages


def test_tag_takes_its_model_and_its_names_to_the_workers(two_nodes, run, doubting_model, tmp_path):
    run("kb", "add", "ゼニログ", "--category", "drug", "--db", tmp_path / "names.db")
    outputs = {run("tag", STREAM)}
    for option in (("--db", tmp_path / "names.db"), ("--model", doubting_model)):
        outputs.add(alone := run("tag", STREAM, *option))
        assert run("tag", STREAM, *option, "--ray", two_nodes.address) == alone
    assert len(outputs) == 3


def test_train_extracts_the_same(two_nodes, run, tmp_path):
    kinds = {"星環堂": "会社", "月舟商会": "会社", "ソラクジラ": "哺乳類", "ネムリネコ": "哺乳類"}
    pages = [{"title": name, "text": f"'''{name}'''は、日本の{kind}。"} for name, kind in kinds.items()]
    pages += [{"title": f"{name}の話", "text": f"昨日は[[{name}]]という{kind}を見た。"} for name, kind in kinds.items()]
    (dump := tmp_path / "wiki.jsonl").write_text("".join(json.dumps(page) + "\n" for page in pages))
    shards = []
    for name, where in (("alone", ("--jobs", 1)), ("ray", ("--ray", two_nodes.address))):
        run("train", "--wikipedia", dump, "--text", STREAM, "-o", tmp_path / "model", "--work", tmp_path / name, *where)
        shards.append([shard.read_bytes() for shard in sorted((tmp_path / name).rglob("*.shard"))])
    assert shards[0] and shards[0] == shards[1]


def test_a_backfill_that_loses_a_node_equals_one_process_and_carries_on_live(two_nodes, tmp_path):
    lines = STREAM.read_bytes().splitlines(keepends=True)
    stream = tmp_path / "stream.jsonl"

    def reports(db, runner, lose_a_node=False):
        found = []
        with hatsumimi.Discoverer(db=tmp_path / db) as discoverer:
            sources = open_sources([str(stream)], ReadOptions(chronological=True), discoverer.positions())
            for batch, news in discoverer.run(sources, runner):
                found += news
                if lose_a_node and batch.posts and two_nodes.worker_nodes:
                    two_nodes.remove_node(next(iter(two_nodes.worker_nodes)), allow_graceful=False)
        return found

    stream.write_bytes(b"".join(lines[: len(lines) // 2]))
    backfilled = reports("ray.db", Cluster(two_nodes.address), lose_a_node=True)
    stream.write_bytes(b"".join(lines))
    live = reports("ray.db", InProcess())
    assert backfilled and live and not two_nodes.worker_nodes
    assert backfilled + live == reports("alone.db", InProcess())
