"""Keeping what was forgotten out of later runs, though it is still in the user's files."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from sqlalchemy import Connection

from sennit.core.ids import digest
from sennit.core.types.sources import Source
from sennit.indexing.files.ignore_rules import printable
from sennit.indexing.files.walk import locate
from sennit.indexing.run import Run
from sennit.indexing.upkeep import turns
from sennit.indexing.upkeep.selection import Selection
from sennit.stores.ledger import files, sources, tombstones
from sennit.stores.ledger.files import File, Root
from sennit.stores.ledger.sources import ADDED, Entry
from sennit.stores.ledger.tombstones import part_key


def keep_out(db: Connection, chosen: Selection) -> None:
    """Before the sources are removed."""
    group = chosen.group
    roots = {root.name: root for root in files.list_roots(db, group)}
    touched = [*chosen.entries.values(), *sources.entries(db, group, chosen.turns).values()]
    by_origin: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in touched:
        by_origin[entry.origin].append(entry)
    holders = files.with_origins(db, by_origin.keys() - {ADDED})
    for file in holders:
        if file.group == group and file.id in chosen.entries:
            chosen.files.setdefault(file, file.id)
    # A file whose records name other groups too stays known, for their sake.
    held = sources.from_origins(db, (file.origin for file in chosen.files))
    shared = {entry.origin for entry in held if entry.group != group}
    chosen.files = {file: name for file, name in chosen.files.items() if file.origin not in shared}
    whole = [
        (
            tombstones.place(_path(roots[file.root], name)),
            _path(roots[file.root], file.id),
            file.content,
        )
        for file, name in chosen.files.items()
    ]
    tombstones.put_files(db, group, whole)
    tombstones.lift_parts(db, (file.origin for file in chosen.files))
    partly = [file for file in holders if file not in chosen.files]
    for file in partly:
        keys = [key for entry in by_origin[file.origin] for key in _keys(chosen, file, entry)]
        tombstones.put_parts(db, file.group, file.origin, keys)
    files.release(db, partly)


def let_go(db: Connection, chosen: Selection) -> None:
    """The names of whole files leave the ledger too."""
    files.remove(db, chosen.group, (file.id for file in chosen.files))
    files.drop_empty_roots(db, chosen.group)


def bring_back(run: Run, group: str, paths: Sequence[Path]) -> None:
    """The user has named these paths."""
    with run.ledger.read() as db:
        if not tombstones.exist(db, group):
            return
    with run.ledger.transaction() as db:
        tombstones.lift_files(db, group, paths)
        named = [
            File(
                group, printable("/".join((root.name, *path.relative_to(root.path).parts))), "", ""
            )
            for root in files.list_roots(db, group)
            for path in paths
            if path.is_relative_to(root.path)
        ]
        if origins := set(tombstones.of_parts(db, (file.origin for file in named))):
            tombstones.lift_parts(db, origins)
            files.release(db, known := files.with_origins(db, origins))
            run.report.warnings += [
                f"{file.id} was named, so what was forgotten of it is back" for file in known
            ]


def remaining(
    file: File, read: Sequence[Source], keys: Collection[str]
) -> tuple[list[Source], list[str]]:
    """What is left of a file's sources, and the ids of those that lost anything."""
    left, cut = [], []
    for source in read:
        name = _name_in(file, source)
        gone = {n for n, turn in enumerate(source.blocks) if part_key(name, turn) in keys}
        whole = part_key(name) in keys or (gone and len(gone) == len(source.blocks))
        if whole or gone:
            cut.append(source.id)
        if not whole:
            left.append(turns.without(source, gone) if gone else source)
    return left, cut


def _keys(chosen: Selection, file: File, entry: Entry) -> Iterator[str]:
    name = _name_in(file, entry)
    if entry.id in chosen.entries:
        yield part_key(name)
    for number in chosen.turns.get(entry.id, ()):
        yield part_key(name, chosen.bodies[entry.id].blocks[number])


def _name_in(file: File, source: Source | Entry) -> str:
    """It outlasts the file's name. One file may give the same id to records of several groups."""
    return digest(source.group, source.id.removeprefix(file.id))


def _path(root: Root, name: str) -> Path:
    """Of a file or a folder, by the name that hits give it."""
    relative = name.removeprefix(root.name).strip("/")
    return locate(Path(root.path), relative) or Path(root.path, relative)
