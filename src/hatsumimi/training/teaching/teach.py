"""`train --labels`: from a user's labels to the parts that change."""

import copy
import random
import zlib
from collections.abc import Iterator, Sequence
from importlib.util import find_spec

import numpy as np

from hatsumimi.categories import OTHER
from hatsumimi.tagging.dictionary import WRITTEN_SOURCES, SenseDictionary, SenseSource
from hatsumimi.tagging.examples import Example
from hatsumimi.tagging.fast import adapter
from hatsumimi.tagging.model import Model, TaughtNames
from hatsumimi.tagging.protocols import TYPES
from hatsumimi.text.keys import name_keys
from hatsumimi.training import rehearsal
from hatsumimi.training.calibration import calibrate
from hatsumimi.training.draft import Draft
from hatsumimi.training.progress import Progress
from hatsumimi.training.sentences import Sentence, sentence_examples
from hatsumimi.training.teaching.adapting import adapted_of, corrected, sharpness
from hatsumimi.training.teaching.added_categories import parents_of, with_added_categories
from hatsumimi.training.teaching.labels import Labels, added_keys

_WEIGHT_OF_A_LABEL = 3.0
_REHEARSED_SPANS = 8000
_HELD_OUT_ONE_IN, _FEWEST_HELD_OUT = 5, 20
_STIFFNESS_OF_SCORES = 10.0
_SHORTEST_SEARCHED = 3


class Teacher:
    def __init__(self, draft: Draft, seed: int, progress: Progress) -> None:
        self._draft, self._seed, self._progress = draft, seed, progress
        self._rehearsed = draft.part(rehearsal.PART, rehearsal.Rehearsal).sentences()

    def teach(self, labels: Labels) -> None:
        """Change the draft. Its scores are calibrated on a trial model, from which a fifth of the labels is kept."""
        draft = self._draft
        if keys := added_keys(labels, Model(draft).categories):
            self._add_categories(keys, labels.examples)
        teaches_spans = self._can_teach_spans(labels.sentences)
        taught, held_out = _split(labels)
        calibrated = self._calibrated(taught, held_out, teaches_spans)
        self._learn(draft, labels, teaches_spans)
        if calibrated:
            model = Model(draft)
            factor = adapted_of(calibrated).adapter.sharpness
            draft.add(
                {
                    adapter.PART: adapted_of(model).adapter._replace(sharpness=factor),
                    "calibration": calibrated.calibration,
                }
            )

    def _add_categories(self, keys: list[str], examples: list[Example]) -> None:
        rehearsed = list(sentence_examples(self._rehearsed))
        categories, layer = with_added_categories(Model(self._draft), keys, examples, rehearsed)
        self._draft.manifest.categories = list(categories)
        self._draft.add({adapter.PART: layer})
        for key in keys:
            names = {example.name for example in examples if key in example.categories}
            self._progress.say(f"added {key}, of the group {categories[key].group}, from {len(names):,} names")

    def _can_teach_spans(self, sentences: Sequence[Sentence]) -> bool:
        if all(sentence.scheme.unmarked == TYPES for sentence in sentences):
            return False
        if not (has_torch := find_spec("torch") is not None):
            self._progress.say("only senses and names are learnt; for spans too, install hatsumimi's [train] extra")
        return has_torch

    def _calibrated(self, taught: Labels, held_out: Labels, teaches_spans: bool) -> Model | None:
        if len(held_out.examples) < _FEWEST_HELD_OUT:
            return None
        trial = copy.copy(self._draft)
        self._learn(trial, taught, teaches_spans)
        model = Model(trial)
        trial.add({adapter.PART: adapted_of(model).adapter._replace(sharpness=sharpness(model, held_out.examples))})
        trial.add({"calibration": calibrate(Model(trial), held_out.sentences, _STIFFNESS_OF_SCORES)})
        self._progress.say(f"calibrated the scores on {len(held_out.examples):,} labels that were held out")
        return Model(trial)

    def _learn(self, draft: Draft, labels: Labels, teaches_spans: bool) -> None:
        model = Model(draft)
        examples = [*labels.examples, *_false_alarms(model, labels.sentences)]
        if examples:
            weighted = [example._replace(weight=_WEIGHT_OF_A_LABEL) for example in examples]
            rehearsed = rehearsed_spans(self._rehearsed, self._seed)
            draft.add({adapter.PART: corrected(model, weighted, rehearsed)})
        else:
            draft.add({adapter.PART: adapted_of(model).adapter})
        if teaches_spans:
            from hatsumimi.training.teaching.spans import taught_span_finder

            draft.add({"spans": taught_span_finder(model, labels.sentences, self._rehearsed, self._seed)})
        # Only now, or the classifier would have had nothing to learn from the names that it was told.
        draft.add_dictionary(_dictionary(model, labels))
        if names := [*model.taught_names, *_names_to_search(Model(draft), labels)]:
            draft.add({"taught_names": TaughtNames(np.unique(names))})


