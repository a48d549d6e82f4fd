"""Train the chooser of the governing verb, and measure it: `python -m recipe.verbs DATA`."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import rhoknp
from scipy import optimize, sparse

import hatsumimi
from hatsumimi.tagging.verbs import NO_VERB, WEIGHT_BITS, WEIGHTS_FILE, Candidates, candidates
from hatsumimi.text import pos
from hatsumimi.text.morphemes import analyse
from hatsumimi.text.native import Array
from recipe.inputs import Inputs
from recipe.sentences import wac_corpus

_PENALTY = 3.0


class Phrase(NamedTuple):
    """A bunsetsu."""

    text: str
    head: int
    """The phrase that it depends on, or -1."""


class Questions(NamedTuple):
    candidates: Candidates
    answer: Array
    is_direct: Array
    """The noun depends on the verb itself, and not on another noun below it."""


def knp_documents(sentences: Iterable[rhoknp.Sentence]) -> list[list[list[Phrase]]]:
    return [
        [[Phrase(phrase.text, phrase.parent_index) for phrase in sentence.phrases] for sentence in document]
        for _, document in groupby(sentences, key=lambda sentence: sentence.sid.split("-")[0])
    ]


def conllu_sentences(lines: Iterable[str]) -> Iterator[list[Phrase]]:
    for is_word, block in groupby(lines, key=lambda line: line[:1].isdigit()):
        if is_word:
            words = [line.split("\t") for line in block]
            phrase_of = np.cumsum(["BunsetuBILabel=B" in word[9] for word in words]) - 1
            phrases = []
            for phrase in range(phrase_of[-1] + 1):
                own = [word for word, place in zip(words, phrase_of, strict=True) if place == phrase]
                heads = [int(phrase_of[int(word[6]) - 1]) for word in own if word[6] != "0"]
                phrases.append(Phrase("".join(word[1] for word in own), max([h for h in heads if h > phrase] or [-1])))
            yield phrases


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


def fit(asked: Questions) -> Array:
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
    return best.x.astype(np.float16)


def report(label: str, asked: Questions, weights: Array) -> None:
    found = asked.candidates
    chosen = found.best(weights[found.features].sum(axis=1, dtype=np.float32))
    next_verb = found.verb[np.minimum(found.first[:-1] + 1, found.first[1:] - 1)]
    for nouns, kept in (("nouns that depend on a verb", asked.is_direct), ("all nouns", slice(None))):
        ours, plain = ((verbs == asked.answer)[kept] for verbs in (chosen, next_verb))
        print(f"{label}, {len(ours):,} {nouns}: chooser {ours.mean():.3f}, next verb {plain.mean():.3f}")


def main(data: Path) -> None:
    inputs = Inputs(data)
    documents = knp_documents(wac_corpus(inputs))
    cut = len(documents) * 9 // 10
    weights = fit(questions([sentence for document in documents[:cut] for sentence in document]))
    np.save(Path(hatsumimi.__file__).parent / WEIGHTS_FILE, weights)
    report("held-out tenth", questions([sentence for document in documents[cut:] for sentence in document]), weights)
    report("GSD dev", questions(list(conllu_sentences(inputs.lines("gold/gsd-dev.conllu.gz")))), weights)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
