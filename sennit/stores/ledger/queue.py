"""Work that the writer still owes.

A change and the work that it causes are committed together, and the work leaves the queue only once
it is done. Every step can safely be repeated, so a killed run resumes.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sqlalchemy import Column, Connection, bindparam, delete, exists, func, select

from sennit.stores.ledger.engine.statements import GROUP, LISTED, rows_for, upsert
from sennit.stores.ledger.schema import pending, sources, vectors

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
APPEND = "append"
"""Items are new turns: likewise, but only the end of their conversation need be looked at."""
PRUNE = "prune"
"""Items are sources: take their rows out of LanceDB, except those of chunks that are filed."""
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

_OF_STEP = pending.c.step == bindparam("of_step")
_THESE = (_OF_STEP, pending.c.group == GROUP, pending.c.item.in_(LISTED))
_ANY = select(pending.c.item).where(_OF_STEP, pending.c.group.in_(LISTED)).limit(1)
_ITEMS = select(pending.c.group, pending.c.item).where(_OF_STEP)
_FIRST = _ITEMS.order_by(pending.c.group, pending.c.item).limit(bindparam("most"))
_WAITING = select(pending.c.item).where(*_THESE)
_FINISH = delete(pending).where(*_THESE)
_SIZE = select(func.count()).where(_OF_STEP)
_QUEUED = exists().where(
    pending.c.step.in_((NAME, LINK)), pending.c.group == GROUP, pending.c.item == sources.c.id
)
_ANY_LINKED = select(sources.c.id).where(sources.c.group == GROUP, ~_QUEUED).limit(1)


def add(db: Connection, step: str, group: str, items: Iterable[str]) -> None:
    upsert(db, pending, [{"step": step, "group": group, "item": item} for item in set(items)])


def take(db: Connection, step: str, limit: int) -> dict[str, list[str]]:
    """Some waiting items, by group. They stay in the queue until `finish`."""
    found = defaultdict(list)
    for group, item in db.execute(_FIRST, {"of_step": step, "most": limit}):
        found[group].append(item)
    return dict(found)


def request(db: Connection, step: str) -> None:
    add(db, step, "", [""])


def requested(db: Connection, step: str) -> bool:
    return has(db, step, [""])


def waiting(db: Connection, step: str, group: str, items: Iterable[str]) -> set[str]:
    return {item for (item,) in rows_for(db, _WAITING, items, of_step=step, of_group=group)}


def items(db: Connection, step: str) -> set[tuple[str, str]]:
    """Each with its group."""
    return {(group, item) for group, item in db.execute(_ITEMS, {"of_step": step})}


def finish(db: Connection, step: str, group: str, items: Iterable[str]) -> None:
    rows_for(db, _FINISH, items, of_step=step, of_group=group)


def cancel(db: Connection, step: str) -> None:
    db.execute(delete(pending).where(pending.c.step == step))


def has(db: Connection, step: str, groups: Sequence[str]) -> bool:
    return bool(rows_for(db, _ANY, groups, of_step=step))


def has_unchunked(db: Connection, groups: Sequence[str]) -> bool:
    return has(db, CHUNK, groups) or has(db, APPEND, groups)


def add_everything(db: Connection, step: str, item: Column[str], groups: Sequence[str]) -> None:
    """Queue every value of a column of `sources` or `chunks`."""
    for group in groups:
        add(db, step, group, db.scalars(select(item).where(item.table.c.group == group)))


def remake_everything(db: Connection, groups: Sequence[str]) -> None:
    """Queue all that follows once the chunks have been deleted."""
    add_everything(db, CHUNK, sources.c.family, groups)
    add_everything(db, NAME, sources.c.id, groups)
    add(db, SWEEP, "", db.scalars(select(vectors.c.key)))
    request(db, RESET_DOCUMENTS)
    request(db, RESET_GRAPH)


def any_linked(db: Connection, group: str) -> bool:
    """Whether the group has a source that is not about to be written to the graph anyway."""
    return db.scalar(_ANY_LINKED, {"of_group": group}) is not None


def size(db: Connection, step: str) -> int:
    return db.scalar(_SIZE, {"of_step": step}) or 0


def sizes(db: Connection) -> dict[str, int]:
    rows = db.execute(select(pending.c.step, func.count()).group_by(pending.c.step))
    return {step: size for step, size in rows}  # noqa: C416
