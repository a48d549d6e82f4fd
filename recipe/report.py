"""The model card's tables: `python -m recipe.report DATA`, after the recipe has filled its work folder."""

import argparse
import copy
import os
import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from hatsumimi.categories import default_categories
from hatsumimi.evaluation.gold import TaggedText
from hatsumimi.evaluation.scores import accuracy, tagging
from hatsumimi.tagging.dictionary import WRITTEN_SOURCES, Dictionary
from hatsumimi.tagging.model import Model
from hatsumimi.tagging.signatures import Signatures
from hatsumimi.text.keys import name_keys
from hatsumimi.training.examples import Example
from recipe import classifier, spans
from recipe.inputs import Inputs
from recipe.sentences import stockmark
from recipe.span_data import Encoder

_BANDS = (0, 0.4, 0.55, 0.7, 0.85, 0.95, 1.01)
_SHORT_TRAINING = 4


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row), "|")
    print(flush=True)


class Report:
    def __init__(self, inputs: Inputs, work: Path) -> None:
        self.model, self._inputs, self._work = Model(), inputs, work
        self.ambiguous = [
            [Example(r["text"], r["start"], r["end"], (r["gold"],)) for r in inputs.rows(f"gold/ambiguous-{kind}")]
            for kind in ("written", "real")
        ]

    def step(self, name: str) -> Any:
        return pickle.loads((self._work / f"{name}.pickle").read_bytes())

    def changed(self, **fields: object) -> Model:
        model = copy.copy(self.model)
        vars(model).update(fields)
        return model

    def macro(self, model: Model) -> list[float]:
        return [accuracy(model, gold).macro for gold in self.ambiguous]

    def categories(self) -> None:
        held_out = list(classifier.sentence_examples([s for s in self.step("sentences") if s.is_held_out]))
        sets = [example for example in held_out if len(example.categories) == 1], self.ambiguous[0] + self.ambiguous[1]
        pairs = [Counter((e.categories[0], m.category) for e, m in self._classified(gold)) for gold in sets]

        def cell(counts: Counter[tuple[str, str]], key: str) -> str:
            total = sum(n for (gold, _), n in counts.items() if gold == key)
            return f"{counts[key, key] / total:.2f} ({total})" if total else ""

        keys = default_categories().keys
        table(["Category", "Held out", "Ambiguous"], ([f"`{key}`", *(cell(c, key) for c in pairs)] for key in keys))
        print([(*pair, n) for pair, n in pairs[1].most_common() if pair[0] != pair[1]][:10])
        for gold in self.ambiguous:
            senses = self.model.lexicon.dictionary.look_up(name_keys([example.name for example in gold]))
            has = {
                (e.name, e.categories): row[keys.index(e.categories[0])] > 0
                for e, row in zip(gold, senses, strict=True)
            }
            print(f"senses in the dictionary: {np.mean(list(has.values())):.3f}")

    def calibration(self) -> None:
        test = list(stockmark(self._inputs, "test"))
        tagged = [
            (m.score, any((start, end) == (m.start, m.end) and m.category in keys for start, end, keys in s.labels))
            for s, mentions in zip(test, self.model.tag_many([s.text for s in test]), strict=True)
            for m in mentions
            if self.model.categories[m.category].group != "term"
        ]
        classified = [[(m.score, m.category in e.categories) for e, m in self._classified(g)] for g in self.ambiguous]

        def cell(scored: list[tuple[float, bool]], low: float, high: float) -> str:
            right = [is_right for score, is_right in scored if low <= score < high]
            return f"{np.mean(right):.2f} ({len(right)})"

        table(
            ["Score", "`tag`, `stockmark-test`", "`classify`, written", "`classify`, real"],
            (
                [f"{low:.2f}–{min(high, 1):.2f}", *(cell(scored, low, high) for scored in (tagged, *classified))]
                for low, high in pairwise(_BANDS)
            ),
        )

    def classifier_levers(self) -> None:
        """Each row retrains the classifier without something."""
        examples, lexicon = self.step("examples"), self.step("lexicon").lexicon.dictionary
        words, signatures = self.model.words, classifier.signatures(self.model.words)
        unsigned, shipped = Signatures.build([], words), self.model.lexicon.dictionary

        def without_sources(dictionary: Dictionary, bits: int) -> Dictionary:
            return dictionary._replace(senses=dictionary.senses & np.uint8(0xFF ^ bits))

        def row(label: str, kept: Callable[[Example], bool] = bool, bits: int = 0, **parts: Any) -> list[object]:
            parts = {"words": words, "signatures": signatures, **parts}
            trained = classifier.train([*filter(kept, examples)], without_sources(lexicon, bits), seed=0, **parts)
            model = self.changed(
                classifier=trained, dictionaries=[without_sources(shipped, bits)], words=parts["words"]
            )
            return [label, *self.macro(model)]

        judge = self.model.classifier.judge
        nameless = self.model.classifier._replace(
            judge=judge._replace(weights=judge.weights * np.float32([1, 0, 1, 1, 1]))
        )
        blank = words._replace(vectors=np.zeros_like(words.vectors))
        rows = (
            ["The bundled model", *self.macro(self.model)],
            row("No signatures", signatures=unsigned),
            row("No signatures, no written senses", bits=WRITTEN_SOURCES, signatures=unsigned),
            row("No dictionary at all", bits=0xFF, signatures=unsigned),
            row("No word vectors, and so no signatures", words=blank, signatures=unsigned),
            row("No model-written sentences", lambda example: example.weight not in classifier.WRITTEN_WEIGHTS),
            ["No name expert (switched off, not retrained)", *self.macro(self.changed(classifier=nameless))],
        )
        table(["Classifier", "`ambiguous-written`", "`ambiguous-real`"], rows)

    def span_levers(self) -> None:
        """Each row trains a span finder briefly."""
        gold = [
            TaggedText(row["text"], {(start, end): kind for start, end, kind in row["gold"]})
            for row in self._inputs.rows("gold/stockmark-test")
        ]
        described, final, entries = self.step("lexicon"), self.step("final-lexicon"), self.step("entries")
        everything = [sentence for sentence in self.step("sentences") if not sentence.is_held_out]
        human = [sentence for sentence in everything if sentence.source in ("stockmark", "wac", "gsd")]

        def row(label: str, sentences: list[Any], sight: float) -> list[object]:
            encoder = Encoder(self.model.words, described)
            network = spans.train_spans(encoder, described.traits * sight, sentences, entries, 0, _SHORT_TRAINING)
            return [label, tagging(self.changed(_network=network.export(final.traits * sight)), gold).f1]

        rows = (
            row("All sentences", everything, 1),
            row("Human-labelled only", human, 1),
            row("Those, no lexicon", human, 0),
        )
        table([f"Span finder, {_SHORT_TRAINING} epochs", "F1"], rows)

    def _classified(self, gold: Sequence[Example]) -> Iterable[tuple[Example, Any]]:
        return zip(
            gold, self.model.classify_many([e.text for e in gold], [(e.start, e.end) for e in gold]), strict=True
        )


def main() -> None:
    sections = ["categories", "calibration", "classifier_levers", "span_levers"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, default=Path("build/recipe"))
    parser.add_argument("--only", nargs="+", choices=sections, default=sections)
    arguments = parser.parse_args()
    report = Report(Inputs(arguments.data), arguments.work)
    for section in arguments.only:
        getattr(report, section)()


if __name__ == "__main__":
    main()
