"""The 2015 paper's configuration, its training and its protocol."""

import filecmp
import json
import random
from datetime import timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

import hatsumimi
from hatsumimi.discovery.feedback import sigmoid
from hatsumimi.discovery.settings import FREQUENT, Frequent
from hatsumimi.papers.maki2015 import detector as paper
from hatsumimi.papers.maki2015.examples import Names, Titles, labelled_names
from hatsumimi.papers.maki2015.nearest_title import FAR, NearestTitle
from hatsumimi.papers.maki2015.training import gather_uses, margins
from hatsumimi.records import Post
from hatsumimi.tagging.folder import BUNDLED
from hatsumimi.text.keys import name_keys

NEW = [f"ザル{a}ノ{b}ス" for a in "ガギグゲゴ" for b in "バビブベボ"]
OLD = ["東京", "大阪", "京都", "札幌", "横浜", "神戸", "仙台", "福岡", "広島", "奈良"]
words = st.text("あいう環堂ab𠮷", min_size=1, max_size=8)


def texts():
    chance, frames = (
        random.Random(0),
        ["{}で「{}」を買った。", "{}でも「{}」が人気らしい。", "{}の友達に「{}」を教えた。"],
    )
    return [f"{chance.choice(frames).format(chance.choice(OLD), chance.choice(NEW))}{n}番" for n in range(500)]


@pytest.fixture
def lists(tmp_path):
    for name, lines in ("stream", texts()), ("known", OLD), ("added", NEW[:20]):
        (tmp_path / f"{name}.txt").write_text("\n".join(lines), "utf-8")
    return [part for name in ("stream", "known", "added") for part in (f"--{name}", tmp_path / f"{name}.txt")]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(titles=st.lists(words, max_size=30), names=st.lists(words, min_size=5, max_size=10))
def test_the_nearest_title_is_as_near_as_a_full_search_finds(titles, names):
    index = NearestTitle(["\n".join(titles)])
    for name in names:
        assert index.distance(name) == min([FAR, *(Levenshtein.distance(name, title) for title in titles)])


def test_a_candidate_needs_its_count_within_the_period():
    def reported(hours_apart, **limits):
        posts = [{"text": f"ザルガノバス{n}", "time": 1_790_000_000 + 3600 * hours_apart * n} for n in range(12)]
        reports = hatsumimi.discover(posts, method="paper", threshold=0, frequent=Frequent(**limits))
        return {report.name: report.count for report in reports}

    assert reported(1) == {"ザルガノバス": 10}
    assert reported(1, min_count=4) == {"ザルガノバス": 4}
    assert reported(24) == {}
    assert reported(24, period=timedelta(days=30)) == {"ザルガノバス": 10}


def test_training_and_discovery_see_the_same_features():
    posts, name = [Post(text) for text in texts()], NEW[0]
    names = Names(name_keys([name]), *np.zeros((2, 0), np.uint64))
    uses = gather_uses(posts.copy, names, NearestTitle(["ザルガノ"]), FREQUENT)
    trained = sigmoid(margins(hatsumimi.load().folder.part(paper.PART, paper.Svm), uses))
    reports = hatsumimi.discover(posts, method="paper", threshold=0, known=["ザルガノ"])
    assert next(report.score for report in reports if report.name == name) == pytest.approx(trained[9], abs=0.001)


def test_redirects_and_ambiguous_titles_are_no_positives_and_redirects_to_known_titles_are_negatives():
    redirects = {NEW[0]: OLD[0], NEW[1]: OLD[1], NEW[2]: "", NEW[3]: NEW[5]}
    titles = Titles("\n".join(OLD), "\n".join([*OLD, *NEW[:4], f"{NEW[4]} (曲)", *NEW[5:9], "どこにもない"]), redirects)
    names = labelled_names([*map(Post, texts())].copy, titles, FREQUENT, seed=0)
    assert set(names.added) == set(name_keys(NEW[5:9]))
    assert set(names.known) == set(name_keys(NEW[:2]))
    assert len(names.frequent) == 4


def test_a_trained_detector_finds_names_that_it_was_not_shown(run, lists, tmp_path):
    assert run("train", *lists, "-o", tmp_path / "model")[0] == 0
    changed = [file.stem for file in (tmp_path / "model").glob("*.npz") if not filecmp.cmp(file, BUNDLED / file.name)]
    assert sorted(changed) == ["detector", "paper_detector"]
    options = "--model", tmp_path / "model", "--known", tmp_path / "known.txt", "--format", "jsonl"
    for method, expected in ("paper", NEW[20:]), ("default", NEW[:20]):
        out = run("discover", tmp_path / "stream.txt", "--method", method, *options)[1]
        assert {json.loads(line)["name"] for line in out.splitlines()} >= set(expected), method


def test_eval_sets_its_figures_beside_the_papers_and_draws_the_curve(run, lists, tmp_path):
    code, out, _ = run("eval", *lists, "--plot", tmp_path / "curve.svg", "--format", "jsonl")
    ours, published = map(json.loads, out.splitlines())
    assert (code, ours["positives"], ours["recall"]) == (0, 4, 1.0)
    assert ours["token_accuracy"] > 0.8
    assert (published["token_accuracy"], published["precision"], published["recall"]) == (0.729, 0.672, 0.776)
    assert "precision" in (tmp_path / "curve.svg").read_text("utf-8")


def test_eval_counts_titles_by_their_morphemes(run, tmp_path):
    (tmp_path / "titles.txt").write_text("東京\n大阪\n東京タワー\n" + "私の" * 6, "utf-8")
    rows = map(json.loads, run("eval", "--titles", tmp_path / "titles.txt", "--format", "jsonl")[1].splitlines())
    assert [(r["morphemes"], r["cumulative"]) for r in rows if r["titles"]] == [("1", 0.5), ("2", 0.75), ("10+", 1.0)]


def test_training_refuses_lists_that_it_cannot_learn_from(run, lists, tmp_path):
    assert "all three" in run("train", *lists[:4], "-o", tmp_path / "model")[2]
    assert "0 of the added titles" in run("train", *lists[:5], lists[3], "-o", tmp_path / "model")[2]
    assert not (tmp_path / "model").exists()
