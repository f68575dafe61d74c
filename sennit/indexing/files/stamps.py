"""Passing over unchanged files, for little more than the price of asking the system about them.

A file's stamp is a hash of its inode, its size and its two times. Tools can set the modification
time back, but that moves the change time. A stamp is taken before the file is read, and kept once
the ledger has what was read, so an edit in between shows next time.
"""

import os
import time
from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from sennit.core.ids import digest
from sennit.core.types.reports import Skipped
from sennit.core.unicode import without_surrogates
from sennit.indexing.files.contents import LOG_SUFFIX
from sennit.indexing.files.ignore_rules import printable
from sennit.indexing.files.recordings import SUBTITLE_SUFFIXES
from sennit.stores.ledger import files
from sennit.stores.ledger.derived import listings
from sennit.stores.ledger.derived.listings import Listing
from sennit.stores.ledger.files import File, Root

SETTLED_NANOSECONDS = 2 * 10**9
"""A file that changed more recently could change again within the same tick of its clock."""
COARSE_NANOSECONDS = 10**7
"""Where times come in such steps (FAT, exFAT, SFTP), the change time is the modification time."""
_HAS_CHANGE_TIMES = os.name == "posix"  # Windows gives the time of creation in its place.
_STAMPED = attrgetter("st_ino", "st_size", "st_mtime_ns", "st_ctime_ns")


class _Taken(NamedTuple):
    folder: str
    conditions: str
    name: str
    stamp: int


@dataclass(slots=True)
class Stamps:
    """Those of one survey. Folders go by their id, such as `notes/daily/`."""

    group: str
    conditions: str
    """A digest of the settings, and all else that decides what any file yields."""
    passed: dict[str, Listing] = field(default_factory=dict)
    """The files that the ledger has as they are."""
    taken: dict[str, _Taken] = field(default_factory=dict)
    """By id, the stamps of the others."""
    _stored: dict[str, Mapping[str, listings.Packed]] = field(default_factory=dict)

    def sift(
        self, db: Connection, root: Root, path: Path, prefix: str, rules: str, names: set[str]
    ) -> set[str]:
        """Those of a folder's names that need a look."""
        folder, listed = f"{root.name}/{prefix}", "/".join(names)
        self.passed.pop(folder, None)
        if not _HAS_CHANGE_TIMES or _has_twins(listed):
            return names
        if root.name not in self._stored:
            self._stored[root.name] = listings.under(db, self.group, f"{root.name}/")
        conditions = digest(self.conditions, path, rules, *_ending(listed, SUBTITLE_SUFFIXES))
        had = listings.unpack(self._stored[root.name].get(folder), conditions)
        logged = {name[: -len(LOG_SUFFIX)] for name in _ending(listed, [LOG_SUFFIX])}
        now = array("q", map(hash, _stats(path, had.names)))
        if now != had.stamps or logged or not all(map(names.__contains__, had.names)):
            pairs = zip(had.names, had.stamps, now, strict=True)
            had.keep([old == new and n in names and n not in logged for n, old, new in pairs])
        self.passed[folder] = had
        rest = names - set(had.names) if len(had.names) < len(names) else set()
        self._take(folder, path, conditions, list(rest - logged))
        return rest

    def looked_at(self, ids: Iterable[str]) -> None:
        """The survey has come upon these in another way, and accounts for them."""
        for folder, names in listings.by_folder(ids).items():
            if folder in self.passed:
                self.passed[folder].drop(names)

    def ids(self) -> Iterator[str]:
        return (folder + name for folder, it in self.passed.items() for name in it.composed())

    def count_files(self, within: str) -> int:
        return sum(len(it.names) for up, it in self.passed.items() if up.startswith(within))

    def count_sources(self) -> int:
        usual = sum(len(it.names) - len(it.yields) for it in self.passed.values())
        others = (count for it in self.passed.values() for count in it.yields.values())
        return usual + sum(count for count in others if isinstance(count, int))

    def skipped(self) -> list[Skipped]:
        return [
            Skipped(folder + printable(name), reason)
            for folder, it in self.passed.items()
            for name, reason in it.yields.items()
            if isinstance(reason, str)
        ]

    def has_one_for(self, file: File) -> bool:
        """A named file is always read, since others can take over its records."""
        return file.id in self.taken and bool(file.hash) and not file.named

    def keep(self, db: Connection, surveyed: Collection[File]) -> None:
        """The stamps of those files that the ledger now has as the survey found them."""
        stored = files.get(db, self.group, (file.id for file in surveyed))
        same = [it for f in surveyed if (it := stored.get(f.id)) and it.hash == f.hash]
        counts = files.count_sources_of_each(db, same)
        new: dict[str, Listing] = {}
        for file in filter(self.has_one_for, same):
            folder, conditions, name, stamp = self.taken[file.id]
            listing = new.setdefault(folder, Listing(conditions))
            listing.add(name, stamp, file.skipped or counts[file.origin])
        listings.extend(db, self.group, new)

    def _take(self, folder: str, path: Path, conditions: str, names: Sequence[str]) -> None:
        settled = time.time_ns() - SETTLED_NANOSECONDS
        for name, stat in zip(names, _stats(path, names), strict=True):
            is_sound = stat and stat[-1] < settled and stat[-1] % COARSE_NANOSECONDS
            if is_sound and without_surrogates(name) == name:
                self.taken[folder + printable(name)] = _Taken(folder, conditions, name, hash(stat))


def _stats(folder: Path, names: Sequence[str]) -> list[tuple[int, ...]]:
    """Empty for a file that the system says nothing of: the walk then finds out why."""
    try:
        handle = os.open(folder, os.O_RDONLY) if names else None
    except OSError:
        handle = None
    if handle is None:
        return [()] * len(names)
    found: list[tuple[int, ...]] = []
    try:
        for name in names:
            try:
                found.append(_STAMPED(os.lstat(name, dir_fd=handle)))
            except OSError:
                found.append(())
    finally:
        os.close(handle)
    return found


def _has_twins(listed: str) -> bool:
    """Whether two of the names look the same, and so have one id."""
    if listed.isascii() or (shown := printable(listed)) == listed:
        return False
    return len(set(shown.split("/"))) <= listed.count("/")


def _ending(listed: str, suffixes: Collection[str]) -> list[str]:
    """Most folders have no such name, which one search of all their names shows."""
    lowered = f"{listed.lower()}/"
    if not (present := tuple(suffix for suffix in suffixes if f"{suffix}/" in lowered)):
        return []
    return sorted(name for name in listed.split("/") if name.lower().endswith(present))
