from hatsumimi.kb import Addition
from hatsumimi.pipeline import Discoverer
from hatsumimi.records import Post

TEXTS = ["ライオンの株価が続伸した。", "動物園でライオンが吠えた。", "ライオンか。"]


def test_a_thing_is_watched_taught_and_let_go(api, kb, db):
    with Discoverer(db=db) as discoverer:
        discoverer.feed(map(Post, TEXTS))
    asked = {"name": "ライオン", "about": "洗剤のメーカー", "category": "corporation", "aliases": ["LION"]}
    entry = api.post("watched", json=asked).json()
    assert (entry["about"], "LION" in entry["variants"]) == ("洗剤のメーカー", True)
    assert [it["name"] for it in api.get("entries?watched=true").json()["entries"]] == ["ライオン"]
    address = f"entries/{entry['id']}"
    doubts = [abs(it["score"] - 0.5) for it in api.get(f"{address}/questions").json()]
    assert doubts and doubts == sorted(doubts)

    examples = [{"text": text, "about": at != 1} for at, text in enumerate(TEXTS)]
    assert api.post(f"{address}/examples", json={"examples": examples}).json()["count"] == 2
    assert api.get(f"{address}/questions").json() == []
    judged = api.post(f"{address}/judge", json={"texts": [{"id": n, "text": it} for n, it in enumerate(TEXTS)]})
    assert [post["id"] for post in judged.json()] == [0, 2]
    assert api.get("report").json()["watched"][0]["topic"]["name"] == "ライオン"

    assert api.post("watched", json={"name": "LION", "about": "歯磨きの会社"}).json()["id"] == entry["id"]
    assert api.delete(f"watched/{entry['id']}").json()["about"] is None
    api.post("undo")
    assert kb.entry("ライオン").about == "歯磨きの会社"


def test_refusals_name_the_field(api, kb):
    (entry,) = kb.add([Addition("月舟", "corporation")])
    for path, body, field in [
        ("watched", {"name": "星環堂"}, "category"),
        ("watched", {"name": "星環堂", "category": "company"}, "category"),
        ("watched", {"name": " ", "category": "product"}, "name"),
        ("watched", {"name": "月舟", "about": "あ" * 10_000}, "about"),
        (f"entries/{entry}/examples", {"examples": [{"text": "あ" * 200_000, "about": True}]}, "examples"),
        ("rejected", {"names": ["\n"]}, "names"),
    ]:
        answer = api.post(path, json=body)
        assert (answer.status_code, answer.json()["field"]) == (422, field)
    assert api.get("entries/99999/questions").status_code == 404
