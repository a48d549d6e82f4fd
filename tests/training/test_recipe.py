"""A tiny model, built from nothing through every step of a recipe."""

import hashlib
import json
import re
from pathlib import Path

import numpy as np
import pytest

import hatsumimi
from hatsumimi import HatsumimiError
from hatsumimi.tagging.folder import ModelFolder
from hatsumimi.text.morphemes import analyse, surfaces
from hatsumimi.training.progress import Progress
from hatsumimi.training.recipe.schema import read_recipe

for module in ("torch", "spacy", "rhoknp", "sudachidict_core"):
    pytest.importorskip(module, reason="needs the recipe extra")

FIRMS = [stem + end for stem in ("星環", "月舟", "霧島", "雪見", "灯里", "風早") for end in ("商会", "電機", "製薬")]
BEASTS = [
    stem + end for stem in ("ソラ", "ネムリ", "ホシ", "ミズ", "クモ", "ツキ") for end in ("クジラ", "ネコ", "ヒョウ")
]
OF_FIRMS = ["{}は新しい洗剤を発売した。", "社長は{}の株式を買収した。", "新会社「{}」が工場を建てた。"]
OF_BEASTS = ["草原では{}が獲物を追って吠えた。", "森にすむ{}の群れが卵を産んだ。"]
USES = [(form, name, "corporation") for form in OF_FIRMS for name in FIRMS]
USES += [(form, name, "living_thing") for form in OF_BEASTS for name in BEASTS]
KNP = """# S-ID:w-{0}-1
* 1D
+ 1D
京都 きょうと 京都 名詞 6 地名 4 * 0 * 0 NIL <NE:LOCATION:single>
へ へ へ 助詞 9 格助詞 1 * 0 * 0 NIL
* -1D
+ -1D
行く いく 行く 動詞 2 * 0 子音動詞カ行促音便形 3 基本形 2 NIL
EOS
"""
RECIPE = """
seed = 0
sources = "sources.tsv"
vectors = "vocab/*"
ipadic = "ipadic.csv"
treebank = "corpus.knp"
name_patterns = "patterns.tsv"
texts = "posts.jsonl"
spans = { epochs = 12, width = 32, lstm_units = 64 }
measured = { ambiguous_words = "test.jsonl", texts = "test.jsonl", bio = [] }
wikipedia = { dumps = "DUMP", hypernyms = [], articles = "posts.jsonl", titles = "titles.txt" }
written = { senses = "senses.tsv", names = "names.tsv", added_senses = [], signatures = "signatures.tsv" }
lists = [
    { file = "firms.tsv", spelling = "company", categories = { "" = "corporation" } },
    { file = "titles.txt", format = "titles", flags = { "" = "title" } },
    { file = "ipadic.csv", format = "ipadic" },
]
sentences = [
    { files = "marked/*.txt", format = "marked", scheme = { draws = 6.0, marks_kinds = true }, rehearsed = true },
    { files = "offsets.tsv", format = "offsets", scheme = { unmarked = ["term"] }, joins_lexicon = true },
    { files = "corpus.knp", format = "knp", scheme = { style = 1 }, types = { LOCATION = ["group:place"] } },
    { files = "corpus.bio", format = "bio", scheme = { style = 2 }, types = { GPE = ["gpe"] } },
]

[detector]
streams = ["posts.jsonl"]
chats = []
labels = "candidates.tsv"
stories = "stories.txt"
prior = "PRIOR"
known = "titles.txt"
titles = "titles.txt"
"""


