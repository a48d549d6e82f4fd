"""When the default detector is sure enough to report."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hatsumimi.discovery import cues
from hatsumimi.discovery import traits as t
from hatsumimi.discovery.features import CLEAR_BURST, Cases, Features, burst, features_of, has_lingered
from hatsumimi.discovery.feedback import sigmoid
from hatsumimi.discovery.parts import PartReader
from hatsumimi.discovery.scorers import Scorer
from hatsumimi.discovery.tally import Limits
from hatsumimi.discovery.uses import NEW_SENSE, ORDINARY, ReadBatch
from hatsumimi.records import Post
from hatsumimi.tagging.model import Model
from hatsumimi.text.native import Array

# The witnesses that a name needs, by what the stream shows of it.
_IF_ANNOUNCED, _IF_INTRODUCED, _IF_PLAIN, _IF_OLD = 1, 2, 3, 5
_IF_REPEATED, _POSTS_IF_REPEATED = 2, 5
_MORE_FOR_A_NEW_SENSE, _AGREEMENT = 2, 0.75
_POSTS_OF_A_MOMENT, _POSTS_OF_A_LONG_WHILE = 100, 500
_HOURS_OF_A_BURST = 7 * 24
_NEVER_IN_A_TERM = t.PAUSE | t.BRACKET | t.SEPARATOR | t.LEGAL | t.HONOUR


class Judgement(NamedTuple):
    """Of cases, one row each."""

    features: Features
    log_odds: Array
    """Of being a whole name or a coinage."""
    novelty: Array
    """The probability of being emerging."""
    is_term: Array


class DefaultJudge:
    """Asks whether a string is a whole name or a coinage, whether the stream has shown that yet, and if it is new."""

    threshold = 0.85
    limits = Limits(candidates=1 << 18, pending=1 << 16, burst_posts=3, period=2000, period_is_seconds=False)

    def __init__(self, model: Model) -> None:
        self._categories, self._parts = model.categories, PartReader(model)
        self._scorer = Scorer(model.folder)

    def has_support(self, cases: Cases) -> Array:
        signs = self.signs(cases)
        is_introduced = signs["announced"] | signs["introduced"]
        needed = np.select(
            [_has_aged(cases), signs["announced"], is_introduced], [_IF_OLD, _IF_ANNOUNCED, _IF_INTRODUCED], _IF_PLAIN
        )
        history, is_known = cases.history, cases.use["flags"] & NEW_SENSE > 0
        needed = np.where(
            (history["posts"] >= _POSTS_IF_REPEATED) & ~is_known, np.minimum(needed, _IF_REPEATED), needed
        )
        # The classifier errs now and then on any frequent word, so a sense must come up steadily, and as one.
        is_steady = is_introduced | (history["last"] - history["serials"].min(axis=1) <= _POSTS_OF_A_MOMENT)
        is_sense = is_steady & (history["votes"].max(axis=1) >= _AGREEMENT * history["votes"].sum(axis=1))
        return np.asarray((history["witnesses"] >= needed + _MORE_FOR_A_NEW_SENSE * is_known) & (is_sense | ~is_known))

    def judge(self, cases: Cases, posts: Sequence[Post], text: ReadBatch) -> Judgement:
        features = features_of(cases, self._categories, self._parts(cases.use, text))
        name, term, emerging = self._scorer(features)
        # One writer's phrase is no coinage, however it is introduced.
        term = np.where(may_be_terms(cases) & (cases.history["witnesses"] >= _IF_PLAIN), term, -np.inf)
        either = np.logaddexp(np.logaddexp(name, term), name + term)
        return Judgement(features, either, sigmoid(emerging), term > name)

    def signs(self, cases: Cases) -> dict[str, Array]:
        """The reasons that a report gives."""
        history = cases.history
        quoted, apposed, new, launched, named = (
            cases.posts_with(cue) > 0 for cue in (cues.QUOTED, cues.APPOSED, cues.NEW, cues.LAUNCHED, cues.NAMED)
        )
        announced = quoted & new & launched
        introduced = ~announced & (
            quoted & (apposed | new | launched | named) | new & launched | cases.posts_with(cues.ALIAS).astype(bool)
        )
        hours = np.sort(history["witness_hours"], axis=1)
        is_sudden = (history["witnesses"] >= _IF_PLAIN) & (hours[:, -1] - hours[:, -_IF_PLAIN] <= _HOURS_OF_A_BURST)
        return {
            "announced": announced,
            "introduced": introduced,
            "burst": is_sudden & (burst(history) >= CLEAR_BURST),
            "recurring": history["witnesses"] > 1,
            "old": _has_aged(cases),
        }


def may_be_terms(cases: Cases) -> Array:
    """A noun phrase that is no everyday word."""
    use = cases.use
    is_phrase = (use["inner"] & _NEVER_IN_A_TERM == 0) & (use["tail"] & (t.PREDICATE | t.PARTICLE) == 0)
    return np.asarray(is_phrase & (cases.history["flags"] & (ORDINARY | NEW_SENSE) == 0))


def _has_aged(cases: Cases) -> Array:
    """The text calls it long-established, or it has long been about, and nothing announces it."""
    is_launched = cases.posts_with(cues.LAUNCHED) > 0
    is_called_old = (cases.posts_with(cues.AGED) > 0) | (cases.use["inner"] & t.LEGAL > 0) & ~is_launched
    is_presented = is_launched & (cases.posts_with(cues.QUOTED) > 0)
    has_lingered_unpresented = has_lingered(cases.history, _POSTS_OF_A_LONG_WHILE) & ~is_presented
    return np.asarray((is_called_old | has_lingered_unpresented) & ~(is_launched & (cases.posts_with(cues.NEW) > 0)))
