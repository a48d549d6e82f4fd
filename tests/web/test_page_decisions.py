"""A decision lands on what was on the screen, once, and is saved or is said not to be."""

import pytest

from hatsumimi.kb import Addition, Checkpoint, Filter, Revision

expect = pytest.importorskip("playwright.sync_api").expect


def with_status(kb, status):
    return [entry.name for entry in kb.entries(Filter(statuses=(status,)))]


def expect_all_saved(page):
    expect(page.locator(".saving")).to_be_empty()


@pytest.mark.parametrize("is_phone", [False, True])
def test_a_double_click_or_tap_is_one_decision(url, visit, kb, is_phone):
    page = visit(url, **{"viewport": {"width": 360, "height": 700}, "has_touch": True} if is_phone else {})
    page.keys("j")  # From now on, each name's buttons come to the same place.
    page.evaluate("window.clicks = 0; addEventListener('click', () => clicks++, true)")
    box = page.locator(".panel .reject").bounding_box()
    point, browser = {"x": box["x"] + 20, "y": box["y"] + 10}, page.context.new_cdp_session(page.context.pages[0])
    if is_phone:
        # With their own times, so that a busy machine cannot draw the taps apart.
        now = page.evaluate("Date.now() / 1000")
        for step, kind in enumerate(["touchStart", "touchEnd"] * 2):
            touch = {"type": kind, "touchPoints": [point] * (kind == "touchStart"), "timestamp": now + step / 20}
            browser.send("Input.dispatchTouchEvent", touch)
    else:
        page.mouse.dblclick(**point)
    page.wait_for_function("() => clicks === 2")
    page.keys("Space")
    expect_all_saved(page)
    assert with_status(kb, "rejected") == ["開催決定"]


def test_a_row_that_has_changed_is_shown_again_and_not_decided(url, visit, kb):
    page = visit(url)
    page.expect_chosen("ゼニログ")
    kb.commit(Checkpoint(revisions={"ゼニログ": Revision(category="person")}))
    kb.merge(["開催決定"], into="Zenilog")
    page.keys("a x")
    page.expect_complaint("Not saved: ゼニログ. It changed after it was shown, and is now ゼニログ (person")
    page.expect_complaint("Not saved: 開催決定. It has been merged into Zenilog")
    expect(page.locator(".row .title").first).to_have_text("ゼニログpersonEmergingNot saved")
    assert with_status(kb, "accepted") == with_status(kb, "rejected") == []
    page.keys("k a")
    page.expect_toast("Accepted ゼニログ")
    assert kb.entry("ゼニログ").categories == ["person"]


def test_decisions_show_as_unsaved_while_the_file_is_busy_and_leaving_warns(url, visit, kb):
    page, warnings = visit(url), []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.dismiss()))
    page.expect_chosen("ゼニログ")
    with kb.transaction():
        page.keys("c")
        page.keyboard.type("person")
        page.keys("Enter x k" + " a" * 8)
        expect(page.locator(".saving")).to_have_text("10 unsaved")
        expect(page.locator("[data-status=saving] .row .unsaved")).to_have_text(["Saving…"] * 8)
        expect(page.locator(".state .icon, #toast div")).to_have_count(0)
        with page.expect_event("dialog"):
            page.evaluate("setTimeout(() => location.reload())")
    expect(page.locator(".rows [data-status=accepted]")).to_have_count(8)
    assert (warnings, len(with_status(kb, "accepted")), kb.entry(1).category) == (["beforeunload"], 8, "person")


def test_a_lost_decision_stays_marked_after_later_ones_are_saved(url, visit):
    page = visit(url)
    page.route("**/api/entries/1", lambda route: route.abort())
    page.keys("a a")
    page.expect_toast("Accepted 開催決定")
    page.expect_complaint("Not saved: ゼニログ. The server does not answer")
    expect(page.locator(".rows [data-status=found] .unsaved")).to_have_text("Not saved")


def test_undo_takes_back_this_tabs_edit_and_no_other(url, visit, kb):
    page = visit(url)
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 60)  # The toast must wait for its click.
    page.expect_chosen("ゼニログ")
    page.keyboard.press("a")
    page.expect_toast("Accepted ゼニログ")
    kb.set_status(["月舟珈琲"], "rejected")
    page.locator("#toast button").click()
    page.expect_toast("Undone: Accepted ゼニログ")
    assert (with_status(kb, "accepted"), with_status(kb, "rejected")) == ([], ["月舟珈琲"])
    page.clock.resume()

    page.keys("x")
    page.expect_toast("Rejected ゼニログ")
    kb.set_status(["ゼニログ"], "accepted")
    page.reload()
    page.keys("u")
    page.expect_complaint("Not undone: Rejected ゼニログ")
    assert with_status(kb, "accepted") == ["ゼニログ"]


