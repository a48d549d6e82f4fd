"""The hypernyms that no rule maps, by the links that a rule would turn into examples (section 3.2, last paragraph)."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from hatsumimi.tagging.model import Model
from hatsumimi.tagging.words import ROWS, Words
from hatsumimi.text.keys import name_keys
from hatsumimi.text.morphemes import analyse
from hatsumimi.text.native import Array
from hatsumimi.training.corpus import Corpus

_SAMPLES, _USES = 3, 12
_NEIGHBOURS, _LEAST_LIKENESS = 5, 0.4

Use = tuple[str, tuple[int, int]]


class Unmapped(Struct):
    hypernym: str
    category: str | None
    """The suggestion, if there is any ground for one."""
    score: float | None
    links: int
    articles: int
    samples: list[str]


def unmapped_hypernyms(corpus: Corpus, model: Model, limit: int) -> list[Unmapped]:
    """Suggestions rest on the rules for similar words and, if it has these categories, on how `model` types links."""
    links: dict[str, Counter[str]] = defaultdict(Counter)
    uses: dict[str, list[Use]] = defaultdict(list)
    for sentence in corpus.sentences():
        for link in sentence.links:
            if hypernym := corpus.catalogue.unmapped(link.target):
                title = corpus.catalogue.resolve(link.target)
                links[hypernym][title] += 1
                if len(uses[hypernym]) < _USES and links[hypernym][title] <= _USES // _SAMPLES:
                    uses[hypernym].append((sentence.text, (link.start, link.end)))
    # A dump without links, such as CirrusSearch's text, still has articles to count.
    for title in corpus.catalogue.articles:
        if hypernym := corpus.catalogue.unmapped(title):
            links[hypernym][title] += 0
    ranked = sorted(links, key=lambda word: (-links[word].total(), -len(links[word]), word))[:limit]
    votes = _by_similar_rules(ranked, corpus, model.words)
    if model.categories.keys == corpus.categories.keys:
        votes = (votes + np.array([_by_uses(uses[word], model) for word in ranked]).reshape(votes.shape)) / 2
    return [
        Unmapped(
            word,
            corpus.categories.keys[shares.argmax()] if shares.any() else None,
            round(float(shares.max()), 2) if shares.any() else None,
            links[word].total(),
            len(links[word]),
            [title for title, _ in links[word].most_common(_SAMPLES)],
        )
        for word, shares in zip(ranked, votes, strict=True)
    ]


def _by_uses(uses: Sequence[Use], model: Model) -> Array:
    shares = np.zeros(len(model.categories))
    for mention in model.classify_many([text for text, _ in uses], [span for _, span in uses]):
        shares[model.categories.index(mention.category)] += mention.score / len(uses)
    return shares


def _by_similar_rules(hypernyms: Sequence[str], corpus: Corpus, words: Words) -> Array:
    ruled = corpus.rules.by_hypernym
    positions = np.array([corpus.categories.index(key) for key in ruled.values()])
    likeness = _vectors(hypernyms, words) @ _vectors(list(ruled), words).T
    shares = np.zeros((len(hypernyms), len(corpus.categories)))
    for row, alike in zip(shares, likeness, strict=True):
        nearest = np.argsort(-alike, kind="stable")[:_NEIGHBOURS]
        nearest = nearest[alike[nearest] >= _LEAST_LIKENESS]
        np.add.at(row, positions[nearest], alike[nearest] / max(len(nearest), 1))
    return shares


def _vectors(hypernyms: Sequence[str], words: Words) -> Array:
    """Of unit length: each word's own, or else its head's; zero if it has neither."""
    morphemes = analyse(hypernyms)
    heads = words.table.get(morphemes.key).take(morphemes.first_token[1:] - 1, mode="clip")
    whole = words.table.get(name_keys(hypernyms))
    vectors = words.vectors[np.where(whole, whole, heads) % ROWS].astype(np.float32)
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6))
