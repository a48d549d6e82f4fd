"""A report's sections as flat records, for JSON Lines, CSV and pandas."""

from collections.abc import Mapping
from typing import Any

from hatsumimi.records import Evidence
from hatsumimi.reports.choices import Section
from hatsumimi.reports.records import Profile, Report, Topic

_OF_A_TOPIC = "name", "category", "count", "previous", "burst", "rising", "emerged", "watched", "aliases"
COLUMNS: dict[Section, tuple[str, ...]] = {
    Section.TOP: _OF_A_TOPIC,
    Section.RISING: _OF_A_TOPIC,
    Section.EMERGED: (*_OF_A_TOPIC, "first_time", "first_post", "first_url"),
    Section.WATCHED: (*_OF_A_TOPIC, "share", "previous_share", "things", "words", "posts"),
    Section.CURVES: ("name", "category", "day", "count"),
}


def rows_of(report: Report, section: Section) -> list[dict[str, Any]]:
    match section:
        case Section.TOP | Section.RISING:
            return [*map(_of_topic, report.top if section is Section.TOP else report.rising)]
        case Section.EMERGED:
            return [_of_topic(topic) | _first_post(topic.post) for topic in report.emerged]
        case Section.WATCHED:
            return [_of_topic(profile.topic) | _of_profile(profile) for profile in report.watched]
        case Section.CURVES:
            return [
                {"name": topic.name, "category": topic.category, "day": day, "count": count}
                for topic in with_curves(report)
                for day, count in zip(report.steps, topic.curve, strict=True)
            ]


def cells_of(row: Mapping[str, Any]) -> list[object]:
    """For a table, whose cells hold no lists."""
    return ["|".join(value) if type(value) is list else value for value in row.values()]


def with_curves(report: Report) -> list[Topic]:
    """Each topic that has a curve, once: the watched ones first."""
    topics = [*(profile.topic for profile in report.watched), *report.top, *report.rising, *report.emerged]
    return [*{(topic.name, topic.category): topic for topic in topics if topic.curve}.values()]


def _of_topic(topic: Topic) -> dict[str, Any]:
    return {
        "name": topic.name,
        "category": topic.category,
        "count": topic.count,
        "previous": topic.previous,
        "burst": topic.burst,
        "rising": topic.rising,
        "emerged": topic.emerged,
        "watched": topic.watched,
        "aliases": [*topic.aliases],
    }


def _first_post(post: Evidence | None) -> dict[str, Any]:
    return {"first_time": post and post.time, "first_post": post and post.text, "first_url": post and post.url}


def _of_profile(profile: Profile) -> dict[str, Any]:
    return {
        "share": profile.share,
        "previous_share": profile.previous_share,
        "things": [thing.name for thing in profile.things],
        "words": [word.name for word in profile.words],
        "posts": [post.text for post in profile.posts],
    }
