"""The steps from a recipe to a model. Each names all that it reads, and runs again only if some of that has changed."""

from pathlib import Path
from typing import Any

from hatsumimi.papers.muramoto2011 import verbs
from hatsumimi.papers.muramoto2011.verb_training import fit_verb_chooser, questions
from hatsumimi.tagging.fast.classifier import Classifier
from hatsumimi.tagging.fast.span_finder import SpanNetwork
from hatsumimi.tagging.model import Model
from hatsumimi.tagging.words import Words
from hatsumimi.training import rehearsal
from hatsumimi.training.calibration import UNFITTED, calibrate
from hatsumimi.training.draft import Draft, Parts
from hatsumimi.training.progress import Progress
from hatsumimi.training.recipe import classifier, wikipedia
from hatsumimi.training.recipe.detector import detector_parts
from hatsumimi.training.recipe.entries import LexiconEntry, all_entries, labelled_entries
from hatsumimi.training.recipe.files import Files
from hatsumimi.training.recipe.inventions import Noise, patterned_names
from hatsumimi.training.recipe.lexicon import DescribedLexicon, build_lexicon
from hatsumimi.training.recipe.ordinary import ordinary_table
from hatsumimi.training.recipe.schema import DetectorData, Recipe
from hatsumimi.training.recipe.sentences import SplitSentences, all_sentences
from hatsumimi.training.recipe.spans import train_spans
from hatsumimi.training.recipe.steps import Steps
from hatsumimi.training.recipe.texts import MeasuredText, documents_by_id, unmeasured_texts
from hatsumimi.training.recipe.treebanks import knp_sentences, phrases_of
from hatsumimi.training.recipe.vectors import build_words

_STIFFNESS = 1.0


class Build:
    """Nothing runs until a step's `result` is asked for."""

    def __init__(self, recipe: Recipe, work: Path, progress: Progress) -> None:
        step, seed = Steps(work, progress), recipe.seed
        left_out = step("left-out", MeasuredText.of, recipe.measured)
        documents = step("documents", documents_by_id, recipe.texts)
        texts = step("texts", unmeasured_texts, documents, left_out, seed)
        self.sentences = sentences = step("sentences", all_sentences, recipe.sentences, documents, left_out)
        self.words = words = step("words", build_words, recipe.vectors, recipe.ipadic)

        harvest = step("wikipedia", wikipedia.harvest, recipe.wikipedia, seed)
        entries = step("entries", all_entries, recipe.written, recipe.lists, harvest)
        patterns = step("patterns", wikipedia.pattern_entries, texts, entries)
        self.lexicon = lexicon = step("lexicon", build_lexicon, entries, patterns)
        # The networks must not find their own examples' labels in the lexicon, so those join it only afterwards.
        self.final_lexicon = final = step("final-lexicon", _final_lexicon, entries, patterns, sentences)
        invented = step("invented", patterned_names, recipe.name_patterns, entries, seed)

        matched = step("matched", classifier.matched_examples, texts, lexicon, seed)
        plain = step("plain", classifier.plain_examples, sentences, lexicon, seed)
        examples = step(
            "examples", classifier.all_examples, sentences, harvest, matched, entries, invented, plain, left_out, seed
        )
        signatures = step("signatures", classifier.build_signatures, recipe.written.signatures, words)
        senses = step("classifier", classifier.train, examples, lexicon, words, signatures, seed)
        noise = step("noise", Noise, entries, recipe.ipadic, seed)
        spans = step(
            "spans", train_spans, recipe.spans, sentences, words, lexicon, final, entries, invented, noise, seed
        )
        self.entries, self.invented, self.noise = entries, invented, noise
        self.examples, self.signatures = examples, signatures

        tagger = step("tagger", _tagger_parts, words, final, senses, spans, sentences, recipe.least_term_score)
        ordinary = step("ordinary", _ordinary_part, tagger, texts, recipe.ipadic)
        detectors = step("detectors", _detector_parts, tagger, ordinary, recipe.detector, seed)
        self._parts = tagger, ordinary, detectors, step("verbs", _verb_part, recipe.treebank)

    def parts(self) -> dict[str, Any]:
        return {name: part for step in self._parts for name, part in step.result.items()}


def _final_lexicon(
    entries: list[LexiconEntry], patterns: list[LexiconEntry], sentences: SplitSentences
) -> DescribedLexicon:
    return build_lexicon(entries, patterns, labelled_entries(sentences.for_lexicon))


def _tagger_parts(
    words: Words,
    described: DescribedLexicon,
    senses: Classifier,
    spans: SpanNetwork,
    sentences: SplitSentences,
    least_term_score: float,
) -> Parts:
    parts: Parts = {"words": words, "lexicon": described.lexicon, "classifier": senses, "spans": spans}
    calibration = calibrate(_model(parts, {"calibration": UNFITTED}), sentences.held_out, _STIFFNESS)
    calibration = calibration._replace(least_term_score=least_term_score)
    return {**parts, "calibration": calibration, rehearsal.PART: rehearsal.Rehearsal.build(sentences.rehearsed)}


def _ordinary_part(tagger: Parts, texts: list[str], ipadic: Files) -> Parts:
    return {"ordinary": ordinary_table(_model(tagger), texts, ipadic)}


def _detector_parts(tagger: Parts, ordinary: Parts, data: DetectorData, seed: int) -> Parts:
    return detector_parts(data, _model(tagger, ordinary), seed)


def _verb_part(treebank: Files) -> Parts:
    return {verbs.PART: fit_verb_chooser(questions([*map(phrases_of, knp_sentences(treebank).training)]))}


def _model(*parts: Parts) -> Model:
    draft = Draft()
    for each in parts:
        draft.add(each)
    return Model(draft)
