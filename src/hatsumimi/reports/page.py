"""A report as one HTML file. Its charts are boxes of CSS, so that it needs no script and fits any width."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from hatsumimi.reports.choices import Language
from hatsumimi.reports.records import CategoryTopics, Report, Topic
from hatsumimi.reports.wording import Wording
from hatsumimi.serialise import printable

_MOST_CARDS, _MOST_COLOURS, _MOST_SMALL_BARS = 9, 8, 10
_CHANCE_POSTS = 2
"""A card of names with fewer posts would be a list of accidents."""
_IS_LINK = re.compile(r"https?://[^\s/]\S*\Z", re.IGNORECASE)


def page_of(report: Report, language: Language) -> str:
    worth_a_card = [it for it in report.categories if it.top[0].count > _CHANCE_POSTS]
    cards = [it for at, it in enumerate(worth_a_card) if at < _MOST_CARDS or it.rising]
    page = _template().render(
        report=report,
        t=Wording(report, language),
        cards=[(it, _in_a_card(it)) for it in cards],
        voices=_voices(report),
    )
    return printable(page.replace("\r", ""))


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": "{:,}".format, "percent": "{:.0%}".format, "change": _change, "pieces": _pieces}
    environment.filters["coarse"] = _coarse
    environment.tests["link"] = lambda url: bool(url and _IS_LINK.match(url))
    return environment.get_template("page.html.jinja")


def _in_a_card(category: CategoryTopics) -> list[Topic]:
    names = {topic.name for topic in category.top}
    top = (topic for topic in category.top if topic.count >= _CHANCE_POSTS)
    return [*top, *(topic for topic in category.rising if topic.name not in names)]


def _voices(report: Report) -> list[Sequence[int]]:
    """The watched things' curves. Those past the last colour share it."""
    curves: list[Any] = [profile.topic.curve for profile in report.watched]
    rest = curves[_MOST_COLOURS - 1 :]
    return curves[: _MOST_COLOURS - 1] + [[*map(sum, zip(*rest, strict=True))]] * bool(rest)


def _coarse(curve: Sequence[int]) -> list[int]:
    """One period's steps, joined from its end until they fit a small chart."""
    width = max(-(-len(curve) // _MOST_SMALL_BARS), 1)
    return [sum(curve[max(stop - width, 0) : stop]) for stop in range(len(curve), 0, -width)][::-1]


def _change(difference: int) -> str:
    return f"{difference:+,}".replace("-", "−") if difference else "±0"


def _pieces(text: str, topic: Topic) -> Iterator[tuple[str, bool]]:
    """The text in pieces, each with whether it is one of the topic's names."""
    names = "|".join(map(re.escape, sorted([topic.name, *topic.aliases], key=len, reverse=True)))
    for at, piece in enumerate(re.split(f"({names})", text, flags=re.IGNORECASE)):
        yield piece, at % 2 == 1
