"""A cited answer, streamed as server-sent events."""

import asyncio
import json
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Any

from fastapi import APIRouter
from fastapi.responses import JSONResponse, Response, StreamingResponse

from sennit.core.errors import SennitError
from sennit.core.types.results import Answer
from sennit.interfaces.http import bodies
from sennit.interfaces.http.access import checked_options
from sennit.interfaces.http.display.results import extras
from sennit.interfaces.http.problems import status_of
from sennit.interfaces.http.service import Caller, Served

router = APIRouter(tags=["read"])

EVENT_STREAM = "text/event-stream"


@router.post("/v1/ask", response_model=Answer, responses={200: {"content": {EVENT_STREAM: {}}}})
async def ask(body: bodies.Ask, service: Served, access: Caller) -> Response:
    """`text` events with pieces of the answer, then one `answer` event, or else an `error`."""
    memory = service.memory
    options = await asyncio.to_thread(checked_options, memory, access, body.options())
    history = [turn.model_dump() for turn in body.history]
    record = body.record and access.can_write

    async def parts() -> AsyncGenerator[tuple[str, dict[str, Any]], None]:
        pieces = memory.aask_stream(body.question, history=history, record=record, **options)
        async with aclosing(pieces):
            async for piece in pieces:
                if isinstance(piece, str):
                    yield "text", {"text": piece}
                else:
                    service.metrics.search(piece.result)
                    added = await asyncio.to_thread(extras, piece, body.highlight, body.render)
                    yield "answer", piece.to_dict() | added

    rest = parts()
    if not body.stream:
        return JSONResponse([data async for _, data in rest][-1])
    first = await anext(rest)  # Until something is sent, a failure can still be a status.

    async def events() -> AsyncIterator[str]:
        try:
            yield _event(*first)
            async for part in rest:
                yield _event(*part)
        except SennitError as error:
            service.metrics.error(status_of(error))
            yield _event("error", {"detail": str(error)})
        finally:
            await rest.aclose()  # A caller who hangs up stops the LLM.

    return StreamingResponse(events(), media_type=EVENT_STREAM, headers={"X-Accel-Buffering": "no"})


def _event(name: str, data: dict[str, Any]) -> str:
    # ASCII, because some clients also break lines at U+2028.
    return f"event: {name}\ndata: {json.dumps(data)}\n\n"
