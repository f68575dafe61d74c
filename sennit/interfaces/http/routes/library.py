"""Routes for a person who looks through what is stored."""

from fastapi import APIRouter
from fastapi.responses import JSONResponse, Response

from sennit.core.types.events import Activity
from sennit.core.types.reports import Listing
from sennit.interfaces.http import bodies
from sennit.interfaces.http.display.passages import of_document
from sennit.interfaces.http.service import Caller, Served

router = APIRouter(prefix="/v1", tags=["read"])


@router.post("/browse")
async def browse(body: bodies.Browse, service: Served, access: Caller) -> Listing:
    """A page of the sources that match, with their total and their commonest labels."""
    group = access.choose(body.group, service.memory.settings.group)[0]
    options = body.model_dump(exclude={"group"}, exclude_unset=True)
    async with service.searching:
        return await service.memory.abrowse(**options, group=group)


@router.post("/read", response_model=bodies.Reading)
def read(body: bodies.Read, service: Served, access: Caller) -> Response:
    """A part of a source, rendered; or of the page that a `link` in that source leads to."""
    memory = service.memory
    group = access.choose(body.group, memory.settings.group)[0]
    if body.link is None:
        document = memory.get(body.source, group=group)
    else:
        document = memory.follow(body.link, body.source, group=group)
    described = {name: value for name, value in document.to_dict().items() if name != "text"}
    return JSONResponse(described | of_document(document, body.query, body.passage, body.part))


@router.post("/activity")
def activity(body: bodies.Activity, service: Served, access: Caller) -> list[Activity]:
    """Votes, reviews and other events, latest first, with what each is about."""
    group = access.choose(body.group, service.memory.settings.group)[0]
    return service.memory.activity(**body.model_dump(exclude={"group"}), group=group)
