"""`tag`, `classify` and `grep` with the bundled model."""

import csv
import io
import json
import signal
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

import hatsumimi
from hatsumimi import current_model
from hatsumimi.cli import tag
from hatsumimi.kb import Addition, KnowledgeBase

ANIMAL, COMPANY = "ライオンの接近を鳴き声で知らせる。", "ライオンは漂白剤を6月に発売した。"
TEXTS = [ANIMAL, COMPANY, "", "前\ud800\0新店「月舟珈琲」が開業した。"]
COMMAND = [sys.executable, "-m", "hatsumimi"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture
def rows(run):
    def rows(*arguments):
        code, out, err = run(*arguments, "--format", "jsonl")
        assert code == 0, err
        return [json.loads(line) for line in out.splitlines()]

    return rows


@pytest.fixture
def save(tmp_path):
    def save(records):
        path = tmp_path / "posts.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path

    return save


@pytest.fixture
def posts(save):
    return save({"text": text} for text in TEXTS)


def test_tag_gives_a_line_for_each_post_as_python_does(rows, posts):
    expected = msgspec.to_builtins(hatsumimi.load().tag_many(TEXTS))
    assert rows("tag", posts) == [{"id": n + 1, "text": TEXTS[n], "mentions": expected[n]} for n in range(4)]
    assert rows("tag", "--text", COMPANY) == [{"id": 1, "text": COMPANY, "mentions": expected[1]}]


def test_tag_for_people_and_for_excel(run):
    text = "=新店「月舟珈琲」が開業した。"
    assert "「[月舟珈琲]」" in run("tag", "--text", text)[1]
    (row,) = csv.DictReader(io.StringIO(run("tag", "--text", text, "--format", "csv")[1].removeprefix("\ufeff")))
    assert (row["start"], row["end"], row["name"], row["text"]) == ("4", "8", "月舟珈琲", f"'{text}")


def test_classify_takes_offsets_or_a_name(rows, save):
    path = save([{"id": "a", "text": ANIMAL, "start": 0, "end": 4}, {"id": "b", "text": COMPANY, "name": "ライオン"}])
    results = rows("classify", path)
    assert [list(row) for row in results] == [["id", "text", "start", "end", "name", "category", "score"]] * 2
    assert [(row["id"], row["end"], row["category"]) for row in results] == [
        ("a", 4, "living_thing"),
        ("b", 4, "corporation"),
    ]
    assert rows("classify", path, "--name", "ライオン") == results
    assert {row["category"] for row in rows("classify", path, "--among", "artwork,food")} <= {"artwork", "food"}


def test_classify_picks_the_use_that_python_picks(rows):
    (row,) = rows("classify", "--text", "東京都から京都へ行く。", "--name", "京都")
    assert row["start"] == hatsumimi.load().classify(row["text"], "京都").start == 5


def test_classify_explains(rows, run):
    arguments = "classify", "--text", COMPANY, "--name", "ライオン", "--explain"
    (row,) = rows(*arguments)
    assert row["senses"][0]["category"] == row["category"]
    assert row["clues"][0][0] in run(*arguments)[1].partition("deciding words")[2]


def test_grep_keeps_one_sense_or_counts_each(rows, posts):
    (row,) = rows("grep", "ライオン", posts, "--category", "corporation")
    assert (row["id"], row["text"], [use["name"] for use in row["mentions"]]) == (2, COMPANY, ["ライオン"])
    senses = {row["category"]: (row["count"], row["examples"][0]["text"]) for row in rows("grep", "ﾗｲｵﾝ", posts)}
    assert senses == {"living_thing": (1, ANIMAL), "corporation": (1, COMPANY)}


def test_a_running_command_learns_names_added_to_the_knowledge_base(tmp_path, monkeypatch):
    monkeypatch.setattr(current_model, "REFRESH_SECONDS", 0)
    with KnowledgeBase.open(tmp_path / "kb", create=True) as kb:
        model = current_model.CurrentModel(None, kb.path)
        kb.add([Addition("ねむねむ隊", "performing_group", None)])
        assert [(m.name, m.category) for m in model().tag("ねむねむ隊が来た。")] == [("ねむねむ隊", "performing_group")]


def test_a_broken_line_is_named_and_counted_and_the_rest_is_done(run, save):
    path = save([{"text": ANIMAL}, 5, {"id_str": "1", "text": "RT @a: 星"}, {"text": COMPANY}])
    code, out, err = run("tag", path, "--format", "jsonl")
    assert (code, out.count("\n")) == (1, 2)
    assert err.startswith(f"hatsumimi: {path}:2: ")
    assert err.splitlines()[1].startswith("2 posts read, 2 skipped (1 broken, 1 repost), ")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tag", "missing.txt"], "missing.txt: no such file"),
        (["tag", "POSTS", "--text", "あ"], "one or the other"),
        (["tag", "POSTS", "--encoding", "sjis8"], "unknown encoding"),
        (["tag", "POSTS", "--text-column", "本文"], "no column '本文' among 'text'"),
        (["classify", "POSTS"], "add start and end, or name"),
        (["classify", "--text", ANIMAL], "add --name"),
        (["classify", "--text", ANIMAL, "--name", "トラ"], "'トラ' is not in the text"),
        (["classify", "POSTS", "--name", "トラ", "--among", "persn"], "did you mean 'person'"),
        (["grep", "ライオン", "POSTS", "--category", "corporaton"], "did you mean 'corporation'"),
        (["grep", "ライオン", "POSTS", "--follow"], "add --category"),
    ],
)
def test_bad_input_is_one_line(arguments, message, run, posts):
    code, out, err = run(*(posts if argument == "POSTS" else argument for argument in arguments))
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert message in err


