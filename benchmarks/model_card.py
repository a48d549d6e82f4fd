"""The model card's tables: `python benchmarks/model_card.py DATA`. It reuses the steps in the recipe's work folder."""

import argparse
import copy
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from hatsumimi.categories import default_categories
from hatsumimi.evaluation.scores import accuracy
from hatsumimi.papers.muramoto2011.verb_training import Phrase, questions
from hatsumimi.papers.muramoto2011.verbs import VerbChooser
from hatsumimi.serialise import json_lines
from hatsumimi.tagging.dictionary import WRITTEN_SOURCES, SenseDictionary
from hatsumimi.tagging.examples import Example
from hatsumimi.tagging.fast.combiner import NAME_EXPERT, WEIGHTS
from hatsumimi.tagging.fast.signatures import Signatures
from hatsumimi.tagging.model import Model
from hatsumimi.text.keys import name_keys
from hatsumimi.training.progress import Progress
from hatsumimi.training.recipe import classifier
from hatsumimi.training.recipe.build import Build
from hatsumimi.training.recipe.files import Files
from hatsumimi.training.recipe.schema import read_recipe
from hatsumimi.training.recipe.sentences import read_set
from hatsumimi.training.recipe.spans import train_spans
from hatsumimi.training.recipe.treebanks import knp_sentences, phrases_of
from hatsumimi.training.sentences import Sentence, sentence_examples

_RECIPE = Path(__file__).resolve().parent.parent / "recipe/recipe.toml"
_SCORE_BINS = (0, 0.4, 0.55, 0.7, 0.85, 0.95, 1.01)
_SHORT_TRAINING = 3


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row), "|")
    print(flush=True)