def rehearsed_spans(sentences: Sequence[Sentence], seed: int) -> list[Example]:
    spans = list(sentence_examples(sentences))
    return random.Random(seed).sample(spans, min(len(spans), _REHEARSED_SPANS))


def _split(labels: Labels) -> tuple[Labels, Labels]:
    """By text, so that no text is on both sides."""
    taught, held_out = Labels([], [], labels.rejected), Labels([], [], [])

    def side(text: str) -> Labels:
        return taught if zlib.crc32(text.encode(errors="replace")) % _HELD_OUT_ONE_IN else held_out

    for span in labels.spans:
        side(span.text).spans.append(span)
    for sentence in labels.sentences:
        side(sentence.text).sentences.append(sentence)
    return taught, held_out


def _dictionary(model: Model, labels: Labels) -> SenseDictionary:
    """The labelled names. A word with written senses keeps its balance among them, unless the model errs on it."""
    examples, layer = labels.examples, adapted_of(model).adapter
    said = model.classify_many([e.text for e in examples], [(e.start, e.end) for e in examples])
    senses = model.lexicon.dictionary.look_up(name_keys([example.name for example in examples]))
    listed = [(name, OTHER) for name in labels.rejected]
    for example, mention, sources in zip(examples, said, np.bitwise_or.reduce(senses, axis=1), strict=True):
        for key in example.categories:
            parents = parents_of(layer, model.categories, key)
            if parents:
                listed.append((example.name, key))
            if not (sources & WRITTEN_SOURCES and mention.category in (*example.categories, *parents)):
                listed.append((example.name, parents[0] if parents else key))
    entries = ((name, model.categories.index(key), SenseSource.TAUGHT.value) for name, key in listed)
    return SenseDictionary.build(entries, len(model.categories))


def _false_alarms(model: Model, sentences: Sequence[Sentence]) -> Iterator[Example]:
    """What the model tags where nothing is marked, though such a mention would have been."""
    for (text, labels, scheme), mentions in zip(sentences, model.tag_many([s.text for s in sentences]), strict=True):
        for mention in mentions:
            is_clear = all(end <= mention.start or mention.end <= start for start, end, _ in labels)
            if is_clear and model.categories[mention.category].group not in scheme.unmarked:
                yield Example(text, mention.start, mention.end, (OTHER,)).cropped()


def _names_to_search(model: Model, labels: Labels) -> list[str]:
    """Names that no one would write by chance, and those that the span finder misses where they are labelled."""
    examples = [example for example in labels.examples if OTHER not in example.categories]
    ordinary, tagged = model.is_ordinary([e.name for e in examples]), model.tag_many([e.text for e in examples])
    return [
        example.name
        for example, is_ordinary, mentions in zip(examples, ordinary, tagged, strict=True)
        if (len(example.name) >= _SHORTEST_SEARCHED and not is_ordinary)
        or (len(example.name) > 1 and all((m.start, m.end) != (example.start, example.end) for m in mentions))
    ]
