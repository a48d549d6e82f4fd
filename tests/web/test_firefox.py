"""The page in Firefox. Playwright cannot drive Debian's build, so this speaks WebDriver BiDi itself."""

import json
import re
import shutil
import subprocess
from itertools import count

import pytest
from websockets.sync.client import connect

ENTER, ESCAPE = "\ue007", "\ue00c"
# Nothing but the page under test is to be fetched.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "intl.accept_languages": "en"}
UNTIL_SHOWN = """async (selector, text) => {
  const shown = () => document.querySelector("main:not(.behind)") && document.querySelector(selector)?.textContent;
  for (let tries = 0; tries < 1000 && !shown()?.includes(text); tries++) await new Promise((go) => setTimeout(go, 30));
  return `${shown()}`;
}"""


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        self._call("session.new", capabilities={})
        self._context = self._call("browsingContext.getTree")["contexts"][0]["context"]

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        answer = json.loads(self._socket.recv(timeout=120))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def keys(self, keys):
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self._call(
            "input.performActions", context=self._context, actions=[{"type": "key", "id": "k", "actions": actions}]
        )

    def expect(self, selector, text):
        expression = f"({UNTIL_SHOWN})(...{json.dumps([selector, text])})"
        found = self._call(
            "script.evaluate", expression=expression, target={"context": self._context}, awaitPromise=True
        )
        assert text in found["result"]["value"]


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("needs Firefox on PATH")
    (profile := tmp_path / "profile").mkdir()
    (profile / "user.js").write_text("".join(f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in PREFERENCES.items()))
    arguments = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None, open_timeout=120) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_a_review_and_every_page(url, firefox, kb):
    firefox.open(url)
    firefox.expect(".panel h2", "ゼニログ")
    firefox.keys(f"axccorp{ENTER}")
    firefox.expect(".panel .chip", "corporation")
    firefox.keys("au")
    firefox.expect("#toast", "Undone: Accepted 月舟珈琲")
    assert [(entry.status, entry.category) for entry in kb.entries(limit=3)] == [
        ("accepted", "product"),
        ("rejected", "occasion"),
        ("found", "corporation"),
    ]
    for keys, selector, text in [
        (ENTER, ".name .reasons", "Announced"),
        (ESCAPE, ".panel h2", "月舟珈琲"),
        ("2", ".top", "ゼニログ"),
        ("3", ".sense-cards", "ゼニログ"),
        ("4", ".preview pre", ","),
        ("5", "h1", "Aliases"),
    ]:
        firefox.keys(keys)
        firefox.expect(selector, text)
    firefox.open(f"{url}#/api")
    firefox.expect(".reference", "/api/tag")
