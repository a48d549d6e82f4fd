"""One export in the making: what a target's writer can ask for."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from msgspec import Struct

from hatsumimi.export.harm import IsOrdinary, harmful
from hatsumimi.export.words import LeftOut, Track, Word, in_order, left_out
from hatsumimi.kb import Entry, Filter, KnowledgeBase
from hatsumimi.kb.spellings import MAX_NAME_CHARS, UNWRITABLE
from hatsumimi.names import fits_reading, reading_of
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
    everyday: list[Word] = []
    """Left out as common words, though the user's posts or the user show them to be names: アップル."""

    def pages(self) -> Iterator[list[Entry]]:
        """In the order of their names."""
        for offset in self.track(range(0, self.count, _PAGE), "reading names", self.count):
            yield self.kb.entries(self.where, sort="name", limit=_PAGE, offset=offset)

    def words(self, refusal: Refusal = lambda _: None) -> list[Word]:
        """Each spelling that is safe to export, in code point order. The others go to `left_out`."""
        return in_order(chain.from_iterable(self.words_of(page, refusal) for page in self.pages()))

    def words_of(self, entries: Sequence[Entry], refusal: Refusal = lambda _: None) -> list[Word]:
        words = list(self.spellings(entries))
        words = self.without(words, [left_out(word.surface, "format", why) for word in words if (why := refusal(word))])
        if self.is_ordinary is None:
            return words
        people = self.evidence(word for word in words if word.group == "person")
        held_back = harmful(words, entries, people, self.is_ordinary)
        common = {left.name for left in held_back if left.kind in ("word", "common")}
        self.everyday += [word for word in words if word.surface in common and word.is_attested]
        return self.without(words, held_back)

    def spellings(self, entries: Iterable[Entry]) -> Iterator[Word]:
        kinds = {category.key: (category.key, category.group) for category in self.kb.categories}
        for entry in entries:
            (category, group), name = kinds.get(entry.category, (entry.category, "none")), entry.name
            group = "term" if "term" in entry.reasons else group
            posts = entry.count + (entry.ordinary_count if group in ("term", "none") else 0)
            # Many analysers fold widths before they tokenise.
            for surface in dict.fromkeys((name, *entry.variants, unicodedata.normalize("NFKC", name))):
                if UNWRITABLE.search(surface) or surface != surface.strip() or len(surface) > MAX_NAME_CHARS:
                    self.left_out.append(left_out(surface, "format", "too long, padded, or with a control character"))
                else:
                    reading, is_sure = _reading(surface, entry)
                    is_accepted = entry.status == "accepted"
                    yield Word(surface, name, entry.id, category, group, reading, is_sure, is_accepted, posts)

    def without(self, words: list[Word], held_back: list[LeftOut]) -> list[Word]:
        self.left_out += held_back
        surfaces = {left.name for left in held_back}
        return [word for word in words if word.surface not in surfaces]

    def evidence(self, words: Iterable[Word]) -> dict[int, list[str]]:
        evidence = self.kb.evidence(list({word.entry for word in words if word.posts}))
        return {entry: [post.text for post in posts] for entry, posts in evidence.items()}

    def texts(self) -> list[str]:
        """The user's latest posts, to try entries on."""
        texts, size = [], 0
        for post in self.kb.posts():
            texts.append(post.text)
            if (size := size + len(post.text)) > _TRIAL_CHARS:
                break
        return texts


def _reading(surface: str, entry: Entry) -> tuple[str | None, bool]:
    """And whether it is sure. An alias does not sound like the main name."""
    reading = entry.reading
    if reading and (surface == entry.name or fold(surface) == fold(entry.name) or fits_reading(surface, reading)):
        return reading, entry.reading_source != "guessed"
    # Guessing is too slow for the millions of a list.
    return reading_of(surface, entry.category) if entry.count or entry.status == "accepted" else None, False
