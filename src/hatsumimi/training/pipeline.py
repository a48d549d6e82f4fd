"""From a corpus to the trained parts of a model."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from hatsumimi.categories import OTHER, Categories, default_categories
from hatsumimi.errors import HatsumimiError
from hatsumimi.rules import Rules, default_rules
from hatsumimi.tagging.classifier import Classifier
from hatsumimi.tagging.dictionary import Dictionary, Source
from hatsumimi.tagging.folder import ModelFolder
from hatsumimi.tagging.lexicon import Lexicon
from hatsumimi.tagging.words import Words
from hatsumimi.text.batching import batches
from hatsumimi.text.fold import fold
from hatsumimi.training.classifier import train_classifier
from hatsumimi.training.corpus import Corpus, count_within_bounds
from hatsumimi.training.examples import Example, match_examples, sample_evenly
from hatsumimi.training.hypernym_table import hypernym_table
from hatsumimi.training.links import link_examples
from hatsumimi.training.perceptrons import default_stop_words, train_perceptrons
from hatsumimi.training.progress import Progress
from hatsumimi.training.settings import THRESHOLDS, Mapper, Method, Settings
from hatsumimi.training.word_graph import ScoredSenses, WordGraph

Entry = tuple[str, int, int]
Parts = dict[str, tuple[Any, ...]]

_USES_OF_A_NAME = 30
_LEAST_LINKS_OF_AN_ANCHOR = 3
_BORROWED_OF_A_CATEGORY = 1000
_SENSES_OF_A_WORD = (4, 2, 1)
_SURE_PATTERN = 0.9
_FEW_EXAMPLES = 50


class Training:
    def __init__(self, corpus: Corpus, settings: Settings, progress: Progress, left_out: Collection[str] = ()) -> None:
        """The words `left_out` give no example and no seed; only the patterns can tell of them."""
        self._corpus = corpus
        self._categories = corpus.categories
        self._settings = settings
        self._progress = progress
        self._left_out = {fold(word) for word in left_out}
        self._is_paper = settings.method is Method.PAPER
        self._has_lexicon = not self._is_paper and corpus.categories.keys == default_categories().keys

    def parts(self) -> Parts:
        """For `write_model`."""
        settings, categories = self._settings, self._categories
        threshold = THRESHOLDS[settings.mapper] if settings.threshold is None else settings.threshold
        senses = self.senses(settings.mapper)
        self._progress.say(f"{len(self._seeds):,} seed names, {len(self._corpus.pairs):,} pairs from the patterns")
        dictionary = self._dictionary(senses, threshold)
        examples = self._examples(senses)
        with self._progress.bar("training", None):
            if self._is_paper:
                stop_words = default_stop_words() if settings.stop_words is None else settings.stop_words
                perceptrons = train_perceptrons(examples, categories, stop_words, settings.seed, settings.threads)
                return {"perceptrons": perceptrons, "dictionary": dictionary}
            words, dictionaries = ModelFolder().part("words", Words), [*self._bundled, dictionary]
            classifier = train_classifier(examples, categories, self._corpus.rules, dictionaries, words, settings.seed)
        if self._has_lexicon:
            # Labels that come from the dictionary cannot tell how far to trust it; the bundled judge saw real ones.
            bundled = ModelFolder().part("classifier", Classifier)
            classifier = classifier._replace(judge=bundled.judge, signatures=bundled.signatures)
        return {"classifier": classifier, "dictionary": dictionary}

    def senses(self, mapper: Mapper) -> ScoredSenses:
        return self._graph.by_threshold() if mapper is Mapper.THRESHOLD else self._graph.by_propagation()

    def _dictionary(self, senses: ScoredSenses, threshold: float) -> Dictionary:
        """A dictionary holds only so many combinations of senses, and a large corpus can give more."""
        names, columns = () if self._is_paper else self._names, len(self._categories)
        for most in _SENSES_OF_A_WORD:
            with suppress(HatsumimiError):
                return Dictionary.build(chain(names, senses.entries(threshold)), columns)
            self._progress.say(f"the dictionary is too varied; keeping each word's {most} best from the patterns")
            senses = senses.best(most)
        return Dictionary.build(chain(names, senses.entries(threshold)), columns)

    @cached_property
    def _bundled(self) -> list[Dictionary]:
        return [_bundled_dictionary()] if self._has_lexicon else []

    @cached_property
    def _seeds(self) -> list[Entry]:
        return [self._entry(*seed) for seed in self._corpus.catalogue.seeds() if self._is_usable(*seed)]

    @cached_property
    def _names(self) -> list[Entry]:
        """The seeds, and what links call them: トヨタ for トヨタ自動車."""
        anchors = count_within_bounds(((e.name, e.categories[0]), 1) for e in self._link_examples())
        return self._seeds + [self._entry(*pair) for pair, n in anchors.items() if n >= _LEAST_LINKS_OF_AN_ANCHOR]

    @cached_property
    def _graph(self) -> WordGraph:
        seeds = Dictionary.build(self._seeds, len(self._categories))
        # With few seeds, one chance meeting of 山 and a country would make every mountain a country.
        more = [] if self._is_paper else self._bundled or [self._borrowed_dictionary()]
        return WordGraph(self._corpus.pairs, seeds, self._corpus.rules, self._categories, more)

    def _borrowed_dictionary(self) -> Dictionary:
        table, senses = _bundled_dictionary()
        kin = [np.isin(self._categories.keys, self._corpus.rules.kin(key)) for key in default_categories().keys]
        return Dictionary(table, ((senses > 0) @ np.array(kin)).astype(np.uint8))

    def _entry(self, name: str, category: str) -> Entry:
        return name, self._categories.index(category), Source.WIKIPEDIA

    def _is_usable(self, name: str, category: str) -> bool:
        return not (self._is_paper and category == OTHER) and not (self._left_out and fold(name) in self._left_out)

    def _examples(self, senses: ScoredSenses) -> list[Example]:
        most, seed = self._settings.per_category, self._settings.seed
        linked = sample_evenly(self._link_examples(), most, most if self._is_paper else _USES_OF_A_NAME, seed)
        matched = [] if self._is_paper else sample_evenly(self._matched_examples(senses), most, _USES_OF_A_NAME, seed)
        counts = Counter(example.categories[0] for example in linked + matched)
        if not counts.keys() - {OTHER}:
            cure = "--wikipedia dumps" if self._is_paper else "dumps or text"
            raise HatsumimiError(
                f"no example of any category; give more {cure}, or rules that `hatsumimi rules` suggests"
            )
        self._progress.say(f"{len(linked):,} examples from links, {len(matched):,} by dictionary match")
        if thin := [key for key in self._categories.keys if key != OTHER and counts[key] < _FEW_EXAMPLES]:
            listed = ", ".join(f"{key} {counts[key]}" for key in thin)
            self._progress.say(f"too few examples to learn well: {listed}; add input, or see `hatsumimi rules`")
        return linked + matched + ([] if self._is_paper or self._has_lexicon else self._borrowed_examples())

    def _link_examples(self) -> Iterator[Example]:
        examples = link_examples(self._corpus.sentences(), self._corpus.catalogue)
        return (example for example in examples if self._is_usable(example.name, example.categories[0]))

    def _matched_examples(self, senses: ScoredSenses) -> Iterator[Example]:
        # With categories of a user's own and no dump, what the patterns are sure of is the only list of names.
        sure = (
            () if self._has_lexicon else ((*entry[:2], Source.LIST) for entry in senses.best(1).entries(_SURE_PATTERN))
        )
        dictionaries = [*self._bundled, Dictionary.build(chain(self._names, sure), len(self._categories))]
        return self._matches(self._categories, dictionaries, self._corpus.rules)

    def _borrowed_examples(self) -> list[Example]:
        """For categories of a user's own, what the bundled dictionary knows: a company is no `city`."""
        matches = self._matches(default_categories(), [_bundled_dictionary()], default_rules())
        own = {fold(name) for name, _, _ in self._names}
        unknown = (example for example in matches if fold(example.name) not in own)
        most = min(self._settings.per_category, _BORROWED_OF_A_CATEGORY)
        return [
            example._replace(categories=self._corpus.rules.kin(example.categories[0]))
            for example in sample_evenly(unknown, most, _USES_OF_A_NAME, self._settings.seed)
        ]

    def _matches(self, categories: Categories, dictionaries: list[Dictionary], rules: Rules) -> Iterator[Example]:
        hypernyms = hypernym_table(rules, categories)
        for lines in self._corpus.passages():
            for _, _, batch in batches(lines):
                examples = match_examples(batch, categories, dictionaries, hypernyms)
                yield from (example for example in examples if self._is_usable(example.name, example.categories[0]))


def _bundled_dictionary() -> Dictionary:
    return ModelFolder().part("lexicon", Lexicon).dictionary
