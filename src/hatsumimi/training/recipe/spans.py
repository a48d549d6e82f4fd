"""The span finder's step of the recipe."""

import random
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from hatsumimi.categories import default_categories
from hatsumimi.rules import default_rules
from hatsumimi.tagging.dictionary import SenseDictionary, SenseSource
from hatsumimi.tagging.fast.span_finder import SpanNetwork
from hatsumimi.tagging.words import Words
from hatsumimi.text.keys import name_keys
from hatsumimi.training.networks.optimisers import repeatable
from hatsumimi.training.networks.span_network import TorchSpanNetwork
from hatsumimi.training.networks.span_training import train_span_network
from hatsumimi.training.recipe.entries import Flag, LexiconEntry
from hatsumimi.training.recipe.inventions import Noise
from hatsumimi.training.recipe.lexicon import DescribedLexicon
from hatsumimi.training.recipe.schema import SpanSettings
from hatsumimi.training.recipe.sentences import SplitSentences
from hatsumimi.training.sentences import Scheme, Sentence
from hatsumimi.training.span_encoding import Encoded, SpanEncoder
from hatsumimi.training.swapping import NameSwapper

_SWAPPED, _EXTENDED, _NOISY, _UNLISTED = 0.7, 0.05, 0.3, 0.15


def train_spans(
    settings: SpanSettings,
    sentences: SplitSentences,
    words: Words,
    described: DescribedLexicon,
    final: DescribedLexicon,
    entries: Sequence[LexiconEntry],
    invented: dict[str, list[str]],
    noise: Noise,
    seed: int,
) -> SpanNetwork:
    """It learns with one lexicon, and is made to run with the `final` one."""
    encoder = SpanEncoder(words, described.lexicon, default_categories(), described.is_common_noun)
    chance, rng = random.Random(seed), np.random.default_rng(seed)
    listed, everyday = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    is_everyday = {name for name, category, flag in entries if not category and flag == Flag.EVERYDAY}
    for name, category, source in entries:
        if category and source in (SenseSource.LIST, SenseSource.WIKIPEDIA) and 1 < len(name) < 20:
            (everyday if name in is_everyday else listed)[category].append(name)
    training = _narrowed(sentences.training, described.lexicon.dictionary)
    swapper = NameSwapper(training, [listed, everyday, invented], seed)

    def varied(sentence: Sentence) -> Sentence:
        sentence = swapper.swap(sentence, 0.7) if chance.random() < _SWAPPED else sentence
        sentence = swapper.extend(sentence) if chance.random() < _EXTENDED else sentence
        return noise.add(sentence) if chance.random() < _NOISY else sentence

    def epoch() -> Encoded:
        drawn = [varied(s) for s in training for _ in range(int(s.scheme.draws + chance.random()))]
        return encoder.encode(drawn, _UNLISTED, rng)

    with repeatable(seed):
        network = TorchSpanNetwork(words.vectors, described.traits, settings.width, settings.lstm_units)
        train_span_network(network, epoch, settings.epochs, seed)
        return network.export(final.traits)


def _narrowed(sentences: Sequence[Sentence], dictionary: SenseDictionary) -> list[Sentence]:
    """A coarse label may allow several types: a "company" may be a school or a paper, and would teach no type at all.

    It keeps its first category's type, and another only if the dictionary or the name's ending speaks for that.
    """
    categories, rules = default_categories(), default_rules()
    senses = iter(dictionary.look_up(name_keys([text[s:e] for text, labels, _ in sentences for s, e, _ in labels])))

    def narrow(name: str, keys: tuple[str, ...], scheme: Scheme) -> tuple[str, ...]:
        listed = next(senses)
        if scheme.style or len(keys) < 2:
            return keys
        group, by_ending = categories[keys[0]].group, rules.category(name)
        return tuple(k for k in keys if categories[k].group == group or k == by_ending or listed[categories.index(k)])

    return [
        Sentence(text, [(start, end, narrow(text[start:end], keys, scheme)) for start, end, keys in labels], scheme)
        for text, labels, scheme in sentences
    ]
