import os
import re
import shlex
import subprocess
import sys

import httpx2
import pytest

from hatsumimi.cli import main
from hatsumimi.errors import HatsumimiError
from hatsumimi.web.access import Access
from hatsumimi.web.wire import MAX_BODY_BYTES

TOKEN = "0123456789abcdef"


@pytest.mark.parametrize(
    "settings",
    [
        {"host": "0.0.0.0"},
        {"host": "::"},
        {"host": ""},
        {"host": "names.example"},
        {"allowed_hosts": ["names.example"]},
        {"token": ""},
        {"token": "short"},
        {"token": "合言葉" * 9},
    ],
)
def test_exposed_settings_need_a_good_token(settings):
    with pytest.raises(HatsumimiError, match="HATSUMIMI_TOKEN"):
        Access(**settings)
    assert Access(**settings | {"token": TOKEN}).token == TOKEN


def test_the_command_refuses_in_one_line_and_makes_no_file(capsys, tmp_path, unchanged_api, monkeypatch):
    monkeypatch.delenv("HATSUMIMI_TOKEN", raising=False)
    for options, cure in [
        (["--port", "0", "--allow-host", "names.example"], "needs a token"),
        (["--port", str(unchanged_api.base_url.port)], "give another --port"),
        (["--port", "0", "--known", str(tmp_path / "missing.txt")], "missing.txt"),
    ]:
        with pytest.raises(SystemExit) as end:
            main(["serve", "--db", str(tmp_path / "new.db"), *options])
        (line,) = capsys.readouterr().err.splitlines()
        assert (end.value.code, cure in line, list(tmp_path.iterdir())) == (1, True, [])


def test_the_command_serves_a_new_file_on_loopback_though_the_browser_command_waits(tmp_path):
    arguments = [sys.executable, "-m", "hatsumimi", "serve", "--db", tmp_path / "new.db", "--port", "0", "--open"]
    environment = os.environ | {"BROWSER": shlex.join([sys.executable, "-c", "import sys; sys.stdin.read()", "%s"])}
    with subprocess.Popen(
        arguments, stdin=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", env=environment
    ) as server:
        try:
            url = next(found[0] for line in server.stderr if (found := re.search(r"http://127\.0\.0\.1:\d+/", line)))
            assert httpx2.get(f"{url}api/entries", timeout=60, trust_env=False).json() == {"total": 0, "entries": []}
        finally:
            server.terminate()


@pytest.mark.parametrize(
    "header, value",
    [
        ("Host", "other.example"),
        ("Host", "localhost.other.example"),
        ("Host", "other.example@localhost"),
        ("Origin", "https://other.example"),
        ("Origin", "http://127.0.0.1"),
        ("Origin", "null"),
        ("Sec-Fetch-Site", "cross-site"),
    ],
)
def test_foreign_requests_are_refused(unchanged_api, header, value):
    for response in (
        unchanged_api.get("entries", headers={header: value}),
        unchanged_api.patch("entries/1", json={"status": "rejected"}, headers={header: value}),
    ):
        assert (response.status_code, response.json()["field"]) == (403, header)
    assert unchanged_api.get("entries/1").json()["status"] == "found"


@pytest.mark.parametrize("host", ["localhost:9000", "[::1]:9000", "LOCALHOST"])
def test_loopback_has_several_names_and_a_tunnel_another_port(unchanged_api, host):
    assert unchanged_api.get("health", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


def test_with_a_token_only_the_empty_page_is_open(serving, db):
    with (
        serving(db, token=TOKEN, allowed_hosts=["Names.example"]) as url,
        httpx2.Client(base_url=url, trust_env=False) as client,
    ):
        assert "default-src 'self'" in client.get("/").headers["Content-Security-Policy"]
        for path in ("/api/health", "/api/entries", "/api/export/csv", "/openapi.json"):
            for wrong in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": b"Bearer \xff"}):
                assert client.get(path, headers=wrong).status_code == 401
            right = {"Authorization": f"Bearer {TOKEN}"}
            assert client.get(path, headers=right | {"Host": "names.example"}).status_code == 200
            assert client.get(path, headers=right | {"Host": "other.example"}).status_code == 403


def test_a_body_past_the_limit_gets_413_with_or_without_a_length(unchanged_api):
    fitting = b'{"text": "a"}'.ljust(MAX_BODY_BYTES)
    assert unchanged_api.post("tag", content=fitting).status_code == 200
    assert unchanged_api.post("tag", content=fitting + b" ").status_code == 413
    assert unchanged_api.post("tag", content=iter([fitting, b" "])).status_code == 413


@pytest.mark.parametrize(
    "body", [b"", b"{", '{"text": "星"}'.encode("cp932"), b"[" * 100_000, b"9" * 5000], ids=range(5)
)
def test_a_body_that_is_not_json_gets_400(unchanged_api, body):
    response = unchanged_api.post("tag", content=body)
    assert (response.status_code, response.json()["field"]) == (400, "body")