@pytest.fixture
def recipe(tmp_path, dump):
    from spacy.vocab import Vocab

    texts = [form.format(name) for form, name, _ in USES]
    posts = [f"{day}日、{text}" for day in range(1, 7) for text in texts]
    nouns = {"山田": "固有名詞,人名,姓", "佐藤": "固有名詞,人名,姓", "太郎": "固有名詞,人名,名", "洗剤": "一般,*,*"}
    files = {
        "posts.jsonl": "".join(
            json.dumps({"id": f"p{at}", "time": "2020-01-01T00:00:00Z", "text": text}) + "\n"
            for at, text in enumerate(posts)
        ),
        "marked/1.txt": "".join(form.format(f"{{{name}|{key}}}") + "\n" for form, name, key in USES),
        "offsets.tsv": "p0\t3\t19\t0:4:corporation\n",
        "corpus.knp": "".join(map(KNP.format, range(10))),
        "corpus.bio": "奈良\tU-GPE\nへ\tO\n行く\tO\n",
        "test.jsonl": json.dumps({"text": "ライオンが吠えた。", "start": 0, "end": 4}) + "\n",
        "titles.txt": "\n".join(FIRMS),
        "firms.tsv": "name\tkind\n株式会社朝凪\t\nLuna\t\nNova\t\n",
        "senses.tsv": "ニュース|時間|PC\tother\nうどん|カレー\tfood\nライオン\tliving_thing corporation\n",
        "names.tsv": "gpe\t京都|奈良\n",
        "signatures.tsv": "ライオン\tliving_thing:草原 獲物\tcorporation:洗剤 株式\n",
        "patterns.tsv": "corporation\t* Corp.|*商事\n",
        "stories.txt": "新アプリ「{+ゼニログ}」を発表\nゼニログを試した\nゼニログが便利だ\n",
        "candidates.tsv": "".join(f"{name}\t{'name' if name in FIRMS else 'not'}\n" for name in FIRMS + BEASTS),
        "recipe.toml": RECIPE.replace("DUMP", dump.as_posix()).replace(
            "PRIOR", (Path(__file__).parents[2] / "recipe/detector_prior.tsv").as_posix()
        ),
    }
    (tmp_path / "marked").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    (data := tmp_path / "data").mkdir()
    rows = (f"{word},0,0,1,名詞,{kind},*,*,{word},ヨミ,ヨミ\n" for word, kind in nouns.items())
    (data / "ipadic.csv").write_text("".join(rows), "euc-jp")
    checksum = hashlib.sha256((data / "ipadic.csv").read_bytes()).hexdigest()
    (tmp_path / "sources.tsv").write_text(f"path\tsha256\torigin\nipadic.csv\t{checksum}\tthis test\n")
    vocab, rng = Vocab(), np.random.default_rng(0)
    for word in [*dict.fromkeys(surfaces(analyse(texts))), *(f"word{number}" for number in range(160))]:
        vocab.set_vector(word, rng.normal(size=160).astype(np.float32))
    vocab.vectors.resize((len(vocab.vectors.key2row), 160))
    vocab.to_disk(tmp_path / "vocab")
    return tmp_path / "recipe.toml"


def test_every_part_is_built_and_an_edit_redoes_only_what_follows_from_it(run, recipe, tmp_path):
    from hatsumimi.training.recipe.build import Build

    options = "--recipe", recipe, "--data", tmp_path / "data", "--work", tmp_path / "work"
    run("train", *options, "-o", tmp_path / "model")
    model, bundled = hatsumimi.load(tmp_path / "model"), ModelFolder()
    assert model.folder.manifest.parts == bundled.manifest.parts
    for name in (f"{part}.npz" for part in bundled.manifest.parts):
        assert (tmp_path / "model" / name).read_bytes() != (bundled.path / name).read_bytes(), name
    tagged = model.tag_many(["朝霧電機は新しい洗剤を発売した。", "草原ではユキネコが獲物を追って吠えた。"])
    assert [(m.name, m.category) for [m] in tagged] == [("朝霧電機", "corporation"), ("ユキネコ", "living_thing")]

    def rebuilt(ask):
        said = []
        ask(Build(read_recipe(recipe, tmp_path / "data"), tmp_path / "work", Progress(said.append)))
        return [re.match(r"[\w-]+", line)[0] for line in said]

    assert rebuilt(Build.parts) == []
    (tmp_path / "marked/2.txt").write_text("{朝凪|corporation}が上場した。\n", "utf-8")
    assert rebuilt(lambda build: build.examples.result) == ["sentences", "plain", "examples"]
    (tmp_path / "senses.tsv").write_text("そば|パン\tfood\n", "utf-8")
    assert rebuilt(lambda build: build.lexicon.result) == ["entries", "patterns", "lexicon"]


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("data/ipadic.csv", "changed", "not the version that the recipe lists"),
        ("data/ipadic.csv", None, "missing; it comes from this test"),
        ("names.tsv", None, "names.tsv: no such file"),
        ("recipe.toml", "sources = 'sources.tsv'\nseeed = 1", "unknown field `seeed`"),
    ],
)
def test_a_slip_is_named_before_any_work(recipe, tmp_path, file, text, message):
    (tmp_path / file).unlink() if text is None else (tmp_path / file).write_text(text)
    with pytest.raises(HatsumimiError, match=message):
        read_recipe(recipe, tmp_path / "data")
