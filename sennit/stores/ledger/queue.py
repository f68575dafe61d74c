"""Work that the writer still owes.

A change and the work that it causes are committed together, and the work leaves the queue only once
it is done. Every step can safely be repeated, so a killed run resumes.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sqlalchemy import Column, Connection, bindparam, delete, exists, func, select

from sennit.stores.ledger.engine.statements import batches, upsert
from sennit.stores.ledger.schema import pending, sources

RESET_DOCUMENTS = "reset documents"
RESET_GRAPH = "reset graph"
"""Requests, with no items: empty the store, which other steps then fill."""
PURGE = "purge"
"""A request: erase, and rewrite even what held nothing that was forgotten."""
ERASE = "erase"
"""Items are digests of the names that were forgotten: take their text off the disk."""
WITHHOLD = "withhold"
"""Items are forgotten sources: until they are erased, the graph may still quote them."""
UPGRADE = "upgrade"
"""A request: a migration has queued work, which should not wait for the next write."""
CATCH_UP = "catch up"
"""A request: remembered turns lack their vectors, which whoever opens the home should add."""
LATE = "late"
"""Items are families that were written without the lock, perhaps while they were being chunked."""
CHUNK = "chunk"
"""Items are families: cut them into chunks and make those searchable by keyword."""
PRUNE = "prune"
"""Items are sources: take the chunks that they no longer have out of LanceDB."""
ENRICH = "enrich"
"""Items are families: ask the LLM about them."""
COUNT = "count"
"""Items are chunks: add their terms to the group's vocabulary."""
NAME = "name"
"""Items are sources: record the names that they define and use."""
LINK = "link"
"""Items are sources: write them to the graph."""
SWEEP = "sweep"
"""Items are vector keys: drop those that no chunk has any more."""
TRANSCRIBE = "transcribe"
"""Items are recordings. Only `index` and `watch` take them up, since one can take hours."""
PICTURES = "pictures"
"""Items are image files: give them the picture embedder's vectors."""
EMBED = "embed:"
"""Followed by a model's id. Items are chunks: give them that model's vectors."""

_ANY = (
    select(pending.c.item)
    .where(pending.c.step == bindparam("step"), pending.c.group.in_(bindparam("groups")))
    .limit(1)
)
"""Every search asks this several times, and building it takes longer than running it."""


def add(db: Connection, step: str, group: str, items: Iterable[str]) -> None:
    upsert(db, pending, [{"step": step, "group": group, "item": item} for item in set(items)])


def take(db: Connection, step: str, limit: int) -> tuple[str, list[str]]:
    """Some waiting items of one group. They stay in the queue until `finish`."""
    for group in take_mixed(db, step, 1):
        query = select(pending.c.item).where(pending.c.step == step, pending.c.group == group)
        return group, list(db.scalars(query.order_by(pending.c.item).limit(limit)))
    return "", []


def take_mixed(db: Connection, step: str, limit: int) -> dict[str, list[str]]:
    """Likewise, but of as many groups as it takes to reach the limit."""
    query = select(pending.c.group, pending.c.item).where(pending.c.step == step)
    found = defaultdict(list)
    for group, item in db.execute(query.order_by(pending.c.group, pending.c.item).limit(limit)):
        found[group].append(item)
    return dict(found)


def request(db: Connection, step: str) -> None:
    add(db, step, "", [""])


def requested(db: Connection, step: str) -> bool:
    return has(db, step, [""])


def waiting(db: Connection, step: str, group: str, items: Iterable[str]) -> set[str]:
    query = select(pending.c.item).where(pending.c.step == step, pending.c.group == group)
    return {i for part in batches(items) for i in db.scalars(query.where(pending.c.item.in_(part)))}


def items(db: Connection, step: str) -> set[tuple[str, str]]:
    """Each with its group."""
    query = select(pending.c.group, pending.c.item).where(pending.c.step == step)
    return {(group, item) for group, item in db.execute(query)}


def finish(db: Connection, step: str, group: str, items: Iterable[str]) -> None:
    statement = delete(pending).where(pending.c.step == step, pending.c.group == group)
    for part in batches(items):
        db.execute(statement.where(pending.c.item.in_(part)))


def cancel(db: Connection, step: str) -> None:
    db.execute(delete(pending).where(pending.c.step == step))


def has(db: Connection, step: str, groups: Sequence[str]) -> bool:
    return db.scalar(_ANY, {"step": step, "groups": groups}) is not None


def add_everything(db: Connection, step: str, item: Column[str], groups: Sequence[str]) -> None:
    """Queue every value of a column of `sources` or `chunks`."""
    for group in groups:
        add(db, step, group, db.scalars(select(item).where(item.table.c.group == group)))


def any_linked(db: Connection, group: str) -> bool:
    """Whether the group has a source that is not about to be written to the graph anyway."""
    queued = exists().where(
        pending.c.step.in_((NAME, LINK)), pending.c.group == group, pending.c.item == sources.c.id
    )
    return (
        db.scalar(select(sources.c.id).where(sources.c.group == group, ~queued).limit(1))
        is not None
    )


def size(db: Connection, step: str) -> int:
    return db.scalar(select(func.count()).where(pending.c.step == step)) or 0


def sizes(db: Connection) -> dict[str, int]:
    rows = db.execute(select(pending.c.step, func.count()).group_by(pending.c.step))
    return {step: size for step, size in rows}  # noqa: C416
