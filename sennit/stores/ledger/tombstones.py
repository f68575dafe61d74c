"""What was forgotten of the user's files, so that indexing does not bring it back.

Only digests are kept. A whole file's row has the digests of its path and of its bytes, and belongs
to the path by which it was forgotten. A part's row belongs to the origin of its file.
"""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, delete, select, update

from sennit.core.ids import blurred, digest, digest_bytes
from sennit.core.types.filters import group_key
from sennit.core.types.sources import Block
from sennit.stores.ledger.engine.statements import batches, upsert
from sennit.stores.ledger.schema import tombstones

FORGOTTEN = "forgotten; index it by its own path to bring it back"

_NO_CONTENT = "-"
"""An empty file, or one that was never read, is known by its path alone."""
_PART = ""


@dataclass(frozen=True, slots=True)
class ForgottenFiles:
    owners: dict[str, str]
    """By the digest of a path or of a content."""

    def at(self, path: Path) -> bool:
        return bool(self.owners) and place(path) in self.owners


def place(path: Path) -> str:
    return digest("place", digest_bytes(os.fsencode(path)))


def part_key(name_in_file: str, turn: Block | None = None) -> str:
    if turn is None:
        return digest("part", name_in_file)
    return digest("turn", name_in_file, turn.id, turn.speaker, blurred(turn.text))


def put_files(db: Connection, group: str, forgotten: Iterable[tuple[str, Path, str]]) -> None:
    """Each with its owner, its path and the digest of its bytes."""
    silent = {"", digest_bytes(b"")}
    rows = [
        {"wall": group_key(group), "owner": owner, "key": place(path)}
        | {"content": _NO_CONTENT if content in silent else content}
        for owner, path, content in forgotten
    ]
    upsert(db, tombstones, rows)


def put_parts(db: Connection, group: str, origin: str, keys: Iterable[str]) -> None:
    shared = {"wall": group_key(group), "owner": origin, "content": _PART}
    upsert(db, tombstones, [shared | {"key": key} for key in keys])


def of_files(db: Connection, group: str) -> ForgottenFiles:
    whole = (tombstones.c.wall == group_key(group), tombstones.c.content != _PART)
    rows = db.execute(select(tombstones).where(*whole)).all()
    return ForgottenFiles({key: row.owner for row in rows for key in (row.key, row.content)})


def of_parts(db: Connection, origins: Iterable[str]) -> dict[str, set[str]]:
    found = defaultdict(set)
    for part in batches(origins):
        for row in db.execute(select(tombstones).where(tombstones.c.owner.in_(part))):
            found[row.owner].add(row.key)
    return dict(found)


def move_parts(db: Connection, old: str, new: str) -> None:
    lift_parts(db, [new])
    db.execute(update(tombstones).where(tombstones.c.owner == old).values(owner=new))


def lift_files(db: Connection, group: str, paths: Iterable[Path]) -> None:
    for part in batches(map(place, paths)):
        named = tombstones.c.key.in_(part) | tombstones.c.owner.in_(part)
        db.execute(delete(tombstones).where(tombstones.c.wall == group_key(group), named))


def lift_parts(db: Connection, origins: Iterable[str]) -> None:
    for part in batches(origins):
        db.execute(delete(tombstones).where(tombstones.c.owner.in_(part)))


def exist(db: Connection, group: str) -> bool:
    query = select(tombstones.c.key).where(tombstones.c.wall == group_key(group))
    return db.scalar(query.limit(1)) is not None
