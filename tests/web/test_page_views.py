"""Each page keeps its place and its settings, follows the knowledge base, and says what it leaves out."""

import sqlite3
from contextlib import closing
from datetime import datetime

import pytest

from hatsumimi.kb import Addition
from hatsumimi.records import Post

expect = pytest.importorskip("playwright.sync_api").expect


def test_escape_returns_to_where_a_name_was_opened(url, visit, kb):
    page, names = visit(url), [entry.name for entry in kb.entries()]
    page.keys("j " * 25 + "Enter")
    expect(page.locator("h1")).to_have_text(names[25])
    page.reload()
    page.keys("Escape")
    page.expect_chosen(names[25])
    page.keys("Enter")
    expect(page.locator("h1")).to_have_text(names[25])
    page.keys("a Escape")
    page.expect_chosen(names[26])
    page.expect_address("row=25")
    page.reload()
    expect(page.locator(".rows [aria-current]")).to_contain_text(names[26])
    expect(page.locator(".rows [aria-current]")).to_be_in_viewport()

    page.goto(f"{url}#/trends?first=2025-12-01&last=2026-04-30&category=vehicle")
    expect(page.locator(".top li")).to_have_count(120)
    name = (link := page.locator(".top li a").nth(110)).locator("b").inner_text()
    link.click()
    expect(page.locator("h1")).to_have_text(name)
    page.keys("Escape")
    expect(link).to_be_in_viewport()


def test_trends_keep_days_as_typed_and_count_every_key(url, visit):
    page = visit(f"{url}#/trends")
    first, last = page.get_by_label("From"), page.get_by_label("To", exact=True)
    page.keys("[ [ [")
    page.expect_loaded()
    expect(last).to_have_value("2026-04-09")
    first.fill("2026-04-20")
    expect(page.locator("#failure")).to_contain_text("The period starts after it ends")
    last.fill("2026-04-29")
    expect(page.locator(".top")).to_contain_text("月舟珈琲")
    expect(first).to_have_value("2026-04-20")
    page.expect_address("first=2026-04-20&last=2026-04-29")


@pytest.mark.parametrize("name", ["inbox", "export"])
def test_filters_in_the_address_show_in_the_controls_or_are_said_to_be_ignored(url, visit, name):
    page = visit(f"{url}#/{name}?min_score=0.85&since=2026-04-27&until=2026-04-28&search=月&listed=false&sort=odd&x=1")
    for label, value in {
        "Score": "0.85",
        "Found since": "2026-04-27",
        "Found until": "2026-04-28",
        "Search names and readings": "月",
        "In a title list": "false",
    }.items():
        expect(page.get_by_label(label, exact=True)).to_have_value(value)
    expect(page.locator(".row b[lang], .preview pre")).to_contain_text(["月舟珈琲"])
    page.expect_complaint("goes on without it: sort=odd, x=1")


def test_a_bad_address_gets_plain_words(url, visit):
    page = visit(url)
    for address, words in {
        "name/abc": "Not in the knowledge base",
        "nowhere": "No such page",
        "name/9999": "Not in the knowledge base",
        "trends?first=2026-02-30": "goes on without it: first=2026-02-30",
        "export?target=word": "target=word",
        "topic": "Not in the knowledge base",
    }.items():
        page.goto(f"{url}#/{address}")
        expect(page.get_by_text(words)).to_be_visible()


def test_a_burst_is_named_only_if_the_days_bear_it_out(url, visit, kb, db):
    kb.add([Addition("ポルミナ", "product")])
    times = [datetime.fromisoformat(f"2026-{day}T09:00+09:00") for day in ("03-01", "04-05")]
    kb.store_posts([Post(f"「ポルミナ」を{time.month}月に使った", time=time) for time in times], None)
    with closing(sqlite3.connect(db)) as sql, sql:
        sql.execute("""UPDATE entries SET reasons = '["burst", "recurring"]'""")
    page = visit(f"{url}#/name/1")
    expect(page.locator(".reasons b")).to_have_text(["Burst", "Recurring"])
    page.goto(f"{url}#/name/{kb.entry('ポルミナ').id}")
    expect(page.locator(".reasons b")).to_have_text(["Recurring"])


