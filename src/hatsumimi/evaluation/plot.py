"""Line charts as SVG text."""

import math
from collections.abc import Mapping, Sequence
from html import escape

Point = tuple[float, float]

_WIDTH, _HEIGHT = 640, 400
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 616, 44, 340
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
"""Okabe and Ito's, which colour-blind readers can tell apart."""
_LEGEND_ROW = 18


def line_chart(series: Mapping[str, Sequence[Point]], *, title: str, x_label: str, y_label: str) -> str:
    points = [point for line in series.values() for point in line] or [(0.0, 0.0)]
    x_ticks, y_ticks = (_ticks(min(values), max(values)) for values in zip(*points, strict=True))

    def place(x: float, y: float) -> Point:
        across, up = ((value - ticks[0]) / (ticks[-1] - ticks[0]) for value, ticks in ((x, x_ticks), (y, y_ticks)))
        return round(_LEFT + across * (_RIGHT - _LEFT), 1), round(_BOTTOM - up * (_BOTTOM - _TOP), 1)

    height = _HEIGHT + _LEGEND_ROW * len(series)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" width="{_WIDTH}" role="img"'
        ' font-family="sans-serif" font-size="13" text-anchor="middle">',
        f'<title>{escape(title)}</title><rect width="100%" height="100%" fill="white"/>',
        _text(_WIDTH / 2, 24, title, 'font-size="15" font-weight="bold"'),
        _text((_LEFT + _RIGHT) / 2, _BOTTOM + 40, x_label),
        _text(-(_TOP + _BOTTOM) / 2, 18, y_label, 'transform="rotate(-90)"'),
    ]
    for tick in x_ticks:
        x, _ = place(tick, y_ticks[0])
        parts += f'<path d="M{x} {_TOP}V{_BOTTOM}" stroke="#ddd"/>', _text(x, _BOTTOM + 18, f"{tick:g}")
    for tick in y_ticks:
        _, y = place(x_ticks[0], tick)
        label = _text(_LEFT - 8, y + 4, f"{tick:g}", 'text-anchor="end"')
        parts += f'<path d="M{_LEFT} {y}H{_RIGHT}" stroke="#ddd"/>', label
    for number, (name, line) in enumerate(series.items()):
        colour, legend = _COLOURS[number % len(_COLOURS)], _HEIGHT + _LEGEND_ROW * number
        placed = [place(*point) for point in line]
        path = " ".join(f"{x},{y}" for x, y in placed)
        parts.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += (f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in [*placed, (_LEFT, legend - 4)])
        parts.append(_text(_LEFT + 12, legend, name, 'text-anchor="start"'))
    return "\n".join([*parts, "</svg>\n"])


def _text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" {attributes}>{escape(text)}</text>'


def _ticks(low: float, high: float) -> list[float]:
    """Round values, evenly spaced, from at most `low` to at least `high`."""
    span = high - low or 1.0
    unit = 10.0 ** math.floor(math.log10(span / 10))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if span / (unit * factor) <= 10)
    first = math.floor(low / step + 1e-9)
    return [round(step * tick, 10) for tick in range(first, max(math.ceil(high / step - 1e-9), first + 1) + 1)]
