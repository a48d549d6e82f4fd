"""Labelled examples, and how to get them from text that has no links."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from hatsumimi.categories import OTHER, Categories
from hatsumimi.tagging.dictionary import WRITTEN_SOURCES, SenseDictionary, SenseSource, look_up_all
from hatsumimi.tagging.examples import Example
from hatsumimi.text import pos
from hatsumimi.text.characters import characters
from hatsumimi.text.keys import span_keys
from hatsumimi.text.morphemes import JOINED, Morphemes, analyse
from hatsumimi.text.native import Array
from hatsumimi.text.spans import given_offsets
from hatsumimi.text.table import Table

_CONTEXT_CHARS = 80
_LONGEST_BRACKETED = 12
_USES_PER_BATCH = 2
_MATCHED_WEIGHT = 0.2


def match_examples(
    texts: Sequence[str], categories: Categories, dictionaries: Sequence[SenseDictionary], hypernyms: Table
) -> Iterator[Example]:
    """Whole noun phrases to which the dictionary gives one sense.

    Of those that it lacks, a common noun is `other`, and a proper noun with a head (有馬温泉) follows the head's rule.
    """
    morphemes = analyse(texts)
    first, stop, is_bracketed = noun_phrases(morphemes)
    start, end = morphemes.start[first], morphemes.end[stop - 1]
    keys = span_keys(morphemes.chars, start, end, characters().folded)
    senses = look_up_all(dictionaries, keys)

    written = senses & WRITTEN_SOURCES > 0
    is_common = (stop - first == 1) & np.isin(morphemes.pos[first], (pos.COMMON_NOUN, pos.VERBAL_NOUN))
    # A list cannot know that one of its names is also an ordinary word, and short strings often are.
    is_distinctive = (end - start >= 3) & (~is_common | (end - start >= 5))
    listed = (senses & (SenseSource.LIST | SenseSource.WIKIPEDIA).value > 0) & (is_distinctive | is_bracketed)[:, None]
    labels = np.where(written.any(axis=1, keepdims=True), written, listed)
    is_plain_noun = is_common & ~senses.any(axis=1) & ~is_bracketed & (morphemes.chars[start] >= ord("一"))
    labels[is_plain_noun, categories.index(OTHER)] = True
    head = hypernyms.get(morphemes.key[stop - 1]) - 1
    is_proper = (morphemes.pos[first] >= pos.FIRST_PROPER_NOUN) & (morphemes.pos[first] <= pos.LAST_PROPER_NOUN)
    # 山田社長 is no title and 東京ラーメン店 no one shop, so only a pair of words whose head is no person's is safe.
    names_by_head = np.array([category.group != "person" and category.key != "title" for category in categories])
    is_headed = is_proper & (stop - first == 2) & (head >= 0) & names_by_head[head] & ~labels.any(axis=1)
    labels[is_headed, head[is_headed]] = True

    text_of = np.searchsorted(morphemes.first_token, first, side="right") - 1
    given_start, given_end = given_offsets(morphemes.origin, start, end)
    uses: Counter[int] = Counter()
    for span in np.flatnonzero(labels.sum(axis=1) == 1).tolist():
        uses[key := int(keys[span])] += 1
        if uses[key] <= _USES_PER_BATCH:
            text, low, high = texts[text_of[span]], int(given_start[span]), int(given_end[span])
            left = max(low - _CONTEXT_CHARS, text.rfind("\n", 0, low) + 1)
            window = text[left : high + _CONTEXT_CHARS]
            window = window[: high - left] + window[high - left :].partition("\n")[0]
            yield Example(
                window, low - left, high - left, (categories.keys[labels[span].argmax()],), True, _MATCHED_WEIGHT
            )


def noun_phrases(morphemes: Morphemes) -> tuple[Array, Array, Array]:
    """First and stop tokens of each run of nouns and of each short quotation, and which are quotations."""
    tags = morphemes.pos
    is_dot = morphemes.chars[morphemes.start] == ord("・")
    is_noun = ((tags >= pos.FIRST_NOUN) & (tags <= pos.LAST_SUFFIX) & (tags != pos.NAME_SUFFIX)) | is_dot
    continues = np.append(is_noun & np.roll(is_noun, 1) & (morphemes.gap == JOINED), False)
    runs = np.flatnonzero(is_noun & ~continues[:-1]), np.flatnonzero(is_noun & ~continues[1:]) + 1
    brackets = np.flatnonzero(np.isin(morphemes.chars[morphemes.start], [ord(mark) for mark in "「」『』"]))
    opens, closes = brackets[:-1], brackets[1:]
    is_pair = (tags[opens] == pos.OPENING_BRACKET) & (tags[closes] == pos.CLOSING_BRACKET)
    is_pair &= (closes - opens > 1) & (closes - opens <= _LONGEST_BRACKETED)
    is_pair &= np.searchsorted(morphemes.first_token, opens, "right") == np.searchsorted(
        morphemes.first_token, closes, "right"
    )
    first, stop = np.append(opens[is_pair] + 1, runs[0]), np.append(closes[is_pair], runs[1])
    return first, stop, np.arange(len(first)) < is_pair.sum()


def sample_evenly(examples: Iterable[Example], per_category: int, per_name: int, seed: int) -> list[Example]:
    """A uniform sample of each category in bounded memory, in which no name dominates."""
    chance = random.Random(seed)
    kept: dict[tuple[str, ...], list[Example]] = defaultdict(list)
    offered: Counter[tuple[str, ...]] = Counter()
    uses: Counter[tuple[str, tuple[str, ...]]] = Counter()
    for example in examples:
        label = example.categories
        if uses.get((example.name, label), 0) >= per_name:
            continue
        offered[label] += 1
        pool = kept[label]
        if len(pool) < per_category:
            pool.append(example)
        elif (slot := chance.randrange(offered[label])) < per_category:
            dropped, pool[slot] = pool[slot], example
            uses[dropped.name, label] -= 1
            if not uses[dropped.name, label]:
                del uses[dropped.name, label]
        else:
            continue
        uses[example.name, label] += 1
    return [example for pool in kept.values() for example in pool]
