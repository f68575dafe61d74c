"""The names that each source defines or uses: what the graph's entities are made from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, bindparam, delete, func, select

from sennit.stores.ledger.engine.statements import GROUP, LISTED, rows_for, upsert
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

_OURS = names.c.group == GROUP
_OF_SOURCES = names.c.source.in_(LISTED)
_KEYED = (names.c.role.in_(bindparam("roles", expanding=True)), names.c.key.in_(LISTED))
_NAMES = select(*(names.c[field] for field in Name.__slots__)).where(_OURS)
_KEPT = (names.c.role, names.c.key, names.c.entity)
_SUMMARIES = (
    select(*_KEPT, func.max(names.c.name), func.max(names.c.label), func.count())
    .where(_OURS)
    .group_by(*_KEPT)
)
_REMOVE = delete(names).where(_OURS, _OF_SOURCES)
_NAMES_OF_SOURCES = _NAMES.where(_OF_SOURCES)
_NAMES_BY_KEY = _NAMES.where(*_KEYED)
_SUMMARIES_BY_KEY = _SUMMARIES.where(*_KEYED)
_SUMMARIES_BY_HEAD = _SUMMARIES.where(names.c.head.in_(LISTED))


def replace(db: Connection, group: str, sources: Sequence[str], found: Iterable[Name]) -> None:
    rows_for(db, _REMOVE, sources, of_group=group)
    rows = [
        {field: getattr(name, field) for field in Name.__slots__}
        | {"group": group, "head": name_head(name.key) if name.role in SOUGHT_IN_TEXT else None}
        for name in found
    ]
    upsert(db, names, rows)


def of_sources(db: Connection, group: str, sources: Iterable[str]) -> list[Name]:
    return [Name(*row) for row in rows_for(db, _NAMES_OF_SOURCES, sources, of_group=group)]


def with_role(db: Connection, group: str, role: Role) -> list[Name]:
    rows = db.execute(_NAMES.where(names.c.role == role), {"of_group": group})
    return [Name(*row) for row in rows.all()]


def with_keys(db: Connection, group: str, roles: Sequence[Role], keys: Iterable[str]) -> list[Name]:
    rows = rows_for(db, _NAMES_BY_KEY, sorted(set(keys)), of_group=group, roles=roles)
    return [Name(*row) for row in rows]


def summarize(
    db: Connection, group: str, roles: Sequence[Role], keys: Iterable[str]
) -> list[Summary]:
    rows = rows_for(db, _SUMMARIES_BY_KEY, sorted(set(keys)), of_group=group, roles=roles)
    return [Summary(*row) for row in rows]


def with_heads(db: Connection, group: str, heads: Iterable[str]) -> list[Summary]:
    rows = rows_for(db, _SUMMARIES_BY_HEAD, sorted(set(heads)), of_group=group)
    return [Summary(*row) for row in rows]


def keys_with_role(db: Connection, groups: Sequence[str], role: Role) -> list[str]:
    query = select(names.c.key).where(names.c.group.in_(groups), names.c.role == role)
    return list(db.scalars(query.distinct()))
