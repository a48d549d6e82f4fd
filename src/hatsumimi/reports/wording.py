"""The words of a report in one language."""

import tomllib
from datetime import date, datetime
from importlib.resources import files
from typing import Any

from hatsumimi.categories import default_categories
from hatsumimi.records import JAPAN
from hatsumimi.reports.choices import Language
from hatsumimi.reports.periods import date_of
from hatsumimi.reports.records import Report

_MONTHS = "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"


class Wording:
    """Call it with a key of `words.toml`, and with what fills its gaps."""

    def __init__(self, report: Report, language: Language) -> None:
        self._report, self.language = report, language
        self._words: dict[str, Any] = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))[
            language
        ]
        own = {it.category.key: it.category.ja for it in report.categories} if language is Language.JA else {}
        self._labels: dict[str, str] = own | self._words["categories"]

    def __call__(self, key: str, **values: object) -> str:
        return str(self._words[key]).format(**{name: f"{v:,}" if type(v) is int else v for name, v in values.items()})

    def label(self, category: str) -> str:
        if label := self._labels.get(category):
            return label
        is_default = self.language is Language.JA and category in default_categories()
        return default_categories()[category].ja if is_default else category.replace("_", " ")

    def day(self, day: date, *, short: bool = False) -> str:
        day = day.astimezone(JAPAN) if isinstance(day, datetime) else day
        parts = {"year": day.year, "month": day.month, "month_name": _MONTHS[day.month - 1], "day": day.day}
        return str(self._words["short_day" if short else "day"]).format(**parts)

    @property
    def period(self) -> str:
        report = self._report
        since, until = self.day(report.since), self.day(report.until)
        return since if since == until else self("period", since=since, until=until)

    @property
    def scope(self) -> list[str]:
        """What the period is compared with, and what the report is limited to."""
        report = self._report
        last = date_of(report.since.toordinal() - 1)
        against = self("against", since=self.day(report.previous_since), until=self.day(last))
        only = self("only", categories=self("comma").join(map(self.label, report.only)))
        return [against if report.totals.previous_posts else self("no_previous"), *[only] * bool(report.only)]

    @property
    def over_time(self) -> str:
        days = self._report.step_days
        return str(self._words["over_time"][days > 1]).format(days=days)

    @property
    def notes(self) -> list[str]:
        return [*self._words["method_notes"], *[self("expired")] * bool(self._report.totals.expired_posts)]
