"""The items of LangGraph's store. Each belongs to a source, which holds the text that is searched,
and leaves with it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import ColumnElement, Connection, delete, func, select, update

from sennit.stores.ledger.engine.statements import batches, starts_with, upsert
from sennit.stores.ledger.schema import items

Place = tuple[str, str]
"""A group, and the id of a source in it."""


@dataclass(frozen=True, slots=True)
class Row:
    group: str
    source: str
    namespace: str
    key: str
    value: str
    """This, the namespace and the key are JSON."""
    created: float
    updated: float
    ttl: float | None
    """In seconds."""
    expires: float | None

    @property
    def place(self) -> Place:
        return self.group, self.source


def put(db: Connection, rows: Sequence[Row]) -> None:
    upsert(db, items, list(map(asdict, rows)), replace=("value", "updated", "ttl", "expires"))


def forget(db: Connection, group: str, sources: Iterable[str]) -> None:
    for these in _at((group, source) for source in sources):
        db.execute(delete(items).where(these))


def get(db: Connection, places: Iterable[Place], now: float) -> dict[Place, Row]:
    query = select(items).where(_alive(now))
    rows = (Row(*row) for these in _at(places) for row in db.execute(query.where(these)))
    return {row.place: row for row in rows}


def under(db: Connection, prefix: Sequence[str], now: float) -> Iterator[Row]:
    """A namespace at a time, oldest first."""
    begun = func.min(items.c.created).over(partition_by=items.c.namespace)
    query = select(items).where(_under(prefix), _alive(now))
    with db.execute(query.order_by(begun, items.c.namespace, items.c.created)) as rows:
        yield from (Row(*row) for row in rows)


def namespaces(db: Connection, prefix: Sequence[str], now: float) -> list[tuple[str, ...]]:
    query = select(items.c.namespace).where(_under(prefix), _alive(now)).distinct()
    return sorted(tuple(json.loads(namespace)) for namespace in db.scalars(query))


def expired(db: Connection, prefix: Sequence[str], now: float) -> list[Place]:
    query = select(items.c.group, items.c.source).where(items.c.expires <= now)
    rows = db.execute(query.where(_under(prefix)) if prefix else query)
    return [(row.group, row.source) for row in rows]


def refresh(db: Connection, places: Iterable[Place], now: float) -> None:
    renewal = update(items).where(items.c.expires > now).values(expires=items.c.ttl + now)
    for these in _at(places):
        db.execute(renewal.where(these))


def _alive(now: float) -> ColumnElement[bool]:
    return items.c.expires.is_(None) | (items.c.expires > now)


def _under(prefix: Sequence[str]) -> ColumnElement[bool]:
    """The last label's closing quote keeps `ada` from matching `adam`."""
    return starts_with(items.c.namespace, json.dumps(list(prefix)).removesuffix("]"))


def _at(places: Iterable[Place]) -> Iterator[ColumnElement[bool]]:
    by_group: dict[str, list[str]] = {}
    for group, source in places:
        by_group.setdefault(group, []).append(source)
    for group, sources in by_group.items():
        yield from ((items.c.group == group) & items.c.source.in_(p) for p in batches(sources))
