"""Fitting `tag`'s scores on sentences that neither network has seen."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from hatsumimi.tagging.model import Model
from hatsumimi.tagging.verdict import CUES, Calibration
from hatsumimi.text.spans import given_offsets
from recipe.sentences import Sentence

UNFITTED = Calibration(
    type_weight=0.7, word_type_weight=0.3, usual_gain=2.0, weights=np.zeros((2, CUES + 1)), threshold=0.4
)


def calibrate(model: Model, sentences: Sequence[Sentence]) -> Calibration:
    """A mention is right if its span is exact and its category is the label, or one that a coarse label allows."""
    reading = model.read([sentence.text for sentence in sentences])
    spans, keys = reading.spans, model.categories.keys
    labels = {(row, *label[:2]): label[2] for row, sentence in enumerate(sentences) for label in sentence.labels}
    found = list(zip(spans.text, *given_offsets(reading.morphemes.origin, spans.start, spans.end), strict=True))
    right = np.array([keys[c] in labels.get(span, ()) for span, c in zip(found, reading.category, strict=True)])
    is_term = np.array([category.group == "term" for category in model.categories])[reading.category]
    # No source marks every term, so a term is judged only where there is a label.
    is_labelled = np.array(
        [any(s < end and start < e for s, e, _ in sentences[row].labels) for row, start, end in found]
    )
    is_whole = np.array([sentence.source != "labelled/uses" for sentence in sentences])[spans.text]
    weights = []
    for rows in (reading.is_mention & ~is_term & is_whole, reading.is_mention & is_term & is_labelled):
        regression = LogisticRegression().fit(reading.cues[rows], right[rows])
        weights.append([*regression.coef_[0], *regression.intercept_])
    return UNFITTED._replace(weights=np.array(weights))
