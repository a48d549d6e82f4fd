import re
import shutil
from datetime import datetime

import numpy as np
import pytest

from hatsumimi.kb import Addition, Filter
from hatsumimi.pipeline import Discoverer
from hatsumimi.records import Post

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a page. Afterwards no script may have failed, and no request have gone elsewhere."""
    faults, contexts = [], []

    def open_page(url, **options):
        contexts.append(browser.new_context(**{"locale": "en"} | options))
        page, own = contexts[-1].new_page(), url.partition("#")[0]
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: own in request.url or faults.append(request.url))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def expect_chosen(page, name):
    expect(page.locator(".panel h2")).to_have_text(name)


def expect_toast(page, text):
    expect(page.locator("#toast")).to_contain_text(text)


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
    expect_chosen(page, "ゼニログ")
    press(page, "a x c")
    page.keyboard.type("corp")
    press(page, "Enter")
    expect(page.locator(".panel .chip")).to_have_text("corporation")
    press(page, "r")
    page.keyboard.type("moon")
    press(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("in kana")
    page.keyboard.type("つきふねこーひー")
    press(page, "Enter")
    expect(page.locator(".panel .reading")).to_contain_text("ツキフネコーヒー")
    press(page, "a e Shift+ArrowLeft ArrowRight ArrowRight ArrowRight Enter")
    expect_chosen(page, "星見浜ドリームパーク")
    press(page, "j m")
    page.keyboard.type("ゼニ")
    press(page, "Enter")
    expect_toast(page, "Merged into ゼニログ")
    assert [(d.reported_name, d.status, d.name, d.category) for d in kb.decisions()] == [
        ("ゼニログ", "accepted", "ゼニログ", "product"),
        ("開催決定", "rejected", "開催決定", "occasion"),
        ("月舟珈琲", "accepted", "月舟珈琲", "corporation"),
        ("見浜ドリーム", "found", "星見浜ドリームパーク", "goe"),
        ("Zenilog", "accepted", "Zenilog", "product"),
    ]
    assert kb.entry("Zenilog").name == "ゼニログ"

    press(page, "u")
    expect_chosen(page, "Zenilog")
    press(page, "u u u u u u u")
    expect_toast(page, "Nothing to undo")
    assert kb.decisions() == []
    expect(page.locator(".rows > [data-status=found]").first).to_contain_text("ゼニログ")


def test_a_long_run_of_decisions_skips_no_name(url, visit, kb):
    page = visit(url)
    names = [entry.name for entry in kb.entries()]
    for first in range(0, 110, 10):
        expect_chosen(page, names[first])
        expect(page.locator(".row").nth(first + 10)).to_be_attached()
        press(page, "a x " * 5)
    expect(page.locator("nav [data-page=inbox] .count")).to_have_text("16")
    assert [entry.name for entry in kb.entries(Filter(statuses=("accepted",)))] == names[:110:2]


def test_posts_and_names_stay_text(url, visit):
    page = visit(url)
    expect(page.locator(".panel .evidence")).to_contain_text("onerror=")
    press(page, "Enter")
    expect(page.locator(".name .evidence")).to_contain_text('<script>document.title="run"</script><img')
    expect(page.locator(".evidence mark").first).to_have_text("ゼニログ")
    expect(page.locator("main script, main img, .evidence a")).to_have_count(0)
    expect(page).to_have_title("ゼニログ · hatsumimi")
    press(page, "Escape")
    expect_chosen(page, "ゼニログ")
    press(page, "j j")
    expect(page.locator(".evidence a")).to_have_attribute("href", "https://posts.example/2")
    press(page, "/")
    page.keyboard.type("<b>")
    expect(page.locator(".row")).to_have_count(1)
    expect(page.locator(".evidence mark").first).to_have_text("<b>Q</b>(+)")


def test_names_arrive_while_discover_writes(url, visit, db):
    page = visit(url)
    expect_chosen(page, "ゼニログ")
    with Discoverer(db=db) as discoverer:
        texts = ["新作ゲーム「ソラクジラ戦記」を発表", "「ソラクジラ戦記」の配信が始まる", "『ソラクジラ戦記』で遊ぶ"]
        assert discoverer.feed({"text": text, "time": "2026-05-01"} for text in texts)
        press(page, "a")
        page.get_by_role("button", name="new · show").click()
        expect_chosen(page, "ソラクジラ戦記")


def test_trends_try_it_and_export(url, visit, api):
    page = visit(f"{url}#/trends")
    page.get_by_role("link", name="ゼニログ").first.click()
    expect(page.locator(".chart .key")).to_have_text(["product 29", "artwork 1"])
    expect(page.locator(".reasons")).to_contain_text("Announced")
    press(page, "2")
    expect(page.get_by_label("To", exact=True)).to_have_value("2026-04-30")
    press(page, "[")
    expect(page.locator(".top")).to_contain_text("ミナモ0号")

    press(page, "3")
    page.get_by_label("Text to tag").fill(text := "🎡<i>を消す。アプリ「ゼニログ」を使う。")
    expect(page.locator(".tagged")).to_contain_text("。アプリ「ゼニログproduct」を使う。")
    expect(page.locator(".tagged")).to_contain_text("🎡<i>")
    senses = api.post("classify", json={"text": text, "name": "ゼニログ", "explain": True}).json()["senses"]
    card = page.locator(".sense-cards .card", has=page.get_by_role("heading", name="ゼニログ"))
    expect(card.locator(".senses li")).to_have_count(min(len(senses), 4))

    press(page, "Escape 4")
    page.get_by_role("button", name="sudachi").click()
    expect(page.locator(".sheet")).to_contain_text("sudachipy ubuild")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "names-sudachi.csv"
    assert download.value.path().read_bytes() == api.get("export/sudachi").content


def test_on_a_phone_in_japanese_with_a_token(visit, serving, db, kb):
    token = "0123456789abcdef"
    with serving(db, token=token) as url:
        page = visit(url, locale="ja", viewport={"width": 360, "height": 700}, has_touch=True, color_scheme="dark")
        page.get_by_label("トークン", exact=True).fill(token)
        page.get_by_role("button", name="続ける").tap()
        page.get_by_role("button", name="却下", exact=True).tap()
        expect_toast(page, "却下しました")
        assert kb.entry(1).status == "rejected"
        for address, content in {
            "name/1": ".chart",
            "trends": ".total",
            "try": ".senses",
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
    with serving(tmp_path / "new.db") as url:
        page = visit(url)
        for key, words in {"2": "Nothing was mentioned", "4": "Nothing to export", "1": "hatsumimi discover"}.items():
            expect(page.locator("main > *")).to_be_visible()
            press(page, key)
            expect(page.locator("main")).to_contain_text(words)
        press(page, "a j Enter n")
        page.keyboard.type("法人")
        press(page, "Enter")
        page.get_by_role("textbox", name="Name").fill("星環堂")
        press(page, "Enter")
        expect(page.locator(".heading")).to_contain_text("星環堂corporationAccepted")
        press(page, "u")
        expect(page.locator("main")).to_contain_text("No names yet")
        page.close()


def test_suggested_aliases_are_decided_by_keyboard(url, visit, kb):
    kb.add(Addition(name, "product") for name in ["ニコタビ", "二コ夕ビ", "カメロン", "力メロン"])
    page = visit(f"{url}#/aliases")
    expect(page.locator("nav [data-page=aliases] .count")).to_have_text("2")
    expect(page.locator(".alias b")).to_have_text(["ニコタビ = 二コ夕ビ", "カメロン = 力メロン"])
    press(page, "a x")
    expect(page.locator(".alias .badge")).to_have_text(["Accepted", "Rejected"])
    assert (kb.entry("ニコタビ").variants, kb.entry("カメロン").variants) == (["二コ夕ビ"], [])
    press(page, "u")
    expect(page.locator(".alias b")).to_have_text(["カメロン = 力メロン"])

    page.goto(f"{url}#/name/{kb.entry('ニコタビ').id}")
    page.get_by_role("button", name="Different").click()
    expect_toast(page, "二コ夕ビ is not ニコタビ")
    assert kb.entry("二コ夕ビ").name == "二コ夕ビ"


def test_trimming_a_name_saves_the_reading_that_the_dialog_shows(url, visit, kb):
    (entry,) = kb.add([Addition("株式会社テクノア", "corporation", "かぶしきがいしゃてくのあ")])
    page = visit(f"{url}#/name/{entry}")
    page.get_by_role("button", name="Fix").click()
    page.get_by_label("Name", exact=True).fill("テクノア")
    expect(page.get_by_label("Reading")).to_have_value("テクノア")
    press(page, "Enter")
    expect_toast(page, "Saved テクノア")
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
    press(page, "Escape")
    expect(page.locator(".top")).to_contain_text("ライオン")
    expect(page.locator(".top")).not_to_contain_text("開催中止")

    page.locator(".top").get_by_role("link", name="ライオン").click()
    expect(page.locator(".name")).to_contain_text("4 posts")
    expect(page.locator(".evidence")).to_contain_text("<i>ライオン</i>")
    press(page, "w")
    page.get_by_label("Which thing is it?").fill("洗剤のメーカー")
    press(page, "Enter")
    expect(page.locator(".watch header")).to_contain_text("洗剤のメーカー")

    first, answers = page.locator(".questions:not([aria-busy]) p").first, {}
    answers[text := first.inner_text()] = True
    press(page, "y")
    expect(first).not_to_have_text(text)
    answers[first.inner_text()] = False
    page.get_by_role("button", name="Not about it").first.click()
    expect_toast(page, "Taught: not about ライオン")
    assert dict(kb.subject("ライオン").examples) == answers
    press(page, "u")
    expect_toast(page, "Undone")
    assert kb.subject("ライオン").examples == ((text, True),)

    press(page, "2")
    expect(page.locator(".watched summary .total")).to_have_text(str(kb.entry("ライオン").count))
    with page.expect_download() as download:
        page.get_by_role("button", name="Report").click()
    assert download.value.suggested_filename == "report-2026-04-24-2026-04-30.html"
    assert download.value.path().read_bytes() == api.get("report.html?language=en").content
    page.locator(".watched").get_by_role("link", name="ライオン").click()
    page.get_by_role("button", name="Stop watching").click()
    expect(page.get_by_role("button", name="Watch", exact=True)).to_be_visible()
    assert kb.entry("ライオン").about is None
