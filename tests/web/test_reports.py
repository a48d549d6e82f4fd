import io
from datetime import date

import msgspec
import openpyxl
import pytest

import hatsumimi


def test_the_report_is_that_of_python(unchanged_api, template):
    made = hatsumimi.report(db=template, since=date(2026, 4, 1), categories="vehicle", limit=5)
    query = {"since": "2026-04-01", "category": "vehicle", "limit": 5}
    assert len(made.top) == 5
    assert unchanged_api.get("report", params=query).json() == msgspec.json.decode(msgspec.json.encode(made))
    page = unchanged_api.get("report.html", params=query | {"language": "en"})
    assert page.text == made.html("en")
    assert page.headers["Content-Disposition"] == 'attachment; filename="report-2026-04-01-2026-04-30.html"'
    book = openpyxl.load_workbook(io.BytesIO(unchanged_api.get("report.xlsx", params=query).content))
    assert [row[0] for row in book["言及数ランキング"].values][1:] == [topic.name for topic in made.top]


def test_a_topic_is_found_under_any_spelling(unchanged_api):
    topic = unchanged_api.get("report/topic", params={"name": "ｾﾞﾆﾛｸﾞ"}).json()["profile"]["topic"]
    assert (topic["name"], topic["count"], topic["entry"], topic["curve"][-1]) == ("ゼニログ", 30, 1, 30)


@pytest.mark.parametrize(
    ("address", "status", "field"),
    [
        ("report?since=2026-05-02&until=2026-05-01", 422, "since"),
        ("report.xlsx?category=company", 422, "category"),
        ("report.html?language=fr", 422, "language"),
        ("report/topic?name=未登場", 404, None),
        ("report/topic?name=%20", 404, None),
    ],
)
def test_refusals_name_the_field(unchanged_api, address, status, field):
    answer = unchanged_api.get(address)
    assert (answer.status_code, answer.json()["field"]) == (status, field)
