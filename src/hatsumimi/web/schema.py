"""The OpenAPI schema of msgspec's records, which FastAPI cannot derive."""

from typing import Any

import msgspec

from hatsumimi.web.wire import MAX_BODY_BYTES, Problem

COMPONENTS: dict[str, Any] = {}
"""The schemas that the routes refer to."""

_REFUSALS = {
    400: "The body is not JSON",
    401: "The token is missing or wrong",
    403: "A foreign Host or Origin",
    404: "No such entry",
    409: "Another program holds the knowledge base, or the entry is not as it was seen",
    422: "A field is invalid",
    503: "The knowledge base cannot be read or written",
}


def documented(gives: Any, *, takes: type | None = None, status: int = 200) -> dict[str, Any]:
    """The options of a route that takes and gives these types."""
    responses: dict[int, Any] = {status: {"content": _as_json(gives)} if gives else {}}
    responses |= {code: {"description": why, "content": _as_json(Problem)} for code, why in _REFUSALS.items()}
    responses[413] = {"description": f"The body is over {MAX_BODY_BYTES:,} bytes"}
    body = {"requestBody": {"required": True, "content": _as_json(takes)}} if takes else None
    return {"status_code": status, "responses": responses, "openapi_extra": body}


def _as_json(kind: Any) -> dict[str, Any]:
    (schema,), components = msgspec.json.schema_components([kind], ref_template="#/components/schemas/{name}")
    COMPONENTS.update(components)
    return {"application/json": {"schema": schema}}
