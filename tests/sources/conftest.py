"""Files, and feed and Jetstream servers on loopback."""

import json
import threading
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit
from xml.sax.saxutils import escape

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from hatsumimi.sources import Batch, ReadOptions, by_time, jetstream, open_sources


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def save(tmp_path):
    def save(content, name="posts"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read():
    """Read everything into one batch, and bring `positions` up to date by way of JSON."""

    def read(*arguments, positions=None, **options):
        whole = Batch()
        for batch in by_time(open_sources(arguments, ReadOptions(**{"chronological": True} | options), positions)):
            whole.posts += batch.posts
            whole.absorb(batch)
        if positions is not None:
            positions |= json.loads(json.dumps(whole.positions))
        return whole

    return read


class FeedServer(ThreadingHTTPServer):
    """`pages` maps a path to bytes, or to a function that answers by itself."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), FeedHandler)
        self.pages, self.requests = {}, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.closing = threading.Event()

    def publish(self, path, posts):
        items = "".join(
            f"<item><guid isPermaLink='false'>{post.id}</guid><title>{escape(post.text)}</title>"
            f"<pubDate>{format_datetime(post.time)}</pubDate></item>"
            for post in reversed(posts)
        )
        self.pages[path] = f"<rss version='2.0'><channel>{items}</channel></rss>".encode()


class FeedHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.headers)
        page = self.server.pages.get(self.path)
        with suppress(OSError):
            if callable(page):
                return page(self)
            etag = f'"{hash(page)}"'
            status = 404 if page is None else 304 if self.headers["If-None-Match"] == etag else 200
            self.send_response(status)
            self.send_header("ETag", etag)
            self.send_header("Last-Modified", "Thu, 01 Oct 2026 00:00:00 GMT")
            self.end_headers()
            self.wfile.write(page if status == 200 else b"")
        return None

    def log_message(self, *_):
        pass


@pytest.fixture
def feeds():
    with FeedServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


class Jetstream:
    """Replays `events` from the cursor, inclusive, and then sends new ones. Raw frames go out as they are."""

    def __init__(self, version):
        self.version, self.events, self.queries = version, [], []
        self.drop_after = None
        self.rewind = 0
        self.closing = threading.Event()
        self.server = serve(self._stream, "127.0.0.1", 0, process_request=self._check)
        path = "/subscribe" if version == 1 else "/xrpc/network.bsky.jetstream.subscribeEvents"
        self.url = f"ws://127.0.0.1:{self.server.socket.getsockname()[1]}{path}"

    def commit(self, rkey, record=None, *, time=None, operation="create", collection="app.bsky.feed.post"):
        commit = {"operation": operation, "collection": collection, "rkey": rkey} | (
            {"record": record} if record else {}
        )
        self.send("commit", commit, time)

    def send(self, kind, body, time=None):
        sequence = len(self.events) + 1
        time = time or datetime.fromtimestamp(1_790_812_800 + sequence, UTC)
        microseconds = round(time.timestamp() * 1e6)
        if self.version == 1:
            frame = {"did": "did:plc:a", "time_us": microseconds, "kind": kind, kind: body}
        else:
            payload = {"$type": f"network.bsky.jetstream.subscribeEvents#{kind}", "seq": sequence, "did": "did:plc:a"}
            payload |= {"time": time.isoformat()} | (body if kind == "commit" else {kind: body})
            frame = {"$type": "message", "payload": payload}
        self.events.append((microseconds, json.dumps(frame)))

    def _check(self, connection, request):
        query = parse_qs(urlsplit(request.path).query)
        self.queries.append(query)
        if ("wantedCollections" if self.version == 1 else "collections") not in query:
            return connection.respond(400, "InvalidRequest")
        return None

    def _stream(self, connection):
        cursor = int(parse_qs(urlsplit(connection.request.path).query).get("cursor", [0])[0])
        place = sum(microseconds < cursor for microseconds, _ in self.events) if cursor >= 10**15 else cursor - 1
        first = place = max(0, place - self.rewind)
        with suppress(ConnectionClosed):
            while not self.closing.wait(0.002) and place - first != self.drop_after:
                if place < len(self.events):
                    connection.send(self.events[place][1])
                    place += 1


@pytest.fixture
def start_jetstream(monkeypatch):
    monkeypatch.setattr(jetstream, "FIRST_RETRY_SECONDS", 0.01)
    started = []

    def start(version):
        started.append(Jetstream(version))
        threading.Thread(target=started[-1].server.serve_forever, daemon=True).start()
        return started[-1]

    yield start
    for stream in started:
        stream.closing.set()
        stream.server.shutdown()


@pytest.fixture
def take():
    """Read a source that may never end into one batch, until it has given so many posts."""

    def take(batches, count):
        whole = Batch()
        for batch in batches:
            whole.posts += batch.posts
            whole.absorb(batch)
            if len(whole.posts) >= count:
                break
        return whole

    return take
