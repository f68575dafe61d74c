"""Every failure as a status and `{"detail": "one sentence"}`."""

from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from sennit.core.errors import InputError, ModelError, NotFoundError, SennitError, StoreError
from sennit.core.unicode import without_surrogates
from sennit.interfaces.http.access import ForbiddenError

MAX_PROBLEMS = 5
MAX_DETAIL_CHARS = 1000


class NameTakenError(SennitError):
    """Another file has an upload's name."""


_STATUSES = {
    NameTakenError: 409,
    ForbiddenError: 403,
    NotFoundError: 404,
    InputError: 422,
    ModelError: 502,
    StoreError: 503,
}


def status_of(error: Exception) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)


def explain_failures(app: FastAPI) -> None:
    @app.exception_handler(SennitError)
    async def known(_: Request, error: SennitError) -> JSONResponse:
        return _reply(status_of(error), str(error))

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        return _reply(422, "; ".join(map(_describe, error.errors()[:MAX_PROBLEMS])))

    @app.exception_handler(UnicodeEncodeError)
    async def unencodable(_: Request, __: UnicodeEncodeError) -> JSONResponse:
        return _reply(422, "the request holds half of a surrogate pair: send whole characters")

    @app.exception_handler(Exception)
    async def unexpected(_: Request, __: Exception) -> JSONResponse:
        return _reply(500, "the server failed: its log has the cause")


def _reply(status: int, detail: str) -> JSONResponse:
    text = without_surrogates(detail[:MAX_DETAIL_CHARS])
    return JSONResponse({"detail": text}, status)


def _describe(problem: Mapping[str, Any]) -> str:
    name = ".".join(map(str, problem["loc"][1:]))
    reason: str = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "extra_forbidden":
        return f"unknown field {name!r}"
    if problem["type"] == "json_invalid" or not (name or problem["type"] == "value_error"):
        return "the body must be a JSON object, sent with Content-Type: application/json"
    return f"field {name!r}: {reason}" if name else reason
