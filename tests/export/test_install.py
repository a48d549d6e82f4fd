"""Every target's install lines and the how-to's nightly script, run twice in one folder."""

import json
import os
import re
import subprocess
import sys
import sysconfig
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from consumers import NO_OPEN_JTALK, OPEN_JTALK_DICTIONARY

from hatsumimi.export.targets import USES, Target
from hatsumimi.kb import Addition, KnowledgeBase

HOW_TO = Path(__file__).parents[2] / "docs/howto-nightly-dictionary.md"
NIGHTS = [
    Addition("月舟珈琲", "goe", "つきふねこーひー"),
    Addition("星環堂書房", "goe", "せいかんどうしょぼう", ("ホシワ",)),
]
LOADING = {
    Target.MECAB: 'import fugashi, ipadic; cut = fugashi.GenericTagger(f"{ipadic.MECAB_ARGS} -u names-ipadic.dic")',
    Target.UNIDIC: 'import fugashi; cut = fugashi.Tagger("-u names-unidic.dic")',
    Target.SUDACHI: "from sudachipy import Config, Dictionary\n"
    'cut = Dictionary(config=Config(user=["names-sudachi.dic"])).tokenizer().tokenize',
}
FIRST_TOKEN = {
    Target.LINDERA: "tokenizer.tokenize(text)[0].surface",
    Target.JANOME: "next(tokenizer.tokenize(text)).surface",
    Target.SPACY: "nlp(text).ents[0].text",
    Target.OPENJTALK: 'pyopenjtalk.run_frontend(text)[0]["string"]',
}


class Cluster(BaseHTTPRequestHandler):
    """As much of a search cluster as the scripts use: it refuses to create an index twice."""

    def do_HEAD(self):
        self.answer(200 if self.path[1:] in self.server.indices else 404)

    def do_PUT(self):
        body, is_new = self.body(), self.path[1:] not in self.server.indices
        self.server.indices.setdefault(self.path[1:], body)
        self.answer(200 if is_new else 400)

    def do_POST(self):
        body = self.body()
        if self.path == "/_aliases":
            self.server.live = body["actions"][-1]["add"]["index"]
        self.answer(200 if self.path == "/_aliases" or body["dest"]["index"] != self.server.live else 400)

    def body(self):
        return json.loads(self.rfile.read(int(self.headers["Content-Length"])))

    def answer(self, status):
        self.send_response(status)
        self.end_headers()


@pytest.fixture
def cluster():
    with HTTPServer(("127.0.0.1", 0), Cluster) as server:
        server.indices, server.live = {}, None
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def execute(tmp_path, cluster):
    (tmp_path / "conf").mkdir()
    variables = {
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]),
        "SEARCH_URL": f"http://127.0.0.1:{cluster.server_port}",
        "ES_PATH_CONF": "conf",
        "OPEN_JTALK_DICT_DIR": OPEN_JTALK_DICTIONARY,
        "no_proxy": "127.0.0.1",
    }

    def execute(language, lines):
        command = ["sh" if language == "sh" else sys.executable, "-c", lines]
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    return execute


def test_each_targets_lines_work_beside_the_others_and_update(kb, build, execute, cluster, consumer_named, tmp_path):
    for name in ("mecab-unidic", "sudachi-0.7", "lindera", "janome", "spacy"):
        consumer_named(name)
    if NO_OPEN_JTALK:
        pytest.skip(NO_OPEN_JTALK)
    for addition in NIGHTS:
        kb.add([addition])
        for target, use in USES.items():
            build(kb, target).save(tmp_path / use.file_name)
            if use.language == "sh":
                execute("sh", use.install())
        # One process for all, since some take seconds to import.
        program = [f"name = {addition.name!r}; text = name + 'に行く'"]
        program += [f"{lines}\nassert str(cut(text)[0]) == name, '{target}'" for target, lines in LOADING.items()]
        program += [
            f"{USES[target].install()}\nassert {first} == name, '{target}'" for target, first in FIRST_TOKEN.items()
        ]
        execute("python", "\n".join(program))
    execute("sh", USES[Target.OPENSEARCH].install())
    assert ["星環堂" in str(body) for body in cluster.indices.values()] == [False, True]
    assert sorted("星環堂" in path.read_text("utf-8") for path in tmp_path.glob("conf/kuromoji-*")) == [False, True]
    assert "ホシワ" in (tmp_path / "conf/names-synonyms.txt").read_text("utf-8")
    with KnowledgeBase.open(tmp_path / "other.db") as other:
        assert other.count() == 2


def test_sudachis_lines_say_what_to_install(tmp_path):
    (tmp_path / "python").write_text(f'#!/bin/sh\nexec "{sys.executable}" -I -S "$@"\n')
    (tmp_path / "python").chmod(0o755)
    path = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["sh", "-c", USES[Target.SUDACHI].install()], env=path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "first: pip install sudachipy sudachidict-core\n")


def test_the_command_prints_the_lines_for_the_file_that_it_wrote(kb, run, tmp_path):
    kb.add(NIGHTS)
    out = tmp_path / "my names.csv"
    assert f"-u names-ipadic.new '{out}' &&" in run("export", "mecab", "--db", kb.path, "-o", out)[2]


def test_the_nightly_script_is_harmless_twice_in_a_day(kb, execute, cluster, tmp_path):
    (script,) = re.findall(r"```console\n(#!/bin/sh.*?)```", HOW_TO.read_text("utf-8"), re.DOTALL)
    (tmp_path / "documents").mkdir()
    (tmp_path / "documents/a.txt").write_text("月舟珈琲に行った。", "utf-8")
    kb.add(NIGHTS[:1])
    execute("sh", script)
    first = dict(cluster.indices)
    execute("sh", script)
    assert cluster.indices == first
    kb.add(NIGHTS[1:])
    execute("sh", script)
    assert first.items() < cluster.indices.items()
    assert "ホシワ" in str(cluster.indices[cluster.live])
