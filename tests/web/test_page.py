import re
from datetime import datetime

import numpy as np
import pytest

from hatsumimi.kb import Addition, Filter
from hatsumimi.pipeline import Discoverer
from hatsumimi.records import Post

expect = pytest.importorskip("playwright.sync_api").expect


def test_novelty_is_shown_and_filters_the_inbox(url, visit):
    page = visit(url)
    expect(page.locator(".panel .badge.emerging")).to_have_text("Emerging")
    page.get_by_label("Names and terms").select_option("true")
    expect(page.locator(".row b[lang]").nth(1)).to_have_text("月舟珈琲")
    page.get_by_label("Novelty").select_option("established")
    expect(page.locator(".row b[lang]")).to_have_text(["月舟珈琲"])
    expect(page.locator(".panel .facts")).to_contain_text("Established (20% likely to be new)")


def test_the_whole_review_by_keyboard(url, visit, kb):
    page = visit(url)
    page.expect_chosen("ゼニログ")
    page.keys("a x c")
    page.keyboard.type("corp")
    page.keys("Enter")
    expect(page.locator(".panel .chip")).to_have_text("corporation")
    page.keys("r")
    page.keyboard.type("moon")
    page.keys("Enter")
    expect(page.locator("dialog .problem")).to_contain_text("in kana")
    page.keyboard.type("つきふねこーひー")
    page.keys("Enter")
    expect(page.locator(".panel .reading")).to_contain_text("ツキフネコーヒー")
    page.keys("a e Shift+ArrowLeft ArrowRight ArrowRight ArrowRight Enter")
    page.expect_chosen("星見浜ドリームパーク")
    page.keys("j m")
    page.keyboard.type("ゼニ")
    page.keys("Enter")
    page.expect_toast("Merged Zenilog into ゼニログ")
    assert [(d.reported_name, d.status, d.name, d.category) for d in kb.decisions()] == [
        ("ゼニログ", "accepted", "ゼニログ", "product"),
        ("開催決定", "rejected", "開催決定", "occasion"),
        ("月舟珈琲", "accepted", "月舟珈琲", "corporation"),
        ("見浜ドリーム", "found", "星見浜ドリームパーク", "goe"),
        ("Zenilog", "accepted", "Zenilog", "product"),
    ]
    assert kb.entry("Zenilog").name == "ゼニログ"

    page.keys("u")
    page.expect_chosen("Zenilog")
    page.keys("u u u u u u u")
    page.expect_toast("Nothing to undo")
    assert kb.decisions() == []
    expect(page.locator(".rows > [data-status=found]").first).to_contain_text("ゼニログ")


def test_a_long_run_of_decisions_skips_no_name(url, visit, kb):
    page = visit(url)
    names = [entry.name for entry in kb.entries()]
    for first in range(0, 110, 10):
        page.expect_chosen(names[first])
        expect(page.locator(".row").nth(first + 10)).to_be_attached()
        page.keys("a x " * 5)
    expect(page.locator("nav [data-page=inbox] .count")).to_have_text("16")
    assert [entry.name for entry in kb.entries(Filter(statuses=("accepted",)))] == names[:110:2]


def test_posts_and_names_stay_text(url, visit):
    page = visit(url)
    expect(page.locator(".panel .evidence")).to_contain_text("onerror=")
    page.keys("Enter")
    expect(page.locator(".name .evidence")).to_contain_text('<script>document.title="run"</script><img')
    expect(page.locator(".evidence mark").first).to_have_text("ゼニログ")
    expect(page.locator("main script, main img, .evidence a")).to_have_count(0)
    assert page.title() == "ゼニログ · hatsumimi"
    page.keys("Escape")
    page.expect_chosen("ゼニログ")
    page.keys("j j")
    expect(page.locator(".evidence a")).to_have_attribute("href", "https://posts.example/2")
    page.keys("/")
    page.keyboard.type("<b>")
    expect(page.locator(".row")).to_have_count(1)
    expect(page.locator(".evidence mark").first).to_have_text("<b>Q</b>(+)")


