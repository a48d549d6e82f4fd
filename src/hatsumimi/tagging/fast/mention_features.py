"""What the classifier sees of a span: its context without the name, and the name without its context."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.fast import context_features, name_features
from hatsumimi.tagging.fast.context_features import read_context
from hatsumimi.tagging.fast.expert_input import ExpertInput
from hatsumimi.tagging.fast.name_features import read_name
from hatsumimi.tagging.protocols import Tokens
from hatsumimi.text.arrays import Ints1d, Keys1d
from hatsumimi.text.characters import Characters, characters
from hatsumimi.text.morphemes import Morphemes
from hatsumimi.text.native import Array, kernel
from hatsumimi.text.spans import TokenSpans
from hatsumimi.text.table import Table, look_up


class MentionFeatures(NamedTuple):
    context: ExpertInput
    name: ExpertInput
    keys: Keys1d
    apposed: Ints1d
    """One more than the category of the hypernym h in h「name」 or nameというh; or 0."""

    @classmethod
    def joined(cls, batches: Iterable["MentionFeatures"]) -> "MentionFeatures":
        contexts, names, keys, apposed = zip(*batches, strict=True)
        context, name = (ExpertInput(*map(np.concatenate, zip(*each, strict=True))) for each in (contexts, names))
        return cls(context, name, np.concatenate(keys), np.concatenate(apposed))

    def take(self, rows: Array) -> "MentionFeatures":
        return MentionFeatures(self.context.take(rows), self.name.take(rows), self.keys[rows], self.apposed[rows])


def mention_features(tokens: Tokens, spans: TokenSpans, keys: Keys1d, hypernyms: Table) -> MentionFeatures:
    """`keys` are the spans' own."""
    count = len(keys)
    context = ExpertInput.empty(count, context_features.FEATURES, context_features.ROLES, context_features.TOPIC_WORDS)
    name = ExpertInput.empty(count, name_features.FEATURES, name_features.ROLES, name_features.TOPIC_WORDS)
    found = MentionFeatures(context, name, keys, np.zeros(count, np.int32))
    _read(tokens.morphemes, tokens.word_ids, spans, tokens.words.table, hypernyms, characters(), found)
    return found


@kernel
def _read(
    tokens: Morphemes,
    word_ids: Ints1d,
    spans: TokenSpans,
    word_table: Table,
    hypernyms: Table,
    table: Characters,
    found: MentionFeatures,
) -> None:
    for span in range(len(spans.text)):
        if spans.start[span] < spans.end[span]:
            found.apposed[span] = read_context(tokens, word_ids, hypernyms, table.folded, spans, span, found.context)
            read_name(
                tokens, word_ids, look_up(word_table, found.keys[span]), hypernyms, table, spans, span, found.name
            )
