"""Who may talk to the server."""

import re
from collections.abc import Iterable
from contextlib import suppress
from hmac import compare_digest
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hatsumimi.errors import HatsumimiError
from hatsumimi.web.wire import Refusal

_TOKEN = re.compile(r"[!-~]{16,}")
_AUTHORITY = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d{1,5})?")
_SET_A_TOKEN = "set HATSUMIMI_TOKEN or --token to 16 or more random letters and digits"
_SAFETY_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; object-src 'none';"
        b" require-trusted-types-for 'script'",
    ),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"private, no-cache"),
]


class Access:
    """The address to listen on and the rules for requests. Settings that would expose the server are refused."""

    def __init__(self, host: str = "127.0.0.1", token: str | None = None, allowed_hosts: Iterable[str] = ()) -> None:
        self.host, self.token = host.strip("[]").lower(), token
        self._names = {_host_in(name.lower()) for name in allowed_hosts}
        if "" in self._names:
            raise HatsumimiError("--allow-host takes a name alone, such as names.example.com")
        if token is None and not _is_loopback(self.host):
            raise HatsumimiError(f"other machines could reach {host!r}, so it needs a token; {_SET_A_TOKEN}")
        if token is None and self._names:
            raise HatsumimiError(f"--allow-host lets other machines in, so it needs a token; {_SET_A_TOKEN}")
        if token is not None and not _TOKEN.fullmatch(token):
            raise HatsumimiError(
                f"the token is too short, or holds a space or a character outside ASCII; {_SET_A_TOKEN}"
            )

    def check(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        authority = headers.get("host", "").lower()
        # A hostile page can point its own name at this machine, but cannot hide that name.
        host, (reached_at, _) = _host_in(authority), scope.get("server") or (self.host, 0)
        if not host or not (_is_loopback(host) or host in (self.host, reached_at, *self._names)):
            raise Refusal(403, "not a name of this server; start it with --allow-host NAME", "Host")
        own_origins = f"http://{authority}", f"https://{authority}"
        if headers.get("origin", own_origins[0]).lower() not in own_origins:
            raise Refusal(403, "pages of other sites may not call this server", "Origin")
        if scope["path"] in ("/", "/docs") or scope["path"].startswith("/static/"):
            return  # The page holds no data, and is where a person enters the token.
        # An image or a link on another site sends no Origin.
        if headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            raise Refusal(403, "pages of other sites may not call this server", "Sec-Fetch-Site")
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if self.token and not (scheme.lower() == "bearer" and compare_digest(given.encode(), self.token.encode())):
            raise Refusal(401, "send the server's token as `Bearer TOKEN`", "Authorization")


class Guard:
    """Middleware that applies an `Access`, and tells browsers to trust nothing in an answer."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_SAFETY_HEADERS]
            await send(message)

        handler = self._app
        try:
            if scope["type"] != "lifespan":
                self._access.check(scope)
        except Refusal as refusal:
            handler = refusal.response()
        await handler(scope, receive, send_safely)


def _host_in(authority: str) -> str:
    """Without port or brackets; empty if it is malformed."""
    match = _AUTHORITY.fullmatch(authority)
    return (match[1] or match[2]) if match else ""


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"
