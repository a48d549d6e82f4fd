"""The classifier's step of the recipe."""

from collections.abc import Iterator, Sequence

from hatsumimi.categories import default_categories
from hatsumimi.rules import default_rules
from hatsumimi.tagging.classifier import Classifier
from hatsumimi.tagging.dictionary import Dictionary
from hatsumimi.tagging.signatures import Signatures
from hatsumimi.tagging.words import Words
from hatsumimi.text.batching import batches
from hatsumimi.text.fold import fold
from hatsumimi.training.classifier import train_classifier
from hatsumimi.training.examples import Example, match_examples, sample_evenly
from hatsumimi.training.hypernym_table import hypernym_table
from recipe.inputs import Inputs
from recipe.inventions import patterned_names
from recipe.names import SURE_SOURCES, Entry, written_signatures
from recipe.sentences import Sentence

_WEIGHTS = {"written/senses": 4.0, "written": 1.5, "labelled/uses": 2.0, "labelled": 0.7, "": 0.15}
"""What a sentence's context is worth, by how its source's name begins. Human labels here give only a coarse type."""
WRITTEN_WEIGHTS = {weight for source, weight in _WEIGHTS.items() if source.startswith("written")}


def matched_examples(inputs: Inputs, dictionary: Dictionary, seed: int) -> list[Example]:
    categories = default_categories()
    hypernyms = hypernym_table(default_rules(), categories)
    found = (
        example
        for _, _, texts in batches(inputs.unmeasured_documents)
        for example in match_examples(texts, categories, [dictionary], hypernyms)
    )
    return sample_evenly(found, 12_000, 40, seed)


def sentence_examples(sentences: Sequence[Sentence]) -> Iterator[Example]:
    for sentence in sentences:
        weight = sentence.by_source(_WEIGHTS)
        yield from (Example(sentence.text, *label, weight=weight) for label in sentence.labels if label[2])


def listed_examples(entries: Sequence[Entry], seed: int) -> list[Example]:
    """Names with no context, which teach what each category's names look like."""
    listed = (
        Example(name, 0, len(name), (key,), True) for name, key, bits in entries if key and name and bits & SURE_SOURCES
    )
    patterned = patterned_names(entries, seed).items()
    invented = [Example(name, 0, len(name), (key,), True) for key, names in patterned for name in names]
    return sample_evenly(listed, 10_000, 1, seed) + invented


def without_measured(inputs: Inputs, examples: Sequence[Example]) -> list[Example]:
    """As in the paper, the words that the classifier is measured on are new to it."""
    return [e for e in examples if fold(e.name) not in inputs.evaluation_words and not inputs.is_measured(e.text)]


def signatures(words: Words) -> Signatures:
    categories = default_categories()
    return Signatures.build(
        ((word, categories.index(key), related) for word, key, related in written_signatures()), words
    )


def train(
    examples: Sequence[Example], dictionary: Dictionary, words: Words, signatures: Signatures, seed: int
) -> Classifier:
    return train_classifier(examples, default_categories(), default_rules(), [dictionary], words, seed, signatures)
