"""The behavior log.

Every change advances one counter, and a row that is added or changed takes its sequence number
from it. So a process that holds the log in memory need only read what lies past its last number.
"""

from collections.abc import Container, Iterable, Sequence
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, select, update

from sennit.core.ids import digest
from sennit.core.types.events import STUDY_KINDS, Event
from sennit.stores.ledger.engine.statements import batches, upsert
from sennit.stores.ledger.modelled.vectors import QUERY_PREFIX
from sennit.stores.ledger.schema import counters, events, names, vectors
from sennit.text.names import MAX_NAME_CHARS, name_key

COUNTER = "events"


def concept_key(name: str) -> str:
    """The key that the graph has for an entity of this name."""
    return name_key(name) or name.strip()[:MAX_NAME_CHARS]


def query_key(group: str, query: str) -> str:
    """The key of a past query's vectors."""
    return QUERY_PREFIX + digest(group, query)


def append(db: Connection, group: str, new: Sequence[Event]) -> list[Event]:
    """Store the events whose ids are new, and return them."""
    seen, fresh = known(db, group, (event.id for event in new)), []
    for event in new:
        if event.id not in seen:
            seen.add(event.id)
            fresh.append(event)
    rows = [
        {name: getattr(event, name) for name in Event.__slots__}
        | {"group": group, "time": event.time.timestamp(), "sequence": sequence}
        for sequence, event in zip(_numbers(db, len(fresh)), fresh, strict=True)
    ]
    upsert(db, events, rows)
    return fresh


def known(db: Connection, group: str, among: Iterable[str] | None = None) -> set[str]:
    """The ids that are stored."""
    query = select(events.c.id).where(events.c.group == group)
    if among is None:
        return set(db.scalars(query))
    return {i for part in batches(among) for i in db.scalars(query.where(events.c.id.in_(part)))}


def load(db: Connection, group: str, after: int = 0) -> list[Event]:
    """In order of arrival, from the sequence number after the one given."""
    return _load(db, group, events.c.sequence > after)


def named(db: Connection, group: str, prefix: str) -> list[Event]:
    """Those whose ids begin so, in order of arrival."""
    return _load(db, group, events.c.id.startswith(prefix))


def any_studied(db: Connection, groups: Sequence[str]) -> bool:
    studied = events.c.group.in_(groups), events.c.kind.in_(sorted(STUDY_KINDS))
    return db.scalar(select(events.c.id).where(*studied).limit(1)) is not None


def _load(db: Connection, group: str, condition: ColumnElement[bool]) -> list[Event]:
    query = select(*(events.c[name] for name in Event.__slots__))
    query = query.where(events.c.group == group, condition)
    return [
        Event(event_id, group, kind, datetime.fromtimestamp(time, UTC), *rest)
        for event_id, _, kind, time, *rest in db.execute(query.order_by(events.c.sequence)).all()
    ]


def move(db: Connection, group: str, old: str, new: str) -> None:
    query = select(events.c.id).where(events.c.group == group, events.c.source == old)
    if moved := db.scalars(query.order_by(events.c.sequence)).all():
        one = update(events).where(events.c.group == group, events.c.id == bindparam("moved"))
        numbered = zip(moved, _numbers(db, len(moved)), strict=True)
        db.execute(
            one.values(source=new, sequence=bindparam("number")),
            [{"moved": event_id, "number": number} for event_id, number in numbered],
        )


def forget(db: Connection, group: str, sources: Iterable[str] | None) -> int:
    """Delete the events of these sources or concepts, or with None all of the group's."""
    every = [events.c.group == group]
    return _delete(db, group, every if sources is None else _about(db, group, list(sources)))


def forget_passages(db: Connection, group: str, source: str, texts: Iterable[str]) -> None:
    parts = batches(map(digest, texts))
    _delete(db, group, [(events.c.source == source) & events.c.chunk.in_(p) for p in parts])


def use_id(turn: str, *parts: object) -> str:
    """It names the turn that asked, by its fingerprint, since its query may be a rewording."""
    return f"{turn}.{digest(*parts, size=6)}"


def forget_questions(
    db: Connection, group: str, texts: Iterable[str], turns: Container[str] = ()
) -> None:
    """The events whose query is one of these texts, or was made from one of these turns."""
    asked = {text.strip() for text in texts}
    query = select(events.c.id, events.c.query).where(events.c.group == group, events.c.query != "")
    rows = db.execute(query).all()
    remove(db, group, (i for i, q in rows if q.strip() in asked or i.partition(".")[0] in turns))


def get(db: Connection, group: str, ids: Iterable[str]) -> list[Event]:
    return [event for part in batches(ids) for event in _load(db, group, events.c.id.in_(part))]


def remove(db: Connection, group: str, ids: Iterable[str]) -> int:
    return _delete(db, group, [events.c.id.in_(part) for part in batches(ids)])


def _delete(db: Connection, group: str, parts: Sequence[ColumnElement[bool]]) -> int:
    ours = events.c.group == group
    queries = [
        query
        for part in parts
        for query in db.scalars(delete(events).where(ours, part).returning(events.c.query)).all()
    ]
    if queries:
        _numbers(db, 1)
        kept = set(db.scalars(select(events.c.query).where(ours).distinct()))
        for keys in batches(query_key(group, query) for query in set(queries) - kept if query):
            db.execute(delete(vectors).where(vectors.c.key.in_(keys)))
    return len(queries)


def count(db: Connection, groups: Sequence[str] | None = None) -> int:
    query = select(func.count()).select_from(events)
    return db.scalar(query if groups is None else query.where(events.c.group.in_(groups))) or 0


def exist(db: Connection, groups: Sequence[str]) -> bool:
    return db.scalar(select(events.c.id).where(events.c.group.in_(groups)).limit(1)) is not None


def exist_about(db: Connection, group: str, sources: Sequence[str]) -> bool:
    query = select(events.c.id).where(events.c.group == group).limit(1)
    return any(db.scalar(query.where(part)) for part in _about(db, group, sources))


def _about(db: Connection, group: str, sources: Sequence[str]) -> list[ColumnElement[bool]]:
    """A page takes along what was recorded under its title before it was indexed."""
    unattached = events.c.source.is_(None)
    query = select(events.c.concept).where(events.c.group == group, unattached).distinct()
    if concepts := [concept for concept in db.scalars(query) if concept]:
        titles = select(names.c.key).where(names.c.group == group, names.c.role == "page")
        keys = set(map(concept_key, sources))
        for part in batches(sources):
            keys.update(db.scalars(titles.where(names.c.source.in_(part))))
        concepts = [concept for concept in concepts if concept_key(concept) in keys]
    return [
        *(events.c.source.in_(part) for part in batches(sources)),
        *(unattached & events.c.concept.in_(part) for part in batches(concepts)),
    ]


def _numbers(db: Connection, wanted: int) -> range:
    if not wanted:
        return range(0)
    upsert(db, counters, [{"name": COUNTER, "value": wanted}], add=("value",))
    last = db.execute(select(counters.c.value).where(counters.c.name == COUNTER)).scalar_one()
    return range(last - wanted + 1, last + 1)
