"""`train --wikipedia` and `--text`: from a corpus to the parts that change."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain

import numpy as np

from hatsumimi.categories import OTHER, default_categories
from hatsumimi.discovery.settings import Method
from hatsumimi.errors import HatsumimiError
from hatsumimi.papers.muramoto2011 import verbs
from hatsumimi.papers.muramoto2011.training import default_stop_words, train_perceptrons
from hatsumimi.tagging.dictionary import SenseDictionary, SenseSource
from hatsumimi.tagging.examples import Example
from hatsumimi.tagging.fast import adapter
from hatsumimi.tagging.folder import BUNDLED
from hatsumimi.tagging.model import Model
from hatsumimi.text.batching import batches
from hatsumimi.text.fold import fold
from hatsumimi.text.native import Array
from hatsumimi.training import rehearsal
from hatsumimi.training.corpus import Corpus, count_within_bounds
from hatsumimi.training.draft import Draft
from hatsumimi.training.examples import match_examples, sample_evenly
from hatsumimi.training.hypernym_table import hypernym_table
from hatsumimi.training.links import link_examples
from hatsumimi.training.progress import Progress
from hatsumimi.training.settings import THRESHOLDS, Mapper, TrainingSettings
from hatsumimi.training.teaching.adapting import corrected, new_adapter
from hatsumimi.training.teaching.teach import rehearsed_spans
from hatsumimi.training.word_graph import ScoredSenses, WordGraph

DictionaryEntry = tuple[str, int, int]

_USES_OF_A_NAME = 30
_LEAST_LINKS_OF_AN_ANCHOR = 3
_INHERITED_BY_ANY = 0.01
_WEIGHT_OF_ALL_LINKS = 100
_SENSES_OF_A_WORD = (4, 2, 1)
_SURE_PATTERN = 0.9
_FEW_EXAMPLES = 50


class Training:
    def __init__(
        self,
        draft: Draft,
        corpus: Corpus,
        settings: TrainingSettings,
        progress: Progress,
        left_out: Collection[str] = (),
    ) -> None:
        """The words `left_out` give no example and no seed; only the patterns can tell of them."""
        self._draft = draft
        self._corpus = corpus
        self._categories = corpus.categories
        self._settings = settings
        self._progress = progress
        self._left_out = {fold(word) for word in left_out}
        self._is_paper = settings.method is Method.PAPER
        self._has_lexicon = not self._is_paper and corpus.categories.keys == default_categories().keys
        self._lexicon = Model(draft).lexicon.dictionary

    def train(self) -> None:
        """Change the draft."""
        settings, draft = self._settings, self._draft
        threshold = THRESHOLDS[settings.mapper] if settings.threshold is None else settings.threshold
        senses = self.senses(settings.mapper)
        self._progress.say(f"{len(self._seeds):,} seed names, {len(self._corpus.pairs):,} pairs from the patterns")
        dictionary, examples = self._dictionary(senses, threshold), self._examples(senses)
        with self._progress.bar("training", None):
            if self._is_paper:
                self._train_perceptrons(examples)
            else:
                self._adapt(examples)
        draft.add_dictionary(dictionary)

    def _train_perceptrons(self, examples: list[Example]) -> None:
        settings, draft = self._settings, self._draft
        stop_words = default_stop_words() if settings.stop_words is None else settings.stop_words
        chooser = draft.part(verbs.PART, verbs.VerbChooser)
        perceptrons = train_perceptrons(
            examples, self._categories, stop_words, chooser, settings.seed, settings.threads
        )
        draft.forget_senses()
        draft.add({"perceptrons": perceptrons})
        draft.manifest.categories = list(self._categories)

    def _adapt(self, examples: list[Example]) -> None:
        """The draft's classifier goes on if it has the rules' categories; otherwise the bundled one is their start."""
        draft, keys = self._draft, self._categories.keys
        has_categories = tuple(category.key for category in draft.manifest.categories[: len(keys)]) == keys
        if not has_categories or draft.has("perceptrons"):
            if draft.path != BUNDLED:
                self._progress.say(f"{draft.path} has other categories or another method; senses start afresh")
            draft.forget_senses()
        rehearsed = rehearsed_spans(draft.part(rehearsal.PART, rehearsal.Rehearsal).sentences(), self._settings.seed)
        if self._has_lexicon:
            # The classifier learnt these categories from better labels than rules give, so links only nudge it.
            weighted = [example._replace(weight=min(_WEIGHT_OF_ALL_LINKS / len(examples), 1)) for example in examples]
            draft.add({adapter.PART: corrected(Model(draft), weighted, rehearsed)} if examples else {})
            return
        if draft.manifest.categories == list(default_categories()):
            inheritance = self._related() + _INHERITED_BY_ANY
            draft.add({adapter.PART: new_adapter(Model(draft), inheritance / inheritance.sum(axis=1, keepdims=True))})
            draft.manifest.categories = list(self._categories)
        # All that the rehearsed labels say here is that a company is no `city`.
        borrowed = [e._replace(categories=self._corpus.rules.related(e.categories[0])) for e in rehearsed]
        draft.add({adapter.PART: corrected(Model(draft), examples + borrowed, [], by_context=True)})

    def senses(self, mapper: Mapper) -> ScoredSenses:
        return self._graph.by_threshold() if mapper is Mapper.THRESHOLD else self._graph.by_propagation()

    def _dictionary(self, senses: ScoredSenses, threshold: float) -> SenseDictionary:
        """A dictionary holds only so many combinations of senses, and a large corpus can give more."""
        names, columns = () if self._is_paper else self._names, len(self._categories)
        for most in _SENSES_OF_A_WORD:
            with suppress(HatsumimiError):
                return SenseDictionary.build(chain(names, senses.entries(threshold)), columns)
            self._progress.say(f"the dictionary is too varied; keeping each word's {most} best from the patterns")
            senses = senses.best(most)
        return SenseDictionary.build(chain(names, senses.entries(threshold)), columns)

    @cached_property
    def _seeds(self) -> list[DictionaryEntry]:
        return [self._entry(*seed) for seed in self._corpus.catalogue.seeds() if self._is_usable(*seed)]

    @cached_property
    def _names(self) -> list[DictionaryEntry]:
        """The seeds, and what links call them: トヨタ for トヨタ自動車."""
        anchors = count_within_bounds(((e.name, e.categories[0]), 1) for e in self._link_examples())
        return self._seeds + [self._entry(*pair) for pair, n in anchors.items() if n >= _LEAST_LINKS_OF_AN_ANCHOR]

    @cached_property
    def _graph(self) -> WordGraph:
        seeds = SenseDictionary.build(self._seeds, len(self._categories))
        # With few seeds, one chance meeting of 山 and a country would make every mountain a country.
        more = [] if self._is_paper else [self._lexicon if self._has_lexicon else self._borrowed_dictionary()]
        return WordGraph(self._corpus.pairs, seeds, self._corpus.rules, self._categories, more)

    def _borrowed_dictionary(self) -> SenseDictionary:
        return self._lexicon._replace(senses=((self._lexicon.senses > 0) @ self._related()).astype(np.uint8))

    def _related(self) -> Array:
        """(default category, category of the rules)."""
        rules, keys = self._corpus.rules, self._categories.keys
        return np.array([np.isin(keys, rules.related(key)) for key in default_categories().keys])

    def _entry(self, name: str, category: str) -> DictionaryEntry:
        return name, self._categories.index(category), SenseSource.WIKIPEDIA

    def _is_usable(self, name: str, category: str) -> bool:
        return not (self._is_paper and category == OTHER) and not (self._left_out and fold(name) in self._left_out)

    def _examples(self, senses: ScoredSenses) -> list[Example]:
        most, seed = self._settings.per_category, self._settings.seed
        linked = sample_evenly(self._link_examples(), most, most if self._is_paper else _USES_OF_A_NAME, seed)
        if self._has_lexicon:
            # Matches would only tell the classifier what its dictionary does.
            self._progress.say(f"{len(linked):,} examples from links")
            return linked
        matched = [] if self._is_paper else sample_evenly(self._matched_examples(senses), most, _USES_OF_A_NAME, seed)
        counts = Counter(example.categories[0] for example in linked + matched)
        if not counts.keys() - {OTHER}:
            cure = "--wikipedia dumps" if self._is_paper else "dumps or text"
            raise HatsumimiError(
                f"no example of any category; give more {cure}, or rules that `hatsumimi rules` suggests"
            )
        self._progress.say(f"{len(linked):,} examples from links, {len(matched):,} by dictionary match")
        thin = [key for key in self._categories.keys if key != OTHER and counts[key] < _FEW_EXAMPLES]
        if thin:
            listed = ", ".join(f"{key} {counts[key]}" for key in thin)
            self._progress.say(f"too few examples to learn well: {listed}; add input, or see `hatsumimi rules`")
        return linked + matched

    def _link_examples(self) -> Iterator[Example]:
        examples = link_examples(self._corpus.sentences(), self._corpus.catalogue)
        return (example for example in examples if self._is_usable(example.name, example.categories[0]))

    def _matched_examples(self, senses: ScoredSenses) -> Iterator[Example]:
        # With categories of a user's own and no dump, what the patterns are sure of is the only list of names.
        sure = ((*entry[:2], SenseSource.LIST) for entry in senses.best(1).entries(_SURE_PATTERN))
        dictionaries = [SenseDictionary.build(chain(self._names, sure), len(self._categories))]
        hypernyms = hypernym_table(self._corpus.rules, self._categories)
        for lines in self._corpus.passages():
            for _, _, batch in batches(lines):
                examples = match_examples(batch, self._categories, dictionaries, hypernyms)
                yield from (example for example in examples if self._is_usable(example.name, example.categories[0]))
