"""Fitting `tag`'s scores on sentences that the model has not learnt from."""

from collections.abc import Sequence

import numpy as np

from hatsumimi.discovery.feedback import fit_shift
from hatsumimi.tagging.model import Model
from hatsumimi.tagging.verdict import CUES, NAME_ROW, TERM_ROW, Calibration
from hatsumimi.text.batching import batches
from hatsumimi.text.spans import given_offsets
from hatsumimi.training.sentences import Sentence

UNFITTED = Calibration(
    type_weight=0.5,
    word_type_weight=0.3,
    usual_gain=1.0,
    weights=np.zeros((2, CUES + 1)),
    threshold=0.4,
    list_weight=0.5,
)


def calibrate(model: Model, sentences: Sequence[Sentence], stiffness: float) -> Calibration:
    """A mention is right if its span is exact and its category is the label, or one that a coarse label allows.

    `stiffness` holds the weights near the model's own.
    """
    categories, cases = list(model.categories), list[tuple[float, ...]]()
    has_all_terms = any(sentence.scheme.marks_all for sentence in sentences)
    for rows, offset, batch in batches([sentence.text for sentence in sentences]):
        reading = model.read(batch)
        starts, ends = given_offsets(reading.morphemes.origin, reading.spans.start, reading.spans.end)
        for span in np.flatnonzero(reading.is_mention):
            _, labels, scheme = sentences[rows[reading.spans.text[span]]]
            start, end, category = starts[span] + offset, ends[span] + offset, categories[reading.category[span]]
            is_term = category.group == "term"
            if is_term and has_all_terms and not scheme.marks_all:
                continue
            is_exhaustive = scheme.marks_all if is_term else scheme.draws and category.group not in scheme.unmarked
            # Where a set does not mark every such mention, one is judged only if there is a label.
            if any(s < end and start < e for s, e, _ in labels) or is_exhaustive:
                is_right = any((s, e) == (start, end) and category.key in keys for s, e, keys in labels)
                cases.append((TERM_ROW if is_term else NAME_ROW, is_right, *reading.cues[span], 1))
    weights, table = model.calibration.weights.copy(), np.array(cases, np.float64).reshape(-1, CUES + 3)
    for row in (NAME_ROW, TERM_ROW):
        right, cues = np.hsplit(table[table[:, 0] == row, 1:], [1])
        weights[row] += fit_shift(cues, cues @ weights[row], right[:, 0], stiffness)
    return model.calibration._replace(weights=weights)
