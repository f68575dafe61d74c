"""The version of each LanceDB table that goes with the ledger's chunks. They commit together,
so a snapshot of the ledger is one of LanceDB too."""

from collections.abc import Mapping

from sqlalchemy import Connection, delete, select

from sennit.stores.ledger.engine.statements import starts_with, upsert
from sennit.stores.ledger.schema import counters

_PREFIX = "table:"
_SCRUBBED = "scrubbed"
_OURS = starts_with(counters.c.name, _PREFIX)
_LOAD = select(counters).where(_OURS)


def load(db: Connection) -> dict[str, int]:
    """Empty while the home has nothing in LanceDB."""
    return {name.removeprefix(_PREFIX): version for name, version in db.execute(_LOAD)}


def note(db: Connection, by_table: Mapping[str, int], *, scrubbed: bool = False) -> None:
    """`scrubbed` versions have no trace of any deleted row."""
    db.execute(delete(counters).where(_OURS | (counters.c.name == _SCRUBBED)))
    rows = {_PREFIX + name: version for name, version in by_table.items()}
    rows |= {_SCRUBBED: 1} if scrubbed else {}
    upsert(db, counters, [{"name": name, "value": value} for name, value in rows.items()])


def may_hold_deleted(db: Connection) -> bool:
    scrubbed = db.scalar(select(counters.c.value).where(counters.c.name == _SCRUBBED))
    return bool(load(db)) and not scrubbed
