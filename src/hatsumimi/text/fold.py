"""The spelling-blind form under which names are compared."""

import unicodedata

IGNORED = " \t\n\r-‐_・'’"
"""Characters that spellings of one name differ in."""

_DROP_IGNORED = str.maketrans("", "", IGNORED)


def fold(name: str) -> str:
    """Drop differences of width, case, spacing and hyphens: `Ｚeni-Log 2` becomes `zenilog2`."""
    return unicodedata.normalize("NFKC", name).lower().translate(_DROP_IGNORED)
