"""The two configurations: each is a way to propose candidates and a way to judge them."""

from collections.abc import Callable, Sequence

from hatsumimi.discovery.detector import Judge
from hatsumimi.discovery.judge import DefaultJudge
from hatsumimi.discovery.known import Known
from hatsumimi.discovery.observer import Observer
from hatsumimi.discovery.settings import Method, Settings
from hatsumimi.discovery.uses import Observations
from hatsumimi.papers.maki2015.detector import PaperJudge, PaperObserver
from hatsumimi.tagging.model import Model


def observer_for(model: Model, known: Known, settings: Settings) -> Callable[[Sequence[str]], Observations]:
    return PaperObserver(model, known, settings.frequent) if settings.method is Method.PAPER else Observer(model, known)


def judge_for(model: Model, settings: Settings, known_lists: Sequence[str]) -> Judge:
    if settings.method is Method.PAPER:
        return PaperJudge(model, known_lists, settings.frequent)
    return DefaultJudge(model)