def test_names_arrive_while_discover_writes(url, visit, db):
    page = visit(url)
    page.expect_chosen("ゼニログ")
    with Discoverer(db=db) as discoverer:
        texts = ["新作ゲーム「ソラクジラ戦記」を発表", "「ソラクジラ戦記」の配信が始まる", "『ソラクジラ戦記』で遊ぶ"]
        assert discoverer.feed({"text": text, "time": "2026-05-01"} for text in texts)
        page.keys("a")
        page.get_by_role("button", name="new · show").click()
        page.expect_chosen("ソラクジラ戦記")


def test_trends_try_it_and_export(url, visit, api):
    page = visit(f"{url}#/trends")
    page.get_by_role("link", name="ゼニログ").first.click()
    expect(page.locator(".chart .key")).to_have_text(["product 29", "artwork 1"])
    expect(page.locator(".reasons")).to_contain_text("Announced")
    page.keys("2")
    expect(page.get_by_label("To", exact=True)).to_have_value("2026-04-30")
    page.keys("[")
    expect(page.locator(".top")).to_contain_text("ミナモ0号")

    page.keys("3")
    page.get_by_label("Text to tag").fill(text := "🎡<i>を消す。アプリ「ゼニログ」を使う。")
    expect(page.locator(".tagged")).to_contain_text("。アプリ「ゼニログproduct」を使う。")
    expect(page.locator(".tagged")).to_contain_text("🎡<i>")
    senses = api.post("classify", json={"text": text, "name": "ゼニログ", "explain": True}).json()["senses"]
    card = page.locator(".sense-cards .card", has=page.get_by_role("heading", name="ゼニログ"))
    expect(card.locator(".senses li")).to_have_count(sum(sense["score"] >= 0.005 for sense in senses))

    page.keys("Escape 4")
    page.get_by_role("button", name="sudachi").click()
    expect(page.locator(".sheet")).to_contain_text("sudachipy ubuild")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "names-sudachi.csv"
    assert download.value.path().read_bytes() == api.get("export/sudachi").content


def test_on_a_phone_in_japanese_with_a_token(visit, serving, db, kb):
    token = "0123456789abcdef!#$"
    with serving(db, token=token) as url:
        page = visit(url, locale="ja", viewport={"width": 360, "height": 700}, has_touch=True, color_scheme="dark")
        page.get_by_label("トークン", exact=True).fill("wrong")
        page.keyboard.press("Enter")
        expect(page.locator("dialog")).to_contain_text("トークンが違います")
        page.get_by_label("トークン", exact=True).fill(token)
        page.button("続ける").tap()
        page.get_by_role("button", name="却下", exact=True).tap()
        page.expect_toast("却下しました")
        assert kb.entry(1).status == "rejected"
        for address, content in {
            "name/1": ".chart",
            "trends": ".total",
            "try": ".senses",
            "api": ".route",
            "export": ".preview pre",
        }.items():
            page.goto(f"{url}#/{address}")
            expect(page.locator(content).first).to_be_visible()
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
        expect(page.locator("body")).to_have_css("background-color", "rgb(21, 23, 27)")
        page.get_by_label("ライト／ダーク").tap()
        page.get_by_role("button", name="English").tap()
        expect(page.locator("h1")).to_have_text("Export")
        expect(page.locator("body")).to_have_css("background-color", "rgb(246, 244, 239)")
        page.close()


def test_an_empty_file_explains_itself_and_takes_a_first_name(visit, serving, tmp_path):
    (tmp_path / "my data").mkdir()
    with serving(db := tmp_path / "my data/new.db") as url:
        page = visit(url)
        for key, words in {"2": "Nothing was mentioned", "4": "Nothing to export", "1": "No names yet"}.items():
            expect(page.locator("main > *")).to_be_visible()
            page.keys(key)
            expect(page.locator("main")).to_contain_text(words)
        expect(page.locator("pre")).to_have_text(f"hatsumimi discover posts.jsonl --db '{db}'")
        page.keys("a j Enter n")
        page.keyboard.type("法人")
        page.keys("Enter")
        page.get_by_role("textbox", name="Name").fill("星環堂")
        page.keys("Enter")
        expect(page.locator(".heading")).to_contain_text("星環堂corporationAccepted")
        page.keys("u")
        expect(page.locator("main")).to_contain_text("No names yet")
        page.close()


