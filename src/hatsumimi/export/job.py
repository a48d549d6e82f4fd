"""One export in the making: what a target's writer can ask for."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path

from msgspec import Struct

from hatsumimi.export.harm import IsOrdinary, reasons_to_hold_back
from hatsumimi.export.words import LeftOut, Track, Word
from hatsumimi.kb import Entry, Filter, KnowledgeBase
from hatsumimi.kb.spellings import MAX_NAME_CHARS, UNWRITABLE
from hatsumimi.text.fold import fold

Refusal = Callable[[Word], str | None]
"""Why a target cannot hold a word, if it cannot."""

_PAGE = 100_000
_TRIAL_CHARS = 20_000_000


class Job(Struct):
    kb: KnowledgeBase
    where: Filter
    count: int
    """Of the entries that pass."""
    is_ordinary: IsOrdinary | None
    """None keeps names that are also ordinary text."""
    whole: bool
    dicdir: Path | None
    track: Track
    left_out: list[LeftOut] = []

    def pages(self) -> Iterator[list[Entry]]:
        """In the order of their names."""
        for offset in self.track(range(0, self.count, _PAGE), "reading names", self.count):
            yield self.kb.entries(self.where, sort="name", limit=_PAGE, offset=offset)

    def words(self, refusal: Refusal = lambda _: None) -> list[Word]:
        """Each spelling that is safe to export, in code point order. The others go to `left_out`."""
        words = sorted(chain.from_iterable(self.words_of(page, refusal) for page in self.pages()), key=_SURFACE)
        return [next(same) for _, same in groupby(words, _SURFACE)]

    def words_of(self, entries: Sequence[Entry], refusal: Refusal = lambda _: None) -> list[Word]:
        words = list(self.spellings(entries))
        reasons = self.held_back(words, entries) | {word.surface: why for word in words if (why := refusal(word))}
        return self.without(words, reasons)

    def spellings(self, entries: Iterable[Entry]) -> Iterator[Word]:
        kinds = {category.key: (category.key, category.group) for category in self.kb.categories}
        for entry in entries:
            (category, group), name = kinds.get(entry.category, (entry.category, "none")), entry.name
            # Many analysers fold widths before they tokenise.
            for surface in dict.fromkeys((name, *entry.variants, unicodedata.normalize("NFKC", name))):
                if UNWRITABLE.search(surface) or surface != surface.strip() or len(surface) > MAX_NAME_CHARS:
                    self.left_out.append(LeftOut(surface, "too long, padded, or with a control character"))
                else:
                    reading, is_sure = _reading(surface, entry)
                    is_accepted = entry.status == "accepted"
                    yield Word(surface, name, entry.id, category, group, reading, is_sure, is_accepted, entry.count)

    def held_back(self, words: Sequence[Word], entries: Sequence[Entry]) -> dict[str, str]:
        if self.is_ordinary is None:
            return {}
        people = self.evidence(word for word in words if word.group == "person")
        return reasons_to_hold_back(words, entries, people, self.is_ordinary)

    def without(self, words: list[Word], reasons: dict[str, str]) -> list[Word]:
        self.left_out += [LeftOut(*pair) for pair in reasons.items()]
        return [word for word in words if word.surface not in reasons]

    def evidence(self, words: Iterable[Word]) -> dict[int, list[str]]:
        evidence = self.kb.evidence(list({word.entry for word in words if word.posts}))
        return {entry: [post.text for post in posts] for entry, posts in evidence.items()}

    def texts(self, words: Iterable[Word]) -> list[str]:
        """The user's own text, to try entries on."""
        return list(dict.fromkeys(chain.from_iterable(self.evidence(words).values())))


_SURFACE = attrgetter("surface")


def _reading(surface: str, entry: Entry) -> tuple[str | None, bool]:
    if entry.reading and (surface == entry.name or fold(surface) == fold(entry.name)):
        return entry.reading, entry.reading_source != "guessed"
    return None, False
