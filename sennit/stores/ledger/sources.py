"""Sources, as readers made them."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, delete, func, select

from sennit.core.types.sources import Source
from sennit.stores.ledger import dates, schema
from sennit.stores.ledger.engine.statements import at_or_under, batches, upsert
from sennit.stores.ledger.schema import sources

ADDED = ""
"""The origin of what came through `add`, from no file."""


@dataclass(frozen=True, slots=True)
class Entry:
    """What the ledger knows of a source beside its content."""

    group: str
    id: str
    origin: str
    """The file or source that it came from, and leaves with."""
    family: str
    position: int
    parent: str | None
    hash: str
    created: float


_ENTRY = [sources.c[name] for name in Entry.__slots__]


@cache
def _codec() -> TypeAdapter[Source]:
    return TypeAdapter(Source)


def encode(source: Source) -> str:
    return _codec().dump_json(source, exclude={"reviews"}, exclude_defaults=True).decode()


def decode(body: str) -> Source:
    return _codec().validate_json(body)


def put(db: Connection, stored: Sequence[tuple[Entry, Source]]) -> None:
    rows = [
        {name: getattr(entry, name) for name in Entry.__slots__} | {"body": encode(source)}
        for entry, source in stored
    ]
    upsert(
        db, sources, rows, replace=[column.name for column in sources.c if not column.primary_key]
    )
    dates.put(db, ((source, entry.created, entry.origin == ADDED) for entry, source in stored))


def remove(db: Connection, group: str, ids: Iterable[str]) -> None:
    for part in batches(ids):
        db.execute(delete(sources).where(sources.c.group == group, sources.c.id.in_(part)))
        dates.remove(db, group, part)


def _entries(db: Connection, *conditions: ColumnElement[bool]) -> list[Entry]:
    return [Entry(*row) for row in db.execute(select(*_ENTRY).where(*conditions))]


def entries(db: Connection, group: str, ids: Iterable[str]) -> dict[str, Entry]:
    return {
        entry.id: entry
        for part in batches(ids)
        for entry in _entries(db, sources.c.group == group, sources.c.id.in_(part))
    }


def from_origins(db: Connection, origins: Iterable[str]) -> list[Entry]:
    return [e for part in batches(origins) for e in _entries(db, sources.c.origin.in_(part))]


def with_parent(db: Connection, group: str, parent: str) -> list[Entry]:
    return _entries(db, sources.c.group == group, sources.c.parent == parent)


def under(db: Connection, group: str, name: str) -> list[Entry]:
    return _entries(db, sources.c.group == group, at_or_under(sources.c.id, name))


def in_group(db: Connection, group: str) -> list[Entry]:
    return _entries(db, sources.c.group == group)


def get(db: Connection, group: str, ids: Iterable[str]) -> dict[str, Source]:
    query = select(sources.c.id, sources.c.body).where(sources.c.group == group)
    return {
        row.id: decode(row.body)
        for part in batches(ids)
        for row in db.execute(query.where(sources.c.id.in_(part)))
    }


def code_with(db: Connection, group: str, text: str) -> list[str]:
    """The ids of the code files that hold this text, and of a few other sources."""
    body, written = sources.c.body, json.dumps(text, ensure_ascii=False)[1:-1]
    holds = (body.contains(part, autoescape=True) for part in ('"code":{"language":', written))
    return list(db.scalars(select(sources.c.id).where(sources.c.group == group, *holds)))


def families(db: Connection, keys: Sequence[str]) -> dict[str, list[Source]]:
    """Each family's members in order: those from files first, then those added."""
    found: dict[str, list[Source]] = {key: [] for key in keys}
    order = (sources.c.origin == ADDED, sources.c.origin, sources.c.position, sources.c.id)
    query = select(sources.c.family, sources.c.body).where(sources.c.family.in_(keys))
    for family, body in db.execute(query.order_by(*order)):
        found[family].append(decode(body))
    return found


def last_positions(db: Connection, keys: Iterable[str]) -> dict[str, int]:
    query = select(sources.c.family, func.max(sources.c.position)).group_by(sources.c.family)
    return {
        family: position
        for part in batches(keys)
        for family, position in db.execute(query.where(sources.c.family.in_(part)))
    }


def in_time_order(
    db: Connection, groups: Sequence[str], limit: int | None
) -> list[tuple[str, str]]:
    """Groups and ids, oldest first. What has no date counts from its arrival."""
    dated = schema.dates
    its_own = (dated.c.group == sources.c.group) & (dated.c.source == sources.c.id)
    query = select(sources.c.group, sources.c.id).join_from(dated, sources, its_own)
    order = (dated.c.time, sources.c.position, sources.c.group, sources.c.id)
    rows = db.execute(query.where(dated.c.group.in_(groups)).order_by(*order).limit(limit))
    return [(row.group, row.id) for row in rows]


def count_by_group(db: Connection) -> dict[str, int]:
    query = select(sources.c.group, func.count()).group_by(sources.c.group)
    return {group: count for group, count in db.execute(query.order_by(sources.c.group))}  # noqa: C416
