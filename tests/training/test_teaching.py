import json
import subprocess
import sys

import pytest

import hatsumimi
from hatsumimi.kb import Addition
from hatsumimi.training.sentences import from_marked

LANGUAGES = ["Python", "Ruby", "Java", "PHP", "Haskell", "COBOL", "Lisp", "TypeScript", "Perl", "ぽよらん"]
OF_LANGUAGES = ["{}で関数を書いてコンパイルした。", "{}の文法と型を入門書で学ぶ。"]
LANGUAGE_ROWS = [
    {"text": form.format(name), "name": name, "category": "coding"} for name in LANGUAGES for form in OF_LANGUAGES
]


def saved(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return path


def typed(model, text):
    return {mention.name: mention.category for mention in model.tag(text)}


@pytest.fixture(scope="module")
def coding(tmp_path_factory):
    """Taught by a process of its own, which must not import torch."""
    folder = tmp_path_factory.mktemp("coding")
    options = "--labels", saved(folder / "labels.jsonl", LANGUAGE_ROWS), "-o", folder / "model"
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "hatsumimi", "train", *options], capture_output=True
    )
    assert done.returncode == 0
    assert b"scipy.optimize" in done.stderr
    assert b" torch.nn" not in done.stderr
    return folder / "model"


def test_an_added_category_takes_new_names_of_its_kind_and_no_others(coding):
    model = hatsumimi.load(coding)
    assert (len(model.categories), model.categories["coding"].group) == (47, "product")
    assert typed(model, "Kotlinでクラスと関数を実装した。") == {"Kotlin": "coding"}
    assert typed(model, "きのうはぽよらんがよかった") == {"ぽよらん": "coding"}
    assert typed(model, "新型のiPhoneで写真を撮った。")["iPhone"] == "product"
    assert model.classify("Rubyの指輪は赤い宝石が輝いて美しい。", "Ruby").category != "coding"
    assert "taught" in model.explain("Perlが好き", 0, 4).senses[0].sources


def test_other_commands_take_an_added_category(run, coding, tmp_path):
    shared = "--model", coding, "--db", tmp_path / "names.db"
    (tmp_path / "earlier.txt").write_text("新アプリ『ホシミルン』を公開\n", "utf-8")
    run("discover", tmp_path / "earlier.txt", *shared[2:])
    run("kb", "add", "月舟", "--category", "coding", *shared)
    run("kb", "add", "星環", "--category", "coding", *shared[2:])
    [row], _ = run("tag", "--text", "月舟が好き", "--format", "jsonl", *shared)
    assert [(m["name"], m["category"]) for m in row["mentions"]] == [("月舟", "coding")]
    (tmp_path / "posts.txt").write_text(
        "新言語「ゼニラン」を発表、関数と型の文法を刷新したプログラミング言語\n", "utf-8"
    )
    [found], _ = run("discover", tmp_path / "posts.txt", "--format", "jsonl", *shared)
    assert (found["name"], found["category"]) == ("ゼニラン", "coding")


def test_a_taught_model_can_be_taught_again(run, coding, tmp_path):
    (tmp_path / "more.csv").write_text(
        "text,name,category\nカモメを飲んだら熱が下がった,カモメ,drug\nセザンヌの口紅を買った,セザンヌ,product\n",
        "utf-8",
    )
    run("train", "--labels", tmp_path / "more.csv", "--model", coding, "-o", tmp_path / "model")
    model = hatsumimi.load(tmp_path / "model")
    assert typed(model, "カモメを飲んだら熱が下がった")["カモメ"] == "drug"
    assert typed(model, "セザンヌの口紅を買った")["セザンヌ"] == "product"
    assert typed(model, "画家のセザンヌは晩年に山を描いた。")["セザンヌ"] == "person"
    assert typed(model, "港の上をカモメの群れが鳴きながら飛んでいる")["カモメ"] == "living_thing"
    assert typed(model, "ぽよらんをやめて、Kotlinで関数を実装した。") == {"ぽよらん": "coding", "Kotlin": "coding"}