def test_two_jobs_give_the_same_bytes(run, save):
    path = save({"text": f"{n}号店。{TEXTS[n % 4]}", "padding": "." * 2000} for n in range(1500))
    assert run("tag", path, "--jobs", 2) == run("tag", path)


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_pipe_is_answered_as_it_arrives_and_ctrl_c_is_quiet(jobs):
    with subprocess.Popen([*COMMAND, "tag", "--format", "jsonl", "--jobs", jobs], **PIPES) as process:
        for text in (ANIMAL, COMPANY):
            process.stdin.write(f"{text}\n".encode())
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["text"] == text
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
        assert process.stderr.read().decode().splitlines()[-1].startswith("2 posts read")


def test_a_closed_pipe_is_quiet(posts):
    with subprocess.Popen([*COMMAND, "tag", posts], **PIPES) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_help_loads_nothing_heavy():
    imports = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], **PIPES).stderr.decode()
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "numba", "fugashi", "hatsumimi.sources"}


@pytest.mark.parametrize("format", ["table", "csv"])
def test_rows_written_a_piece_at_a_time_are_the_same(run, monkeypatch, format):
    arguments = "tag", "--text", "新店「月舟珈琲」が京都に開業した。" * 7, "--format", format
    whole = run(*arguments)
    monkeypatch.setattr(tag, "_ROWS_AT_A_TIME", 3)
    assert run(*arguments) == whole
    assert whole[1].count("\n") > 7


def test_classify_finds_a_name_in_another_spelling_but_not_in_another_word(run):
    assert "not in the text" in run("classify", "--text", "この動画がバズった", "--name", "バス")[2]
    assert "ジョン・レノン" in run("classify", "--text", "ジョン・レノンが好き", "--name", "ジョンレノン")[1]


@pytest.mark.parametrize("name", ["・", "@cosme"])
def test_grep_refuses_what_it_could_never_find(run, tmp_path, name):
    (tmp_path / "posts.txt").write_text(f"{name}を見た\n", encoding="utf-8")
    code, _, error = run("grep", name, tmp_path / "posts.txt")
    assert code
    assert "cannot look for" in error


@pytest.mark.parametrize(("name", "format"), [("a.CSV", "csv"), ("a.jsonl", "jsonl"), ("a.txt", "table")])
def test_results_go_to_a_file_in_the_format_of_its_name(run, posts, tmp_path, name, format):
    assert run("tag", posts, "-o", tmp_path / name)[:2] == (0, "")
    assert (tmp_path / name).read_bytes().decode() == run("tag", posts, "--format", format)[1]
    run("tag", posts, "--format", "jsonl", "-o", tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(b'{"id":1')


def test_the_output_file_never_costs_an_input_or_earlier_results(run, posts, tmp_path):
    before = posts.read_bytes()
    for source in (posts, tmp_path, "missing.txt"):
        assert run("tag", source, "-o", posts)[0] == 1
    assert posts.read_bytes() == before
    for name in ("a.xlsx", "missing/a.csv"):
        assert "cannot write" in run("tag", posts, "-o", tmp_path / name)[2]


def test_with_a_knowledge_base_csv_names_the_entry(run, tmp_path):
    run("kb", "add", "月舟珈琲", "--category", "goe", "--variant", "ツキフネ珈琲", "--db", tmp_path / "kb")
    out = run("tag", "--text", "新店「ツキフネ珈琲」が開業した。", "--db", tmp_path / "kb", "--format", "csv")[1]
    assert [(row["name"], row["entity"]) for row in csv.DictReader(io.StringIO(out))] == [("ツキフネ珈琲", "月舟珈琲")]


def test_tag_and_grep_keep_the_wanted_scores_and_categories(run):
    posts = Path(__file__).parents[2] / "examples/posts.csv"

    def found(*arguments):
        lines = run(*arguments, posts, "--format", "jsonl")[1].splitlines()
        return [(post["id"], m["category"], m["score"]) for post in map(json.loads, lines) for m in post["mentions"]]

    for command in ["tag"], ["grep", "ライオン", "--category", "corporation,living_thing"]:
        every = found(*command)
        best = max(score for *_, score in every)
        assert found(*command, "--min-score", best) == [use for use in every if use[2] == best] != every
    animals = found("tag", "--category", "living_thing")
    assert animals and animals == [use for use in found("tag") if use[1] == "living_thing"]
    assert "did you mean 'corporation'" in run("tag", posts, "--category", "company")[2]


@pytest.mark.parametrize(
    "command", [["tag"], ["grep", "京都", "--category", "gpe"], ["classify", "--name", "京都", "--explain"]]
)
def test_csv_carries_the_inputs_other_columns(run, tmp_path, command):
    first, second = tmp_path / "a.csv", tmp_path / "b.jsonl"
    first.write_text("番号,本文,増減,score,,増減,\n7,京都に行った。,-3,=1+1,あ,007,\n", "utf-8")
    second.write_text('{"id": 8, "text": "京都に住む。", "増減": [1, "二"], "late": 1}\n', "utf-8")
    _, out, messages = run(*command, first, second, "--format", "csv")
    one, other = csv.DictReader(io.StringIO(out.removeprefix("\ufeff")))
    assert [*one.items()][-4:] == [("増減", "-3"), ("input_score", "'=1+1"), ("column_5", "あ"), ("増減_6", "007")]
    assert (other["id"], other["増減"], other["input_score"]) == ("8", '[1,"二"]', "")
    assert "no column for 'late'" in messages
