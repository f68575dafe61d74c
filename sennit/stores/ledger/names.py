"""The names that each source defines or uses: what the graph's entities are made from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import ColumnElement, Connection, delete, func, select

from sennit.stores.ledger.engine.lists import among
from sennit.stores.ledger.engine.statements import batches, upsert
from sennit.stores.ledger.schema import names
from sennit.text.names import name_head

Role = Literal["page", "file", "symbol", "module", "stated", "tag", "seen", "used"]
"""A source is the `page` of its title and aliases, or a `module` that defines `symbol`s. It has
`stated` its links, people and facts, `seen` what looks like a name, and `used` names in code.
A document is also the `file` of its file's name and of its title, by which links are resolved."""


@dataclass(frozen=True, slots=True)
class Name:
    role: Role
    key: str
    source: str
    entity: str
    """The key of the entity that it stands for. An alias has a key of its own."""
    name: str
    label: str


@dataclass(frozen=True, slots=True)
class Summary:
    """A name over all the sources that have it in one role."""

    role: Role
    key: str
    entity: str
    name: str
    label: str
    sources: int


SOUGHT_IN_TEXT: tuple[Role, ...] = ("page", "stated")
_COLUMNS = [names.c[field] for field in Name.__slots__]


def replace(db: Connection, group: str, sources: Sequence[str], found: Iterable[Name]) -> None:
    db.execute(delete(names).where(names.c.group == group, names.c.source.in_(sources)))
    rows = [
        {field: getattr(name, field) for field in Name.__slots__}
        | {"group": group, "head": name_head(name.key) if name.role in SOUGHT_IN_TEXT else None}
        for name in found
    ]
    upsert(db, names, rows)


def _load(db: Connection, group: str, *conditions: ColumnElement[bool]) -> list[Name]:
    query = select(*_COLUMNS).where(names.c.group == group, *conditions)
    return [Name(*row) for row in db.execute(query).all()]


def of_sources(db: Connection, group: str, sources: Iterable[str]) -> list[Name]:
    return [n for part in batches(sources) for n in _load(db, group, names.c.source.in_(part))]


def with_role(db: Connection, group: str, role: Role) -> list[Name]:
    return _load(db, group, names.c.role == role)


def with_keys(db: Connection, group: str, roles: Sequence[Role], keys: Iterable[str]) -> list[Name]:
    return _load(db, group, names.c.role.in_(roles), among(db, names.c.key, keys))


def _summaries(db: Connection, group: str, *conditions: ColumnElement[bool]) -> list[Summary]:
    kept = (names.c.role, names.c.key, names.c.entity)
    query = select(*kept, func.max(names.c.name), func.max(names.c.label), func.count())
    query = query.where(names.c.group == group, *conditions).group_by(*kept)
    return [Summary(*row) for row in db.execute(query).all()]


def summarize(
    db: Connection, group: str, roles: Sequence[Role], keys: Iterable[str]
) -> list[Summary]:
    return _summaries(db, group, names.c.role.in_(roles), among(db, names.c.key, keys))


def with_heads(db: Connection, group: str, heads: Iterable[str]) -> list[Summary]:
    return _summaries(db, group, among(db, names.c.head, heads))


def keys_with_role(db: Connection, groups: Sequence[str], role: Role) -> list[str]:
    query = select(names.c.key).where(names.c.group.in_(groups), names.c.role == role)
    return list(db.scalars(query.distinct()))
