"""How a run of discovery is configured."""

import re
from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from hatsumimi.errors import HatsumimiError

_DURATION = re.compile(r"(\d{1,6}(?:\.\d+)?)\s*([mhdw])")
_UNITS = {"m": timedelta(minutes=1), "h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}


class Method(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"
    """Maki et al. 2015 for the detector, and Muramoto et al. 2011 for the classifier; see `papers`."""


class Frequent(NamedTuple):
    """The paper's candidates: n-grams of up to `ngram` morphemes, seen in `min_count` posts within `period`."""

    ngram: int = 9
    min_count: int = 10
    period: timedelta = timedelta(days=7)


FREQUENT = Frequent()


class Settings(NamedTuple):
    threshold: float | None = None
    """The least score to report. A higher one trades recall for precision; None is the method's own."""
    warm_up: timedelta | datetime | int | None = None
    """Names count as known if seen in so long from the first post, before this time, or in so many posts."""
    method: Method = Method.DEFAULT
    frequent: Frequent = FREQUENT
    guess_readings: bool = True


def parse_duration(text: str) -> timedelta:
    if not (match := _DURATION.fullmatch(text.strip().lower())):
        raise HatsumimiError(f"{text!r} is not a period; write it like 30m, 12h, 7d or 4w")
    return float(match[1]) * _UNITS[match[2]]


def parse_warm_up(text: str) -> timedelta | datetime | int:
    from hatsumimi.sources import parse_time

    if posts := re.fullmatch(r"(\d{1,12})\s*posts?", text.strip()):
        return int(posts[1])
    if _DURATION.fullmatch(text.strip().lower()):
        return parse_duration(text)
    try:
        if not text.strip().isdigit():
            return parse_time(text)
    except ValueError:
        pass
    raise HatsumimiError(f"--warm-up {text!r} is unclear; give a period (7d), an end (2026-04-01) or posts (500posts)")
