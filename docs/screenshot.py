"""Make review-page.png from the sample stream. It needs the `web` and `dev` extras, and `chromium` on PATH."""

import io
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from PIL import Image
from playwright.sync_api import sync_playwright

from hatsumimi.sources import read_posts
from hatsumimi.web.access import Access
from hatsumimi.web.app import create_app
from hatsumimi.web.server import listen, server_for, url_of
from hatsumimi.web.service import Service

DOCS = Path(__file__).parent


def photograph(url: str) -> bytes:
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 680}, device_scale_factor=1.5, locale="en")
        page.goto(f"{url}#/inbox?sort=count")
        page.wait_for_selector(".panel")
        page.keyboard.press("a")
        page.wait_for_selector("#toast div")
        page.wait_for_selector("#toast div", state="detached")
        return page.screenshot()


def main() -> None:
    with TemporaryDirectory() as folder, listen("127.0.0.1", 0) as listener:
        service = Service(Path(folder, "names.db"))
        service.discover(list(read_posts([str(DOCS.parent / "examples/stream.jsonl")])))
        service.stop_discovering()
        server, url = server_for(create_app(service, Access())), url_of(listener)
        thread = Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            picture = Image.open(io.BytesIO(photograph(url)))
        finally:
            server.should_exit = True
            thread.join()
    picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(DOCS / "review-page.png", optimize=True)


if __name__ == "__main__":
    main()
