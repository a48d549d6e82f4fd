"""Every labelled sentence that a recipe learns from, in one shape."""

import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hatsumimi.categories import default_categories
from hatsumimi.training.recipe.schema import SentenceSet
from hatsumimi.training.recipe.texts import MeasuredText
from hatsumimi.training.recipe.treebanks import knp_sentences
from hatsumimi.training.sentences import Label, Sentence, from_marked

_KNP_PLACES = ("head", "middle", "tail", "single")
_HELD_OUT_ONE_IN = 16

Types = Mapping[str, tuple[str, ...]]
Labelled = tuple[str, list[Label]]


class SplitSentences(NamedTuple):
    training: list[Sentence]
    held_out: list[Sentence]
    """Kept from both networks, to calibrate the scores on."""
    for_lexicon: list[Sentence]
    rehearsed: list[Sentence]


def all_sentences(sets: Sequence[SentenceSet], documents: Mapping[str, str], left_out: MeasuredText) -> SplitSentences:
    found = SplitSentences([], [], [], [])
    for each in sets:
        for text, labels in read_set(each, documents):
            if each.screened and left_out.has_sentence(text):
                continue
            sentence = Sentence(text, labels, each.scheme)
            if not each.scheme.style and zlib.crc32(text.encode()) % _HELD_OUT_ONE_IN == 0:
                found.held_out.append(sentence)
                continue
            found.training.append(sentence)
            if each.joins_lexicon:
                found.for_lexicon.append(sentence)
            if each.rehearsed:
                found.rehearsed.append(sentence)
    return found


def read_set(given: SentenceSet, documents: Mapping[str, str]) -> Iterator[Labelled]:
    types = {kind: tuple(key for word in words for key in _keys(word)) for kind, words in given.types.items()}
    match given.format:
        case "stockmark":
            for row in given.files.rows():
                pairs = zip(row["gold"], row["source_types"], strict=True)
                yield row["text"], sorted((start, end, types[kind]) for (start, end, _), kind in pairs)
        case "bio":
            for block in given.files.text().strip().split("\n\n"):
                rows = [line.split("\t") for line in block.split("\n")]
                yield _from_tokens([(surface, tag[0] in "BU", tag[2:]) for surface, tag in rows], types)
        case "knp":
            for sentence in knp_sentences(given.files).training:
                tags = [(word.text, *str(word.features.get("NE", ":")).split(":")) for word in sentence.morphemes]
                tokens = [
                    (text, at in ("head", "single"), kind if at in _KNP_PLACES else "") for text, kind, at in tags
                ]
                yield _from_tokens(tokens, types)
        case "offsets":
            yield from (_from_offsets(line, documents) for line in given.files.lines())
        case "marked":
            yield from map(from_marked, filter(None, given.files.lines()))


def _keys(word: str) -> list[str]:
    of_group = [category.key for category in default_categories() if f"group:{category.group}" == word]
    return of_group or [default_categories()[word].key]


def _from_tokens(tokens: list[tuple[str, bool, str]], types: Types) -> Labelled:
    """From (surface, whether a span begins there, the span's type)."""
    text, labels = "", list[Label]()
    for surface, begins, kind in tokens:
        if re.fullmatch("[A-Za-z]{2}", text[-1:] + surface[:1]):
            text += " "
        if kind in types:
            start = len(text) if begins or not labels else labels.pop()[0]
            labels.append((start, len(text) + len(surface), types[kind]))
        text += surface
    return text, labels


def _from_offsets(line: str, documents: Mapping[str, str]) -> Labelled:
    """From a row of document, start, end and labels; the text itself stays in the data folder."""
    document, start, end, marks = line.split("\t")
    labels: list[Label] = [(int(s), int(e), (key,)) for s, e, key in (mark.split(":") for mark in marks.split())]
    return documents[document][int(start) : int(end)], labels