def test_try_it_says_what_it_cuts_or_cannot_do_and_keeps_the_text(url, visit):
    page, text = visit(f"{url}#/try"), "晴れた。" * 7750
    page.get_by_label("Text to tag").fill(text)
    expect(page.locator(".notes")).to_contain_text("Only the first 20,000 of 31,000 characters")
    page.context.set_offline(True)
    page.get_by_label("Text to tag").fill(text := "ゼニログを使う。")
    expect(page.locator("#failure")).to_contain_text("The server does not answer")
    expect(page.locator("main.behind .tagged")).to_have_css("opacity", "0.35")
    page.context.set_offline(False)
    expect(page.locator(".tagged")).to_contain_text("を使う。")
    page.button("日本語").click()
    expect(page.get_by_label("解析する文章")).to_have_value(text)


def test_try_it_agrees_with_tag_and_marks_rejected_names(url, visit, kb, api):
    kb.set_status(["月舟珈琲"], "rejected")
    api.patch("entries/1", json={"status": "accepted"})
    page, text = visit(f"{url}#/try"), "ライオンの新作「ゼニログ」を月舟珈琲で遊び、京都へ行く。"
    mentions = api.post("tag", json={"text": text}).json()["mentions"]
    page.get_by_label("Text to tag").fill(text)
    expect(page.locator(".struck")).to_have_text("月舟珈琲Rejected")
    expect(page.locator(".sense-cards h3")).to_have_text([mention["name"] for mention in mentions])
    scores = [*map(float, page.locator(".sense-cards .score").all_inner_texts())]
    assert scores == pytest.approx([mention["score"] for mention in mentions], abs=0.0051)

    # Whatever the model thinks, here `classify` chooses another sense than `tag` did.
    other = {"senses": [{"category": "mineral", "score": 1, "sources": []}], "clues": [["石", 1]]}
    page.route(
        "**/classify/batch", lambda route: route.fulfill(json=[other] * len(route.request.post_data_json["spans"]))
    )
    page.get_by_label("Text to tag").fill("新作「ゼニログ」")
    expect(page.locator(".sense-cards")).to_contain_text("it chose another sense")
    expect(page.locator(".sense-cards")).not_to_contain_text("Deciding words")


def test_export_lists_every_name_left_out_in_the_pages_language(url, visit, kb):
    kb.add(Addition(f"{n}円", "product") for n in range(1, 1011))
    page = visit(f"{url}#/export?status=accepted", locale="ja")
    page.get_by_text("除外 1,010語").click()
    page.button("残り10語").click()
    expect(page.locator(".preview li")).to_have_count(1010)
    expect(page.locator(".preview li").first).to_contain_text("数量や日付です")


def test_open_pages_follow_the_knowledge_base_and_try_again(url, visit, kb):
    export, trends, name = (visit(f"{url}#/{address}") for address in ("export?status=accepted", "trends", "name/1"))
    expect(export.button("Download")).to_be_disabled()
    for page in export, trends, name:
        page.expect_loaded()
    export.route("**/preview*", lambda route: route.abort(), times=1)
    kb.correct(1, name="ゼニログ帳", status="accepted")
    kb.set_status(["月舟珈琲"], "rejected")
    expect(export.locator("#failure")).to_be_visible()
    expect(name.locator("h1")).to_have_text("ゼニログ帳")
    expect(trends.locator(".top")).not_to_contain_text("月舟珈琲")
    expect(export.button("Download")).to_be_enabled()
    expect(export.locator("#failure")).to_be_hidden()


def test_a_download_shows_its_progress_and_makes_one_file(url, visit):
    page, asked = visit(f"{url}#/export"), []
    page.route("**/api/export/mecab?*", lambda route: asked.append(route))
    page.button("Download").click(click_count=3)
    page.button("Preparing…").press("Space")
    with page.expect_download():
        asked[0].continue_()
    expect(page.button("Download")).to_be_enabled()
    assert len(asked) == 1


def test_the_inbox_shows_suggestions_and_watched_things(url, visit, kb):
    kb.add([Addition("二コ夕ビ", "product"), Addition("ニコタビ", "product", about="旅行アプリ")])
    page = visit(f"{url}#/inbox?search=ニコタビ")
    page.get_by_label("Watched only").check()
    expect(page.locator(".row .title")).to_have_text(["ニコタビproductWatched"])
    expect(page.locator(".panel .facts")).to_contain_text("Watched as旅行アプリ")


def test_the_api_reference_has_every_route(url, visit, api):
    page = visit(url)
    page.get_by_role("link", name="API").click()
    expect(page.locator(".route")).to_have_count(sum(map(len, api.get(f"{url}openapi.json").json()["paths"].values())))
    page.goto(f"{url}docs")
    page.get_by_text("PATCH /api/entries/{id}").click()
    expect(page.locator(".route[open]")).to_contain_text('status"accepted" | "found" | "rejected" | null')
