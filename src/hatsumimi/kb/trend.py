"""Days, and the sort key behind "trend".

An entry's heat is log2 of the sum of 2 ** (day / HALF_LIFE_DAYS) over its posts. Time passing scales every such
sum alike, so heat never needs updating for age, and an index on it sorts by trend.
"""

import math
from collections.abc import Iterable
from datetime import date, datetime, time

from hatsumimi.records import JAPAN

HALF_LIFE_DAYS = 3

_DAY, _JAPAN_AHEAD, _EPOCH_DAY = 86_400, 9 * 3600, date(1970, 1, 1).toordinal()
_DAYS_OF_A_FAST_CLOCK = 8
DAY_NUMBER_SQL = f"CAST((seconds + {_JAPAN_AHEAD + _EPOCH_DAY * _DAY}) / {_DAY} AS INTEGER)"


def day_of(moment: datetime | None) -> date:
    """The date in Japan that a post counts for; today's if it has no time."""
    return (moment.astimezone(JAPAN) if moment else datetime.now(JAPAN)).date()


def start_of(day: date) -> float:
    return datetime.combine(day, time(), JAPAN).timestamp()


def day_number(seconds: float) -> int:
    """The ordinal of `day_of` a Unix time."""
    return int((seconds + _JAPAN_AHEAD) // _DAY) + _EPOCH_DAY


def last_credible_day() -> int:
    """Format 1 took any time, and a day far ahead would flatten every trend."""
    return day_of(None).toordinal() + _DAYS_OF_A_FAST_CLOCK


def add_heat(heat: float | None, posts_by_day: Iterable[tuple[int, int]]) -> float | None:
    last = last_credible_day()
    terms = [day / HALF_LIFE_DAYS + math.log2(posts) for day, posts in posts_by_day if posts > 0 and day <= last]
    if heat is not None:
        terms.append(heat)
    if not terms:
        return None
    top = max(terms)
    return top + math.log2(sum(2 ** (term - top) for term in terms))


def trend_on(day: int, heat: float | None) -> float:
    return 0.0 if heat is None else round(math.pow(2, heat - day / HALF_LIFE_DAYS), 3)
