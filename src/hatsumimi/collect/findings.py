"""From the ledger to the names and terms that pass, each with its spelling, category and description."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from msgspec import Struct

from hatsumimi.categories import OTHER
from hatsumimi.collect import occurrences as o
from hatsumimi.collect.judge import Judge, Verdict
from hatsumimi.collect.ledger import Ledger
from hatsumimi.collect.tally import Tally, tally_of
from hatsumimi.collect.tokenizers import Cut, standing_of
from hatsumimi.discovery.description import Place, place_at
from hatsumimi.rules import default_rules
from hatsumimi.tagging.model import Model
from hatsumimi.text.keys import name_keys
from hatsumimi.text.native import Array

_MOST_PLACES = 4
_NEIGHBOURHOOD = 12
_SURE_OF_A_TERM, _SURE_OF_A_NAME = 0.8, 0.9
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


class Sifter:
    def __init__(self, model: Model, ledger: Ledger, cut: Cut, threshold: float, min_count: int) -> None:
        self._model, self._ledger, self._cut = model, ledger, cut
        self._threshold, self._min_count = threshold, min_count
        self._judge = Judge(model, ledger.noun_counts, threshold)

    def findings(self) -> Iterator[Finding]:
        """Every name that passes, and every term that passes and that the tokenizer cuts."""
        for part in self._ledger.parts():
            tally, witnesses = tally_of(part, len(self._model.categories))
            tally = tally.take(self._judge.may_pass(tally) & (tally.documents >= self._min_count))
            names = self._ledger.texts(witnesses["place"][tally.example], witnesses["length"][tally.example])
            verdict = self._judge(tally, names)
            rows = np.flatnonzero(verdict.score >= self._threshold)
            passed = Verdict(*(column[rows] for column in verdict))
            yield from self._findings(tally.take(rows), [names[row] for row in rows.tolist()], passed, witnesses)

    def _findings(self, tally: Tally, names: Sequence[str], verdict: Verdict, witnesses: Array) -> list[Finding]:
        findings, untyped, examples = [], [], []
        is_described = witnesses["marks"] & o.DESCRIBED > 0
        columns = [*verdict, tally.category, tally.having(o.MENTION), tally.having(o.DESCRIBED), tally.documents]
        columns += [tally.example, tally.first_witness, tally.first_witness + tally.witnesses]
        for name, *row in zip(names, *(column.tolist() for column in columns), strict=True):
            score, is_term, category, mentions, described, documents, example, first, stop = row
            is_cut = self._is_cut(name, witnesses[first:stop], is_term)
            if is_term and not is_cut:
                continue
            telling = witnesses[first:stop][is_described[first:stop]][:_MOST_PLACES].tolist() if described else []
            places = [place_at(*self._window(witness, o.REACH)) for witness in telling]
            kind: Literal["name", "term"] = "term" if is_term else "name"
            findings.append(
                Finding(name, self._model.categories.keys[category], score, documents, kind, is_cut, places)
            )
            if not mentions or (is_term and (2 * mentions < stop - first or self._is_proper(findings[-1].category))):
                untyped.append(findings[-1])
                examples.append(self._window(witnesses[example].item(), 2 * _NEIGHBOURHOOD))
        self._type(untyped, examples)
        return [finding for finding in findings if finding.score]

    def _is_cut(self, name: str, witnesses: Array, is_term: bool) -> bool:
        """By itself or, if the tokenizer only guesses it, in a sentence, where it may join its neighbour."""
        standing = standing_of(self._cut, name)
        if standing != "unknown" or is_term or name.isascii():
            return standing == "cut"
        for witness in witnesses[:_MOST_PLACES].tolist():
            text, start, end = self._window(witness, _NEIGHBOURHOOD)
            if all(surface != text[start:end] for surface, _ in self._cut(text.translate(_UNREADABLE))):
                return True
        return False

    def _type(self, findings: Sequence[Finding], examples: Sequence[tuple[str, int, int]]) -> None:
        """For strings that the tagger passed over. Most compounds are of no category, whatever words they hold."""
        mentions = self._model.classify_many([text for text, _, _ in examples], [span[1:] for span in examples])
        profiles = self._model.lexicon.dictionary.table.get(name_keys([finding.name for finding in findings]))
        for finding, mention, is_listed in zip(findings, mentions, profiles.tolist(), strict=True):
            is_sure = mention.score >= (_SURE_OF_A_NAME if self._is_proper(mention.category) else _SURE_OF_A_TERM)
            is_sure &= bool(is_listed) or default_rules().category(finding.name) == mention.category
            if finding.kind == "term" and self._model.categories[mention.category].group == "person":
                # MeCab cuts a given name into scraps, as it does a coinage.
                finding.score *= is_sure and len(finding.name) > 3
            finding.category = mention.category if is_sure or finding.kind == "name" else OTHER
            finding.kind = "name" if self._is_proper(finding.category) else "term"

    def _is_proper(self, category: str) -> bool:
        return self._model.categories[category].group not in ("term", "none")

    def _window(self, witness: tuple[int, ...], reach: int) -> tuple[str, int, int]:
        """Some of a witness's line, and its span there."""
        place, length, before, after = (witness[column] for column in _WINDOW_COLUMNS)
        before, after = min(before, reach), min(after, reach)
        return self._ledger.text(place - before, before + length + after), before, before + length


_WINDOW_COLUMNS = [list(o.OCCURRENCE.fields or ()).index(field) for field in ("place", "length", "before", "after")]
