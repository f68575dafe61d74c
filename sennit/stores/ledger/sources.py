"""Sources, as readers made them."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, select

from sennit.core.ids import digest
from sennit.core.types.sources import Source
from sennit.stores.ledger import dates, schema
from sennit.stores.ledger.engine.statements import (
    GROUP,
    LISTED,
    as_text,
    at_or_under,
    batches,
    rows_for,
    upsert,
)
from sennit.stores.ledger.schema import sources

FEW_FAMILIES = 20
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
_THESE = (sources.c.group == GROUP, sources.c.id.in_(LISTED))
_ENTRIES = select(*_ENTRY).where(*_THESE)
_GET = select(sources.c.id, sources.c.body).where(*_THESE)
_FROM_ORIGINS = select(*_ENTRY).where(sources.c.origin.in_(LISTED))
_FAMILIES = (
    select(sources.c.family, sources.c.body)
    .where(sources.c.family.in_(LISTED))
    .order_by(sources.c.origin == ADDED, sources.c.origin, sources.c.position, sources.c.id)
)
_LAST = (
    select(*_ENTRY, sources.c.body)
    .where(sources.c.family == bindparam("family"))
    .order_by(sources.c.position.desc())
    .limit(bindparam("count"))
)
_LAST_POSITION = select(func.max(sources.c.position)).where(sources.c.family == bindparam("family"))


@cache
def _codec() -> TypeAdapter[Source]:
    return TypeAdapter(Source)


def origin_of(group: str, source: str) -> str:
    """The origin of the facts that an LLM drew from a source."""
    return digest("source", group, source)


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
    return {row.id: Entry(*row) for row in rows_for(db, _ENTRIES, ids, of_group=group)}


def from_origins(db: Connection, origins: Iterable[str]) -> list[Entry]:
    return [Entry(*row) for row in rows_for(db, _FROM_ORIGINS, origins)]


def with_parent(db: Connection, group: str, parent: str) -> list[Entry]:
    return _entries(db, sources.c.group == group, sources.c.parent == parent)


def under(db: Connection, group: str, name: str) -> list[Entry]:
    return _entries(db, sources.c.group == group, at_or_under(sources.c.id, name))


def in_group(db: Connection, group: str) -> list[Entry]:
    return _entries(db, sources.c.group == group)


def get(db: Connection, group: str, ids: Iterable[str]) -> dict[str, Source]:
    return {name: decode(body) for name, body in rows_for(db, _GET, ids, of_group=group)}


def code_with(db: Connection, group: str, text: str) -> list[str]:
    """The ids of the code files that hold this text, and of a few other sources."""
    body, written = as_text(db, sources.c.body), json.dumps(text, ensure_ascii=False)[1:-1]
    holds = (body.contains(part, autoescape=True) for part in ('"code":{"language":', written))
    return list(db.scalars(select(sources.c.id).where(sources.c.group == group, *holds)))


def families(db: Connection, keys: Sequence[str]) -> dict[str, list[Source]]:
    """Each family's members in order: those from files first, then those added."""
    found: dict[str, list[Source]] = {key: [] for key in keys}
    for family, body in rows_for(db, _FAMILIES, keys):
        found[family].append(decode(body))
    return found


def last_added(db: Connection, family: str, count: int) -> list[tuple[Entry, Source]]:
    """Of a family's last members, in order, those that came from no file."""
    rows = db.execute(_LAST, {"family": family, "count": count}).all()
    return [(Entry(*row[:-1]), decode(row[-1])) for row in reversed(rows) if row.origin == ADDED]


def last_positions(db: Connection, keys: Collection[str]) -> dict[str, int]:
    if len(keys) <= FEW_FAMILIES:  # Grouping would read every member of each.
        return {key: db.scalar(_LAST_POSITION, {"family": key}) or 0 for key in keys}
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
