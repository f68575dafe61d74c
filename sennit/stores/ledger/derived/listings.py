"""For each indexed folder, the stamps by which its unchanged files are known.

A listing names only files that the ledger has, and speaks for their rows as they are: whatever
changes a file's row, or takes a source from it, strikes the file out in the same transaction.
"""

import json
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from operator import not_
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, select

from sennit.stores.ledger.engine.statements import batches, starts_with, upsert
from sennit.stores.ledger.schema import listings


@dataclass(slots=True)
class Listing:
    conditions: str
    """A digest of all else that its files' rows depend on."""
    names: list[str] = field(default_factory=list)
    """As the disk spells them."""
    stamps: "array[int]" = field(default_factory=lambda: array("q"))
    yields: dict[str, int | str] = field(default_factory=dict)
    """By name, how many sources a file has, unless that is one; or why it is skipped."""

    def composed(self) -> list[str]:
        """The names as ids have them."""
        return [unicodedata.normalize("NFC", name) for name in self.names]

    def add(self, name: str, stamp: int, yielded: int | str) -> None:
        self.names.append(name)
        self.stamps.append(stamp)
        if yielded != 1:
            self.yields[name] = yielded

    def keep(self, which: Sequence[bool]) -> None:
        for name in compress(self.names, map(not_, which)):
            self.yields.pop(name, None)
        self.names = list(compress(self.names, which))
        self.stamps = array("q", compress(self.stamps, which))

    def drop(self, composed: Container[str]) -> None:
        self.keep([name not in composed for name in self.composed()])


class Packed(NamedTuple):
    conditions: str
    names: str
    stamps: bytes
    yields: str


def by_folder(ids: Iterable[str]) -> dict[str, set[str]]:
    found = defaultdict(set)
    for folder, _, name in (file.rpartition("/") for file in ids):
        found[f"{folder}/"].add(name)
    return found


def unpack(packed: Packed | None, conditions: str) -> Listing:
    """Empty if it was made under other conditions."""
    if packed is None or packed.conditions != conditions:
        return Listing(conditions)
    stamps = array("q", packed.stamps)
    return Listing(conditions, packed.names.split("/"), stamps, json.loads(packed.yields))


def under(db: Connection, group: str, folder: str) -> dict[str, Packed]:
    return _load(db, group, starts_with(listings.c.folder, folder))


def extend(db: Connection, group: str, new: Mapping[str, Listing]) -> None:
    stored, merged = _get(db, group, new), {}
    for folder, more in new.items():
        listing = merged[folder] = unpack(stored.get(folder), more.conditions)
        listing.drop(set(more.composed()))
        listing.names += more.names
        listing.stamps += more.stamps
        listing.yields |= more.yields
    _put(db, group, merged)


def strike(db: Connection, group: str, files: Iterable[str]) -> None:
    names, changed = by_folder(files), {}
    for folder, packed in _get(db, group, names).items():
        listing = unpack(packed, packed.conditions)
        before = len(listing.names)
        listing.drop(names[folder])
        if len(listing.names) < before:
            changed[folder] = listing
    _put(db, group, changed)


def clear(db: Connection) -> None:
    """For a change to sources whose files are not at hand. The next run reads every file."""
    db.execute(delete(listings))


def _load(db: Connection, group: str, which: ColumnElement[bool]) -> dict[str, Packed]:
    query = select(listings.c.folder, *(listings.c[name] for name in Packed._fields))
    rows = db.execute(query.where(listings.c.group == group, which)).all()
    return {folder: Packed(*rest) for folder, *rest in rows}


def _get(db: Connection, group: str, folders: Iterable[str]) -> dict[str, Packed]:
    parts = (_load(db, group, listings.c.folder.in_(part)) for part in batches(folders))
    return {folder: packed for part in parts for folder, packed in part.items()}


def _put(db: Connection, group: str, changed: Mapping[str, Listing]) -> None:
    rows = [
        {"group": group, "folder": folder} | _pack(listing)._asdict()
        for folder, listing in changed.items()
        if listing.stamps
    ]
    upsert(db, listings, rows, replace=Packed._fields)
    for part in batches(folder for folder, listing in changed.items() if not listing.stamps):
        db.execute(delete(listings).where(listings.c.group == group, listings.c.folder.in_(part)))


def _pack(listing: Listing) -> Packed:
    names = "/".join(listing.names)
    return Packed(listing.conditions, names, listing.stamps.tobytes(), json.dumps(listing.yields))
