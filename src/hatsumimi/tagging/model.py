"""The model as users call it."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from hatsumimi.categories import OTHER, Categories, default_categories
from hatsumimi.errors import HatsumimiError
from hatsumimi.notebook import Mentions, MentionsByText
from hatsumimi.records import Explanation, Mention
from hatsumimi.tagging.comparison import compare
from hatsumimi.tagging.dictionary import SenseDictionary, SenseSource, look_up_all
from hatsumimi.tagging.explanation import clues, ranked_senses
from hatsumimi.tagging.fast import adapter
from hatsumimi.tagging.folder import BUNDLED, ModelFolder
from hatsumimi.tagging.implementations import load_implementation
from hatsumimi.tagging.lists import continues_list
from hatsumimi.tagging.name_search import NameSearch
from hatsumimi.tagging.protocols import (
    TERM,
    TYPES,
    Lexicon,
    Queries,
    SenseClassifier,
    SpanCandidates,
    SpanFinder,
    Tokens,
)
from hatsumimi.tagging.selection import select, unhide
from hatsumimi.tagging.verdict import ANY_TYPE, Calibration, decide, pool, weigh
from hatsumimi.tagging.words import Words
from hatsumimi.text.arrays import Bools1d, Doubles1d, Doubles2d, Floats2d, Ints1d, Strings1d
from hatsumimi.text.batching import batches
from hatsumimi.text.keys import name_keys
from hatsumimi.text.morphemes import Morphemes, analyse
from hatsumimi.text.native import Array
from hatsumimi.text.places import first_place
from hatsumimi.text.spans import TokenSpans, given_offsets, locate
from hatsumimi.text.table import Table

_CONTEXT_CHARS = 300
_NO_SPANS = TokenSpans(*np.empty((5, 0), np.int32))


class Analysis(NamedTuple):
    """All that the model makes of a batch, as arrays."""

    morphemes: Morphemes
    candidates: SpanCandidates
    spans: TokenSpans
    """The best candidates, with no overlap. The arrays below have a row for each."""
    types: Floats2d
    """(span, type): the span finder's belief."""
    probabilities: Floats2d
    """(span, category): the classifier's own belief."""
    belief: Floats2d
    """(span, category): that, weighed with the span finder's and the rest of the text."""
    category: Ints1d
    score: Doubles1d
    cues: Doubles2d
    """(span, cue): what the score rests on; see `verdict`."""
    is_mention: Bools1d
    """Whether `tag` reports the span."""


class TaughtNames(NamedTuple):
    names: Strings1d
    """They are searched for, as a knowledge base's are."""


