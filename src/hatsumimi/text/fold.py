"""The spelling-blind form under which names are compared."""

import re
import unicodedata

IGNORED = " \t\n\r-‐_・'’"
"""Characters that spellings of one name differ in."""

TO_KATAKANA = {code: code + 0x60 for code in (*range(ord("ぁ"), ord("ゖ") + 1), ord("ゝ"), ord("ゞ"))}

INVISIBLE = (*range(0x200B, 0x2010), 0xAD, 0x2060, 0xFEFF, *range(0xFE00, 0xFE10), *range(0xE0000, 0xE01F0))
"""Zero-width marks and variation selectors."""

_DROP_IGNORED = dict.fromkeys([*map(ord, IGNORED), *INVISIBLE])
# It starts at the bracket, since a literal start is searched fastest. `fold` drops the space that is left.
_QUALIFIER = re.compile(r"\((?<=[ _]\()[^()\n]+\)[ \r]*$", re.MULTILINE)


def fold(name: str) -> str:
    """Drop differences of width, case, spacing, hyphens and glyph: `Ｚeni-Log 2` becomes `zenilog2`."""
    return unicodedata.normalize("NFKC", name).lower().translate(_DROP_IGNORED)


def without_qualifiers(lines: str) -> str:
    """Titles, one a line, as names to fold: `オアシス (バンド)` stands for オアシス."""
    return _QUALIFIER.sub("", lines)
