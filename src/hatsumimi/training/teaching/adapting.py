"""Making an adapter, and fitting its corrections: a softmax regression on top of what the model believes now."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_softmax, logsumexp, softmax

from hatsumimi.tagging.examples import Example, allowed_categories, located
from hatsumimi.tagging.fast.adapter import AdaptedClassifier, Adapter, AdapterInput
from hatsumimi.tagging.fast.classifier import Classifier
from hatsumimi.tagging.fast.expert_input import HASHED_ROWS
from hatsumimi.tagging.fast.signatures import Signatures
from hatsumimi.tagging.model import Model
from hatsumimi.tagging.protocols import Tokens
from hatsumimi.text.arrays import Bools2d, Doubles1d, Floats1d, Floats2d
from hatsumimi.text.native import Array
from hatsumimi.text.table import Table

_STIFFNESS, _HASHED_VALUE = 2.0, 0.3
_STEPS = 40
_TRUST_IF_HIDDEN = 0.3
_RULED_OUT = np.float32(-1e4)
_STIFFNESS_OF_SHARPNESS = 50.0


def new_adapter(model: Model, inheritance: Floats2d | None = None) -> Adapter:
    """One that changes nothing; or, with `inheritance`, one that only puts other categories in place of the model's."""
    base, (rows, dimensions) = model.classifier, model.words.vectors.shape
    kept, inheritance = (base.width, np.eye(base.width, dtype=np.float32)) if inheritance is None else (0, inheritance)
    if isinstance(base, Classifier):
        readers = base.signatures, base.hypernyms, base.context.salience
    else:
        readers = (
            Signatures.build([], model.words),
            Table.build(*np.zeros((2, 0), np.uint64)),
            np.ones(rows, np.float32),
        )
    classes = inheritance.shape[1]
    heights = dimensions, 2 * dimensions + base.width + 1, 2 * HASHED_ROWS
    likeness, dense, hashed = (np.zeros((height, classes), np.float32) for height in heights)
    return Adapter(
        kept,
        classes,
        inheritance.astype(np.float32),
        likeness,
        np.zeros(classes, np.float32),
        dense,
        hashed,
        1.0,
        *readers,
    )


def adapted_of(model: Model) -> AdaptedClassifier:
    if isinstance(model.classifier, AdaptedClassifier):
        return model.classifier
    return AdaptedClassifier(model.classifier, new_adapter(model), model.lexicon.dictionary)


def read_examples(model: Model, classifier: AdaptedClassifier, examples: Sequence[Example]) -> list[AdapterInput]:
    """A batch at a time."""
    return [
        classifier.read(Tokens.of(morphemes, model.words), model.queries(morphemes, spans))
        for morphemes, spans in located(examples)
    ]


class _Batch(NamedTuple):
    dense: Floats2d
    hashed: sparse.csr_array
    logits: Floats2d
    """Before the corrections."""
    allowed: Bools2d | None
    """None for rehearsed spans, whose right answer is the present belief."""
    weights: Floats1d


