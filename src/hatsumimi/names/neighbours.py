"""A quick first test of whether a name may have to do with any of a list. Most names of a stream do not."""

import re
from collections.abc import Sequence

from hatsumimi.names.japanese import HAS_KANJI, reader
from hatsumimi.names.spelling import spelling_key
from hatsumimi.text.fold import fold

_JOINT = re.compile("[ \u3000・]")
_MAY_VARY = re.compile("[^ -~]|[ ,](?i:inc|co|l[lt])")


class Neighbours:
    def __init__(self, names: Sequence[str]) -> None:
        self.keys = {*map(spelling_key, names)}
        words = [parts for name in names if len(parts := _JOINT.split(name)) > 1]
        self._firsts = {fold(parts[0]) for parts in words}
        self._ends = self.keys | {fold(end) for parts in words for end in (parts[-1], "".join(parts[1:]))}
        people = (name for name in names if HAS_KANJI.match(name) and (len(name) <= 3 or reader().is_full_name(name)))
        self._surnames = {name[:2] for name in people}

    def __contains__(self, name: str) -> bool:
        """Whether it shares a spelling, a maker, an ending or a surname with one of them."""
        first, *rest = _JOINT.split(name)
        if name[:2] in self._surnames or fold(name) in self._ends:
            return True
        if rest and (fold(first) in self._firsts or fold(rest[-1]) in self._ends or fold("".join(rest)) in self._ends):
            return True
        return bool(_MAY_VARY.search(name)) and spelling_key(name) in self.keys
