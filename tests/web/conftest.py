import re
import shutil
from contextlib import contextmanager
from datetime import datetime, timedelta
from threading import Thread

import httpx2
import numpy as np
import pytest

from hatsumimi.kb import Found, KnowledgeBase
from hatsumimi.records import Evidence, NewName

pytest.importorskip("fastapi", reason="needs the web extra")

from hatsumimi.web.access import Access
from hatsumimi.web.app import create_app
from hatsumimi.web.server import listen, server_for, url_of
from hatsumimi.web.service import Service

NOON = datetime.fromisoformat("2026-04-30T12:00+09:00")
MARKUP = '<script>document.title="run"</script><img src=x onerror="document.title=1">'


def report(name, category, days_ago, text, url=None, count=3):
    time = NOON - timedelta(days_ago)
    return Found(
        NewName(
            name=name,
            category=category,
            score=0.95 - days_ago / 1000,
            first_seen=time,
            detected_at=time,
            count=count,
            new_sense=False,
            evidence=[Evidence(name, time, text, url=url)],
            reasons=["announced"],
            novelty="established" if name == "月舟珈琲" else "emerging",
            novelty_score=0.2 if name == "月舟珈琲" else 0.9,
            is_term=name == "開催決定",
        )
    )


@pytest.fixture(scope="session")
def template(tmp_path_factory, checkpoint_of):
    """Newest first, the entries have the ids 1, 2, 3…"""
    path = tmp_path_factory.mktemp("template") / "names.db"
    reports = [
        report("ゼニログ", "product", 0, f"{MARKUP}新作「ゼニログ」が出た。", "javascript:void(0)", count=30),
        report("開催決定", "occasion", 1, "今年も開催決定です。"),
        report("月舟珈琲", "product", 2, "新店の月舟珈琲が開業した。", "https://posts.example/2"),
        report("見浜ドリーム", "goe", 3, "🎡𠮷野さんと星見浜ドリームパークで遊んだ。"),
        report("Zenilog", "product", 4, "Zenilogを使い始めた。"),
        report("<b>Q</b>(+)", "artwork", 5, "新曲「<b>Q</b>(+)」を配信。"),
        *(report(f"ミナモ{n}号", "vehicle", 10 + n, f"新型のミナモ{n}号が走る。") for n in range(120)),
    ]
    with KnowledgeBase.open(path, create=True) as kb:
        checkpoint = checkpoint_of(*reports)
        # The tagger took each name's last post for a work of art.
        ends, artwork = np.cumsum([found.report.count for found in reports]) - 1, kb.categories.index("artwork")
        places = [
            (end, checkpoint.posts[end].text.index(f.report.name), f.report.name)
            for end, f in zip(ends, reports, strict=True)
        ]
        checkpoint.mentions = np.array([(post, start, start + len(name), artwork, 900) for post, start, name in places])
        kb.commit(checkpoint)
    return path


@pytest.fixture
def db(template, tmp_path):
    return shutil.copy(template, tmp_path / "names.db")


@pytest.fixture
def kb(db):
    with KnowledgeBase.open(db) as opened:
        yield opened


@pytest.fixture(scope="session")
def serving():
    """A real server on a free port of loopback."""

    @contextmanager
    def serve(db, **access):
        service = Service(db)
        with listen("127.0.0.1", 0) as listener:
            server = server_for(create_app(service, Access(**access)))
            thread = Thread(target=server.run, args=[[listener]])
            url = url_of(listener)
            thread.start()
            try:
                yield url
            finally:
                server.should_exit = True
                thread.join()
                service.stop_discovering()

    return serve


@pytest.fixture
def url(serving, db):
    with serving(db) as address:
        yield address


@pytest.fixture
def api(url):
    with httpx2.Client(base_url=f"{url}api/", timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def unchanged_api(serving, template, tmp_path_factory):
    """One server for the tests whose requests change nothing."""
    with (
        serving(shutil.copy(template, tmp_path_factory.mktemp("refusals") / "names.db")) as url,
        httpx2.Client(base_url=f"{url}api/", timeout=120, trust_env=False) as client,
    ):
        yield client


class Tab:
    """Playwright's page, with the steps that the tests share."""

    def __init__(self, page, expect):
        self._page, self._expect = page, expect

    def __getattr__(self, name):
        return getattr(self._page, name)

    def expect_loaded(self):
        """It shows what its address asks for."""
        self._page.evaluate("new Promise((resolve) => setTimeout(resolve))")
        self._expect(self.locator("main:not(.behind) > *")).to_be_attached()

    def keys(self, keys):
        """As fast as they can come, once there is something to act on."""
        self.expect_loaded()
        for key in keys.split():
            self.keyboard.press(key)

    def button(self, name):
        return self.get_by_role("button", name=name)

    def expect_chosen(self, name):
        self._expect(self.locator(".panel h2")).to_have_text(name)

    def expect_toast(self, text):
        self._expect(self.locator("#toast")).to_contain_text(text)

    def expect_complaint(self, text):
        self._expect(self.locator("#complaints")).to_contain_text(text)

    def expect_address(self, part):
        self._expect(self._page).to_have_url(re.compile(re.escape(part)))


@pytest.fixture(scope="session")
def playwright_api():
    module = pytest.importorskip("playwright.sync_api")
    module.expect.set_options(timeout=20_000)
    return module


@pytest.fixture(scope="module")
def browser(playwright_api):
    path = shutil.which("chromium") or pytest.skip("needs chromium on PATH")
    with playwright_api.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, playwright_api):
    """Opens a page. Afterwards no script may have failed, and no request have gone elsewhere."""
    faults, contexts = [], []

    def open_page(url, **options):
        contexts.append(browser.new_context(**{"locale": "en"} | options))
        page, own = contexts[-1].new_page(), url.partition("#")[0]
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: own in request.url or faults.append(request.url))
        page.goto(url)
        return Tab(page, playwright_api.expect)

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
