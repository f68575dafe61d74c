"""Statements that SQLite and PostgreSQL spell differently, or that need batching."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, Table

T = TypeVar("T")

MAX_PARAMETERS = 5000


def batches(items: Iterable[T], size: int = MAX_PARAMETERS) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def starts_with(column: ColumnElement[str], prefix: str) -> ColumnElement[bool]:
    """As a range, which uses an index; and SQLite's LIKE would ignore case."""
    return (column >= prefix) & (column < prefix[:-1] + chr(ord(prefix[-1]) + 1))


def at_or_under(column: ColumnElement[str], name: str) -> ColumnElement[bool]:
    """The name itself, what lies in the folder of that name, and the parts of that file."""
    folder = f"{name.rstrip('/')}/"
    return (column == name) | starts_with(column, folder) | starts_with(column, f"{name}#")


def upsert(
    db: Connection,
    table: Table,
    rows: Sequence[Mapping[str, Any]],
    *,
    replace: Iterable[str] = (),
    add: Iterable[str] = (),
) -> None:
    """Insert rows. Where the key exists, replace or add to the named columns and keep the rest."""
    if not rows:
        return
    statement = _insert(db, table)
    changes = {name: statement.excluded[name] for name in replace}
    changes |= {name: table.c[name] + statement.excluded[name] for name in add}
    if changes:
        statement = statement.on_conflict_do_update(index_elements=table.primary_key, set_=changes)
    else:
        statement = statement.on_conflict_do_nothing()
    db.execute(statement, rows)


def _insert(db: Connection, table: Table) -> Any:
    if db.dialect.name == "sqlite":
        from sqlalchemy.dialects import sqlite

        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)
