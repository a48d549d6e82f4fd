"""Every list of names and words, cleaned and mapped to categories."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from enum import IntFlag
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from hatsumimi.categories import OTHER, default_categories
from hatsumimi.rules import default_rules
from hatsumimi.tagging.dictionary import SenseSource
from hatsumimi.tagging.examples import Example
from hatsumimi.text.fold import fold
from hatsumimi.training.recipe.files import Files
from hatsumimi.training.recipe.schema import NameList, Written
from hatsumimi.training.recipe.texts import ipadic_rows
from hatsumimi.training.sentences import Sentence


class Flag(IntFlag):
    """What is known of a string besides its senses."""

    LISTED = 1
    TITLE = 2
    COMMON_WORD = 4
    SURNAME = 8
    GIVEN_NAME = 16
    PROPER = 32
    EVERYDAY = 64
    """In a written list of names, which is cleaner than any other."""
    ENGLISH = 128


SURE_SOURCES = SenseSource.LIST | SenseSource.WIKIPEDIA | SenseSource.WRITTEN_USUAL
"""Sources that give a name's main sense, so that it can serve as a seed or an example."""
Value = TypeVar("Value")
LexiconEntry = tuple[str, str | None, int]
"""(string, category, `SenseSource`) or (string, None, `Flag`)."""

_IPADIC = {"人名,一般": "person", "地域": "gpe", "組織": "corporation"}
_ENAMDICT = {"h": "person", "st": "goe", "c": "corporation", "wk": "artwork", "pr": "product"}
_COMPANY_FORM = re.compile(r"^(?:株式|有限|合同)会社\s*|\s*(?:株式|有限|合同)会社$")
_QUALIFIER = re.compile(r"[ _]\(.+\)$")


class Harvest(NamedTuple):
    """What Wikipedia gives."""

    entries: list[LexiconEntry]
    examples: list[Example]


def all_entries(written: Written, lists: Sequence[NameList], harvest: Harvest) -> list[LexiconEntry]:
    readers = {"juman": _juman, "ipadic": _ipadic, "enamdict": _enamdict, "english": _english}
    listed = (readers[each.format](each.file) if each.format in readers else _listed(each) for each in lists)
    # Plain integers take far less room in the cache than flags do.
    return [(name, key, int(bits)) for name, key, bits in chain(_written(written), *listed, harvest.entries)]


def written_signatures(files: Files) -> Iterator[tuple[str, str, list[str]]]:
    """(word, category, words that go with that sense)."""
    for line in files.lines():
        word, *senses = line.split("\t")
        for category, _, related in (sense.partition(":") for sense in senses):
            if category in default_categories():
                yield word, category, related.split()


def labelled_entries(sentences: Iterable[Sentence]) -> Iterator[LexiconEntry]:
    """The senses that names have in labelled text."""
    for text, labels, _ in sentences:
        yield from ((text[start:end], keys[0], SenseSource.LIST) for start, end, keys in labels if keys != (OTHER,))


def _written(written: Written) -> Iterator[LexiconEntry]:
    headwords = set()
    for word, rank, category in _senses(written.senses):
        headwords.add(fold(word))
        yield word, category, SenseSource.WRITTEN if rank else SenseSource.WRITTEN_USUAL
    # Written category by category, these lists also supply senses that a word's own entry overlooked.
    for category, _, names in (line.partition("\t") for line in written.names.lines()):
        for name in names.split("|"):
            yield name, category, SenseSource.WRITTEN if fold(name) in headwords else SenseSource.LIST
            yield name, None, Flag.EVERYDAY
    yield from ((word, category, SenseSource.WRITTEN) for word, _, category in _senses(written.added_senses))
    yield from ((word, category, SenseSource.WRITTEN) for word, category, _ in written_signatures(written.signatures))


def _senses(files: Files) -> Iterator[tuple[str, int, str]]:
    """(word, the sense's rank, category)."""
    for words, _, senses in (line.partition("\t") for line in files.lines()):
        yield from ((word, rank, category) for word in words.split("|") for rank, category in enumerate(senses.split()))


def _by_beginning(table: dict[str, Value], kind: str) -> Value | None:
    return next((value for beginning, value in table.items() if kind.startswith(beginning)), None)


