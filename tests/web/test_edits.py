import pytest

from hatsumimi.kb import Addition

EDITS = {
    "correct": ("PATCH", "entries/1", {"status": "rejected"}, "seen"),
    "merge": ("POST", "entries/1/merge", {"into": 3}, "seen"),
    "merge into": ("POST", "entries/3/merge", {"into": 1}, "seen_into"),
    "alias": ("POST", "entries/1/aliases", {"name": "ゼニ帳", "status": "accepted"}, "seen"),
    "watch": ("POST", "watched", {"name": "ゼニログ", "about": "家計簿"}, "seen"),
    "teach": ("POST", "entries/1/examples", {"examples": [{"text": "ゼニログだ", "about": True}]}, "seen"),
}
CHANGES = [
    lambda kb: kb.correct(1, categories=["person"]),
    lambda kb: kb.correct(1, reading="ぜにーろぐ"),
    lambda kb: kb.set_status([1], "accepted"),
    lambda kb: kb.merge([1], into=5),
    lambda kb: kb.merge([5], into=1),
]


@pytest.mark.parametrize("method, path, body, field", EDITS.values(), ids=EDITS)
def test_an_edit_is_refused_unless_the_entry_is_as_it_was_seen(api, kb, method, path, body, field):
    body = body | {field: api.get("entries/1").json()}
    for change in CHANGES:
        change(kb)
        revision, refused = kb.revision(), api.request(method, path, json=body)
        assert (refused.status_code, refused.json()["field"], refused.json()["entry"]) == (409, field, kb.entry(1).id)
        assert kb.revision() == revision
        kb.undo()
    assert api.request(method, path, json=body).headers["Edit-Id"] == str(kb.latest_edit())


def test_an_alias_that_was_decided_meanwhile_is_not_decided_again(api, kb):
    entry, _ = kb.add(Addition(name, "product") for name in ["ニコタビ", "二コ夕ビ"])
    body = {"name": "二コ夕ビ", "seen_status": "suggested"}
    answers = [api.post(f"entries/{entry}/aliases", json=body | {"status": it}) for it in ("rejected", "accepted")]
    assert ([answer.status_code for answer in answers], kb.entry(entry).variants) == ([200, 409], [])


def test_undo_names_its_edit(api, kb):
    first, second, _ = (api.patch(f"entries/{id}", json={"status": "rejected"}).headers["Edit-Id"] for id in (1, 2, 2))
    assert [api.post(f"undo?edit={edit}").status_code for edit in (first, first, second)] == [200, 409, 409]
    assert (kb.entry(1).status, kb.entry(2).status) == ("found", "rejected")


def test_a_refusal_names_the_entry_that_has_the_name(api, kb):
    refusals = [
        api.post("entries", json={"name": "ZENILOG", "category": "person", "only_new": True}),
        api.post("rejected", json={"names": ["ZENILOG"], "only_new": True}),
        api.patch("entries/1", json={"name": "ZENILOG"}),
    ]
    assert [(it.status_code, it.json()["entry"]) for it in refusals] == [(409, 5), (409, 5), (422, 5)]
    assert kb.latest_edit() is None


def test_likely_merges_are_the_names_inside_around_or_near_an_entrys_own(api, kb):
    names = ["株式会社ギブリー", "ギブリー研究所の新型端末", "ギブリン", "株式会社ホシノ", "ラズベリーとブリーチーズ"]
    entry, *_ = kb.add(Addition(name, "corporation") for name in names)
    kb.correct("Zenilog", name="ギブリー")
    alike = [other["name"] for other in api.get(f"entries/{entry}/alike").json()]
    assert alike == ["ギブリー", "ギブリン", "ギブリー研究所の新型端末"]
