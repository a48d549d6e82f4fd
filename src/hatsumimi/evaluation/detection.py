"""The protocol of Maki et al. 2015, section 4, and its table 2."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from hatsumimi.discovery.key_set import KeySet
from hatsumimi.discovery.settings import Frequent
from hatsumimi.errors import HatsumimiError
from hatsumimi.evaluation.plot import Point, line_chart
from hatsumimi.papers.maki2015.detector import Svm
from hatsumimi.papers.maki2015.examples import Stream, Titles, labelled_names
from hatsumimi.papers.maki2015.nearest_title import NearestTitle
from hatsumimi.papers.maki2015.training import gather_uses, margins, train_svm
from hatsumimi.text.batching import batches
from hatsumimi.text.morphemes import analyse
from hatsumimi.text.native import Array

_TEST_SHARE = 5
_LONGEST_COUNTED = 10


class Detection(Struct):
    run: str
    token_accuracy: float
    precision: float
    """By type: one positive judgement counts for the whole name."""
    recall: float
    positives: int
    negatives: int


class TitleLength(Struct):
    morphemes: str
    titles: int
    share: float
    cumulative: float


PUBLISHED = Detection("Maki 2015", 0.729, 0.672, 0.776, 58, 114)


def measure_detection(
    stream: Stream, titles: Titles, frequent: Frequent, seed: int, svm: Svm | None = None
) -> tuple[Detection, list[Point]]:
    """Train on four names in five and test on the rest, or test `svm` on all. Also gives (recall, precision) points."""
    names = labelled_names(stream, titles, frequent, seed)
    uses = gather_uses(stream, names, NearestTitle([titles.known]), frequent)
    if svm is None:
        is_test = KeySet(np.concatenate([keys[::_TEST_SHARE] for keys in names])).has(uses.key)
        if len(np.unique(uses.is_new[~is_test])) < 2:
            raise HatsumimiError("too few names stand in the stream to keep some for testing; give a longer one")
        svm, uses = train_svm(uses.take(np.flatnonzero(~is_test)), seed), uses.take(np.flatnonzero(is_test))
    scores = margins(svm, uses)
    keys, rows, name_of_use = np.unique(uses.key, return_index=True, return_inverse=True)
    best, is_new = np.full(len(keys), -np.inf), uses.is_new[rows]
    np.maximum.at(best, name_of_use, scores)
    recall, precision = _point(best > 0, is_new)
    accuracy = float(np.mean((scores > 0) == uses.is_new))
    curve = [_point(best >= least, is_new) for least in np.quantile(best, np.linspace(0.99, 0, 100), method="lower")]
    return Detection("this run", accuracy, precision, recall, int(is_new.sum()), int((~is_new).sum())), curve


def curve_chart(curve: Sequence[Point]) -> str:
    series = {"this run": curve, "Maki et al. 2015, on Twitter": [(PUBLISHED.recall, PUBLISHED.precision)]}
    return line_chart(series, title="New names by type, as the threshold falls", x_label="recall", y_label="precision")


def title_lengths(titles: str) -> list[TitleLength]:
    counts = np.zeros(_LONGEST_COUNTED + 1, np.int64)
    for _, _, batch in batches([title for title in titles.split("\n") if title.strip()]):
        counts += np.bincount(np.diff(analyse(batch).first_token).clip(max=_LONGEST_COUNTED), minlength=len(counts))
    if not (total := int(counts[1:].sum())):
        raise HatsumimiError("the title list holds no names; give a file with one name a line")
    labels = [*map(str, range(1, _LONGEST_COUNTED)), f"{_LONGEST_COUNTED}+"]
    rows = zip(labels, counts[1:].tolist(), np.cumsum(counts[1:]).tolist(), strict=True)
    return [TitleLength(label, count, count / total, so_far / total) for label, count, so_far in rows]


def _point(is_reported: Array, is_new: Array) -> Point:
    hits = int((is_reported & is_new).sum())
    return hits / max(int(is_new.sum()), 1), hits / max(int(is_reported.sum()), 1)