def _listed(given: NameList) -> Iterator[LexiconEntry]:
    flags = {kind: Flag[name.upper()] for kind, name in given.flags.items()}
    for name, kind in _rows(given):
        yield name, None, _by_beginning(flags, kind) or Flag.LISTED
        if category := _by_beginning(given.categories, kind):
            yield name, category, SenseSource.LIST
        elif category := _by_beginning(given.coarse_categories, kind):
            yield name, category, SenseSource.COARSE_LIST


def _rows(given: NameList) -> Iterator[tuple[str, str]]:
    """(name, the list's own word for its kind)."""
    rows = (line.split("\t") for line in given.file.lines())
    if given.format != "table":
        return ((_QUALIFIER.sub("", row[0]) if given.format == "titles" else row[0], "") for row in rows)
    return (
        (name, kind)
        for listed, kind, *_ in islice(rows, 1, None)
        for name in _spellings(given.spelling, unicodedata.normalize("NFKC", listed), kind)
    )


def _spellings(spelling: str, name: str, kind: str) -> list[str]:
    """The forms in which text uses a list's row."""
    if spelling == "food":
        return re.sub(r"[(<\[].*?[)>\]]", "", name).split()[:1]
    if spelling == "drug":
        return [re.split(r"[\d「(]", name)[0]]
    if spelling == kind == "station":
        return [name + "駅"]
    plain = re.split(r"[<\[]", name)[0]
    return [plain, _COMPANY_FORM.sub("", name)] if spelling == "company" else [plain]


def _by_hypernym(name: str, hypernym: str) -> Iterator[LexiconEntry]:
    if category := default_rules().category(hypernym):
        yield name, category, SenseSource.WIKIPEDIA


def _juman(files: Files) -> Iterator[LexiconEntry]:
    hypernyms, redirects = {}, {}
    for line in files.lines():
        title = line.split(",")[0]
        yield title, None, Flag.TITLE
        if stated := re.search(r"Wikipedia上位語:([^ /]+)", line):
            hypernyms[title] = stated[1]
        elif target := re.search(r"Wikipediaリダイレクト:(\S+)", line):
            redirects[title] = target[1]
    hypernyms |= {title: hypernyms[target] for title, target in redirects.items() if target in hypernyms}
    for title, hypernym in hypernyms.items():
        yield from _by_hypernym(title, hypernym)


def _place(name: str) -> str:
    """A list of "places" has rivers and temples too, and their last letter tells."""
    category = default_rules().category(name[-1]) if len(name) > 3 else None
    return category if category in ("landform", "goe", "line") else "gpe"


def _ipadic(files: Files) -> Iterator[LexiconEntry]:
    for surface, _, _, _, pos, fine_pos, *details in ipadic_rows(files):
        kind = ",".join(details[:2])
        if fine_pos != "固有名詞":
            yield surface, None, Flag.COMMON_WORD
            if pos == "名詞" and fine_pos in ("サ変接続", "形容動詞語幹", "副詞可能", "代名詞", "非自立"):
                yield surface, OTHER, SenseSource.COARSE_LIST
        elif category := _by_beginning(_IPADIC, kind):
            yield surface, _place(surface) if category == "gpe" else category, SenseSource.COARSE_LIST
        else:
            yield surface, None, {"人名,姓": Flag.SURNAME, "人名,名": Flag.GIVEN_NAME}.get(kind, Flag.PROPER)


def _english(files: Files) -> Iterator[LexiconEntry]:
    return ((word, None, Flag.ENGLISH) for word in files.lines() if re.fullmatch("[a-z]{2,}", word))


def _enamdict(files: Files) -> Iterator[LexiconEntry]:
    for line in islice(files.lines("euc-jp"), 1, None):
        name = line.split(" ")[0]
        for kind in ",".join(re.findall(r"/\(([a-z,]+)\)", line)).split(","):
            if kind in _ENAMDICT:
                yield name, _ENAMDICT[kind], SenseSource.LIST
            elif kind == "p":
                yield name, _place(name), SenseSource.COARSE_LIST
            elif kind == "o":
                yield name, default_rules().category(name) or "corporation", SenseSource.COARSE_LIST
            elif kind in ("s", "g", "f", "m"):
                yield name, None, Flag.SURNAME if kind == "s" else Flag.GIVEN_NAME
