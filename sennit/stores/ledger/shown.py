"""What memory went into agents' prompts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, delete, select

from sennit.core.ids import digest
from sennit.stores.ledger.engine.statements import batches, upsert
from sennit.stores.ledger.schema import replies, shown


@dataclass(frozen=True, slots=True)
class Row:
    piece: str
    hit: str
    group: str
    source: str
    time: float
    body: str


def put(db: Connection, rows: Sequence[Row]) -> None:
    upsert(db, shown, [asdict(row) for row in rows])


def get(db: Connection, pieces: Iterable[str]) -> list[Row]:
    queries = (select(shown).where(shown.c.piece.in_(part)) for part in batches(pieces))
    return [Row(*row) for query in queries for row in db.execute(query)]


def forget(db: Connection, group: str, sources: Iterable[str] | None) -> None:
    """Whole pieces, since one may quote several sources. None is all of the group."""
    ours = select(shown.c.piece).where(shown.c.group == group)
    parts = (
        [ours] if sources is None else [ours.where(shown.c.source.in_(p)) for p in batches(sources)]
    )
    for pieces in parts:
        db.execute(delete(shown).where(shown.c.piece.in_(pieces)))


def drop_before(db: Connection, time: float) -> None:
    db.execute(delete(shown).where(shown.c.time < time))


def put_replies(db: Connection, found: Mapping[str, str]) -> None:
    upsert(db, replies, [{"key": k, "value": v} for k, v in found.items()], replace=("value",))


def get_replies(db: Connection, keys: Iterable[str]) -> dict[str, str]:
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
    put_replies(db, dict.fromkeys(exact.values(), ""))
