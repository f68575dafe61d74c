"""Routes that only read."""

import asyncio
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.responses import JSONResponse, Response
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import Json
from pydantic_core import to_json

from sennit.core.types.events import Event
from sennit.core.types.graph_results import GraphResult
from sennit.core.types.reports import Document, SourceInfo, Spending, Statement
from sennit.interfaces.http import bodies
from sennit.interfaces.http.access import ForbiddenError, checked_options
from sennit.interfaces.http.display.results import extras
from sennit.interfaces.http.limits import MAX_PAGE
from sennit.interfaces.http.service import Caller, Served

router = APIRouter(tags=["read"])

Groups = Annotated[list[str] | None, Query(alias="group")]
Limit = Annotated[int, Query(ge=1, le=MAX_PAGE)]
Offset = Annotated[int, Query(ge=0, lt=2**31)]

DEFAULT_PAGE = 100


@router.post("/v1/search", response_model=bodies.Found)
async def search(body: bodies.Search, service: Served, access: Caller) -> Response:
    """Cited context for a query."""
    memory = service.memory
    options = await asyncio.to_thread(checked_options, memory, access, body.options())
    async with service.searching:
        result = await memory.asearch(body.query, **options)
    service.metrics.search(result)

    def reply() -> Response:
        found = result.to_dict() | extras(result, body.highlight, body.render)
        return Response(to_json(found), media_type="application/json")

    return await asyncio.to_thread(reply)


@router.post("/v1/recall", response_model=bodies.Found)
async def recall(body: bodies.Search, service: Served, access: Caller) -> Response:
    """A search for an agent's prompt: with standing statements, later ones and the date."""
    return await search(body.model_copy(update={"recall": True}), service, access)


@router.get("/v1/about")
async def about(
    service: Served, access: Caller, groups: Groups = None, limit: Limit = DEFAULT_PAGE
) -> list[Statement]:
    """What people have said of themselves: standing statements first, and the latest first."""
    memory = service.memory
    return await memory.aabout(group=access.choose(groups, memory.settings.group), limit=limit)


@router.post("/v1/graph", response_model=GraphResult)
async def graph(body: bodies.Graph, service: Served, access: Caller) -> Response:
    """An entity's neighbours and facts over time, or a search of the graph."""
    memory = service.memory
    options = body.model_dump(exclude={"entity", "query", "k"}, exclude_unset=True)
    options["group"] = access.choose(body.group, memory.settings.group)
    async with service.searching:
        if body.entity is not None:
            found = await memory.agraph(body.entity, limit=body.k or DEFAULT_PAGE, **options)
        else:
            found = await memory.asearch_graph(body.query or "", k=body.k, **options)
    return JSONResponse(found.to_dict())


@router.get("/v1/records", response_model=list[SourceInfo])
def list_records(
    service: Served,
    access: Caller,
    groups: Groups = None,
    limit: Limit = DEFAULT_PAGE,
    offset: Offset = 0,
    match: Annotated[Json[Any] | None, Query(alias="filter")] = None,
) -> Response:
    """A page of the stored sources, oldest first. `filter` is a search's, as JSON."""
    chosen = access.choose(groups, service.memory.settings.group)
    found = service.memory.list(group=chosen, filter=match, limit=limit, offset=offset)
    return JSONResponse([source.to_dict() for source in found])


@router.get("/v1/records/{source:path}", response_model=Document)
def get_record(source: str, service: Served, access: Caller, groups: Groups = None) -> Response:
    """A stored source, or the hit with that id, in full."""
    chosen = access.choose(groups, service.memory.settings.group)
    return JSONResponse(service.memory.get(source, group=chosen).to_dict())


@router.get("/v1/events", response_model=list[Event])
def list_events(
    service: Served,
    access: Caller,
    groups: Groups = None,
    source: str | None = None,
    kinds: Annotated[list[str] | None, Query(alias="kind")] = None,
    limit: Limit = DEFAULT_PAGE,
    offset: Offset = 0,
) -> Response:
    """A page of the votes, reviews and other events, oldest first."""
    memory = service.memory
    chosen = access.choose(groups, memory.settings.group)
    found = memory.events(source=source, kinds=kinds, group=chosen, limit=limit, offset=offset)
    return JSONResponse([event.to_dict() for event in found])


@router.get("/v1/status", response_model=bodies.ServerStatus)
def status(service: Served, access: Caller, groups: Groups = None) -> Response:
    """Of these groups; by default, of all that the key reaches."""
    memory, step = service.memory, service.step
    chosen = access.groups if groups is None else access.choose(groups, ())
    found = memory.status(group=chosen).to_dict() | {
        "can_write": access.can_write,
        "default_groups": access.choose(None, memory.settings.group),
        "indexing": step and asdict(step),
        "has_llm": memory.settings.llm is not None,
    }
    if access.groups is not None:  # These would tell of other groups' work.
        found |= {
            "home": "",
            "vector_sets": memory.vector_sets(access.groups),
            "pending": {},
            "indexing": None,
            "spending": Spending().to_dict(),
            "cache_hit_rate": 0.0,
        }
    return JSONResponse(found)


@router.get("/metrics", response_class=Response)
def metrics(service: Served, access: Caller) -> Response:
    """For Prometheus."""
    if access.groups is not None:
        raise ForbiddenError("metrics cover every group: use a key that was made without --group")
    return Response(service.metrics.exposition(), media_type=CONTENT_TYPE_LATEST)
