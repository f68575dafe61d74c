"""Chunks. The other stores hold ids; a hit's text always comes from here, so it is never stale."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    Text,
    cast,
    delete,
    func,
    or_,
    select,
    update,
)

from sennit.core.ids import digest
from sennit.core.types.chunks import Chunk, Part
from sennit.core.types.filters import Scope
from sennit.core.types.hit_ids import split_hit_id
from sennit.stores.ledger.engine.statements import GROUP, LISTED, as_text, batches, rows_for, upsert
from sennit.stores.ledger.schema import chunks, counters

MAX_HINTS = 20


def _by_id(value: ColumnElement[str]) -> Select[Any]:
    """All in one row: the driver lets other threads in at each row, and must then wait for them."""
    return select(func.aggregate_strings(chunks.c.id + " " + value, " "))


def _paired(joined: str | None) -> dict[str, str]:
    words = (joined or "").split()
    return dict(zip(words[::2], words[1::2], strict=True))


_THESE, _OURS = chunks.c.id.in_(LISTED), chunks.c.group == GROUP
_IS_RECENT = chunks.c.recent.is_not(None)
_BODIES = select(chunks.c.body)
_GET = _BODIES.where(_THESE)
_OF_FAMILIES = _BODIES.where(chunks.c.family.in_(LISTED))
_OF_SOURCES = _BODIES.where(_OURS, chunks.c.source.in_(LISTED))
_REMOVE = delete(chunks).where(_THESE)
_REVISION = select(counters.c.value).where(counters.c.name == "revision").scalar_subquery()
_MARK = update(chunks).where(_THESE).values(recent=_REVISION)
_UNMARK = update(chunks).where(_THESE, _IS_RECENT).values(recent=None)
_RECENT = _by_id(cast(chunks.c.recent, Text)).where(_OURS, _IS_RECENT)
_STAMPS = _by_id(chunks.c.stamp).where(_THESE)
_RECENT_AMONG = select(chunks.c.id).where(_THESE, _IS_RECENT)
_COUNT_RECENT = select(func.count()).where(_OURS, _IS_RECENT)
_ANY_FILED = select(chunks.c.id).where(_OURS, chunks.c.recent.is_(None)).limit(1)


@cache
def _codec() -> TypeAdapter[Chunk]:
    return TypeAdapter(Chunk)


def put(db: Connection, changed: Sequence[Chunk]) -> None:
    rows = [
        {
            "id": chunk.id,
            "group": chunk.group,
            "source": chunk.source,
            "family": chunk.family,
            "ordinal": chunk.ordinal,
            "vector_key": chunk.vector_key,
            "body": (body := _codec().dump_json(chunk, exclude_defaults=True).decode()),
            "stamp": digest(body, size=6),
        }
        for chunk in changed
    ]
    changing = ("source", "family", "ordinal", "vector_key", "stamp", "body")
    upsert(db, chunks, rows, replace=changing)


def mark_recent(db: Connection, ids: Iterable[str]) -> None:
    rows_for(db, _MARK, ids)


def mark_filed(db: Connection, ids: Iterable[str]) -> None:
    rows_for(db, _UNMARK, ids)


def recent(db: Connection, group: str) -> dict[str, str]:
    """The chunks that LanceDB lacks, each with the revision that last changed it."""
    return _paired(db.scalar(_RECENT, {"of_group": group}))


def stamps(db: Connection, ids: Iterable[str]) -> dict[str, str]:
    return _paired(" ".join(joined or "" for (joined,) in rows_for(db, _STAMPS, ids)))


def recent_among(db: Connection, ids: Iterable[str]) -> set[str]:
    return {chunk for (chunk,) in rows_for(db, _RECENT_AMONG, ids)}


def count_recent(db: Connection, group: str) -> int:
    return db.scalar(_COUNT_RECENT, {"of_group": group}) or 0


def any_filed(db: Connection, group: str) -> bool:
    return db.scalar(_ANY_FILED, {"of_group": group}) is not None


def remove(db: Connection, ids: Iterable[str]) -> None:
    rows_for(db, _REMOVE, ids)


def hand_over(db: Connection, old_family: str, new_family: str) -> None:
    """Let a moved file's new chunks replace its old ones in one step, and inherit their vectors."""
    db.execute(update(chunks).where(chunks.c.family == old_family).values(family=new_family))


def _decoded(rows: Iterable[Sequence[str]]) -> list[Chunk]:
    decode = _codec().validate_json
    found = [decode(body) for (body,) in rows]
    return sorted(found, key=lambda chunk: (chunk.family, chunk.ordinal))


def get(db: Connection, ids: Iterable[str]) -> dict[str, Chunk]:
    return {chunk.id: chunk for chunk in _decoded(rows_for(db, _GET, ids))}


def of_families(db: Connection, families: Iterable[str]) -> list[Chunk]:
    return _decoded(rows_for(db, _OF_FAMILIES, families))


def of_sources(db: Connection, group: str, sources: Iterable[str]) -> list[Chunk]:
    return _decoded(rows_for(db, _OF_SOURCES, sources, of_group=group))


def firsts(db: Connection, group: str, sources: Iterable[str]) -> list[Chunk]:
    """The first chunk of each of these files."""
    query = _OF_SOURCES.where(chunks.c.ordinal == 0)
    return _decoded(rows_for(db, query, sources, of_group=group))


def in_scope(db: Connection, scope: Scope) -> Iterator[Chunk]:
    # A facet stands in the body as it is, which saves decoding most of the others.
    hints = [
        or_(*map(as_text(db, chunks.c.body).contains, facets))
        for facets in scope.require[:MAX_HINTS]
        if len(facets) <= MAX_HINTS
    ]
    query = select(chunks.c.body).where(chunks.c.group.in_(scope.groups), *hints)
    return filter(scope.admits, map(_codec().validate_json, db.scalars(query)))


def of_hit(db: Connection, groups: Sequence[str], hit: str) -> tuple[Chunk, Sequence[Part]] | None:
    """The chunk behind a hit's id, and those of its parts that the hit shows."""
    chunk_id, shown = split_hit_id(hit)
    chunk = get(db, [chunk_id]).get(chunk_id)
    if chunk is None or chunk.group not in groups or (chunk_id != hit and not chunk.parts[shown]):
        return None
    return chunk, chunk.parts[shown]


def ids(db: Connection, group: str, sources: Sequence[str] | None = None) -> set[str]:
    query = select(chunks.c.id).where(chunks.c.group == group)
    if sources is None:
        return set(db.scalars(query))
    return {
        i for part in batches(sources) for i in db.scalars(query.where(chunks.c.source.in_(part)))
    }


def count(db: Connection, groups: Sequence[str] | None = None) -> int:
    query = select(func.count()).select_from(chunks)
    return db.scalar(query if groups is None else query.where(chunks.c.group.in_(groups))) or 0


def exist(db: Connection, groups: Sequence[str]) -> bool:
    return db.scalar(select(chunks.c.id).where(chunks.c.group.in_(groups)).limit(1)) is not None


def with_facet(db: Connection, groups: Sequence[str], facet: str) -> list[Chunk]:
    hint = as_text(db, chunks.c.body).contains(facet)
    found = _decoded(db.execute(_BODIES.where(chunks.c.group.in_(groups), hint)))
    return [chunk for chunk in found if facet in chunk.facets]
