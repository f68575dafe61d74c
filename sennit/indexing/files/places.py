"""Finding indexed files by a path or a glob, as a person or an agent writes it."""

import os
import posixpath
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

import gitmatch
from sqlalchemy import Connection

from sennit.code.module_paths import ancestors
from sennit.core.errors import InputError
from sennit.core.types.plain import Plain
from sennit.stores.ledger import files

MAX_PATH_CHARS = 1000
MAX_COVERING = 500  # Each is a condition in every store's query.
MAX_STARS = 6  # Matching slows steeply with each.


@dataclass(frozen=True, slots=True)
class Place(Plain):
    source: str
    path: str
    group: str


def indexed(db: Connection, groups: Sequence[str]) -> list[Place]:
    return [
        Place(file.id, Path(root.path, file.relative).as_posix(), group)
        for group in groups
        for root in files.list_roots(db, group)
        for file in files.under(db, root).values()
    ]


def covering(every: Sequence[Place], chosen: Sequence[Place]) -> list[str]:
    """The fewest files and folders that hold the chosen files, and no other."""
    others = {place.path for place in every} - {place.path for place in chosen}
    mixed = {folder for path in others for folder in ancestors(path)}
    found = {
        next((up for up in reversed(ancestors(place.path)) if up and up not in mixed), place.path)
        for place in chosen
    }
    if len(found) > MAX_COVERING:
        raise InputError(
            f"the glob picks {len(found):,} separate files and folders, and a filter takes "
            f"{MAX_COVERING}: begin it with a folder"
        )
    return sorted(found)


def matching(every: Sequence[Place], written: str) -> list[Place]:
    """The first reading that finds anything counts: a path, a source's name, a path inside an
    indexed folder, and then each of these as a glob in Git's syntax."""
    if len(written) > MAX_PATH_CHARS or written.replace("**", "*").count("*") > MAX_STARS:
        raise InputError(f"keep a path to {MAX_PATH_CHARS:,} characters and {MAX_STARS} wildcards")
    name = posixpath.normpath(written.replace(os.sep, "/"))
    here = Path.cwd().as_posix().rstrip("/") + "/"
    absolute: Callable[[Place], str] = attrgetter("path")
    views: list[Callable[[Place], str]] = [
        lambda place: place.path.removeprefix(here) if place.path.startswith(here) else "",
        lambda place: place.source,
        lambda place: place.source.partition("/")[2],
    ]
    whole = posixpath.normpath(posixpath.join(here, name))
    for view, wanted in [(absolute, whole), *((view, name) for view in views[1:])]:
        if found := [place for place in every if f"{view(place)}/".startswith(f"{wanted}/")]:
            return found
    if not set("*?[") & set(name):
        return []
    try:
        glob = gitmatch.compile([name])
    except ValueError:
        raise InputError(f"{written!r} is not a glob: write one such as src/**/*.py") from None
    for view in [absolute] if Path(name).is_absolute() else views:
        seen = ((place, view(place).lstrip("/")) for place in every)
        if found := [place for place, path in seen if path and glob.match(path)]:
            return found
    return []
