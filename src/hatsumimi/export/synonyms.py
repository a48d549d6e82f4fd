"""Solr's synonym format, for a search analyzer: a line for each name that can be typed in more than one way."""

import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from itertools import chain, groupby, islice, pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from hatsumimi.export import lattice
from hatsumimi.export.harm import everyday_among
from hatsumimi.export.job import Job
from hatsumimi.export.kuromoji import KuromojiRow, choose_rows, entries_of
from hatsumimi.export.words import FULL_WIDTH, Word, left_out
from hatsumimi.kb import Filter
from hatsumimi.names import spelling_key, typed_spellings, usual_aliases, without_legal_form
from hatsumimi.text import pos
from hatsumimi.text.fold import fold

NO_RULES = b"# None of these names has another spelling.\n"

_NAMES_A_BATCH = 20_000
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
    return "".join(f"{rule}\n" for rule in rules).encode() or (NO_RULES if words or job.everyday else b"")


def rules_of(job: Job, words: Sequence[Word], rows: Sequence[KuromojiRow], *, for_any_analyzer: bool) -> list[str]:
    """An analyzer of our own folds widths first and drops no words, so it needs fewer terms and refuses none."""
    entries, rules = entries_of(rows), set()
    # Full-width digits are a token each, so Ｖ１２ would find V1.2.
    dotted = [word.surface for word in words if _DOTTED_NUMBER.search(word.surface)]
    versions = {term.key for term in _analysed(dotted, entries)}
    for batch in _batches_of_spellings(job, words, with_full_width=for_any_analyzer):
        spellings = list(dict.fromkeys(chain.from_iterable(batch)))
        terms = dict(zip(spellings, _analysed(spellings, entries), strict=True))
        written = _loadable(terms, entries) if for_any_analyzer else {spelling: spelling for spelling in spellings}
        for group in batch:
            distinct: dict[str, str] = {}
            for spelling, is_own in group.items():
                key = terms[spelling].key
                if _stands_for_itself(spelling, key) and (spelling.isascii() or is_own or key not in versions):
                    distinct.setdefault(key, spelling)
            kept = [written[spelling] for spelling in distinct.values() if spelling in written]
            if len(kept) > 1:
                rules.add(", ".join(_SYNTAX.sub(r"\\\g<0>", term) for term in kept))
            if len(distinct) > 1:
                refused = (spelling for spelling in distinct.values() if group[spelling] and spelling not in written)
                job.left_out += [left_out(spelling, "stop_word") for spelling in refused]
    return sorted(rules)


def _batches_of_spellings(job: Job, words: Sequence[Word], with_full_width: bool) -> Iterator[list[dict[str, bool]]]:
    """For each name that has several, its spellings, the main one first, and whether each is the entry's own."""
    rejected = {fold(entry.name) for entry in job.kb.entries(Filter(statuses=("rejected",)))}
    # In a synonym a common word swallows no text.
    spared = {word.surface for word in job.everyday}
    job.left_out[:] = [left for left in job.left_out if left.name not in spared]
    well_known: dict[str, dict[str, bool]] = {}
    by_name = groupby(sorted([*words, *job.everyday], key=attrgetter("name")), attrgetter("name"))
    names = (sorted(same, key=lambda word: word.surface != word.name) for _, same in by_name)
    for _ in job.track(range(0, len(words) + len(job.everyday), _NAMES_A_BATCH), "finding synonyms", len(words)):
        batch = list(islice(names, _NAMES_A_BATCH))
        bare = [text for own in batch for word in own if (text := without_legal_form(word.surface)) != word.surface]
        # 株式会社未来 is a company, but 未来 is not.
        barred = rejected | set(map(fold, everyday_among(bare, job.is_ordinary) if job.is_ordinary else ()))
        groups = []
        for own in batch:
            aliases = usual_aliases(own[0].surface, own[0].category)
            group = _spellings(own, aliases, barred, with_full_width)
            if aliases:  # Google and グーグル may be two entries, and need one line.
                thing = well_known.setdefault(min(map(spelling_key, (own[0].surface, *aliases))), {})
                thing |= {text: is_own for text, is_own in group.items() if not thing.get(text)}
            elif len(group) > 1:
                groups.append(group)
        yield groups
    yield list(well_known.values())


def _spellings(
    own: Sequence[Word], aliases: list[str], barred: Container[str], with_full_width: bool
) -> dict[str, bool]:
    main, spellings = own[0], dict.fromkeys((" ".join(word.surface.split()) for word in own), True)
    texts = (*spellings, *aliases) if with_full_width else ()
    others = [*aliases, *(text.translate(FULL_WIDTH) for text in texts if _HAS_LATIN.search(text))]
    # Nobody types a long name without its spaces.
    if main.is_attested and main.surface.count(" ") < 2:
        others += typed_spellings(main.surface)
    others.append(without_legal_form(main.surface))
    return spellings | {text: False for text in others if text not in spellings and fold(text) not in barred}


def _stands_for_itself(spelling: str, key: str) -> bool:
    """The analyzer drops marks, so a rule for C++ would be a rule for C."""
    return len(key) > 1 and not key.replace(" ", "").isdigit() and not spelling.endswith(("+", "#", "＋", "＃"))


def _loadable(terms: dict[str, _Term], entries: lattice.UserEntries) -> dict[str, str]:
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


def _analysed(spellings: Sequence[str], entries: lattice.UserEntries) -> Iterator[_Term]:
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
