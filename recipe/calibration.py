"""Fitting `tag`'s scores on sentences that neither network has seen."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from hatsumimi.categories import OTHER
from hatsumimi.tagging.model import Model
from hatsumimi.tagging.verdict import CUES, Calibration
from hatsumimi.text.spans import given_offsets
from recipe.sentences import Sentence

UNFITTED = Calibration(type_weight=0.7, weights=np.zeros((2, CUES + 1)), threshold=0.35)


def calibrate(model: Model, sentences: Sequence[Sentence]) -> Calibration:
    """A mention is right if its span is exact and its category is the label, or one that a coarse label allows."""
    reading = model.read([sentence.text for sentence in sentences])
    spans, keys = reading.spans, model.categories.keys
    labels = {(row, *label[:2]): label[2] for row, sentence in enumerate(sentences) for label in sentence.labels}
    found = zip(spans.text, *given_offsets(reading.morphemes.origin, spans.start, spans.end), strict=True)
    right = np.array([keys[c] in labels.get(span, ()) for span, c in zip(found, reading.category, strict=True)])
    is_term = np.array([category.group == "term" for category in model.categories])[reading.category]
    marks_terms = np.array([sentence.source.startswith("written") for sentence in sentences])[spans.text]
    is_reported = reading.category != keys.index(OTHER)
    weights = []
    for rows in (is_reported & ~is_term, is_term & marks_terms):
        regression = LogisticRegression().fit(reading.cues[rows], right[rows])
        weights.append([*regression.coef_[0], *regression.intercept_])
    return UNFITTED._replace(weights=np.array(weights))