class Model:
    """Finds and types names. Safe to share between threads."""

    def __init__(self, folder: Path | ModelFolder = BUNDLED) -> None:
        self.folder = folder if isinstance(folder, ModelFolder) else ModelFolder(folder)
        self.categories = Categories(self.folder.manifest.categories)
        self.words = self.folder.part("words", Words)
        self.lexicon: Lexicon = load_implementation(self.folder, "lexicon")
        self.span_finder: SpanFinder = load_implementation(self.folder, "span_finder")
        self.classifier: SenseClassifier = load_implementation(self.folder, "classifier")
        self.calibration = self.folder.part("calibration", Calibration)
        # The lexicon's senses are of the default categories, and the 2011 paper has only what its patterns find.
        has_defaults = self.categories.keys[: len(default_categories())] == default_categories().keys
        uses_lexicon = has_defaults and self.folder.manifest.implementations.classifier != "perceptrons"
        if self.folder.has(adapter.PART):
            layer = self.folder.part(adapter.PART, adapter.Adapter)
            self.classifier = adapter.AdaptedClassifier(self.classifier, layer, self.lexicon.dictionary)
        self.taught_names: list[str] = (
            self.folder.part("taught_names", TaughtNames).names.tolist() if self.folder.has("taught_names") else []
        )
        self._known_names = NameSearch.build(self.taught_names) if self.taught_names else None

        trained = [self.folder.part(name, SenseDictionary) for name in self.folder.dictionaries()]
        own = [self.lexicon.dictionary, *trained] if uses_lexicon else trained
        self._own_dictionaries = [dictionary.widened(len(self.categories)) for dictionary in own]
        self.dictionaries = self._own_dictionaries or [SenseDictionary.build([], len(self.categories))]
        widths = {self.classifier.width, *(dictionary.senses.shape[1] for dictionary in self.dictionaries)}
        if widths != {len(self.categories)} or OTHER not in self.categories:
            raise HatsumimiError(
                f"{self.folder.path}: the categories in model.json are not those of the weights; train it again"
            )
        # A folder of format 1 promised that its own classifier alone answers `classify`.
        is_released_classifier = self.folder.manifest.format_version == 1 and self.folder.has("classifier")
        self._agrees_with_tag = uses_lexicon and not is_released_classifier
        self._other = self.categories.index(OTHER)
        groups = [category.group if category.key != OTHER else "term" for category in self.categories]
        self._type_of_category = np.array([TYPES.index(g) if has_defaults and g in TYPES else ANY_TYPE for g in groups])

    def with_names(self, names: Mapping[str, Sequence[str]]) -> Self:
        """A model that also knows these names and their categories, in place of any given before."""
        entries = [
            (name, self.categories.index(category), SenseSource.KNOWLEDGE_BASE.value)
            for name, categories in names.items()
            for category in ([categories] if isinstance(categories, str) else categories)
        ]
        model = copy.copy(self)
        model.dictionaries = [*self._own_dictionaries, SenseDictionary.build(entries, len(self.categories))]
        searched = [*self.taught_names, *(name for name, _, _ in entries)]
        model._known_names = NameSearch.build(searched) if searched else None
        return model

    def with_stored_names(self, names: Mapping[str, Sequence[str]]) -> Self:
        """`with_names` for a knowledge base, which may hold categories of another model; those are passed over."""
        return self.with_names({name: [key for key in keys if key in self.categories] for name, keys in names.items()})

    def tag(self, text: str) -> list[Mention]:
        """Every name and every term of a category, in order, with no overlap."""
        return Mentions(self.tag_many([text])[0], text)

    def tag_many(self, texts: Iterable[object]) -> list[list[Mention]]:
        """`tag` for each text, and much faster. A missing value, such as None or NaN, has no names."""
        strings = strings_of(texts)
        found = MentionsByText([[] for _ in strings], strings)
        for rows, offset, batch in batches(strings):
            reading = self.read(batch)
            kept = np.flatnonzero(reading.is_mention)
            spans, category, score = reading.spans.take(kept), reading.category[kept], reading.score[kept]
            self._add_mentions(found, rows, offset, batch, reading.morphemes, spans, category, score)
        return found

    def classify(self, text: str, name: str, *, among: Iterable[str] | None = None) -> Mention:
        """The category of a name's first use in a text."""
        try:
            first = first_place(text, name)
        except ValueError as error:
            raise HatsumimiError(str(error)) from None
        # A whole word comes before a piece of one, and the spelling as given before any other.
        uses = [use for use in self.uses([text], name)[0] if use.name == name or name not in text]
        span = (uses[0].start, uses[0].end) if uses else first
        return self.classify_many([text], [span], among=among)[0]

    def classify_many(
        self, texts: Sequence[str], spans: Sequence[tuple[int, int]], *, among: Iterable[str] | None = None
    ) -> list[Mention]:
        """The category of one (start, end) span in each text."""
        texts, spans = strings_of(texts), list(spans)
        allowed, keys = self._allowed(among), self.categories.keys
        windows = [_window(text, *span) for text, span in zip(texts, spans, strict=True)]
        mentions = []
        for rows, _, batch in batches([window for window, _, _ in windows]):
            start, end = np.array([windows[row][1:] for row in rows]).T
            *_, belief = self._judge(
                batch, partial(locate, text=np.arange(len(rows)), given_start=start, given_end=end)
            )
            category, score = _likeliest(belief * allowed)
            for row, position, probability in zip(rows, category.tolist(), score.tolist(), strict=True):
                start, end = spans[row]
                mentions.append(Mention(start, end, texts[row][start:end], keys[position], probability))
        return mentions

    def explain(self, text: str, start: int, end: int, *, among: Iterable[str] | None = None) -> Explanation:
        """`classify` with the other likely senses, their sources, and the words that decided."""
        among = None if among is None else list(among)
        window, low, high = _window(text, start, end)
        morphemes, span, beliefs = self._judge([window], lambda tokens: locate(tokens, *np.array([[0], [low], [high]])))
        belief = beliefs[0] * self._allowed(among)
        sources = look_up_all(self.dictionaries, span.keys(morphemes))[0]
        return Explanation(
            self.classify_many([text], [(start, end)], among=among)[0],
            ranked_senses(self.categories, belief / belief.sum(), sources),
            clues(morphemes, span, belief, self.probabilities),
        )

    def uses(self, texts: Sequence[str], name: str) -> list[list[Mention]]:
        """Each use of one name in each text, in any spelling, with its category, which may be `other`."""
        texts, search = strings_of(texts), NameSearch.build([name])
        found: list[list[Mention]] = [[] for _ in texts]
        for rows, offset, batch in batches(texts):
            if hits := search.texts_with_any(batch):
                morphemes, spans, belief = self._judge(batch := [batch[hit] for hit in hits], search.spans)
                category, score = _likeliest(belief)
                self._add_mentions(found, [rows[hit] for hit in hits], offset, batch, morphemes, spans, category, score)
        return found

    def is_ordinary(self, names: Sequence[str]) -> Bools1d:
        """Whether each string is also a common word or phrase."""
        return np.asarray(self._ordinary.get(name_keys(names)) > 0)

    def read(self, texts: Sequence[str]) -> Analysis:
        """The arrays behind `tag_many`, for one batch of `text.batching.batches`."""
        tokens = self.lexicon.recut(Tokens.of(analyse(texts), self.words))
        candidates = self.span_finder.candidates(tokens, self.lexicon)
        given = self._known_names.spans(tokens.morphemes) if self._known_names else _NO_SPANS
        reading = self._choose(tokens, candidates, given)
        if len(given.text) and (fewer := unhide(candidates, given, reading.spans, reading.is_mention)):
            return self._choose(tokens, fewer, given)._replace(candidates=candidates)
        return reading

    def _choose(self, tokens: Tokens, candidates: SpanCandidates, given: TokenSpans) -> Analysis:
        spans, types, leader = select(tokens.morphemes, tokens.word_ids, candidates, given)
        queries = self.queries(tokens.morphemes, spans)
        probabilities = self.classifier.probabilities(tokens, queries)
        weighed = weigh(self.calibration, probabilities, queries.senses, types, self._type_of_category)
        in_list = continues_list(tokens.morphemes, spans)
        belief = pool(self.calibration, weighed, leader, in_list)
        verdict = decide(self.calibration, belief, queries.senses, types, in_list, self._type_of_category, self._other)
        return Analysis(tokens.morphemes, candidates, spans, types, probabilities, belief, *verdict)

    def queries(self, morphemes: Morphemes, spans: TokenSpans) -> Queries:
        keys = spans.keys(morphemes)
        return Queries(spans, keys, look_up_all(self.dictionaries, keys))

    def probabilities(self, morphemes: Morphemes, spans: TokenSpans) -> Floats2d:
        """(span, category): the classifier's belief."""
        return self.classifier.probabilities(Tokens.of(morphemes, self.words), self.queries(morphemes, spans))

    def _judge(
        self, texts: Sequence[str], find: Callable[[Morphemes], TokenSpans]
    ) -> tuple[Morphemes, TokenSpans, Floats2d]:
        """The spans that a user asks about, and the belief in each category, in agreement with `tag`."""
        if self._agrees_with_tag:
            reading = self.read(texts)
            spans = find(morphemes := reading.morphemes)
            belief = self._agreeing(reading, spans)
        else:
            spans = find(morphemes := analyse(texts))
            belief = self.probabilities(morphemes, spans)
        # It holds only spaces, or part of a URL.
        belief[spans.start == spans.end, self._other] = 1e6
        return morphemes, spans, belief

    def _agreeing(self, reading: Analysis, spans: TokenSpans) -> Floats2d:
        found = compare(reading.morphemes, spans, reading.candidates, reading.spans, reading.is_mention)
        queries, is_new = self.queries(reading.morphemes, spans), found.chosen < 0
        belief = np.empty(queries.senses.shape, np.float32)
        belief[~is_new] = reading.belief[found.chosen[~is_new]]
        if is_new.any():
            own, senses = self.probabilities(reading.morphemes, spans.take(is_new)), queries.senses[is_new]
            # A span that is no candidate leans to no type.
            types = found.types[is_new] + np.float32(1e-6)
            belief[is_new] = weigh(self.calibration, own, senses, types, self._type_of_category)
        # Where `tag` sees no name or term, an ordinary word is just that. A name with no such sense was merely missed.
        is_term = self._type_of_category[belief.argmax(axis=1)] == TERM
        is_doubted = np.where(
            is_term, found.is_inflected, found.types[:, :TERM].sum(axis=1) < self.calibration.threshold
        )
        is_ordinary = (queries.senses[:, self._other] > 0) | is_term
        is_plain = found.is_untagged & is_ordinary & is_doubted
        belief[is_plain, self._other] += belief[is_plain].sum(axis=1)
        return belief

    @cached_property
    def _ordinary(self) -> Table:
        return self.folder.part("ordinary", Table)

    def _allowed(self, among: Iterable[str] | None) -> Array:
        if among is None:
            return np.ones(len(self.categories))
        positions = [self.categories.index(key) for key in ([among] if isinstance(among, str) else among)]
        if not positions:
            raise HatsumimiError("no category to choose among; name at least one")
        return np.isin(np.arange(len(self.categories)), positions).astype(np.float64)

    def _add_mentions(
        self,
        found: list[list[Mention]],
        rows: Sequence[int],
        offset: int,
        texts: Sequence[str],
        morphemes: Morphemes,
        spans: TokenSpans,
        category: Array,
        score: Array,
    ) -> None:
        keys = self.categories.keys
        columns = spans.text, *given_offsets(morphemes.origin, spans.start, spans.end), category, score
        for text, start, end, position, probability in zip(*[column.tolist() for column in columns], strict=True):
            mention = Mention(start + offset, end + offset, texts[text][start:end], keys[position], probability)
            found[rows[text]].append(mention)


def strings_of(texts: Iterable[object]) -> list[str]:
    if isinstance(texts, str):
        raise TypeError("tag_many takes several texts; use tag for one")
    if getattr(texts, "ndim", 1) > 1:
        raise TypeError("tag_many takes one column, not a table; give it as frame['text']")
    return [text if isinstance(text, str) else "" for text in texts]


def check_span(text: str, start: int, end: int) -> None:
    if not 0 <= start < end <= len(text):
        raise HatsumimiError(
            f"the span {start}-{end} is not in a text of {len(text)} characters; count code points from 0"
        )
    if end - start > _CONTEXT_CHARS:
        raise HatsumimiError(f"the span {start}-{end} is too long for a name; keep it to {_CONTEXT_CHARS} characters")


def _window(text: str, start: int, end: int) -> tuple[str, int, int]:
    """The part of a text that can bear on a span, and the span within it."""
    check_span(text, start, end)
    left = max(start - _CONTEXT_CHARS, 0)
    return text[left : end + _CONTEXT_CHARS], start - left, end - left


def _likeliest(weights: Array) -> tuple[Array, Array]:
    return weights.argmax(axis=1), (weights.max(axis=1) / weights.sum(axis=1, dtype=np.float64)).round(3)
