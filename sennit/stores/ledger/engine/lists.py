"""Testing a column against a list of any length."""

import json
from collections.abc import Iterable

from sqlalchemy import (
    ARRAY,
    ColumnElement,
    Connection,
    any_,
    bindparam,
    func,
    literal,
    literal_column,
    select,
)

FEW = 200


def among(db: Connection, column: ColumnElement[str], values: Iterable[str]) -> ColumnElement[bool]:
    """A long list is one parameter: a parameter for each value costs more than the query itself."""
    if len(values := list(values)) <= FEW:
        # Given a bare list, SQLAlchemy would inspect each value.
        return column.in_(bindparam(None, values, column.type, expanding=True))
    if db.dialect.name != "sqlite":
        return column == any_(literal(values, ARRAY(column.type)))
    rows = select(literal_column("value", column.type)).select_from(
        func.json_each(json.dumps(values))
    )
    return column.in_(rows)
