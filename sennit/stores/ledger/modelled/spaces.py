"""Which vector sets a home has."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Literal

from sqlalchemy import Connection, delete, select

from sennit.stores.ledger.engine.statements import upsert
from sennit.stores.ledger.schema import commits, spaces

WHOLE_HOME = ""
_LOAD = select(spaces).order_by(spaces.c.model)
_COMMITS = select(commits)


@dataclass(frozen=True, slots=True)
class Space:
    group: str
    model: str
    """The embedder's id."""
    name: str
    """What opens that embedder."""
    state: Literal["building", "ready", "active", "failed"]
    """One home-wide set is active: searches use it unless told otherwise. It is `failed` instead
    while its model has been tried but has never given a vector."""


def load(db: Connection) -> list[Space]:
    return [Space(*row) for row in db.execute(_LOAD)]


def put(db: Connection, space: Space) -> None:
    upsert(db, spaces, [asdict(space)], replace=("name", "state"))


def remove(db: Connection, space: Space) -> None:
    db.execute(delete(spaces).where(spaces.c.group == space.group, spaces.c.model == space.model))


def load_commits(db: Connection) -> dict[str, str]:
    return {row.model: row.commit for row in db.execute(_COMMITS)}


def note_commits(db: Connection, by_model: Mapping[str, str]) -> None:
    """The first one noted for a model stands."""
    upsert(db, commits, [{"model": model, "commit": at} for model, at in by_model.items()])


def drop_commit(db: Connection, model: str) -> None:
    db.execute(delete(commits).where(commits.c.model == model))
