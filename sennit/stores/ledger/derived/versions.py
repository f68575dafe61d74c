"""The version of each LanceDB table that goes with the ledger's chunks. They commit together,
so a snapshot of the ledger is one of LanceDB too."""

from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, bindparam, delete, select

from sennit.stores.ledger.engine.statements import LISTED, rows_for, upsert
from sennit.stores.ledger.schema import versions

_NAMES = select(versions.c.table)
_GET = select(versions.c.version).where(versions.c.table == bindparam("of_table"))
_DROP = delete(versions).where(versions.c.table.in_(LISTED))


def get(db: Connection, table: str) -> int | None:
    version: int | None = db.scalar(_GET, {"of_table": table})
    return version


def tables(db: Connection) -> set[str]:
    return set(db.scalars(_NAMES))


def pruned(db: Connection) -> set[str]:
    """The tables whose files may hold deleted rows."""
    return set(db.scalars(_NAMES.where(versions.c.pruned)))


def note(db: Connection, by_table: Mapping[str, int], *, pruned: bool | None = None) -> None:
    rows = [{"table": t, "version": at, "pruned": bool(pruned)} for t, at in by_table.items()]
    upsert(db, versions, rows, replace=("version",) if pruned is None else ("version", "pruned"))


def drop(db: Connection, names: Iterable[str]) -> None:
    rows_for(db, _DROP, names)
