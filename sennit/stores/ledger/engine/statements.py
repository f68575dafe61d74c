"""Statements that SQLite and PostgreSQL spell differently, or that need batching.

Building a statement takes several times as long as running it. So those that every search or write
runs are built once, with `GROUP` and `LISTED` in place of their values.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, Table, Text, bindparam, func

T = TypeVar("T")

MAX_PARAMETERS = 5000
GROUP: Any = bindparam("of_group")
LISTED: Any = bindparam("listed", expanding=True)


def batches(items: Iterable[T], size: int = MAX_PARAMETERS) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def rows_for(db: Connection, statement: Any, listed: Iterable[Any], **values: Any) -> list[Any]:
    """Run a statement for a `LISTED` of any length, none included."""
    rows: list[Any] = []
    for part in batches(listed):
        result = db.execute(statement, {"listed": part, **values})
        rows += result.all() if result.returns_rows else ()
    return rows


def starts_with(column: ColumnElement[str], prefix: str) -> ColumnElement[bool]:
    """As a range, which uses an index; and SQLite's LIKE would ignore case."""
    return (column >= prefix) & (column < prefix[:-1] + chr(ord(prefix[-1]) + 1))


def at_or_under(column: ColumnElement[str], name: str) -> ColumnElement[bool]:
    """The name itself, what lies in the folder of that name, and the parts of that file."""
    folder = f"{name.rstrip('/')}/"
    return (column == name) | starts_with(column, folder) | starts_with(column, f"{name}#")


def as_text(db: Connection, body: ColumnElement[str]) -> ColumnElement[str]:
    return func.unpacked(body, type_=Text) if db.dialect.name == "sqlite" else body


def upsert(
    db: Connection,
    table: Table,
    rows: Sequence[Mapping[str, Any]],
    *,
    replace: Iterable[str] = (),
    add: Iterable[str] = (),
) -> None:
    """Insert rows. Where the key exists, replace or add to the named columns and keep the rest."""
    if rows:
        db.execute(_upsert(db.dialect.name, table, tuple(replace), tuple(add)), rows)


@cache
def _upsert(dialect: str, table: Table, replace: tuple[str, ...], add: tuple[str, ...]) -> Any:
    statement = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)
    changes = {name: statement.excluded[name] for name in replace}
    changes |= {name: table.c[name] + statement.excluded[name] for name in add}
    if not changes:
        return statement.on_conflict_do_nothing()
    return statement.on_conflict_do_update(index_elements=table.primary_key, set_=changes)
