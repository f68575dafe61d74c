"""Routes for a learner. None of them writes."""

import asyncio

from fastapi import APIRouter
from fastapi.responses import JSONResponse, Response

from sennit.core.types.events import Card
from sennit.core.types.study import Similar
from sennit.interfaces.http import bodies
from sennit.interfaces.http.display.boards import of_board
from sennit.interfaces.http.display.passages import of_hit
from sennit.interfaces.http.routes.reading import DEFAULT_PAGE, Groups, Limit
from sennit.interfaces.http.service import Caller, Served

router = APIRouter(prefix="/v1", tags=["read"])


@router.get("/due", response_model=list[Card])
def due(
    service: Served,
    access: Caller,
    groups: Groups = None,
    limit: Limit = DEFAULT_PAGE,
    at: str | None = None,
) -> Response:
    """What is due for review, weakest first."""
    chosen = access.choose(groups, service.memory.settings.group)
    cards = service.memory.due(limit=limit, at=at, group=chosen)
    return JSONResponse([card.to_dict() for card in cards])


@router.get("/upcoming")
def upcoming(
    service: Served, access: Caller, groups: Groups = None, limit: Limit = DEFAULT_PAGE
) -> list[Card]:
    """The cards that are not due yet, soonest first."""
    chosen = access.choose(groups, service.memory.settings.group)
    return service.memory.upcoming(limit=limit, group=chosen)


@router.get("/card", response_model=bodies.ShownCard | None)
def card(
    source: str, service: Served, access: Caller, group: str | None = None, render: bool = False
) -> Response:
    """How a source, card or concept stands; null unless it was queued or reviewed."""
    chosen = access.choose(group, service.memory.settings.group)[0]
    if (found := service.memory.card(source, group=chosen)) is None:
        return JSONResponse(None)
    shown = {"rendered": [of_hit(hit) for hit in found.passages]} if render else {}
    return JSONResponse(found.to_dict() | shown)


@router.get("/similar")
async def similar(
    source: str, service: Served, access: Caller, group: str | None = None, k: int = 10
) -> list[Similar]:
    """The sources most like one, and whether each is linked with it."""
    chosen = access.choose(group, service.memory.settings.group)[0]
    async with service.searching:
        return await service.memory.asimilar(source, k=k, group=chosen)


@router.post("/board", response_model=bodies.ShownBoard)
async def board(body: bodies.Board, service: Served, access: Caller) -> Response:
    """A review board. Nothing is written: save its `canvas` as a `.canvas` file."""
    chosen = access.choose(body.group, service.memory.settings.group)[0]
    options = body.model_dump(exclude={"group", "render"})
    async with service.searching:
        made = await service.memory.aboard(**options, group=chosen)
    shown = {"rendered": await asyncio.to_thread(of_board, made)} if body.render else {}
    return JSONResponse(made.to_dict() | shown)
