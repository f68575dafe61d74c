"""The version of each LanceDB table that goes with the ledger's chunks. They commit together,
so a snapshot of the ledger is one of LanceDB too."""

from collections.abc import Mapping

from sqlalchemy import Connection, delete, select

from sennit.stores.ledger.engine.statements import starts_with, upsert
from sennit.stores.ledger.schema import counters

_PREFIX = "table:"
_OURS = starts_with(counters.c.name, _PREFIX)
_LOAD = select(counters).where(_OURS)


def load(db: Connection) -> dict[str, int]:
    """Empty while the home has nothing in LanceDB."""
    return {name.removeprefix(_PREFIX): version for name, version in db.execute(_LOAD)}


def note(db: Connection, by_table: Mapping[str, int]) -> None:
    db.execute(delete(counters).where(_OURS))
    upsert(db, counters, [{"name": _PREFIX + name, "value": n} for name, n in by_table.items()])