class Report:
    def __init__(self, data: Path, work: Path) -> None:
        self.model, self._data, self._recipe = Model(), data, read_recipe(_RECIPE, data)
        self._build = Build(self._recipe, work, Progress())
        self.ambiguous = [
            [
                Example(r["text"], r["start"], r["end"], (r["gold"],))
                for r in self._gold(f"ambiguous-{kind}.jsonl").rows()
            ]
            for kind in ("written", "real")
        ]

    def changed(self, **fields: object) -> Model:
        model = copy.copy(self.model)
        vars(model).update(fields)
        return model

    def macro(self, model: Model) -> list[float]:
        return [accuracy(model, gold).macro for gold in self.ambiguous]

    def categories(self) -> None:
        held_out = list(sentence_examples(self._build.sentences.result.held_out))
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
        test = list(read_set(replace(self._recipe.sentences[0], files=self._gold("stockmark-test.jsonl")), {}))
        tagged = [
            (m.score, any((start, end) == (m.start, m.end) and m.category in keys for start, end, keys in labels))
            for (_, labels), mentions in zip(test, self.model.tag_many([text for text, _ in test]), strict=True)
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
                for low, high in pairwise(_SCORE_BINS)
            ),
        )

    def classifier_levers(self) -> None:
        """Each row retrains the classifier without something."""
        examples, lexicon = self._build.examples.result, self._build.lexicon.result
        words, signatures = self.model.words, self._build.signatures.result
        written = {s.text for s in self._build.sentences.result.rehearsed}
        unsigned, shipped = Signatures.build([], words), self.model.lexicon.dictionary

        def without_sources(dictionary: SenseDictionary, bits: int) -> SenseDictionary:
            return dictionary._replace(senses=dictionary.senses & np.uint8(0xFF ^ bits))

        def row(label: str, kept: Callable[[Example], bool] = bool, bits: int = 0, **parts: Any) -> list[object]:
            parts = {"words": words, "signatures": signatures, **parts}
            reduced = lexicon.lexicon._replace(dictionary=without_sources(lexicon.lexicon.dictionary, bits))
            trained = classifier.train([*filter(kept, examples)], lexicon._replace(lexicon=reduced), seed=0, **parts)
            model = self.changed(
                classifier=trained, dictionaries=[without_sources(shipped, bits)], words=parts["words"]
            )
            return [label, *self.macro(model)]

        combiner = self.model.classifier.combiner
        nameless = self.model.classifier._replace(
            combiner=combiner._replace(weights=combiner.weights * (np.arange(WEIGHTS) != NAME_EXPERT))
        )
        blank = words._replace(vectors=np.zeros_like(words.vectors))
        rows = (
            ["The bundled model", *self.macro(self.model)],
            row("No signatures", signatures=unsigned),
            row("No signatures, no written senses", bits=WRITTEN_SOURCES, signatures=unsigned),
            row("No dictionary at all", bits=0xFF, signatures=unsigned),
            row("No word vectors, and so no signatures", words=blank, signatures=unsigned),
            row("No model-written sentences", lambda example: example.text not in written),
            ["No name expert (switched off, not retrained)", *self.macro(self.changed(classifier=nameless))],
        )
        table(["Classifier", "`ambiguous-written`", "`ambiguous-real`"], rows)

    def span_levers(self) -> None:
        """Rows that switch something off in the bundled model, then rows that train a span finder briefly."""
        build, model = self._build, self.model
        settings, others = (
            replace(self._recipe.spans, epochs=_SHORT_TRAINING),
            (build.entries, build.invented, build.noise),
        )

        def calibrated(**fields: float) -> Model:
            return self.changed(calibration=model.calibration._replace(**fields))

        def trained(kept: Callable[[Sentence], bool]) -> Model:
            sentences = build.sentences.result._replace(training=[*filter(kept, build.sentences.result.training)])
            inputs = (step.result for step in (build.lexicon, build.final_lexicon, *others))
            return self.changed(span_finder=train_spans(settings, sentences, model.words, *inputs, 0))

        def rows() -> Iterator[tuple[str, Model]]:
            posts = {
                each.scheme for each in self._recipe.sentences if each.format == "marked" and each.scheme.marks_all
            }
            yield "The bundled model", model
            yield "No least score for terms", calibrated(least_term_score=0.0)
            yield "Lists share no kind", calibrated(list_weight=0.0)
            yield (
                "MeCab's tokens left whole",
                self.changed(lexicon=model.lexicon._replace(cuts_tokens=np.zeros(0, bool))),
            )
            yield f"A span finder of {_SHORT_TRAINING} epochs", trained(bool)
            yield "That, without the written posts", trained(lambda sentence: sentence.scheme not in posts)
            yield "That, without the labelled chat too", trained(lambda sentence: not sentence.scheme.marks_all)

        table(["Model", "`tweets`", "Its terms", "`stockmark-test`"], ([label, *self._f1(m)] for label, m in rows()))

    def _f1(self, model: Model) -> list[object]:
        """By `score.py`: F1 on tweets, the precision of their terms, and F1 on Stockmark's sentences."""
        scores = []
        for gold in map(self._gold, ("tweets.jsonl", "stockmark-test.jsonl")):
            found = model.tag_many([row["text"] for row in gold.rows()])
            answers = json_lines(
                [{"id": row["id"], "mentions": ms} for row, ms in zip(gold.rows(), found, strict=True)]
            )
            command = [sys.executable, self._data.parent / "tools/score.py", "tag", gold.paths[0]]
            scores.append(json.loads(subprocess.check_output(command, input=answers)))
        return [scores[0]["f1"], scores[0]["term_precision"], scores[1]["f1"]]

    def verbs(self) -> None:
        """The table of docs/paper-2011.md."""
        weights, rows = self.model.folder.part("verbs", VerbChooser).weights, []
        for label, sentences in (
            ("Held-out tenth", [*map(phrases_of, knp_sentences(self._recipe.treebank).held_out)]),
            ("GSD dev", list(conllu_sentences(self._gold("gsd-dev.conllu").lines()))),
        ):
            found, answer, is_direct = questions(sentences)
            chosen = found.best(weights[found.features].sum(axis=1, dtype=np.float32))
            next_verb = found.verb[np.minimum(found.first[:-1] + 1, found.first[1:] - 1)]
            for nouns, kept in (("that depend on a verb", is_direct), ("in all", slice(None))):
                ours, plain = ((verbs == answer)[kept] for verbs in (chosen, next_verb))
                rows.append([label, f"{len(ours):,} {nouns}", ours.mean(), plain.mean()])
        table(["Set", "Nouns", "Chooser", "Next verb"], rows)

    def _gold(self, name: str) -> Files:
        return Files([self._data / f"gold/{name}.gz"])

    def _classified(self, gold: Sequence[Example]) -> Iterable[tuple[Example, Any]]:
        return zip(
            gold, self.model.classify_many([e.text for e in gold], [(e.start, e.end) for e in gold]), strict=True
        )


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


def main() -> None:
    sections = ["categories", "calibration", "classifier_levers", "span_levers", "verbs"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, default=Path("build/recipe"))
    parser.add_argument("--only", nargs="+", choices=sections, default=sections)
    arguments = parser.parse_args()
    report = Report(arguments.data, arguments.work)
    for section in arguments.only:
        getattr(report, section)()


if __name__ == "__main__":
    main()
