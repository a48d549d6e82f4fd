"""A period, the one before it, and the steps in which their curves are drawn."""

from datetime import date
from typing import NamedTuple, Self

from hatsumimi.errors import HatsumimiError

_WEEK, _MOST_STEPS = 7, 35


class Periods(NamedTuple):
    """Days are ordinals."""

    first: int
    stop: int

    @classmethod
    def of(cls, since: date | None, until: date | None, latest: date) -> Self:
        """A period ends on the latest day with a post, and is a week long, unless it is told otherwise."""
        until = until or max(latest, since or latest)
        if since and since > until:
            raise HatsumimiError(f"the period starts on {since}, after its last day, {until}; swap the two")
        stop = until.toordinal() + 1
        return cls(since.toordinal() if since else max(stop - _WEEK, 1), stop)

    @property
    def days(self) -> int:
        return self.stop - self.first

    @property
    def step_days(self) -> int:
        least = -(-self.days // _MOST_STEPS)
        return 1 if least == 1 else -(-least // _WEEK) * _WEEK

    @property
    def edges(self) -> list[int]:
        """The first day of each step of both periods, and the day after them. Only a period's first step is short."""
        starts = [self.first, *reversed(range(self.stop - self.step_days, self.first, -self.step_days))]
        return [*(start - self.days for start in starts), *starts, self.stop]

    @property
    def steps(self) -> int:
        """In each period."""
        return -(-self.days // self.step_days)


def date_of(day: int) -> date:
    return date.fromordinal(max(day, 1))
