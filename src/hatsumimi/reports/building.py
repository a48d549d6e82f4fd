"""From a knowledge base, or from posts, to a report."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from itertools import islice
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import numpy as np

from hatsumimi.errors import HatsumimiError
from hatsumimi.kb import KnowledgeBase, NoSuchEntry, day_of
from hatsumimi.kb.facts import Facts, Floats, Ints
from hatsumimi.records import JAPAN
from hatsumimi.reports.choices import Section
from hatsumimi.reports.companions import SAMPLED_POSTS, Companions
from hatsumimi.reports.periods import Periods, date_of
from hatsumimi.reports.records import CategoryTopics, Profile, Report, Topic, Totals
from hatsumimi.reports.tally import LEAST_BURST, Tally
from hatsumimi.reports.typical import sample, shown, typical

if TYPE_CHECKING:
    from hatsumimi.pipeline import Discoverer
    from hatsumimi.pipeline.given import PostLike

StrPath = str | PathLike[str]

_POSTS_AT_A_TIME = 50_000
_WITH_CURVE, _WITH_POST, _IN_A_CATEGORY = 100, 20, 5
_POSTS_FOR_ONE, _POSTS_FOR_A_PROFILE, _TYPICAL_POSTS = 30, 200, 5


def report(
    posts: "Iterable[PostLike] | None" = None,
    *,
    db: StrPath | None = None,
    files: Iterable[StrPath] | StrPath | None = None,
    since: date | str | None = None,
    until: date | str | None = None,
    categories: Iterable[str] | str = (),
    limit: int | None = None,
    model: StrPath | None = None,
) -> Report:
    """What some posts, files or a knowledge base talk about in a period, by default their latest week."""
    if sum(source is not None for source in (posts, db, files)) != 1:
        raise HatsumimiError("give exactly one of posts, db and files")
    days, keys = (_day("since", since), _day("until", until)), _several(categories)
    if db is not None:
        with KnowledgeBase.open(db) as kb:
            return build(kb, *days, keys, limit)
    from hatsumimi.pipeline import Discoverer

    with scratch_db() as path:
        with Discoverer(db=path, keep="all", model=model) as discoverer:
            if posts is not None:
                _feed(discoverer, posts)
            if files is not None:
                _read(discoverer, _several(files))
        with KnowledgeBase.open(path) as kb:
            return build(kb, *days, keys, limit)


@contextmanager
def scratch_db() -> Iterator[Path]:
    """Posts without a knowledge base get one for the while, so that they give the same figures."""
    with TemporaryDirectory(prefix="hatsumimi-") as folder:
        yield Path(folder, "report.db")


def _feed(discoverer: "Discoverer", posts: "Iterable[PostLike]") -> None:
    from hatsumimi.pipeline.given import several

    if getattr(posts, "ndim", 1) > 1:
        raise TypeError("report takes posts, not a table; give frame.to_dict('records')")
    waiting = iter(several(posts))
    while some := [*islice(waiting, _POSTS_AT_A_TIME)]:
        discoverer.feed(some)


def _read(discoverer: "Discoverer", files: Sequence[str]) -> None:
    from hatsumimi.sources import ReadOptions, open_sources

    if not files:
        raise HatsumimiError("the list of files is empty; name a file or a folder")
    for batch, _ in discoverer.run(open_sources(files, ReadOptions(chronological=True))):
        if batch.problems:
            raise HatsumimiError(batch.problems[0].message)


def build(
    kb: KnowledgeBase,
    since: date | None = None,
    until: date | None = None,
    categories: Sequence[str] = (),
    limit: int | None = None,
    *,
    sections: Collection[Section] = tuple(Section),
) -> Report:
    """Each list has `limit` topics at most. Those of other sections than the ones asked for stay empty."""
    if limit is not None and limit < 1:
        raise HatsumimiError(f"the limit is {limit}; give 1 or more")
    with kb.facts() as facts:
        known = kb.categories
        wanted = [*map(known.index, categories)]
        latest = _latest(facts)
        tally = Tally(facts, known, periods := Periods.of(since, until, latest))
        is_wanted = np.isin(tally.category, wanted) if wanted else np.True_
        top = _ranked(np.flatnonzero(is_wanted & (tally.count > 0)), tally.count, tally.previous)
        rising = _ranked(top[tally.burst[top] >= LEAST_BURST], tally.burst)
        emerged = top[tally.has_emerged[top]]
        watched = _ranked(np.flatnonzero(is_wanted & tally.is_watched), tally.count, tally.previous)
        curve, expired = tally.curve(), int(tally.posts.weight[~tally.posts.is_readable].sum())
        posts = sum(curve[periods.steps :]), sum(curve[: periods.steps]), expired
        most = {section: limit if {section, Section.CURVES} & {*sections} else 0 for section in Section}
        return Report(
            since=date_of(periods.first),
            until=date_of(periods.stop - 1),
            previous_since=date_of(periods.first - periods.days),
            latest=latest,
            step_days=periods.step_days,
            steps=[*map(date_of, periods.edges[:-1])],
            totals=Totals(*posts, len(top), len(rising), len(emerged), curve),
            top=_listed(tally, top[: most[Section.TOP]], _WITH_POST),
            rising=_listed(tally, rising[: most[Section.RISING]], _WITH_POST),
            emerged=_emerged(tally, emerged[: most[Section.EMERGED]]),
            watched=[] if most[Section.WATCHED] == 0 else _profiles(tally, watched, np.flatnonzero(tally.is_watched)),
            categories=_by_category(tally, top, rising),
            only=[*dict.fromkeys(categories)],
        )


def profile(
    kb: KnowledgeBase, name: str, category: str | None = None, since: date | None = None, until: date | None = None
) -> tuple[Profile, Periods]:
    """Of any name that the periods' posts use, be it an entry's or not. A category tells a name from a term."""
    with kb.facts() as facts:
        known = kb.categories
        position = category and known.index(category)
        tally = Tally(facts, known, periods := Periods.of(since, until, _latest(facts)))
        entries = [tally.thing_of(entry.id) for entry in kb.entries_named([name])]
        if not (things := [thing for thing in entries or tally.things_named(name) if thing is not None]):
            raise NoSuchEntry(f"no post of this period or the one before mentions {name!r}")
        thing = max(things, key=lambda thing: (tally.category[thing] == position, tally.count[thing]))
        return _profiles(tally, np.array([thing]), np.flatnonzero(tally.is_watched))[0], periods


def _latest(facts: Facts) -> date:
    day = facts.latest_day()
    return date_of(day) if day else day_of(None)


def _ranked(things: Ints, *columns: Ints | Floats) -> Ints:
    """From the highest, by one column and then the next."""
    return things[np.lexsort([-column[things] for column in reversed(columns)])]


def _listed(tally: Tally, things: Ints, with_post: int = 0, with_curve: int = _WITH_CURVE) -> list[Topic]:
    topics = tally.topics(things)
    for topic, thing in zip(topics, things[:with_curve].tolist(), strict=False):
        topic.curve = tally.curve(thing)
    quoted: set[str] = set()  # One story often brings several things up.
    for topic, thing in zip(topics, things[:with_post].tolist(), strict=False):
        if posts := typical(sample(tally, tally.readable_posts(thing), _POSTS_FOR_ONE), topic, _TYPICAL_POSTS):
            topic.post = next((post for post in posts if post.text not in quoted), posts[0])
            quoted.add(topic.post.text)
    return topics


def _emerged(tally: Tally, things: Ints) -> list[Topic]:
    topics = _listed(tally, things, with_curve=len(things))
    firsts = tally.facts.first_posts([topic.entry for topic in topics if topic.entry])
    for topic in topics:
        topic.post = shown(firsts[topic.entry], topic) if topic.entry in firsts else None
    return topics


def _by_category(tally: Tally, top: Ints, rising: Ints) -> list[CategoryTopics]:
    of_top, of_rising, categories = tally.category[top], tally.category[rising], [*tally.categories]
    posts = np.bincount(of_top, tally.count[top])
    return [
        CategoryTopics(
            categories[category],
            len(things := top[of_top == category]),
            _listed(tally, things[:_IN_A_CATEGORY]),
            _listed(tally, rising[of_rising == category][:_IN_A_CATEGORY]),
        )
        for category in _ranked(np.flatnonzero(posts), posts).tolist()
    ]


def _profiles(tally: Tally, things: Ints, rivals: Ints) -> list[Profile]:
    companions, profiles = Companions(tally), []
    voice, previous_voice = int(tally.count[rivals].sum()), int(tally.previous[rivals].sum())
    for thing, topic in zip(things.tolist(), _listed(tally, things, with_curve=len(things)), strict=True):
        places = tally.readable_posts(thing)
        posts = sample(tally, places, SAMPLED_POSTS)
        profiles.append(
            Profile(
                topic,
                round(topic.count / voice, 4) if topic.watched and voice else None,
                round(topic.previous / previous_voice, 4) if topic.watched and previous_voice else None,
                *companions.of(thing, topic, places, posts),
                typical(posts[:: 1 + len(posts) // _POSTS_FOR_A_PROFILE], topic, _TYPICAL_POSTS),
            )
        )
    return profiles


def _several(given: Iterable[StrPath] | StrPath) -> list[str]:
    return [str(given)] if isinstance(given, str | PathLike) else [*map(str, given)]


def _day(argument: str, given: date | str | None) -> date | None:
    if isinstance(given, str):
        from hatsumimi.sources import parse_time

        try:
            given = parse_time(given)
        except ValueError as error:
            raise HatsumimiError(f"{argument}: {error}") from None
    if isinstance(given, datetime):
        return day_of(given if given.tzinfo else given.replace(tzinfo=JAPAN))
    return given
