"""The report's figures equal a recount of what `tag` prints, whatever the model answers."""

import json
from collections import Counter, defaultdict
from datetime import UTC, date, datetime, timedelta

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hatsumimi.categories import default_categories
from hatsumimi.records import JAPAN
from hatsumimi.serialise import json_lines
from hatsumimi.text.fold import fold

SAME = {"グーグル": "google"}
SENTENCES = [
    "Googleが新機能を発表した。",
    "グーグルの株価が上がった。",
    "ＧＯＯＧＬＥと任天堂が提携する。",
    "京都で任天堂の本社を見た。京都は暑い。",
    "動物園でライオンが吠えた。",
    "ﾗｲｵﾝの株価が続伸した。",
    "東京でラーメンを食べた。",
    "今日はもう眠い。",
]
START = datetime(2026, 3, 31, 15, tzinfo=UTC)
# Around midnight in Japan, in either zone, and in no order.
TIMES = st.builds(
    lambda day, seconds, zone: (START + timedelta(day, seconds)).astimezone(zone),
    st.integers(0, 9),
    st.sampled_from([-1, 0, 40_000]),
    st.sampled_from([UTC, JAPAN]),
)
POSTS = st.lists(
    st.tuples(TIMES, st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=3)), min_size=8, max_size=40
)


def thing_of(row):
    return SAME.get(key := fold(row["name"]), key), default_categories()[row["category"]].group == "term"


@settings(derandomize=True, max_examples=12, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(POSTS, st.integers(0, 8), st.integers(1, 6))
def test_figures_equal_a_recount(run, tmp_path_factory, posts, first, days):
    file, since = tmp_path_factory.mktemp("recount") / "posts.jsonl", date(2026, 4, 1) + timedelta(first)
    rows = [{"id": n, "time": time, "author": n, "text": "".join(parts)} for n, (time, parts) in enumerate(posts)]
    file.write_bytes(json_lines(rows))

    def lines(*arguments):
        status, out, _ = run(*arguments, "--format", "jsonl")
        assert status == 0
        return [*map(json.loads, out.splitlines())]

    by_day = defaultdict(Counter)
    for post in lines("tag", file):
        for thing in set(map(thing_of, post["mentions"])):
            by_day[thing][(posts[post["id"]][0].astimezone(JAPAN).date() - since).days] += 1
    curves = {thing: [counts[day] for day in range(-days, days)] for thing, counts in by_day.items()}
    curves = {thing: curve for thing, curve in curves.items() if any(curve[days:])}

    period = "--since", since, "--until", since + timedelta(days - 1)
    db = file.with_suffix(".db")
    assert lines("discover", file, "--db", db, "--warm-up", "1000posts") == []
    top = lines("report", "--db", db, *period)
    assert len(top) == len(curves)
    assert {thing_of(row): (row["count"], row["previous"]) for row in top} == {
        thing: (sum(curve[days:]), sum(curve[:days])) for thing, curve in curves.items()
    }
    assert [row["count"] for row in top] == sorted((row["count"] for row in top), reverse=True)
    drawn = defaultdict(list)
    for row in lines("report", "--db", db, *period, "--section", "curves"):
        drawn[thing_of(row)].append(row["count"])
    assert drawn == curves
