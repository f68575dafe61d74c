"""The folders and files that were indexed, and what they held at the time."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from urllib.parse import quote, unquote_to_bytes

from sqlalchemy import ColumnElement, Connection, delete, exists, func, select, true

from sennit.core.ids import digest, digest_bytes
from sennit.core.types.reports import Skipped
from sennit.core.unicode import without_surrogates
from sennit.stores.ledger.derived import listings
from sennit.stores.ledger.engine.statements import at_or_under, batches, starts_with, upsert
from sennit.stores.ledger.schema import files, roots, sources

_ESCAPED = "escaped:"
"""Marks a path that is not valid Unicode, which no database takes. It starts no absolute path."""


@dataclass(frozen=True, slots=True)
class Root:
    group: str
    name: str
    path: str
    whole: bool
    """False if only single files in it were named."""


@dataclass(frozen=True, slots=True)
class File:
    group: str
    id: str
    root: str
    hash: str
    named: bool = False
    """The user named it, so ignore rules do not apply."""
    skipped: str | None = None

    @property
    def origin(self) -> str:
        return digest("file", self.group, self.id)

    @property
    def content(self) -> str:
        """The part of the hash that stands for its bytes; empty if they were not read."""
        return self.hash.partition(":")[0]

    @property
    def relative(self) -> str:
        return self.id.removeprefix(f"{self.root}/")


def list_roots(db: Connection, group: str) -> list[Root]:
    rows = db.execute(select(roots).where(roots.c.group == group).order_by(roots.c.name))
    return [Root(row.group, row.name, _unescaped(row.path), row.whole) for row in rows]


def put_root(db: Connection, root: Root) -> None:
    upsert(db, roots, [asdict(root) | {"path": _escaped(root.path)}], replace=("path", "whole"))


def _escaped(path: str) -> str:
    valid = without_surrogates(path) == path
    return path if valid else _ESCAPED + quote(os.fsencode(path))


def _unescaped(path: str) -> str:
    if not path.startswith(_ESCAPED):
        return path
    return os.fsdecode(unquote_to_bytes(path.removeprefix(_ESCAPED)))


def drop_empty_roots(db: Connection, group: str) -> None:
    used = exists().where(files.c.group == group, files.c.root == roots.c.name)
    db.execute(delete(roots).where(roots.c.group == group, ~used))


def under(db: Connection, root: Root, relative: str = "") -> dict[str, File]:
    """The root's files, or only the file or folder at `relative`."""
    return {r.id: File(*r) for r in db.execute(select(files).where(*_under(root, relative)))}


def ids_under(db: Connection, root: Root, relative: str) -> Sequence[str]:
    return db.scalars(select(files.c.id).where(*_under(root, relative))).all()


def count_under(db: Connection, root: Root, relative: str) -> int:
    return db.scalar(select(func.count()).where(*_under(root, relative))) or 0


def _under(root: Root, relative: str) -> list[ColumnElement[bool]]:
    ours, name = files.c.group == root.group, f"{root.name}/{relative}"
    if not relative:
        return [ours, starts_with(files.c.id, name)]
    # One range that holds both the name and its folder, so that the index is used.
    near = (files.c.id >= name) & (files.c.id < f"{name}0")
    return [ours, near, (files.c.id == name) | starts_with(files.c.id, f"{name}/")]


def get(db: Connection, group: str, ids: Iterable[str]) -> dict[str, File]:
    query = select(files).where(files.c.group == group)
    parts = (db.execute(query.where(files.c.id.in_(part))) for part in batches(ids))
    return {row.id: File(*row) for rows in parts for row in rows}


def named(db: Connection, group: str, name: str | None) -> list[File]:
    """The file of this name, or those in that folder; with None, all of the group's."""
    these = true() if name is None else at_or_under(files.c.id, name)
    return [File(*row) for row in db.execute(select(files).where(files.c.group == group, these))]


def with_origins(db: Connection, origins: set[str]) -> list[File]:
    every = (File(*row) for row in db.execute(select(files))) if origins else ()
    return [file for file in every if file.origin in origins]


def holding(db: Connection, group: str, contents: Iterable[str]) -> list[File]:
    content = func.substr(files.c.hash, 1, len(digest_bytes(b"")))
    query = select(files).where(files.c.group == group)
    return [
        File(*row)
        for part in batches(contents)
        for row in db.execute(query.where(content.in_(part)))
    ]


def count_sources(db: Connection, *owners: File) -> int:
    return count_sources_of_each(db, owners).total()


def count_sources_of_each(db: Connection, owners: Iterable[File]) -> Counter[str]:
    """By origin."""
    query = select(sources.c.origin, func.count()).group_by(sources.c.origin)
    origins = batches(file.origin for file in owners)
    parts = (db.execute(query.where(sources.c.origin.in_(part))) for part in origins)
    return Counter({origin: count for rows in parts for origin, count in rows})


def put(db: Connection, changed: Sequence[File]) -> None:
    upsert(db, files, [asdict(f) for f in changed], replace=("root", "hash", "named", "skipped"))
    for group in {file.group for file in changed}:
        listings.strike(db, group, (file.id for file in changed if file.group == group))


def mark_skipped(db: Connection, group: str, file: str, reason: str) -> None:
    db.execute(
        files.update().where(files.c.group == group, files.c.id == file), {"skipped": reason}
    )
    listings.strike(db, group, [file])


def remove(db: Connection, group: str, ids: Iterable[str]) -> None:
    for part in batches(ids):
        db.execute(delete(files).where(files.c.group == group, files.c.id.in_(part)))
        listings.strike(db, group, part)


def release(db: Connection, changed: Iterable[File]) -> None:
    """Have these files read afresh next time. Their content still tells if they have moved."""
    put(db, [replace(file, hash=file.content) for file in changed])


def forget_group(db: Connection, group: str) -> None:
    db.execute(delete(files).where(files.c.group == group))
    db.execute(delete(roots).where(roots.c.group == group))
    listings.clear(db)


def skipped(db: Connection, groups: Sequence[str] | None) -> list[Skipped]:
    query = select(files.c.id, files.c.skipped).where(files.c.skipped.is_not(None))
    if groups is not None:
        query = query.where(files.c.group.in_(groups))
    return [Skipped(*row) for row in db.execute(query.order_by(files.c.id))]
