"""A report's sections as flat records, for JSON Lines, CSV and pandas."""

from collections.abc import Iterator, Mapping
from typing import Any

from hatsumimi.reports.choices import Section
from hatsumimi.reports.records import Report, Topic

_OF_A_TOPIC = "name", "category", "count", "previous", "burst", "rising", "emerged", "watched", "aliases"
COLUMNS: dict[Section, tuple[str, ...]] = {
    Section.TOP: _OF_A_TOPIC,
    Section.RISING: _OF_A_TOPIC,
    Section.EMERGED: (*_OF_A_TOPIC, "first_time", "first_post", "first_url"),
    Section.WATCHED: (*_OF_A_TOPIC, "share", "previous_share", "things", "words", "posts"),
    Section.CURVES: ("name", "category", "day", "count"),
}


def rows_of(report: Report, section: Section) -> list[dict[str, Any]]:
    columns = COLUMNS[section]
    return [dict(zip(columns, values, strict=True)) for values in _values(report, section)]


def cells_of(row: Mapping[str, Any]) -> list[object]:
    """For a table, whose cells hold no lists."""
    return ["|".join(value) if type(value) is list else value for value in row.values()]


def with_curves(report: Report) -> list[Topic]:
    """Each topic that has a curve, once: the watched ones first."""
    topics = [*(profile.topic for profile in report.watched), *report.top, *report.rising, *report.emerged]
    return [*{(topic.name, topic.category): topic for topic in topics if topic.curve}.values()]


def _values(report: Report, section: Section) -> Iterator[tuple[object, ...]]:
    match section:
        case Section.TOP | Section.RISING:
            yield from map(_of_topic, report.top if section is Section.TOP else report.rising)
        case Section.EMERGED:
            for topic in report.emerged:
                first = (topic.post.time, topic.post.text, topic.post.url) if topic.post else (None, None, None)
                yield *_of_topic(topic), *first
        case Section.WATCHED:
            for it in report.watched:
                company = ([other.name for other in others] for others in (it.things, it.words))
                yield *_of_topic(it.topic), it.share, it.previous_share, *company, [post.text for post in it.posts]
        case Section.CURVES:
            for topic in with_curves(report):
                yield from ((topic.name, topic.category, *step) for step in zip(report.steps, topic.curve, strict=True))


def _of_topic(it: Topic) -> tuple[object, ...]:
    return it.name, it.category, it.count, it.previous, it.burst, it.rising, it.emerged, it.watched, [*it.aliases]
