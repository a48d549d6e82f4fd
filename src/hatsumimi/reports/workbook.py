"""A report as an Excel workbook: a sheet for each section, with filters, and charts that follow the cells."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from io import BytesIO
from typing import Any

from xlsxwriter import Workbook

from hatsumimi.records import JAPAN
from hatsumimi.reports.choices import Language
from hatsumimi.reports.records import Report, Topic
from hatsumimi.reports.rows import with_curves
from hatsumimi.reports.wording import Wording
from hatsumimi.serialise import printable

_OF_A_TOPIC = "name", "category", "count", "previous", "change", "burst", "rising", "emerged", "aliases"
_WIDTHS = {"name": 28, "companion": 28, "category": 18, "aliases": 32, "first_time": 17, "first_url": 40}
_WIDTHS |= {"post": 90, "first_post": 90, "burst": 17, "share": 17, "previous_share": 18, "lift": 16}
_FORMATS = {"count": "#,##0", "previous": "#,##0", "change": "+#,##0;-#,##0;0", "burst": "0.0", "lift": "0.0"}
_FORMATS |= {"share": "0.0%", "previous_share": "0.0%", "first_time": "yyyy-mm-dd hh:mm"}
_IN_A_CHART, _CURVES_IN_A_CHART, _MOST_CURVES = 15, 5, 1000
_NOW, _BEFORE = "#27498F", "#C3C9D6"


def workbook_of(report: Report, language: Language) -> bytes:
    data = BytesIO()
    with Workbook(data, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        _Writer(book, report, Wording(report, language)).write()
    return data.getvalue()


class _Writer:
    def __init__(self, book: Any, report: Report, t: Wording) -> None:
        self._book, self._report, self._t = book, report, t
        self._heading = book.add_format({"bold": True, "bg_color": "#ECE9E1", "bottom": 1})

    def write(self) -> None:
        report, t = self._report, self._t
        summary = self._book.add_worksheet(t("summary"))
        self._table("top", _OF_A_TOPIC, map(self._cells, report.top))
        rising = ([*self._cells(it), it.post and it.post.text] for it in report.rising)
        self._table("rising", [*_OF_A_TOPIC, "post"], rising)
        emerged = (
            [*self._cells(it)[:4], *((it.post.time, it.post.text, it.post.url) if it.post else ())]
            for it in report.emerged
        )
        self._table("emerged", [*_OF_A_TOPIC[:4], "first_time", "first_post", "first_url"], emerged)
        if report.watched:
            self._watched()
        self._summary(summary, self._curves())

    def _cells(self, it: Topic) -> list[object]:
        t = self._t
        figures = it.count, it.previous, it.count - it.previous, it.burst
        marks = (t("yes") if mark else None for mark in (it.rising, it.emerged))
        return [it.name, t.label(it.category), *figures, *marks, t("comma").join(it.aliases) or None]

    def _watched(self) -> None:
        t, profiles = self._t, self._report.watched
        shares = ([*self._cells(it.topic)[:5], it.share, it.previous_share] for it in profiles)
        self._table("watched", [*_OF_A_TOPIC[:5], "share", "previous_share"], shares)
        company = (
            [it.topic.name, other.name, other.category and t.label(other.category), other.count, other.lift]
            for it in profiles
            for other in [*it.things, *it.words]
        )
        self._table("with_things", ["name", "companion", "category", "count", "lift"], company)
        posts = ([it.topic.name, post.text, post.url] for it in profiles for post in it.posts)
        self._table("typical", ["name", "post", "first_url"], posts)

    def _table(self, title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        sheet, number = self._book.add_worksheet(self._t(title)), 0
        for at, column in enumerate(columns):
            shown = self._book.add_format({"num_format": _FORMATS[column]}) if column in _FORMATS else None
            sheet.set_column(at, at, _WIDTHS.get(column, 13), shown)
            sheet.write_string(0, at, self._t(column), self._heading)
        for number, row in enumerate(rows, 1):
            self._row(sheet, number, row)
        sheet.autofilter(0, 0, number, len(columns) - 1)
        sheet.freeze_panes(1, 1)

    def _row(self, sheet: Any, row: int, cells: Iterable[object], style: Any = None) -> None:
        for column, cell in enumerate(cells):
            if isinstance(cell, str):  # Never a formula, a number or a link.
                sheet.write_string(row, column, printable(cell), style)
            elif isinstance(cell, datetime):
                shown = self._book.add_format({"num_format": _FORMATS["first_time"]})
                sheet.write_datetime(row, column, cell.astimezone(JAPAN).replace(tzinfo=None), shown)
            elif isinstance(cell, date) and cell.year < 1900:  # Before Excel's calendar.
                sheet.write_string(row, column, cell.isoformat())
            elif cell is not None:
                sheet.write(row, column, cell, style)

    def _curves(self) -> int:
        """A row for each step and a column for each thing, whose number is given."""
        report, t = self._report, self._t
        sheet, topics = self._book.add_worksheet(t("curves")), with_curves(report)[:_MOST_CURVES]
        self._row(sheet, 0, [t("from_day"), t("all_posts"), *(topic.name for topic in topics)], self._heading)
        steps = zip(report.steps, report.totals.curve, *(topic.curve for topic in topics), strict=True)
        for number, cells in enumerate(steps, 1):
            self._row(sheet, number, cells)
        sheet.set_column(0, len(topics) + 1, 13)
        sheet.freeze_panes(1, 1)
        return len(topics)

    def _summary(self, sheet: Any, curves: int) -> None:
        report, t, totals = self._report, self._t, self._report.totals
        sheet.hide_gridlines(2)
        sheet.set_column(0, 0, 22)
        sheet.set_column(1, 2, 14, self._book.add_format({"num_format": "#,##0"}))
        sheet.write_string(0, 0, f"{t('title')}  {t.period}", self._book.add_format({"bold": True, "font_size": 16}))
        sheet.write_string(1, 0, "  ".join(t.scope))
        self._row(sheet, 3, ["", t("this_period"), t("period_before")], self._heading)
        self._row(sheet, 4, [t("posts"), totals.posts, totals.previous_posts])
        figures = {"things": totals.things, "rising": totals.rising, "emerged": totals.emerged}
        for row, (key, figure) in enumerate(figures.items(), 5):
            self._row(sheet, row, [t(key), figure])
        for row, line in enumerate(t.notes, 9):
            sheet.write_string(row, 0, line)
        if report.top:
            sheet.insert_chart(14, 0, self._ranking(min(len(report.top), _IN_A_CHART)))
            sheet.insert_chart(14, 6, self._lines(min(len(report.watched) or _CURVES_IN_A_CHART, curves, _IN_A_CHART)))

    def _ranking(self, rows: int) -> Any:
        t, chart = self._t, self._book.add_chart({"type": "bar"})
        for name, column, colour in ("this_period", 2, _NOW), ("period_before", 3, _BEFORE):
            names, values = ([t("top"), 1, at, rows, at] for at in (0, column))
            chart.add_series({"name": t(name), "categories": names, "values": values, "fill": {"color": colour}})
        chart.set_y_axis({"reverse": True})
        return self._finished(chart, t("top"))

    def _lines(self, columns: int) -> Any:
        sheet, steps, chart = self._t("curves"), len(self._report.steps), self._book.add_chart({"type": "line"})
        for column in range(2, 2 + columns):
            days, values = ([sheet, 1, at, steps, at] for at in (0, column))
            chart.add_series({"name": [sheet, 0, column], "categories": days, "values": values})
        return self._finished(chart, self._t.over_time)

    @staticmethod
    def _finished(chart: Any, title: str) -> Any:
        chart.set_title({"name": title, "name_font": {"size": 12}})
        chart.set_legend({"position": "bottom"})
        chart.set_size({"width": 540, "height": 440})
        return chart
