"""From the ledger to the names and terms that pass, each with its spelling, category and description."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from hatsumimi.categories import OTHER
from hatsumimi.collect import occurrences as o
from hatsumimi.collect.judge import TermJudge, holds_names
from hatsumimi.collect.ledger import Ledger
from hatsumimi.collect.tally import StringTally, tally_of
from hatsumimi.collect.tokenizers import Cut, standing_of
from hatsumimi.discovery.description import Place, place_at
from hatsumimi.rules import default_rules
from hatsumimi.tagging.model import Model
from hatsumimi.text.keys import name_keys
from hatsumimi.text.native import Array

_MOST_PLACES = 4
_NEIGHBOURHOOD = 24
_SURE_OF_A_TERM, _SURE_OF_A_NAME = 0.8, 0.9
_LONGEST_GIVEN_NAME = 3
_UNREADABLE = dict.fromkeys([0, *range(0xD800, 0xE000)], " ")


class Finding(Struct, gc=False):
    name: str
    category: str
    score: float
    documents: int
    kind: Literal["name", "term"]
    is_cut: bool
    places: list[Place]
    """Those of its uses that may say what it is, how it is read or what it is short for."""


class _Window(NamedTuple):
    """Some of a witness's line, and its span there."""

    text: str
    start: int
    end: int


class Sifter:
    def __init__(self, model: Model, ledger: Ledger, cut: Cut, threshold: float, min_count: int) -> None:
        self._model, self._ledger, self._cut = model, ledger, cut
        self._threshold, self._min_count = threshold, min_count
        self._judge = TermJudge(model, ledger.noun_counts, threshold)

    def findings(self) -> Iterator[Finding]:
        """Every name that passes, and every term that passes and that the tokenizer cuts."""
        for part in self._ledger.parts():
            tally, witnesses = tally_of(part, len(self._model.categories))
            tally = tally.take(self._judge.may_pass(tally) & (tally.documents >= self._min_count))
            names = self._ledger.texts(witnesses["place"][tally.example], witnesses["length"][tally.example])
            scores, are_terms = self._judge(tally, names)
            rows = np.flatnonzero(scores >= self._threshold)
            names = [names[row] for row in rows.tolist()]
            yield from self._findings(tally.take(rows), names, scores[rows], are_terms[rows], witnesses)

    def _findings(
        self, tally: StringTally, names: Sequence[str], scores: Array, are_terms: Array, witnesses: Array
    ) -> Iterator[Finding]:
        spans = np.column_stack([witnesses[field] for field in ("place", "length", "before", "after")])
        is_described, mentions = witnesses["marks"] & o.DESCRIBED > 0, tally.having(o.MENTION)
        is_proper = np.array([*map(self._is_proper, self._model.categories.keys)])[tally.category]
        is_typed = np.where(are_terms, (2 * mentions >= tally.witnesses) & ~is_proper, mentions > 0)
        columns = [scores, are_terms, np.where(mentions, tally.category, -1), is_typed, tally.having(o.DESCRIBED)]
        columns += [tally.documents, tally.example, tally.first_witness, tally.first_witness + tally.witnesses]
        untyped, examples = [], []
        for name, *row in zip(names, *(column.tolist() for column in columns), strict=True):
            score, is_term, category, has_category, described, documents, example, first, stop = row
            is_cut = self._is_cut(name, spans[first:stop], is_term)
            if is_term and not is_cut:
                continue
            telling = spans[first:stop][is_described[first:stop]][:_MOST_PLACES].tolist() if described else []
            places = [place_at(*self._window(span, o.REACH)) for span in telling]
            key = self._model.categories.keys[category] if category >= 0 else OTHER
            finding = Finding(name, key, score, documents, "term" if is_term else "name", is_cut, places)
            if has_category:
                yield finding
            else:
                untyped.append(finding)
                examples.append(self._window(spans[example].tolist(), _NEIGHBOURHOOD))
        yield from self._typed(untyped, examples)

    def _is_cut(self, name: str, spans: Array, is_term: bool) -> bool:
        """By itself or, if the tokenizer only guesses it, in a sentence, where it may join its neighbour."""
        standing = standing_of(self._cut, name)
        if standing != "unknown" or is_term or name.isascii():
            return standing == "cut"
        windows = (self._window(span, _NEIGHBOURHOOD // 2) for span in spans[:_MOST_PLACES].tolist())
        return any(
            all(surface != text[start:end] for surface, _ in self._cut(text.translate(_UNREADABLE)))
            for text, start, end in windows
        )

    def _typed(self, findings: Sequence[Finding], examples: Sequence[_Window]) -> Iterator[Finding]:
        """For strings that the tagger passed over. Most compounds are of no category, whatever words they hold."""
        names = [finding.name for finding in findings]
        mentions = self._model.classify_many([one.text for one in examples], [one[1:] for one in examples])
        are_listed = self._model.lexicon.dictionary.table.get(name_keys(names)) > 0
        are_ordinary = self._model.is_ordinary(names)
        for finding, mention, is_listed, is_ordinary in zip(findings, mentions, are_listed, are_ordinary, strict=True):
            is_person = self._model.categories[mention.category].group == "person"
            if finding.kind == "term" and is_person and (len(finding.name) <= _LONGEST_GIVEN_NAME or not is_listed):
                continue  # a given name, which MeCab cuts into scraps as it does a coinage, or a name with its role
            # The classifier calls 掃除機 a product, but with an entry that said so `tag` would take it for a name.
            if self._is_proper(mention.category):
                is_agreed = mention.category == finding.category
                is_sure = (is_agreed or mention.score >= _SURE_OF_A_NAME) and not is_ordinary
            else:
                is_sure = mention.score >= _SURE_OF_A_TERM
            is_sure = is_sure and (is_listed or default_rules().category(finding.name) == mention.category)
            finding.category = mention.category if is_sure or finding.kind == "name" else OTHER
            finding.kind = "name" if self._is_proper(finding.category) else "term"
            yield finding

    def _is_proper(self, category: str) -> bool:
        return holds_names(self._model.categories[category])

    def _window(self, span: Sequence[int], reach: int) -> _Window:
        place, length, before, after = span
        before, after = min(before, reach), min(after, reach)
        return _Window(self._ledger.text(place - before, before + length + after), before, before + length)
