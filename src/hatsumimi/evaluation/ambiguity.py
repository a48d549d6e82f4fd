"""The protocol of Muramoto et al. 2011, section 5: ambiguous words kept out of training, and the threshold sweep."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from hatsumimi.errors import HatsumimiError
from hatsumimi.evaluation.plot import line_chart
from hatsumimi.evaluation.scores import accuracy
from hatsumimi.tagging.dictionary import SenseDictionary
from hatsumimi.tagging.examples import Example
from hatsumimi.tagging.model import Model
from hatsumimi.training.corpus import Corpus, count_within_bounds
from hatsumimi.training.draft import Draft
from hatsumimi.training.links import link_examples
from hatsumimi.training.pipeline import Training
from hatsumimi.training.progress import Progress
from hatsumimi.training.settings import Mapper, TrainingSettings

_THRESHOLDS = [step / 20 for step in range(20)]
_USES_OF_A_SENSE = 500


class SweepPoint(Struct):
    dictionary: str
    threshold: float
    macro: float
    without_other: float | None


def ambiguous_examples(corpus: Corpus, least_links: int, most_words: int, seed: int) -> list[Example]:
    """The links of some words, each of which links often to articles of two or more categories."""
    catalogue = corpus.catalogue
    links = count_within_bounds(
        ((sentence.text[link.start : link.end], catalogue.resolve(link.target)), 1)
        for sentence in corpus.sentences()
        for link in sentence.links
        if catalogue.category(link.target)
    )
    senses = defaultdict(set)
    for (word, title), count in links.items():
        if count >= least_links:
            senses[word].add(catalogue.category(title))
    words = sorted(word for word, categories in senses.items() if len(categories) > 1)
    if not words:
        raise HatsumimiError(
            f"no word links {least_links} times or more to articles of two categories; "
            "give a larger dump, a lower --min-links, or a gold file"
        )
    chosen = random.Random(seed).sample(words, min(most_words, len(words)))
    uses: dict[tuple[str, str | None], list[Example]] = {(word, key): [] for word in chosen for key in senses[word]}
    for example in link_examples(corpus.sentences(), catalogue):
        kept = uses.get((example.name, example.categories[0]))
        if kept is not None and len(kept) < _USES_OF_A_SENSE:
            kept.append(example)
    return [example for _, kept in sorted(uses.items()) for example in kept]


def sweep(
    corpus: Corpus, gold: Sequence[Example], settings: TrainingSettings, progress: Progress
) -> Iterator[SweepPoint]:
    """Train once without the gold words, then score with each mapper's dictionary at each threshold."""
    words = sorted({example.name for example in gold})
    draft = Draft()
    training = Training(draft, corpus, settings, progress, left_out=words)
    training.train()
    model = Model(draft)
    for mapper in Mapper:
        senses = training.senses(mapper).only(words)
        for threshold in _THRESHOLDS:
            model.dictionaries[-1] = SenseDictionary.build(senses.entries(threshold), len(corpus.categories))
            scores = accuracy(model, gold)
            yield SweepPoint(mapper.value, threshold, scores.macro, scores.without_other)


def sweep_chart(points: Sequence[SweepPoint]) -> str:
    """The paper's figure 1."""
    series = defaultdict(list)
    for point in points:
        series[point.dictionary].append((point.threshold, point.macro))
        if point.without_other is not None:
            series[f"{point.dictionary}, without other"].append((point.threshold, point.without_other))
    return line_chart(
        series,
        title="Accuracy by the dictionary's threshold",
        x_label="threshold (0: no patterns)",
        y_label="macro accuracy",
    )
