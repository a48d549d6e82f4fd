"""The classifier's step of the recipe."""

from collections.abc import Sequence

import numpy as np

from hatsumimi.categories import OTHER, default_categories
from hatsumimi.rules import default_rules
from hatsumimi.tagging.examples import Example
from hatsumimi.tagging.fast.classifier import Classifier
from hatsumimi.tagging.fast.signatures import Signatures
from hatsumimi.tagging.words import Words
from hatsumimi.text import pos
from hatsumimi.text.batching import batches
from hatsumimi.text.fold import fold
from hatsumimi.text.morphemes import analyse
from hatsumimi.text.spans import given_offsets
from hatsumimi.training.examples import match_examples, sample_evenly
from hatsumimi.training.hypernym_table import hypernym_table
from hatsumimi.training.networks.classifier import train_classifier
from hatsumimi.training.recipe.entries import SURE_SOURCES, Harvest, LexiconEntry, written_signatures
from hatsumimi.training.recipe.files import Files
from hatsumimi.training.recipe.lexicon import DescribedLexicon
from hatsumimi.training.recipe.sentences import SplitSentences
from hatsumimi.training.recipe.texts import MeasuredText
from hatsumimi.training.sentences import sentence_examples

_WEIGHT_OF_A_LINK, _WEIGHT_OF_A_PLAIN_WORD = 0.25, 0.5


def matched_examples(texts: Sequence[str], described: DescribedLexicon, seed: int) -> list[Example]:
    categories = default_categories()
    hypernyms = hypernym_table(default_rules(), categories)
    found = (
        example
        for _, _, batch in batches(texts)
        for example in match_examples(batch, categories, [described.lexicon.dictionary], hypernyms)
    )
    return sample_evenly(found, per_category=12_000, per_name=40, seed=seed)


def plain_examples(sentences: SplitSentences, described: DescribedLexicon, seed: int) -> list[Example]:
    """Where every name and term is marked, a listed noun that is not is `other`: コマンドライン, 手を出す."""
    whole, lexicon = [s for s in sentences.training if s.scheme.marks_all], described.lexicon
    morphemes = analyse([sentence.text for sentence in whole])
    first, stop, kind = lexicon.matches(morphemes).T
    is_noun = (morphemes.pos >= pos.FIRST_NOUN) & (morphemes.pos <= pos.LAST_SUFFIX) & (morphemes.pos != pos.NUMBER)
    kept = (kind >= lexicon.first_typed_kind) & is_noun[first] & is_noun[stop - 1]
    first, stop = first[kept], stop[kept]
    rows = np.searchsorted(morphemes.first_token, first, side="right") - 1
    starts, ends = given_offsets(morphemes.origin, morphemes.start[first], morphemes.end[stop - 1])
    found = (
        Example(whole[row].text, start, end, (OTHER,), weight=_WEIGHT_OF_A_PLAIN_WORD)
        for row, start, end in zip(rows.tolist(), starts.tolist(), ends.tolist(), strict=True)
        if all(high <= start or end <= low for low, high, _ in whole[row].labels)
    )
    return sample_evenly(found, per_category=30_000, per_name=12, seed=seed)


def all_examples(
    sentences: SplitSentences,
    harvest: Harvest,
    matched: list[Example],
    entries: Sequence[LexiconEntry],
    invented: dict[str, list[str]],
    plain: list[Example],
    left_out: MeasuredText,
    seed: int,
) -> list[Example]:
    """As in the paper, the words that the classifier is measured on are new to it."""
    linked = [example._replace(matched=True, weight=_WEIGHT_OF_A_LINK) for example in harvest.examples]
    listed = (_bare(name, key) for name, key, bits in entries if key and name and bits & SURE_SOURCES.value)
    bare = sample_evenly(listed, per_category=10_000, per_name=1, seed=seed)
    bare += [_bare(name, key) for key, names in invented.items() for name in names]
    found = [*sentence_examples(sentences.training), *plain, *linked, *matched, *bare]
    return [e for e in found if fold(e.name) not in left_out.words and not left_out.has_sentence(e.text)]


def build_signatures(files: Files, words: Words) -> Signatures:
    index = default_categories().index
    return Signatures.build(((word, index(key), related) for word, key, related in written_signatures(files)), words)


def train(
    examples: Sequence[Example], described: DescribedLexicon, words: Words, signatures: Signatures, seed: int
) -> Classifier:
    dictionaries = [described.lexicon.dictionary]
    return train_classifier(examples, default_categories(), default_rules(), dictionaries, words, seed, signatures)


def _bare(name: str, category: str) -> Example:
    """A name with no context, which teaches what the category's names look like."""
    return Example(name, 0, len(name), (category,), matched=True)
