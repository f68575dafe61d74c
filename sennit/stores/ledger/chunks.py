"""Chunks. The other stores hold ids; a hit's text always comes from here, so it is never stale."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, delete, func, or_, select, update

from sennit.core.types.chunks import Chunk, Part
from sennit.core.types.filters import Scope
from sennit.core.types.hit_ids import split_hit_id
from sennit.stores.ledger.engine.lists import among
from sennit.stores.ledger.engine.statements import batches, upsert
from sennit.stores.ledger.schema import chunks

MAX_HINTS = 20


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
            "body": _codec().dump_json(chunk, exclude_defaults=True).decode(),
        }
        for chunk in changed
    ]
    upsert(db, chunks, rows, replace=("source", "family", "ordinal", "vector_key", "body"))


def remove(db: Connection, ids: Iterable[str]) -> None:
    for part in batches(ids):
        db.execute(delete(chunks).where(chunks.c.id.in_(part)))


def hand_over(db: Connection, old_family: str, new_family: str) -> None:
    """Let a moved file's new chunks replace its old ones in one step, and inherit their vectors."""
    db.execute(update(chunks).where(chunks.c.family == old_family).values(family=new_family))


def _load(db: Connection, *conditions: ColumnElement[bool]) -> list[Chunk]:
    decode = _codec().validate_json
    found = [decode(body) for body in db.scalars(select(chunks.c.body).where(*conditions)).all()]
    return sorted(found, key=lambda chunk: (chunk.family, chunk.ordinal))


def get(db: Connection, ids: Iterable[str]) -> dict[str, Chunk]:
    return {chunk.id: chunk for chunk in _load(db, among(db, chunks.c.id, ids))}


def of_families(db: Connection, families: Iterable[str]) -> list[Chunk]:
    return [chunk for part in batches(families) for chunk in _load(db, chunks.c.family.in_(part))]


def of_sources(db: Connection, group: str, sources: Iterable[str]) -> list[Chunk]:
    return [
        chunk
        for part in batches(sources)
        for chunk in _load(db, chunks.c.group == group, chunks.c.source.in_(part))
    ]


def in_scope(db: Connection, scope: Scope) -> Iterator[Chunk]:
    # A facet stands in the body as it is, which saves decoding most of the others.
    hints = [
        or_(*map(chunks.c.body.contains, facets))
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
    found = _load(db, chunks.c.group.in_(groups), chunks.c.body.contains(facet))
    return [chunk for chunk in found if facet in chunk.facets]
