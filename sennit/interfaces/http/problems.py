"""Every failure as a status and `{"detail": "one sentence"}`."""

import re
from collections.abc import Mapping, Sequence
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

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        others = f" (and {len(names) - 1} more names are taken)" if len(names) > 1 else ""
        super().__init__(
            f"a different file is already called {names[0]!r}{others}, so nothing was stored: "
            "send if_exists=replace or if_exists=keep_both"
        )


_DEMANDS = {
    "missing": "is missing",
    "less_than_equal": "must be at most {le}",
    "greater_than_equal": "must be at least {ge}",
    "too_long": "must have at most {max_length} items",
    "int_parsing": "must be a whole number",
    "int_from_float": "must be a whole number",
    "float_parsing": "must be a number",
}
_SHOULD = re.compile(r"\w+ should (.+)")
_TYPE_NAMES = frozenset({"str", "int", "float", "datetime", "date"})

_STATUSES = {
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

    @app.exception_handler(NameTakenError)
    async def taken(_: Request, error: NameTakenError) -> JSONResponse:
        return _reply(409, str(error), names=error.names)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        return _reply(422, _sentence(error.errors()))

    @app.exception_handler(UnicodeEncodeError)
    async def unencodable(_: Request, __: UnicodeEncodeError) -> JSONResponse:
        return _reply(422, "the request holds half of a surrogate pair: send whole characters")

    @app.exception_handler(Exception)
    async def unexpected(_: Request, __: Exception) -> JSONResponse:
        return _reply(500, "the server failed: its log has the cause")


def _reply(status: int, detail: str, **more: Any) -> JSONResponse:
    text = without_surrogates(detail[:MAX_DETAIL_CHARS])
    return JSONResponse({"detail": text, **more}, status)


def _sentence(problems: Sequence[Mapping[str, Any]]) -> str:
    """A field that takes several types fails once for each, and is named once."""
    described = {_field(problem): _describe(problem) for problem in reversed(problems)}
    return "; ".join([*reversed(described.values())][:MAX_PROBLEMS])


def _field(problem: Mapping[str, Any]) -> str:
    place = [str(step) for step in problem["loc"][1:]]
    is_type = len(place) > 1 and place[-1] in _TYPE_NAMES and problem["type"] != "extra_forbidden"
    return ".".join(place[:-1] if is_type else place)


def _describe(problem: Mapping[str, Any]) -> str:
    name, kind = _field(problem), problem["type"]
    reason: str = problem["msg"].removeprefix("Value error, ")
    if kind == "extra_forbidden":
        return f"unknown field {name!r}"
    if kind == "json_invalid" or not (name or kind == "value_error"):
        return "the body must be a JSON object, sent with Content-Type: application/json"
    if kind in _DEMANDS:
        return f"field {name!r} {_DEMANDS[kind].format(**problem.get('ctx', {}))}"
    if demand := _SHOULD.match(reason):
        return f"field {name!r} must {demand[1]}"
    return f"field {name!r}: {reason}" if name else reason
