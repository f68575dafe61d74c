"""Forgetting, which takes sources out of every store, and purging, which takes their bytes too."""

import shutil
from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, delete, select

from sennit.core.bridge import run_sync
from sennit.core.errors import NotFoundError
from sennit.indexing import intake
from sennit.indexing.run import Run
from sennit.stores import sqlite
from sennit.stores.failures import explained
from sennit.stores.ledger import events, files, queue, schema, sources
from sennit.stores.ledger.engine.database import advance
from sennit.stores.ledger.engine.statements import starts_with
from sennit.stores.ledger.sources import ADDED, Entry

EVALUATIONS = "eval"
"""The folder of the homes that evaluations make. They may hold copies of the user's text."""
_BEFORE_PURGE = (queue.CHUNK, queue.PRUNE, queue.NAME, queue.LINK, queue.RESET_GRAPH)


def forget(run: Run, group: str, names: Sequence[str] | None, *, purge: bool) -> None:
    """A name is a source, parent, file or folder; None is the whole group. All or nothing."""
    try:
        with run.ledger.write() as db:
            entries = _forget_group(db, group) if names is None else _forget(db, group, names)
            intake.remove(db, entries)
            files.release(db, {entry.origin for entry in entries} - {ADDED})
            files.drop_empty_roots(db, group)
            if purge:
                queue.request(db, queue.PURGE)
    except NotFoundError as error:
        # This may repeat a forget that was cut short, whose work the other steps now finish.
        run.fail_later(error)
    else:
        run.report.removed += len(entries)


def purge(run: Run) -> None:
    """If one was asked for, and the stores have caught up with the ledger."""
    with run.ledger.read() as db:
        if not queue.requested(db, queue.PURGE) or queue.sizes(db).keys() & _BEFORE_PURGE:
            return
    run.progress("Purging", 0, 1)
    run_sync(run.documents.scrub())
    with explained(f"purging {run.folder}"):
        for path in run.graph_files():
            sqlite.scrub(path)
        if (run.folder / EVALUATIONS).is_dir():
            shutil.rmtree(run.folder / EVALUATIONS)
    run.ledger.scrub()
    with run.ledger.write() as db:
        queue.cancel(db, queue.PURGE)
        advance(db, "generation")
    run.progress("Purging", 1, 1)
    settings = run.settings
    if settings.ledger_url or settings.graph_url or "://" in (settings.documents_url or ""):
        run.report.warnings.append(
            "a server's own logs, backups and object versions are out of a purge's reach"
        )


def _forget_group(db: Connection, group: str) -> list[Entry]:
    events.forget(db, group, None)
    files.forget_group(db, group)
    for table in (schema.answers, schema.spaces):
        db.execute(delete(table).where(table.c.group == group))
    return sources.in_group(db, group)


def _forget(db: Connection, group: str, names: Sequence[str]) -> list[Entry]:
    entries = list({e.id: e for n in dict.fromkeys(names) for e in _called(db, group, n)}.values())
    drawn = sources.from_origins(db, (intake.origin_of(group, entry.id) for entry in entries))
    events.forget(db, group, [entry.id for entry in (*entries, *drawn)])
    return entries


def _called(db: Connection, group: str, name: str) -> list[Entry]:
    found = [*sources.entries(db, group, [name]).values(), *sources.with_parent(db, group, name)]
    if found:
        return found
    # A source whose file was deleted leaves its history behind, in case the file comes back.
    log, read = schema.events, schema.files
    history = select(log.c.source).where(log.c.group == group, _at_or_under(log.c.source, name))
    logged = events.forget(db, group, {name, *db.scalars(history)})
    held = select(read.c.id).where(read.c.group == group, _at_or_under(read.c.id, name))
    origins = {files.File(group, file, "", "").origin: file for file in db.scalars(held)}
    if not logged and not origins:
        raise NotFoundError(
            f"there is no source {name!r} in group {group!r}; `sennit list` shows them"
        )
    entries = sources.from_origins(db, origins)
    # A file whose records name other groups too stays known, for their sake.
    shared = {entry.origin for entry in entries if entry.group != group}
    files.remove(db, group, (name for origin, name in origins.items() if origin not in shared))
    return [entry for entry in entries if entry.group == group]


def _at_or_under(column: ColumnElement[str], name: str) -> ColumnElement[bool]:
    folder = f"{name.rstrip('/')}/"
    return (column == name) | starts_with(column, folder) | starts_with(column, f"{name}#")
