"""One export in the making: what a target's writer can ask for."""

import unicodedata
from collections.abc import Callable, Sequence

from msgspec import Struct

from hatsumimi.export.analysis import Token, reading_of, tokens_of
from hatsumimi.export.harm import IsOrdinary, reasons_to_hold_back
from hatsumimi.export.segments import segments_of, unsplit
from hatsumimi.export.words import LeftOut, Track, Word
from hatsumimi.kb import Entry, KnowledgeBase
from hatsumimi.kb.spellings import MAX_NAME_CHARS, UNWRITABLE

Refusal = Callable[[Word], str | None]
"""Why a target cannot hold a word, if it cannot."""


class Job(Struct):
    kb: KnowledgeBase
    entries: list[Entry]
    is_ordinary: IsOrdinary | None
    """None keeps names that are also ordinary text."""
    whole: bool
    track: Track
    left_out: list[LeftOut] = []

    def words(self, refusal: Refusal = lambda _: None) -> list[Word]:
        """Each spelling that is safe to export, in code point order. The others go to `left_out`."""
        categories = self.kb.categories
        words: dict[str, Word] = {}
        for entry in self.track(self.entries, "reading names"):
            group = categories[entry.category].group if entry.category in categories else "none"
            # Many analysers fold widths before they tokenise.
            for surface in dict.fromkeys((entry.name, *entry.variants, unicodedata.normalize("NFKC", entry.name))):
                if UNWRITABLE.search(surface) or surface != surface.strip() or len(surface) > MAX_NAME_CHARS:
                    self.left_out.append(LeftOut(surface, "too long, padded, or with a control character"))
                else:
                    tokens = tokens_of(surface)
                    words[surface] = Word(surface, entry, group, tokens, entry.reading or reading_of(tokens))
        ordered = [words[surface] for surface in sorted(words)]
        reasons = reasons_to_hold_back(ordered, self.is_ordinary) if self.is_ordinary else {}
        reasons |= {word.surface: reason for word in ordered if (reason := refusal(word))}
        self.left_out += [LeftOut(*pair) for pair in reasons.items()]
        return [word for word in ordered if word.surface not in reasons]

    def segments(self, words: Sequence[Word]) -> list[list[Token]]:
        if self.whole:
            return [unsplit(word) for word in words]
        surfaces = {word.surface for word in words}
        return [segments_of(word, surfaces) for word in self.track(words, "finding parts")]

    def evidence(self) -> dict[int, list[str]]:
        evidence = self.kb.evidence([entry.id for entry in self.entries if entry.count])
        return {entry: [post.text for post in posts] for entry, posts in evidence.items()}