def corrected(
    model: Model, examples: Sequence[Example], rehearsed: Sequence[Example], by_context: bool = False
) -> Adapter:
    """The model's adapter, changed to get the examples right and to answer as before on the `rehearsed` spans.

    With `by_context`, every other example has its name hidden, and so most of the classifier's belief, which
    knows the name: otherwise familiar names would leave nothing to learn from their sentences.
    """
    classifier = adapted_of(model)
    batches = [
        *(_batch(model, classifier, chunk, is_labelled=True, hide_names=by_context) for chunk in _chunks(examples)),
        *(_batch(model, classifier, chunk, is_labelled=False, hide_names=False) for chunk in _chunks(rehearsed)),
    ]
    # Only the features of the examples can need a correction.
    used = np.unique(np.concatenate([batch.hashed.indices for batch in batches if batch.allowed is not None]))
    batches = [batch._replace(hashed=batch.hashed[:, used]) for batch in batches]
    adapter = classifier.adapter
    height, classes = adapter.dense.shape

    def loss(flat: Doubles1d) -> tuple[float, Doubles1d]:
        changes = flat.reshape(-1, classes).astype(np.float32)
        total, gradient = _STIFFNESS * float(flat @ flat) / 2, _STIFFNESS * changes
        for batch in batches:
            errors, slopes = _errors(batch, batch.dense @ changes[:height] + batch.hashed @ changes[height:])
            total += float(errors.sum(dtype=np.float64))
            gradient[:height] += batch.dense.T @ slopes
            gradient[height:] += batch.hashed.T @ slopes
        return total, gradient.ravel().astype(np.float64)

    start, options = np.zeros((height + len(used)) * classes), {"maxiter": _STEPS, "maxcor": 5}
    changes = minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x.reshape(-1, classes)
    hashed = adapter.hashed.copy()
    hashed[used] += _HASHED_VALUE * changes[height:]
    return adapter._replace(dense=adapter.dense + changes[:height].astype(np.float32), hashed=hashed)


def sharpness(model: Model, held_out: Sequence[Example]) -> float:
    """For `Adapter.sharpness`, from examples that the model has not learnt from. It changes no choice of `classify`."""
    classifier = adapted_of(model)
    logits = np.concatenate([classifier.logits(given) for given in read_examples(model, classifier, held_out)])
    allowed, start = allowed_categories(held_out, model.categories), classifier.adapter.sharpness

    def loss(factor: float) -> float:
        right = (softmax(logits * factor, axis=1) * allowed).sum(axis=1)
        # A label may be a slip, so no one of them may cost without bound.
        return float(_STIFFNESS_OF_SHARPNESS * (factor - start) ** 2 - np.log(right + 0.01).sum())

    return float(minimize_scalar(loss, bounds=(0.3, 2), method="bounded").x)


def _chunks(examples: Sequence[Example], size: int = 10_000) -> list[Sequence[Example]]:
    return [examples[at : at + size] for at in range(0, len(examples), size)]


def _batch(
    model: Model, classifier: AdaptedClassifier, examples: Sequence[Example], is_labelled: bool, hide_names: bool
) -> _Batch:
    inputs = read_examples(model, classifier, examples)
    dense, ids = np.concatenate([given.dense for given in inputs]), np.concatenate([given.ids for given in inputs])
    # What a dictionary lists in categories that the classifier lacks must not do the corrections' work for them.
    logits = np.concatenate([classifier.logits(given._replace(senses=np.zeros_like(given.senses))) for given in inputs])
    values = np.full(ids.shape, _HASHED_VALUE, np.float32)
    if hide_names:
        dimensions = model.words.vectors.shape[1]
        dense[::2, :dimensions] = dense[::2, 2 * dimensions : -1] = 0
        logits[::2] *= _TRUST_IF_HIDDEN
        values[::2] *= ids[::2] < HASHED_ROWS
    rows = np.arange(len(ids) + 1) * ids.shape[1]
    hashed = sparse.csr_array((values.ravel(), ids.ravel(), rows), shape=(len(ids), 2 * HASHED_ROWS))
    allowed = allowed_categories(examples, model.categories) if is_labelled else None
    return _Batch(dense, hashed, logits, allowed, np.array([example.weight for example in examples], np.float32))


def _errors(batch: _Batch, corrections: Array) -> tuple[Floats1d, Floats2d]:
    """Each row's cross-entropy, and its slope by each logit."""
    believed = log_softmax(batch.logits + corrections, axis=1)
    if batch.allowed is None:
        wanted = softmax(batch.logits, axis=1)
        errors = -(wanted * believed).sum(axis=1)
    else:
        possible = np.where(batch.allowed, believed, _RULED_OUT)
        wanted, errors = softmax(possible, axis=1), -logsumexp(possible, axis=1)
    return batch.weights * errors, batch.weights[:, None] * (np.exp(believed) - wanted)
