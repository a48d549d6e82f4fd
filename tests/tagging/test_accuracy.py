"""A floor under the bundled model, on model-written sentences that no recipe may train on."""

from pathlib import Path

import pytest

import hatsumimi
from hatsumimi.evaluation.scores import accuracy, tagging
from hatsumimi.tagging.examples import Example
from hatsumimi.training.gold import TaggedText
from hatsumimi.training.sentences import from_marked

SENTENCES = [*map(from_marked, Path(__file__).with_name("floor.txt").read_text("utf-8").splitlines())]


@pytest.fixture(scope="module")
def model():
    return hatsumimi.load()


def test_tag(model):
    gold = [TaggedText(text, {(start, end): keys[0] for start, end, keys in labels}) for text, labels in SENTENCES]
    assert tagging(model, gold).f1 >= 0.91


def test_classify(model):
    assert accuracy(model, [Example(text, *label) for text, labels in SENTENCES for label in labels]).micro >= 0.96
