"""Where a given name stands in one text."""

import re
import unicodedata

from hatsumimi.text.fold import fold


def first_place(text: str, name: str) -> tuple[int, int]:
    """The first place of a name in a text: as written, or else in another spelling."""
    if name.strip() and (start := text.find(name)) >= 0:
        return start, start + len(name)
    wanted = _decomposed(name)
    # バス is not in バズ, though its letters are, before the voicing mark.
    match = wanted and re.search(re.escape(wanted) + "(?![\u0300-\u036f\u3099\u309a])", _decomposed(text))
    if not match:
        raise ValueError(f"the name {name[:40]!r} is not in the text; write it as it stands there")
    # Decomposition works a character at a time, so each piece leads back to its place.
    places = [place for place, character in enumerate(text) for _ in _decomposed(character)]
    return places[match.start()], places[match.end() - 1] + 1


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", fold(text))