def test_a_merge_offers_the_likely_entry_and_keeps_a_persons_work(url, visit, kb):
    kb.correct("見浜ドリーム", name="ギブリー", categories=["product"])
    kb.correct("月舟珈琲", name="株式会社ギブリー", reading="かぶしきがいしゃぎぶりい", status="accepted")
    page = visit(f"{url}#/name/3")
    page.keys("m")
    expect(page.locator(".choices b").first).to_have_text("ギブリー")
    page.keys("Enter")
    expect(page.locator(".heading")).to_contain_text("ギブリーギブリイgiven")
    assert (kb.entry(3).name, kb.entry(3).status) == ("ギブリー", "accepted")

    page.keys("m")
    page.keyboard.type("Zenilog")
    page.keys("Enter")
    page.expect_toast("The reading ギブリイ does not fit that name")


def test_the_category_picker_knows_everyday_words(url, visit):
    page = visit(url, locale="ja")
    page.keys("c")
    for word, first in {"会社": "法人", "地名": "国・自治体", "アニメ": "芸術作品", "company": "法人"}.items():
        page.get_by_role("combobox", name="カテゴリ").last.fill(word)
        expect(page.locator(".choices .chip").first).to_have_text(first)


def test_adding_a_name_that_exists_asks_first(url, visit, kb):
    kb.correct("Zenilog", name="GPT-4o")
    page = visit(url)
    page.keys("n")
    page.keyboard.type("person")
    page.keys("Enter")
    page.get_by_role("textbox", name="Name").fill("gpt4o")
    page.keys("Enter")
    expect(page.locator("dialog .problem")).to_contain_text("GPT-4o (product")
    assert (kb.entry(5).categories, kb.entry(5).status) == (["product"], "found")
    page.button("Accept it, also as person").click()
    expect(page.locator("h1")).to_have_text("GPT-4o")
    assert (kb.entry(5).categories, kb.entry(5).status) == (["product", "person"], "accepted")


def test_trimming_a_name_to_a_rejected_one_offers_a_way_on(url, visit, kb):
    kb.reject(["月舟"])
    page = visit(f"{url}#/name/3")
    page.keys("e ArrowLeft ArrowLeft Enter")
    expect(page.button("Reject 月舟珈琲")).to_be_visible()
    page.button("Bring 月舟 back, and merge into it").click()
    expect(page.locator("h1")).to_have_text("月舟")
    assert (kb.entry("月舟珈琲").name, kb.entry("月舟").status) == ("月舟", "found")
    page.keys("u")
    page.expect_toast("Undone")
    assert (kb.entry("月舟珈琲").id, kb.entry("月舟").status) == (3, "rejected")


def test_a_decided_name_goes_back_to_review_and_a_search_finds_an_added_one(url, visit, kb):
    kb.add([Addition("星環堂", "corporation")])
    page = visit(url)
    page.get_by_label("Search names").fill("星環")
    page.expect_chosen("星環堂")
    page.button("Review again").click()
    page.expect_toast("星環堂 is to be reviewed again")
    assert kb.entry("星環堂").status == "found"
    page.button("Rejected").click()
    page.button("Look among all names").click()
    page.expect_chosen("星環堂")


def test_keys_act_on_the_row_after_any_control_was_clicked(url, visit, kb):
    page = visit(url)
    page.expect_loaded()
    for control in page.button("Undo"), page.button("To review"), page.get_by_role("link", name="Inbox"):
        control.click()
        page.keys("Enter")
        expect(page.locator("h1")).to_have_text("ゼニログ")
        page.keys("Escape")
        page.expect_chosen("ゼニログ")
    for label, choose in {
        "Category": lambda control: control.select_option("product"),
        "Found since": lambda control: control.fill("2026-04-01"),
    }.items():
        (control := page.get_by_label(label, exact=True)).focus()
        choose(control)
        page.keys("a")
        expect_all_saved(page)
    assert with_status(kb, "accepted") == ["ゼニログ", "月舟珈琲"]
    expect(page.get_by_label("Category", exact=True)).to_have_value("product")

    page.button("Undo").first.focus()
    page.keys("Tab Enter")
    expect(page.locator("dialog h2")).to_have_text("Category")


def test_an_input_method_composes_without_setting_off_keys_or_searches(url, visit, kb):
    page, searches = visit(url), []
    page.on("request", lambda request: "search=" in request.url and searches.append(request.url))
    method = page.context.new_cdp_session(page.context.pages[0])

    def compose(text, *keys):
        method.send("Input.imeSetComposition", {"text": text, "selectionStart": len(text), "selectionEnd": len(text)})
        for key in keys:
            method.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": 229})

    page.keys("/")
    compose("つきf", "a", "x", "ArrowDown", "Enter")
    page.wait_for_timeout(300)
    expect(page.get_by_label("Search names")).to_be_focused()
    assert not searches
    method.send("Input.insertText", {"text": "月舟"})
    page.expect_chosen("月舟珈琲")

    page.keys("Enter c")
    compose("かいしゃ", "ArrowDown", "Enter")
    method.send("Input.insertText", {"text": "会社"})
    expect(page.locator(".choices [aria-selected=true] .chip")).to_have_text("corporation")
    assert kb.latest_edit() is None
    page.keys("Escape")

    # Outside a field, a key is a shortcut though the input method is on.
    method.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Process", "code": "KeyA"})
    page.expect_toast("Accepted 月舟珈琲")
