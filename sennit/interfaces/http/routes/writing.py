"""Routes that write. Each answers once its write is committed."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from fastapi import APIRouter, Form, UploadFile

from sennit.core.errors import InputError
from sennit.core.types.events import Card
from sennit.core.types.reports import ForgetReport, IndexReport
from sennit.interfaces.http import bodies
from sennit.interfaces.http.access import Access
from sennit.interfaces.http.limits import MAX_FILES
from sennit.interfaces.http.service import Caller, Served, Service
from sennit.interfaces.http.uploads import IfExists, read_uploads
from sennit.readers.shared.values import name_field

router = APIRouter(prefix="/v1", tags=["write"])


@router.post("/records")
async def add_records(body: bodies.Records, service: Served, access: Caller) -> IndexReport:
    """Upsert records. If one is malformed, none is stored."""
    group = _group(service, access, body.group, body.records)
    return await service.index(
        lambda: service.memory.add(
            body.records, group=group, quick=body.quick, progress=service.progress
        )
    )


@router.post("/remember")
async def remember(body: bodies.Remember, service: Served, access: Caller) -> IndexReport:
    """Store what a user and their assistant said. It waits for no model."""
    group = _group(service, access, body.group)
    # Only a key for one group says whose memory this is.
    named = body.group is not None or len(access.groups or ()) == 1
    return await service.index(
        lambda: service.memory.remember(
            body.messages,
            group=group if named else None,
            thread=body.thread,
            tool_results=body.tool_results,
        )
    )


@router.post("/files")
async def upload(
    files: list[UploadFile],
    service: Served,
    access: Caller,
    group: Annotated[str | None, Form()] = None,
    folder: Annotated[str, Form()] = "uploads",
    quick: Annotated[bool, Form()] = False,
    if_exists: Annotated[IfExists, Form()] = "refuse",
) -> IndexReport:
    """Index files as `folder/name`. Those that cannot be read are listed under `skipped`."""
    chosen = _group(service, access, group)
    if len(files) > MAX_FILES:
        raise InputError(f"that is {len(files):,} files: send at most {MAX_FILES} at a time")
    named = [(_source_name(folder, file.filename or ""), file.file) for file in files]

    def write() -> IndexReport:
        read, skipped = read_uploads(service.memory, named, chosen, if_exists)
        access.check({source.group for source in read}, write=True)
        report = service.memory.add_sources(read, quick=quick, progress=service.progress)
        report.skipped += skipped
        return report

    return await service.index(write)


@router.patch("/records/{source:path}")
async def update_record(
    source: str, body: bodies.Update, service: Served, access: Caller
) -> IndexReport:
    """Change what is named of a source that was added, or of the hit with that id."""
    group = _group(service, access, body.group)
    changes = body.model_dump(exclude={"group"}, exclude_unset=True)
    return await service.index(
        lambda: service.memory.update(source, group=group, progress=service.progress, **changes)
    )


@router.post("/forget")
async def forget(body: bodies.Forget, service: Served, access: Caller) -> ForgetReport:
    """Erase sources, parents, folders, the turns of hits, what a filter matches, or a group."""
    group = _group(service, access, body.group)
    if body.all and body.group is None:
        raise InputError("to forget all of a group, name it in `group`")
    return await service.index(
        lambda: service.memory.forget(
            *body.sources, group=group, filter=body.filter, all=body.all, dry_run=body.dry_run
        )
    )


@router.post("/retract")
async def retract(body: bodies.Retract, service: Served, access: Caller) -> dict[str, int]:
    """Take back votes, reviews or other events."""
    group = _group(service, access, body.group)
    count = await service.learning.run(lambda: service.memory.retract(*body.ids, group=group))
    return {"retracted": count}


@router.post("/feedback")
async def feedback(body: bodies.Feedback, service: Served, access: Caller) -> dict[str, int]:
    """Record whether a source helped with a query."""
    group = _group(service, access, body.group)
    await service.learning.run(
        lambda: service.memory.feedback(
            body.source, query=body.query, helpful=body.helpful, note=body.note, group=group
        )
    )
    return {"recorded": 1}


@router.post("/events")
async def record_events(body: bodies.Events, service: Served, access: Caller) -> dict[str, int]:
    """Record what was viewed, used or scored."""
    group = _group(service, access, body.group, body.events)
    count = await service.learning.run(lambda: service.memory.record(body.events, group=group))
    return {"recorded": count}


@router.post("/learn")
async def learn(body: bodies.Learn, service: Served, access: Caller) -> Card:
    """Queue a source, card or concept for its first review. One that has a card keeps it."""
    group = _group(service, access, body.group)
    return await service.learning.run(lambda: service.memory.learn(body.source, group=group))


@router.post("/reviews")
async def review(body: bodies.Review, service: Served, access: Caller) -> Card:
    """Rate a review, and get the new schedule."""
    group = _group(service, access, body.group)
    return await service.learning.run(
        lambda: service.memory.review(
            body.source, body.rating, at=body.at, note=body.note, group=group
        )
    )


def _group(
    service: Service, access: Access, asked: str | None, items: Iterable[Mapping[str, Any]] = ()
) -> str:
    """An item may name a group of its own, which the key must reach too."""
    group = access.choose(asked, service.memory.settings.group, write=True)[0]
    access.check({name_field(item, "group") or group for item in items}, write=True)
    return group


def _source_name(folder: str, filename: str) -> str:
    """Only ever a name in the ledger. It is kept plain so that a URL can hold it."""
    parts = f"{folder}/{filename}".replace("\\", "/").split("/")
    if not parts[-1].strip() or not all(part.isprintable() and part != ".." for part in parts):
        raise InputError(f"{filename[:60]!r} in {folder[:60]!r} cannot name a file: rename it")
    return "/".join(part for part in parts if part not in {"", "."})
