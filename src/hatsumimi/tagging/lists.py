"""The members of a list, such as 森、林、東, share a kind."""

import numpy as np

from hatsumimi.text.arrays import Bools1d
from hatsumimi.text.morphemes import AFTER_NEWLINE, Morphemes
from hatsumimi.text.native import kernel
from hatsumimi.text.spans import TokenSpans

_SEPARATORS = tuple(map(ord, "、,・/&とやかも"))
_TO, _KA = map(ord, "とか")


@kernel
def continues_list(tokens: Morphemes, spans: TokenSpans) -> Bools1d:
    """Whether only a separator stands between each span and the one before it."""
    found = np.zeros(len(spans.first), np.bool_)
    for span in range(1, len(found)):
        token = spans.stop[span - 1]
        if token + 1 == spans.first[span] and max(tokens.gap[token], tokens.gap[token + 1]) < AFTER_NEWLINE:
            first, length = tokens.chars[tokens.start[token]], tokens.end[token] - tokens.start[token]
            is_toka = length == 2 and first == _TO and tokens.chars[tokens.start[token] + 1] == _KA
            found[span] = is_toka or (length == 1 and first in _SEPARATORS)
    return found
