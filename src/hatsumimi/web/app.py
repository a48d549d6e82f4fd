"""The application: routes, the page, and the statuses of faults."""

import mimetypes
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from msgspec import Struct
from starlette.requests import ClientDisconnect

from hatsumimi.errors import HatsumimiError
from hatsumimi.kb import Locked, NoSuchEntry
from hatsumimi.web import aliases, decisions, entries, exports, reports, texts, watching
from hatsumimi.web.access import Access, Guard
from hatsumimi.web.schema import COMPONENTS, documented
from hatsumimi.web.service import Served, Service
from hatsumimi.web.wire import MAX_BODY_BYTES, Refusal, answer

_STATIC = Path(__file__).with_name("static")

_router = APIRouter(tags=["server"])


class Health(Struct):
    status: Literal["ok"]
    version: str


@_router.get("/health", **documented(Health))
def health(service: Served, request: Request) -> Response:
    """Whether the server is up and can read its knowledge base."""
    with service.reading() as kb:
        kb.changes()
    return answer(Health("ok", request.app.version))


def create_app(service: Service, access: Access) -> FastAPI:
    app = FastAPI(
        title="hatsumimi",
        summary="Find new names in Japanese text, type them in context, and keep a dictionary.",
        version=version("hatsumimi"),
        # These two would load scripts from the network, so the review page shows the schema instead.
        docs_url=None,
        redoc_url=None,
        telemetry={"auto_configure": False},
        max_body_size=MAX_BODY_BYTES,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    modules = texts, entries, decisions, aliases, watching, reports, exports
    for router in (*(module.router for module in modules), _router):
        app.include_router(router, prefix="/api")
    for fault in (Refusal, HatsumimiError, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(fault, _refuse)
    # Some Windows registries call scripts plain text, which a browser will not run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.add_route("/", lambda _: FileResponse(_STATIC / "index.html"), include_in_schema=False)
    app.add_route("/docs", lambda _: RedirectResponse("./#/api"), include_in_schema=False)
    app.add_middleware(Guard, access=access)

    schema = app.openapi()
    schema["components"] = {"schemas": schema.get("components", {}).get("schemas", {}) | COMPONENTS}
    if access.token:
        schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        schema["security"] = [{"token": []}]
    return app


async def _refuse(_: Request, fault: Exception) -> Response:
    match fault:
        case Refusal():
            refusal = fault
        case RequestValidationError():
            first = fault.errors()[0]
            refusal = Refusal(422, first["msg"], str(first["loc"][1]))
        case ClientDisconnect():
            refusal = Refusal(400, "it was cut short", "body")
        case NoSuchEntry():
            refusal = Refusal(404, fault)
        case Locked():
            refusal = Refusal(409, fault)
        case _:
            # The routes have blamed a field for whatever the caller can mend; this is for the server's keeper.
            refusal = Refusal(503, fault)
    return refusal.response()
