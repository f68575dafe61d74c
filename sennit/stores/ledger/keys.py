"""API keys. Only a digest is kept; keys are random and long, so a slow hash would add nothing."""

import hashlib
import json
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from sennit.core.config.options import check_group
from sennit.core.errors import InputError, NotFoundError
from sennit.core.types.plain import Plain
from sennit.stores.ledger.schema import api_keys

MAX_NAME_CHARS = 100
_PREFIX = "sennit_"
"""Lets a scanner of secrets recognise a key."""


@dataclass(frozen=True, slots=True)
class Key(Plain):
    name: str
    groups: tuple[str, ...] | None
    """None is every group."""
    can_write: bool
    created: datetime


def add(db: Connection, name: str, groups: Sequence[str] | None, *, can_write: bool) -> str:
    """Returns the secret, which cannot be had again."""
    if not name.strip() or len(name) > MAX_NAME_CHARS or not name.isprintable():
        raise InputError(f"a key's name is 1 to {MAX_NAME_CHARS} printable characters")
    if groups is not None and not groups:
        raise InputError("a key needs at least one group")
    if db.scalar(select(api_keys.c.name).where(api_keys.c.name == name)) is not None:
        raise InputError(f"there is a key called {name!r}: revoke it, or choose another name")
    secret = _PREFIX + secrets.token_urlsafe(32)
    allowed = None if groups is None else list(dict.fromkeys(map(check_group, groups)))
    row = {"name": name, "hash": _digest(secret), "groups": json.dumps(allowed)}
    db.execute(insert(api_keys).values(**row, can_write=can_write, created=time.time()))
    return secret


def find(db: Connection, secret: str) -> Key | None:
    row = db.execute(select(api_keys).where(api_keys.c.hash == _digest(secret))).first()
    return None if row is None else _key(row)


def every(db: Connection) -> list[Key]:
    return [_key(row) for row in db.execute(select(api_keys).order_by(api_keys.c.name))]


def revoke(db: Connection, name: str) -> None:
    if not db.execute(delete(api_keys).where(api_keys.c.name == name)).rowcount:
        raise NotFoundError(f"there is no key called {name!r}; `sennit keys list` shows them")


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _key(row: Any) -> Key:
    groups = json.loads(row.groups)
    created = datetime.fromtimestamp(row.created, UTC)
    return Key(row.name, None if groups is None else tuple(groups), row.can_write, created)
