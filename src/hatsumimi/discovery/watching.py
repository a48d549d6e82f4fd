"""Finding every place where a watched string stands, whether or not the tagger took it for a name there."""

import numpy as np

from hatsumimi.discovery import cues
from hatsumimi.discovery import traits as t
from hatsumimi.discovery.key_set import KeySet
from hatsumimi.discovery.ngrams import BloomFilter, find_ngrams
from hatsumimi.discovery.tally import tally_keys
from hatsumimi.discovery.uses import NO_CATEGORY, PROPOSED, USE, Observations, span_codes
from hatsumimi.text.native import Array

MOST_TOKENS = 16
_OPAQUE = f"V{USE.itemsize}"


def other_uses(seen: Observations, watched: BloomFilter) -> Array:
    """The uses that pass the filter and were not proposed."""
    proposals, text = seen.proposals, seen.text
    first, stop, keys = find_ngrams(text.tokens, text.traits & t.PAUSE == 0, MOST_TOKENS, watched.words)
    is_other = ~KeySet(span_codes(proposals["first"], proposals["stop"])).has(span_codes(first, stop))
    uses = text.uses(first[is_other], stop[is_other], keys[is_other])
    uses["cues"] |= nested_cue(seen.mentions, uses)
    around = _mention_around(seen.mentions, uses["first"])
    is_mention = (around[:, 0] == uses["first"]) & (around[:, 1] == uses["stop"])
    uses["category"] = np.where(is_mention, around[:, 2], NO_CATEGORY)
    return uses


def grouped(proposals: Array, others: Array, is_fresh: Array) -> tuple[Array, Array]:
    """The fresh posts' uses by post and string, the clearest first; and where each group starts, and the end."""
    # NumPy copies whole rows many times faster than fields.
    uses = np.concatenate([proposals.view(_OPAQUE), others.view(_OPAQUE)]).view(USE)
    keys, texts = tally_keys(uses), uses["text"]
    clarity = 8.0 * (uses["flags"] & PROPOSED) + 4.0 * (uses["category"] != NO_CATEGORY) + uses["strength"]
    order = np.lexsort((0.5 * (uses["cues"] & cues.GLUED > 0) - clarity, keys, texts))
    order = order[is_fresh[texts[order]]]
    keys, texts = keys[order], texts[order]
    is_start = np.ones(len(order) + 1, np.bool_)
    is_start[1:-1] = (keys[1:] != keys[:-1]) | (texts[1:] != texts[:-1])
    return uses.take(order), np.flatnonzero(is_start)


def follows(uses: Array, keys: Array, texts: Array) -> Array:
    """Whether each use is of one of these distinct keys, in that key's text or a later one."""
    if not len(keys):
        return np.zeros(len(uses), np.bool_)
    order = np.argsort(keys)
    place = order.take(np.searchsorted(keys[order], uses["key"]), mode="clip")
    return np.asarray((keys[place] == uses["key"]) & (texts[place] <= uses["text"]))


def nested_cue(mentions: Array, uses: Array) -> Array:
    """`NESTED` for each use that lies inside a longer mention."""
    first, stop = uses["first"], uses["stop"]
    around = _mention_around(mentions, first)
    return np.asarray(cues.NESTED * ((around[:, 1] >= stop) & (around[:, 1] - around[:, 0] > stop - first)))


def _mention_around(mentions: Array, tokens: Array) -> Array:
    """The last mention that starts at or before each token, or a row of -1."""
    padded = np.concatenate([mentions, np.full((1, 3), -1, mentions.dtype)])
    return padded[np.searchsorted(mentions[:, 0], tokens, "right") - 1]
