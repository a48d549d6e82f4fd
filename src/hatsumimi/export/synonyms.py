"""Solr's synonym format, for a search analyzer: a line for each name that can be typed in more than one way."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from hatsumimi.export import lattice
from hatsumimi.export.job import Job
from hatsumimi.export.kuromoji import Row, choose_rows, entries_of
from hatsumimi.export.words import LeftOut, Word
from hatsumimi.text import pos

NO_RULES = b"# None of these names has another spelling.\n"
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}

_NAMES_A_BATCH = 20_000
_REFUSED = "a stop filter would drop one of its words, and Lucene would then refuse the file"
_SYNTAX = re.compile(r"[,\\#]|=(?=>)")
_HAS_LATIN = re.compile("[A-Za-z0-9]")
_DOTTED_NUMBER = re.compile(r"\d\W\d")
_CONJUNCTION = 26
_STOP_TAGS = (0, 1, *range(pos.SYMBOL, pos.COMMA + 1), *range(pos.FIRST_PARTICLE, _CONJUNCTION + 1))
"""What `kuromoji_part_of_speech` removes."""
_NAMING_TAGS = (pos.COMMON_NOUN, *range(pos.FIRST_PROPER_NOUN, pos.LAST_PROPER_NOUN + 1))
_STOP_WORD = re.compile("[ぁ-ゖ]{1,2}|ところ|その[後他]|特に|及び")
_HIRAGANA = re.compile("[ぁ-ゖ]+")


class _Term(NamedTuple):
    """What an analyzer makes of a spelling."""

    tokens: tuple[str, ...]
    has_stop_word: bool
    has_compound: bool

    @property
    def loads(self) -> bool:
        return not (self.has_stop_word or self.has_compound)

    @property
    def key(self) -> str:
        return unicodedata.normalize("NFKC", " ".join(self.tokens)).lower()


def write_synonyms(job: Job) -> bytes:
    words = job.words()
    rules = rules_of(job, words, choose_rows(job, words)[0], for_any_analyzer=True)
    return "".join(f"{rule}\n" for rule in rules).encode() or (NO_RULES if words else b"")


def rules_of(job: Job, words: Sequence[Word], rows: Sequence[Row], *, for_any_analyzer: bool) -> list[str]:
    """An analyzer of our own folds widths first and drops no words, so it needs fewer terms and refuses none."""
    entries, rules = entries_of(rows), set()
    # Full-width digits are a token each, so Ｖ１２ would find V1.2.
    versions = {term.key for term in _analysed([w.surface for w in words if _DOTTED_NUMBER.search(w.surface)], entries)}
    names = groupby(sorted(words, key=attrgetter("name")), attrgetter("name"))
    groups = (_spellings(name, same, for_any_analyzer) for name, same in names)
    several = (group for group in groups if len(group) > 1)
    while batch := list(islice(several, _NAMES_A_BATCH)):
        spellings = list(chain.from_iterable(batch))
        terms = dict(zip(spellings, _analysed(spellings, entries), strict=True))
        written = _loadable(terms, entries) if for_any_analyzer else {spelling: spelling for spelling in spellings}
        for group in batch:
            distinct: dict[str, str] = {}
            for spelling, is_typed in group.items():
                key = terms[spelling].key
                if _stands_for_itself(spelling, key) and not (is_typed and key in versions):
                    distinct.setdefault(key, spelling)
            if len(distinct) > 1:
                refused = [spelling for spelling in distinct.values() if spelling not in written]
                job.left_out += [LeftOut(spelling, _REFUSED) for spelling in refused if not group[spelling]]
                if len(distinct) - len(refused) > 1:
                    rules.add(_rule(written[spelling] for spelling in distinct.values() if spelling in written))
    return sorted(rules)


def _rule(terms: Iterable[str]) -> str:
    return ", ".join(_SYNTAX.sub(r"\\\g<0>", term) for term in terms)


def _spellings(name: str, words: Iterable[Word], with_full_width: bool) -> dict[str, bool]:
    """The entry's own first; true for those that are only ways to type one."""
    own = sorted((" ".join(word.surface.split()) for word in words), key=lambda spelling: spelling != name)
    spellings = dict.fromkeys(own, False)
    for spelling in own if with_full_width else ():
        if _HAS_LATIN.search(spelling):
            spellings.setdefault(spelling.translate(FULL_WIDTH), True)
    return spellings


def _stands_for_itself(spelling: str, key: str) -> bool:
    """The analyzer drops marks, so a rule for C++ would be a rule for C."""
    return len(key) > 1 and not key.replace(" ", "").isdigit() and not spelling.endswith(("+", "#", "＋", "＃"))


def _loadable(terms: dict[str, _Term], entries: lattice.Entries) -> dict[str, str]:
    """How to write each term so that Lucene takes it, with the exported entries or without them.

    It refuses a term whose tokens have a gap, where a stop filter took one, or overlap, as a compound does its parts.
    """
    bare = dict(zip(terms, _analysed(list(terms), lattice.NO_ENTRIES), strict=True))
    spaced = {
        text: " ".join(term.tokens) for text, term in terms.items() if term.has_compound or bare[text].has_compound
    }
    with_entries = terms | dict(zip(spaced, _analysed(list(spaced.values()), entries), strict=True))
    bare |= zip(spaced, _analysed(list(spaced.values()), lattice.NO_ENTRIES), strict=True)
    return {text: spaced.get(text, text) for text in terms if with_entries[text].loads and bare[text].loads}


def _analysed(spellings: Sequence[str], entries: lattice.Entries) -> Iterator[_Term]:
    result = lattice.cut(lattice.texts_of(spellings), entries)
    found, joined = lattice.tokens(result), "\n".join(spellings)
    kept = np.flatnonzero(found.is_emitted)
    spans = zip(found.starts[kept].tolist(), found.ends[kept].tolist(), strict=True)
    tokens, tags = [joined[start:end] for start, end in spans], found.pos[kept]
    is_stopped = np.isin(tags, _STOP_TAGS)
    chars, is_naming = result.texts.chars[found.starts[kept]], np.isin(tags, _NAMING_TAGS)
    # This covers `ja_stop`, whose words are short, or not nouns, or few.
    for at in np.flatnonzero((chars >= ord("ぁ")) & (chars <= ord("ゖ")) | np.isin(chars, list(map(ord, "特及")))):
        is_stopped[at] |= bool(
            _STOP_WORD.fullmatch(tokens[at]) or (not is_naming[at] and _HIRAGANA.fullmatch(tokens[at]))
        )
    stopped, bounds = is_stopped.tolist(), np.searchsorted(kept, found.first).tolist()
    for (first, last), has_compound in zip(pairwise(bounds), result.compounds.tolist(), strict=True):
        yield _Term(tuple(tokens[first:last]), any(stopped[first:last]), has_compound)
