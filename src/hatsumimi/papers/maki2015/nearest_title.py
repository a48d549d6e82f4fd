"""The least edit distance from a string to any of millions of titles."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from hatsumimi.text.fold import fold, without_qualifiers
from hatsumimi.text.native import Array

FAR = 4
"""Stands for any distance of 4 or more."""
_LONGEST_TITLE = 64
_LINE_END = "\x00"


class NearestTitle:
    """A title within k edits holds one of the string's k + 1 rarest characters, so only those titles are tried."""

    def __init__(self, lists: Iterable[str]) -> None:
        lines = fold(without_qualifiers("\n".join(lists)).replace("\n", _LINE_END)).split(_LINE_END)
        titles = sorted((title for title in lines if 0 < len(title) <= _LONGEST_TITLE), key=len)
        self._joined = "".join(titles)
        lengths = np.fromiter(map(len, titles), np.int32, len(titles))
        self._starts = np.append(0, np.cumsum(lengths))
        self._first_of_length = np.searchsorted(lengths, np.arange(_LONGEST_TITLE + FAR + 2)).astype(np.int32)
        self._shortest = int(lengths[0]) if titles else FAR
        codes = _codes(self._joined)
        self._signatures = np.bitwise_or.reduceat(_bits(codes), self._starts[:-1]) if titles else _bits(codes)
        self._postings = np.repeat(np.arange(len(titles), dtype=np.int32), lengths)[np.argsort(codes, kind="stable")]
        self._first_posting = np.append(0, np.cumsum(np.bincount(codes, minlength=1 << 16)))
        self.distance = lru_cache(maxsize=1 << 17)(self._distance)

    def _distance(self, name: str) -> int:
        name = fold(name)
        if len(name) > _LONGEST_TITLE:
            return FAR
        codes = _codes(name).astype(np.int64)
        signature = np.bitwise_or.reduce(_bits(codes))
        rarest = codes[np.argsort(self._first_posting[codes + 1] - self._first_posting[codes])].tolist()
        sharing_nothing = min(max(len(name), self._shortest), FAR)
        for edits in range(sharing_nothing):
            window = self._first_of_length[[max(len(name) - edits, 0), len(name) + edits + 1]]
            for code in dict.fromkeys(rarest[: edits + 1]):
                titles = self._postings[self._first_posting[code] : self._first_posting[code + 1]]
                titles = titles[slice(*np.searchsorted(titles, window))]
                theirs = self._signatures.take(titles)
                may_be_near = np.maximum(np.bitwise_count(signature & ~theirs), np.bitwise_count(theirs & ~signature))
                titles = titles[may_be_near <= edits]
                ends = zip(self._starts[titles].tolist(), self._starts[titles + 1].tolist(), strict=True)
                choices = [self._joined[start:end] for start, end in ends]
                if process.extractOne(name, choices, scorer=Levenshtein.distance, score_cutoff=edits):
                    return edits
        return sharing_nothing


def _codes(text: str) -> Array:
    """Cut to 16 bits: two characters that then agree only cost a wasted try."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.uint16)


def _bits(codes: Array) -> Array:
    return np.asarray(np.uint64(1) << (codes % 61).astype(np.uint8))
