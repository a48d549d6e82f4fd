"""Training the chooser of the governing verb on a treebank."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

from hatsumimi.papers.muramoto2011.verbs import NO_VERB, WEIGHT_BITS, VerbCandidates, VerbChooser, candidates
from hatsumimi.text import pos
from hatsumimi.text.morphemes import analyse
from hatsumimi.text.native import Array

_PENALTY = 3.0


class Phrase(NamedTuple):
    """A bunsetsu."""

    text: str
    head: int
    """The phrase that it depends on, or -1."""


class Questions(NamedTuple):
    candidates: VerbCandidates
    answer: Array
    is_direct: Array
    """The noun depends on the verb itself, and not on another noun below it."""


def questions(sentences: Sequence[Sequence[Phrase]]) -> Questions:
    """One for each phrase of a noun that has a verb somewhere after it."""
    morphemes = analyse(["".join(phrase.text for phrase in sentence) for sentence in sentences])
    stops, answers, direct = [], [], []
    for number, sentence in enumerate(sentences):
        tokens = np.arange(*morphemes.first_token[number : number + 2])
        ends = np.cumsum([len(phrase.text) for phrase in sentence])
        phrase_of = np.searchsorted(ends, morphemes.origin[morphemes.start[tokens]], side="right")
        tags = morphemes.pos[tokens]
        verb_in = {int(phrase_of[at]): int(tokens[at]) for at in np.flatnonzero(tags == pos.VERB)[::-1]}
        noun_in = {int(phrase_of[at]): int(tokens[at]) for at in np.flatnonzero(tags >= pos.FIRST_NOUN)}
        for phrase, noun in noun_in.items():
            if phrase not in verb_in and phrase < max(verb_in, default=0) and morphemes.pos[noun] <= pos.LAST_NOUN:
                below, head = phrase, sentence[phrase].head
                while below < head < len(sentence) and head not in verb_in:
                    below, head = head, sentence[head].head
                stops.append(noun + 1)
                answers.append(verb_in.get(head, NO_VERB))
                direct.append(sentence[phrase].head in verb_in)
    return Questions(candidates(morphemes, np.array(stops, np.int32)), np.array(answers), np.array(direct))


def fit_verb_chooser(asked: Questions) -> VerbChooser:
    """A softmax over each noun's candidates."""
    first, verb, features = asked.candidates
    noun = np.repeat(np.arange(len(asked.answer)), np.diff(first))
    is_right = verb == asked.answer[noun]
    is_answerable = np.add.reduceat(is_right, first[:-1]) > 0
    rows = np.arange(len(verb) + 1) * features.shape[1]
    matrix = sparse.csr_array((np.ones(features.size), features.ravel(), rows), shape=(len(verb), 1 << WEIGHT_BITS))

    def loss(weights: Array) -> tuple[float, Array]:
        scores = matrix @ weights
        totals = np.logaddexp.reduceat(scores, first[:-1])
        errors = np.exp(scores - totals[noun]) * is_answerable[noun] - is_right
        value = totals[is_answerable].sum() - scores[is_right].sum() + _PENALTY * weights @ weights
        return value, matrix.T @ errors + 2 * _PENALTY * weights

    best = optimize.minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 150})
    return VerbChooser(best.x.astype(np.float16))