def test_whole_texts_teach_spans_and_calibrate_the_scores(run, tmp_path):
    pytest.importorskip("torch")
    stems = [first + second for first in "あきすてのはみゆ" for second in "かしつねほまりよえそぬひむれわ"]
    texts = [from_marked(f"今日の推しは{{{stem}ぴょん|character}}！") for stem in stems]
    rows = [{"text": text, "gold": [[start, end, keys[0]] for start, end, keys in labels]} for text, labels in texts]
    _, messages = run("train", "--labels", saved(tmp_path / "labels.jsonl", rows), "-o", tmp_path / "model")
    bundled, taught = hatsumimi.load(), hatsumimi.load(tmp_path / "model")
    unseen = ["らくぴょん", "もちぴょん", "なおぴょん", "ふわぴょん"]

    def found(model):
        return sum(typed(model, f"今日の推しは{name}！") == {name: "character"} for name in unseen)

    assert found(bundled) == 0
    assert found(taught) >= 3
    assert "calibrated the scores" in messages
    assert (taught.calibration.weights != bundled.calibration.weights).any()
    assert typed(taught, "山田太郎さんが京都府を訪れた。") == {"山田太郎": "person", "京都府": "gpe"}


def test_a_model_of_other_categories_is_taught_from_awkward_texts(run, tmp_path):
    pytest.importorskip("torch")
    article = "\ud800 https://a.example 月舟が笑った。" + "今日も晴れた。" * 10_000 + "月舟が走った。"
    gold = [[1, 2, "firm"], [2, 19, "firm"], [20, 22, "firm"], [len(article) - 7, len(article) - 5, "firm"]]
    (tmp_path / "rules.tsv").write_text("会社\tfirm\n", "utf-8")
    (tmp_path / "text.txt").write_text("ノクタスという会社がある。ノクタスは強い。", "utf-8")
    labels = saved(tmp_path / "labels.jsonl", [{"text": article, "gold": gold}, {"text": "", "gold": []}])
    run(
        "train",
        "--rules",
        tmp_path / "rules.tsv",
        "--text",
        tmp_path / "text.txt",
        "--labels",
        labels,
        "-o",
        tmp_path / "m",
    )
    model = hatsumimi.load(tmp_path / "m")
    assert typed(model, "月舟が走った。トヨタ自動車は新車を発売した。") == {"月舟": "firm", "トヨタ自動車": "firm"}


def test_a_span_network_comes_back_from_torch_as_it_went_in():
    pytest.importorskip("torch")
    from hatsumimi.training.networks.span_network import TorchSpanNetwork

    model, text = hatsumimi.load(), "新人棋士の霧ヶ瀬透真四段が星見浜ドリームパークで初勝利を挙げた。"
    before = model.read([text]).candidates
    model.span_finder = TorchSpanNetwork.continuing(model.span_finder, model.words.vectors).export()
    assert model.read([text]).candidates.types == pytest.approx(before.types, abs=0.02)


def test_a_knowledge_base_teaches_its_decisions(run, tmp_path):
    db, posts = tmp_path / "names.db", tmp_path / "posts.txt"
    posts.write_text(
        "新アプリ『ゼニログ』を発表\n新作ゲーム『ソラクジラ戦記』を発売\n新アプリ『ホシミルン』を公開\n", "utf-8"
    )
    run("discover", posts, "--db", db)
    assert "no decisions" in run("train", "--db", db, "-o", tmp_path / "model", status=1)[1]
    with hatsumimi.KnowledgeBase.open(db) as kb:
        kb.correct("ゼニログ", categories=["drug"])
        kb.set_status(["ソラクジラ戦記"], "rejected")
        kb.add([Addition("ぽよみの", "food")])
    run("train", "--db", db, "-o", tmp_path / "model")
    model = hatsumimi.load(tmp_path / "model")
    assert typed(model, "ゼニログとぽよみのと『ソラクジラ戦記』") == {"ゼニログ": "drug", "ぽよみの": "food"}
    assert model.taught_names == ["ぽよみの", "ゼニログ"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"text": "星環堂", "name": "星環堂", "category": "corporaton"}], "did you mean 'corporation'?"),
        ([row | {"category": "法人"} for row in LANGUAGE_ROWS], "did you mean 'corporation'?"),
        ([row | {"category": "big firm"} for row in LANGUAGE_ROWS], "has a space or a comma"),
        ([{"text": "東京都庁", "gold": [[0, 3, "gpe"], [2, 4, "goe"]]}], "two spans overlap"),
        ([{"text": "あ" * 400, "start": 0, "end": 400, "gold": "gpe"}], "too long"),
        ([{"text": "東京", "start": 0, "end": 9, "gold": "gpe"}], "row 1: the span 0-9 is not in the text"),
    ],
)
def test_bad_labels_get_one_line_and_no_model(run, tmp_path, rows, message):
    _, said = run("train", "--labels", saved(tmp_path / "labels.jsonl", rows), "-o", tmp_path / "model", status=1)
    assert message in said
    assert [path.name for path in tmp_path.iterdir()] == ["labels.jsonl"]
