import hashlib
import json
from pathlib import Path

import msgspec
import pytest

import hatsumimi
from hatsumimi import HatsumimiError
from hatsumimi.categories import Category, default_categories
from hatsumimi.tagging.folder import BUNDLED, Manifest, ModelFolder, write_model
from hatsumimi.tagging.verdict import Calibration

FORMAT_1 = Path(__file__).parent / "format-1"
MANIFEST = Manifest(categories=list(default_categories()), sources=["a test"])


@pytest.fixture
def folder(tmp_path):
    strict = ModelFolder().part("calibration", Calibration)._replace(threshold=2.0)
    write_model(tmp_path / "model", MANIFEST, {"calibration": strict})
    return tmp_path / "model"


def test_own_parts_replace_the_bundled_ones(folder):
    model = hatsumimi.load(folder)
    assert model.tag("東京都に住む") == []
    assert model.classify("東京都に住む", "東京都").category == "gpe"


@pytest.mark.parametrize("name", ["calibration.npz", "model.json"])
@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-40], lambda data: data.replace(b"\0@", b"\0A")[1:]]
)
def test_damage_gets_a_cure(folder, name, damage):
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    with pytest.raises(HatsumimiError, match="damaged; copy the model again"):
        hatsumimi.load(folder)


@pytest.mark.parametrize("categories", [MANIFEST.categories[1:], [*MANIFEST.categories, Category("more")]])
def test_edited_categories_are_refused(folder, categories):
    write_model(folder, Manifest(categories=categories, sources=[]), {})
    with pytest.raises(HatsumimiError, match="not those of the weights"):
        hatsumimi.load(folder)


def test_a_newer_format_is_refused(folder):
    (folder / "model.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(HatsumimiError, match="upgrade"):
        hatsumimi.load(folder)


def test_writing_keeps_users_files_and_spares_other_folders(folder, tmp_path):
    (folder / "notes.txt").write_text("mine")
    write_model(folder, MANIFEST, {})
    assert sorted(file.name for file in folder.iterdir()) == ["model.json", "notes.txt"]
    with pytest.raises(HatsumimiError, match="not a model"):
        write_model(tmp_path, MANIFEST, {})


def test_the_bundled_model_is_under_60_mb():
    assert sum(file.stat().st_size for file in BUNDLED.rglob("*")) < 60_000_000


def test_an_unknown_implementation_is_refused(folder):
    manifest = json.loads((folder / "model.json").read_bytes()) | {"implementations": {"classifier": "os:system"}}
    (folder / "model.json").write_text(json.dumps(manifest))
    with pytest.raises(HatsumimiError, match="unknown classifier 'os:system'; upgrade, or name one of: experts"):
        hatsumimi.load(folder)


def test_a_folder_of_format_1_keeps_its_answers():
    """Version 0.1.0 trained it, with `--method paper` on `examples/wiki.jsonl`, and gave these answers.

    `classify` rests on what the folder holds. The scores of `tag` also rest on the bundled span finder.
    """
    model = hatsumimi.load(FORMAT_1)
    for row in map(json.loads, (FORMAT_1 / "answers.jsonl").read_text("utf-8").splitlines()):
        spans = [(mention["start"], mention["end"]) for mention in row["mentions"]]
        assert msgspec.to_builtins(model.classify_many([row["text"]] * len(spans), spans)) == row["classified"]
        assert [(m.name, m.category) for m in model.tag(row["text"])] == [
            (m["name"], m["category"]) for m in row["mentions"]
        ]


def test_the_word_vectors_are_those_that_format_1_classifiers_were_trained_on():
    """Such a folder holds no vectors of its own."""
    assert hashlib.sha256(hatsumimi.load().words.vectors.tobytes()).hexdigest().startswith("185f423580541f2b")