def test_suggested_aliases_are_decided_by_keyboard(url, visit, kb):
    kb.add(Addition(name, "product") for name in ["ニコタビ", "二コ夕ビ", "カメロン", "力メロン"])
    page = visit(f"{url}#/aliases")
    expect(page.locator("nav [data-page=aliases] .count")).to_have_text("2")
    expect(page.locator(".alias b")).to_have_text(["ニコタビ = 二コ夕ビ", "カメロン = 力メロン"])
    page.keys("a x")
    expect(page.locator(".alias .badge")).to_have_text(["Accepted", "Rejected"])
    assert (kb.entry("ニコタビ").variants, kb.entry("カメロン").variants) == (["二コ夕ビ"], [])
    page.keys("u")
    expect(page.locator(".alias b")).to_have_text(["カメロン = 力メロン"])

    page.goto(f"{url}#/name/{kb.entry('ニコタビ').id}")
    page.get_by_role("button", name="Different").click()
    page.expect_toast("二コ夕ビ is not ニコタビ")
    assert kb.entry("二コ夕ビ").name == "二コ夕ビ"


def test_trimming_a_name_saves_the_reading_that_the_dialog_shows(url, visit, kb):
    (entry,) = kb.add([Addition("株式会社テクノア", "corporation", "かぶしきがいしゃてくのあ")])
    page = visit(f"{url}#/name/{entry}")
    page.get_by_role("button", name="Fix").click()
    page.get_by_label("Name", exact=True).fill("テクノア")
    expect(page.get_by_label("Reading")).to_have_value("テクノア")
    page.keys("Enter")
    page.expect_toast("Saved テクノア")
    assert (kb.entry(entry).reading, kb.entry(entry).reading_source) == ("テクノア", "given")


def test_any_name_in_trends_can_be_watched_and_taught(url, visit, kb, api):
    texts = ["ライオンの株価が続伸した。", "<i>ライオン</i>が吠えた。", "ライオンか。", "ﾗｲｵﾝと開催中止"]
    places = [(at, re.search("ライオン|ﾗｲｵﾝ", text).start(), 4) for at, text in enumerate(texts)] + [(3, 5, 4)]
    company = kb.categories.index("corporation")
    mentions = np.array([(at, start, start + length, company, 900) for at, start, length in places])
    kb.store_posts([Post(text, time=datetime.fromisoformat("2026-04-30T09:00Z")) for text in texts], mentions)
    page = visit(f"{url}#/trends")
    page.locator(".top").get_by_role("link", name="開催中止").click()
    page.get_by_role("button", name="Reject").click()
    expect(page.locator(".heading")).to_contain_text("Rejected")
    page.keys("Escape")
    expect(page.locator(".top")).to_contain_text("ライオン")
    expect(page.locator(".top")).not_to_contain_text("開催中止")

    page.locator(".top").get_by_role("link", name="ライオン").click()
    expect(page.locator("article")).to_contain_text("4 posts")
    expect(page.locator(".evidence")).to_contain_text("<i>ライオン</i>")
    page.keys("w")
    page.get_by_label("Which thing is it?").fill("洗剤のメーカー")
    page.keys("Enter")
    expect(page.locator(".watch header")).to_contain_text("洗剤のメーカー")

    first, answers = page.locator(".questions p").first, {}
    answers[text := first.inner_text()] = True
    page.keys("y")
    expect(first).not_to_have_text(text)
    answers[first.inner_text()] = False
    page.get_by_role("button", name="Not about it").first.click()
    page.expect_toast("Taught: not about ライオン")
    assert dict(kb.subject("ライオン").examples) == answers
    page.keys("u")
    page.expect_toast("Undone")
    assert kb.subject("ライオン").examples == ((text, True),)

    page.keys("2")
    expect(page.locator(".watched summary .total")).to_have_text(str(kb.entry("ライオン").count))
    with page.expect_download() as download:
        page.get_by_role("button", name="Report").click()
    assert download.value.suggested_filename == "report-2026-04-24-2026-04-30.html"
    assert download.value.path().read_bytes() == api.get("report.html?language=en").content
    page.locator(".watched").get_by_role("link", name="ライオン").click()
    page.get_by_role("button", name="Stop watching").click()
    expect(page.get_by_role("button", name="Watch", exact=True)).to_be_visible()
    assert kb.entry("ライオン").about is None
