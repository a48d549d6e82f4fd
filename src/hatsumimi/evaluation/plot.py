"""Line charts as SVG text."""

from collections.abc import Mapping, Sequence

Point = tuple[float, float]

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
"""Okabe and Ito's, which colour-blind readers can tell apart."""


def line_chart(series: Mapping[str, Sequence[Point]], *, title: str, x_label: str, y_label: str) -> str:
    import pygal  # type: ignore[import-untyped]

    style = pygal.style.Style(colors=_COLOURS, background="white", font_family="sans-serif", label_font_size=12)
    chart = pygal.XY(title=title, x_title=x_label, y_title=y_label, width=640, height=460, style=style, dots_size=3)
    for name, points in series.items():
        chart.add(name, list(points))
    legend = {"legend_at_bottom": True, "legend_at_bottom_columns": 1, "truncate_legend": -1}
    # With no `js`, the file loads nothing from the web.
    return str(chart.render(is_unicode=True, js=(), explicit_size=True, **legend))
