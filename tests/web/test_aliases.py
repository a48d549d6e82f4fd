from hatsumimi.kb import Addition


def test_suggestions_are_listed_and_decided(api, kb):
    (entry,) = kb.add([Addition("ニコタビ", "product")])
    kb.add([Addition("二コ夕ビ", "product")])
    page = api.get("aliases", params={"status": "suggested"}).json()
    assert [(alias["entry"], alias["name"]) for alias in page["aliases"]] == [(entry, "二コ夕ビ")]
    assert page["total"] == api.get("summary").json()["suggestions"] == 1

    decided = api.post(f"entries/{entry}/aliases", json={"name": "二コ夕ビ", "status": "accepted"}).json()
    assert (decided["variants"], decided["aliases"][0]["status"]) == (["二コ夕ビ"], "accepted")
    (mention,) = api.post("tag", json={"text": "新アプリ「二コ夕ビ」"}).json()["mentions"]
    assert mention["entity"] == "ニコタビ"
    refused = api.post(f"entries/{entry}/aliases", json={"name": "ニコタビ", "status": "rejected"})
    assert (refused.status_code, refused.json()["field"]) == (422, "name")
