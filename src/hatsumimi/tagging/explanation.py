"""Why a span got its category."""

from collections.abc import Callable

import numpy as np

from hatsumimi.categories import Categories
from hatsumimi.records import Sense
from hatsumimi.tagging.dictionary import SenseSource
from hatsumimi.text.morphemes import Morphemes, surfaces
from hatsumimi.text.native import Array
from hatsumimi.text.spans import TokenSpans

_LEAST_UNLISTED_SENSE = 0.02
_LEAST_CLUE, _MOST_CLUES = 0.05, 6
_CLUE_REACH = 60
_UNKNOWN_WORD = 12345


def ranked_senses(categories: Categories, belief: Array, sources: Array) -> tuple[Sense, ...]:
    """The senses that the dictionary lists, and any other that is plausible."""
    return tuple(
        Sense(categories.keys[position], round(float(belief[position]), 3), SenseSource(int(sources[position])).words())
        for position in np.argsort(-belief, kind="stable")
        if belief[position] >= _LEAST_UNLISTED_SENSE or (sources[position] and belief[position])
    )


def clues(
    morphemes: Morphemes, span: TokenSpans, belief: Array, probabilities: Callable[[Morphemes, TokenSpans], Array]
) -> tuple[tuple[str, float], ...]:
    """The words without which the winner's lead over the runner-up shrinks most."""
    if np.count_nonzero(belief) < 2:
        return ()
    winner, runner_up = np.argsort(-belief, kind="stable")[:2]

    def lead(keys: Array) -> float:
        row = probabilities(morphemes._replace(key=keys), span)[0].astype(np.float64) + 1e-30
        return float(np.log(row[winner] / row[runner_up]))

    first, stop, words = int(span.first[0]), int(span.stop[0]), surfaces(morphemes)
    around = [*range(max(first - _CLUE_REACH, 0), first), *range(stop, min(stop + _CLUE_REACH, len(words)))]
    whole, gains = lead(morphemes.key), {}
    for word in dict.fromkeys(words[token] for token in around):
        keys = morphemes.key.copy()
        keys[[token for token in around if words[token] == word]] = _UNKNOWN_WORD
        gains[word] = round(whole - lead(keys), 2)
    ranked = sorted(gains.items(), key=lambda clue: -clue[1])[:_MOST_CLUES]
    return tuple(clue for clue in ranked if clue[1] >= _LEAST_CLUE)
