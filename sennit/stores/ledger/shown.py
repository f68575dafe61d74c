"""What memory went into agents' prompts."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, delete, select

from sennit.stores.ledger.engine.statements import batches, upsert
from sennit.stores.ledger.schema import shown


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
