"""Bodies, answers and refusals as JSON. Records are msgspec's, and are written by the commands' own encoder."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from fastapi import Depends, Request, Response

from hatsumimi.errors import HatsumimiError
from hatsumimi.serialise import json_lines
from hatsumimi.sources import load_json

MAX_BODY_BYTES = 10_000_000

_PLACE = re.compile(r" - at `\$\.?(.*)`$")
_NAMED_FIELD = re.compile(r"Object (?:missing required|contains unknown) field `(.*)`", re.DOTALL)


class Problem(msgspec.Struct):
    """Why a request was refused."""

    detail: str
    field: str | None = None
    entry: int | msgspec.UnsetType = msgspec.UNSET
    """The entry that has changed, or that has the name."""


class Refusal(Exception):
    def __init__(self, status: int, message: object, field: str | None = None, entry: int | None = None) -> None:
        detail = f"{field}: {message}" if field else str(message)
        self._status, self._problem = status, Problem(detail, field, entry or msgspec.UNSET)

    def response(self) -> Response:
        response = answer(self._problem, self._status)
        if self._status == 401:
            response.headers["WWW-Authenticate"] = "Bearer"
        return response


def answer(record: object, status: int = 200) -> Response:
    return Response(json_lines([record]), status, media_type="application/json")


@contextmanager
def blaming(field: str, status: int = 422) -> Iterator[None]:
    """Name the field behind a complaint. Faults of a more special kind keep their own status."""
    try:
        yield
    except (HatsumimiError, ValueError) as error:
        if isinstance(error, HatsumimiError) and type(error) is not HatsumimiError:
            raise
        raise Refusal(status, error, field) from None


def body_of(kind: type) -> Any:
    """A dependency that gives the request's body as that type."""

    async def parse(request: Request) -> Any:
        try:
            return msgspec.convert(load_json(await request.body()), kind)
        except msgspec.ValidationError as error:
            message, place, *_ = *_PLACE.split(str(error)), ""
            named = _NAMED_FIELD.fullmatch(message)
            raise Refusal(422, message, ".".join(filter(None, [place, named and named[1]])) or "body") from None
        except UnicodeError:
            raise Refusal(400, "not valid UTF-8; send JSON in UTF-8", "body") from None
        except ValueError as error:
            raise Refusal(400, error, "body") from None

    return Depends(parse)
