"""Marks of the messages that have been dealt with. They hold no text and no name."""

from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, delete, select

from sennit.core.ids import digest
from sennit.stores.ledger.engine.statements import batches, upsert
from sennit.stores.ledger.schema import replies


def put(db: Connection, found: Mapping[str, str]) -> None:
    upsert(db, replies, [{"key": k, "value": v} for k, v in found.items()], replace=("value",))


def get(db: Connection, keys: Iterable[str]) -> dict[str, str]:
    queries = (select(replies).where(replies.c.key.in_(part)) for part in batches(keys))
    return {row.key: row.value for query in queries for row in db.execute(query)}


def stand_in(group: str, source: str, mark: str) -> str:
    """The value of a stored message's exact mark: the one that `blur` puts in its place."""
    return f"{mark}@{digest(group, source)}"


def blur(db: Connection, group: str, sources: Iterable[str]) -> None:
    """Of all the versions that these messages have had."""
    if not (owners := {digest(group, source) for source in sources}):
        return
    rows = db.execute(select(replies).where(replies.c.value.contains("@")))
    exact = {row.key: parts[0] for row in rows if (parts := row.value.rpartition("@"))[2] in owners}
    for part in batches(exact):
        db.execute(delete(replies).where(replies.c.key.in_(part)))
    put(db, dict.fromkeys(exact.values(), ""))
