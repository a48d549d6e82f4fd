"""Corpora in KNP's format, such as the Wikipedia Annotated Corpus."""

import io
from typing import NamedTuple

import rhoknp
from rhoknp.utils.reader import chunk_by_sentence

from hatsumimi.papers.muramoto2011.verb_training import Phrase
from hatsumimi.training.recipe.files import Files


class Treebank(NamedTuple):
    training: list[rhoknp.Sentence]
    held_out: list[rhoknp.Sentence]
    """The last tenth."""


def knp_sentences(files: Files) -> Treebank:
    # Relations between sentences are not needed, and cannot be resolved in one.
    blocks = chunk_by_sentence(io.StringIO(files.text()))
    sentences = [rhoknp.Sentence.from_knp(block, post_init=False) for block in blocks]
    cut = len(sentences) * 9 // 10
    return Treebank(sentences[:cut], sentences[cut:])


def phrases_of(sentence: rhoknp.Sentence) -> list[Phrase]:
    return [
        Phrase(phrase.text, -1 if phrase.parent_index is None else phrase.parent_index) for phrase in sentence.phrases
    ]
