"""Taking what was forgotten off the disk, once every store has deleted its rows."""

import csv
import shutil
from pathlib import Path

from sennit.core.bridge import run_sync
from sennit.core.types.filters import FOREVER
from sennit.indexing.run import Run
from sennit.stores import sqlite
from sennit.stores.failures import explained
from sennit.stores.ledger import queue, shown
from sennit.stores.ledger.derived import versions
from sennit.stores.ledger.engine.database import LEDGER_FILE, advance

EVALUATIONS = "eval"
"""Holds the homes and sets that evaluations make, which may quote the user's text."""
_FIRST = (queue.CHUNK, queue.PRUNE, queue.NAME, queue.LINK, queue.RESET_GRAPH)


def is_owed(run: Run) -> bool:
    with run.ledger.read() as db:
        return queue.requested(db, queue.ERASE) or queue.requested(db, queue.PURGE)


def erase(run: Run) -> None:
    if not is_owed(run):
        return
    with run.ledger.read() as db:
        owed = queue.sizes(db)
    if owed.keys() & _FIRST:
        return
    wholly, settings = queue.PURGE in owed, run.settings
    run.progress("Erasing", 0, 3)
    with explained(f"erasing in {run.folder}"):
        _drop_evaluations(run, wholly=wholly)
    with run.ledger.write() as db:
        queue.cancel(db, queue.WITHHOLD)  # It holds names, which the rewrite must not keep.
        if wholly:  # Prompts may hold what an edit has since replaced.
            shown.drop_before(db, FOREVER)
    _scrub_tables(run, wholly=wholly)
    run.progress("Erasing", 1, 3)
    with explained(f"erasing in {run.folder}"):
        for path in run.graph_files():
            sqlite.scrub(path)
    run.progress("Erasing", 2, 3)
    # PostgreSQL's rewrite would stop every server that shares it.
    if wholly or not settings.ledger_url:
        run.ledger.scrub()
    with run.ledger.write() as db:
        queue.cancel(db, queue.ERASE)
        queue.cancel(db, queue.PURGE)
        advance(db, "generation")
    run.progress("Erasing", 3, 3)
    if wholly and (settings.ledger_url or settings.graph_url or run.documents.remote):
        run.report.warnings.append(
            "a server's own logs, backups and object versions are out of a purge's reach"
        )


def _scrub_tables(run: Run, *, wholly: bool) -> None:
    with run.ledger.read() as db:
        due = versions.tables(db) if wholly else versions.pruned(db)
    if due or wholly:
        scrubbed = run_sync(run.documents.tables.scrub(None if wholly else due))
        with run.ledger.write() as db:
            versions.drop(db, due - scrubbed.keys())
            versions.note(db, scrubbed, pruned=False)


def _drop_evaluations(run: Run, *, wholly: bool) -> None:
    """Homes can be made again. A saved set may have been edited, so it goes only if one of its
    queries was made for a forgotten source."""
    with run.ledger.read() as db:
        gone = {source for _, source in queue.items(db, queue.WITHHOLD)}
    for folder in [path for path in (run.folder / EVALUATIONS).glob("*") if path.is_dir()]:
        if any(folder.rglob(LEDGER_FILE)):
            shutil.rmtree(folder)
        elif wholly or any(_judges(table, gone) for table in folder.rglob("*.tsv")):
            shutil.rmtree(folder)
            run.report.warnings.append(f"{folder} was deleted, as it may quote what was forgotten")


def _judges(table: Path, sources: set[str]) -> bool:
    lines = table.read_text("utf-8", "replace").splitlines()
    return any(not sources.isdisjoint(row) for row in csv.reader(lines, delimiter="\t"))
