"""Rebuilding and tidying."""

from sqlalchemy import delete

from sennit.core.bridge import run_sync
from sennit.core.errors import StoreError
from sennit.indexing.run import Run
from sennit.indexing.vectors.embedding import vector_sets
from sennit.stores.documents.names import is_keywords, model_tables
from sennit.stores.ledger import queue, schema, sources
from sennit.stores.ledger.derived import versions
from sennit.stores.ledger.engine.database import advance
from sennit.stores.ledger.modelled import vectors
from sennit.stores.ledger.modelled.vectors import QUERY_PREFIX

KEYS_PER_COMMIT = 5000


def request_rebuild(run: Run) -> None:
    """The ledger's own derived tables go first, so searches know at once that work is owed."""
    with run.ledger.write() as db:
        for table in (schema.chunks, schema.terms, schema.names, schema.listings):
            db.execute(delete(table))
        erasure = (queue.PURGE, queue.ERASE, queue.WITHHOLD)
        db.execute(delete(schema.pending).where(schema.pending.c.step.not_in(erasure)))
        queue.remake_everything(db, list(sources.count_by_group(db)))


def mend_documents(run: Run) -> None:
    """Empty LanceDB if a rebuild asks for that, and refill what has vanished from it."""
    with run.ledger.read() as db:
        requested, expected = queue.requested(db, queue.RESET_DOCUMENTS), versions.tables(db)
    if not requested:
        lost = expected.difference(run_sync(run.documents.tables.names())) if expected else set()
        if not any(map(is_keywords, lost)):
            _refill_vectors(run, lost)
            return
        if run.documents.remote:
            raise StoreError(
                f"LanceDB at {run.settings.documents_url} has no keyword index: check the location "
                "and that its server is running, or run `sennit rebuild`"
            )
        run.report.warnings.append("the document store was missing, and was rebuilt")
        request_rebuild(run)
    run_sync(run.documents.tables.drop())
    with run.ledger.write() as db:
        versions.drop(db, expected)
        queue.cancel(db, queue.RESET_DOCUMENTS)
        advance(db, "generation")


def mend_graph(run: Run) -> None:
    with run.ledger.read() as db:
        requested = queue.requested(db, queue.RESET_GRAPH)
    if not requested and run.graph.exists():
        return
    with run.ledger.write() as db:
        groups = list(sources.count_by_group(db))
        if not requested and any(queue.any_linked(db, group) for group in groups):
            run.report.warnings.append("the graph was missing or empty, and was rebuilt")
        queue.add_everything(db, queue.LINK, schema.sources.c.id, groups)
        queue.request(db, queue.RESET_GRAPH)
    run.graph.destroy()
    run.graph.create()
    with run.ledger.write() as db:
        queue.cancel(db, queue.RESET_GRAPH)


def tidy(run: Run) -> None:
    for batch in run.drain_groups(queue.SWEEP, "Tidying", KEYS_PER_COMMIT):
        with run.ledger.write(durable=False) as db:
            for group, keys in batch.items():
                vectors.sweep(db, (key for key in keys if not key.startswith(QUERY_PREFIX)))
                queue.finish(db, queue.SWEEP, group, keys)
    if run.documents.is_open and not run.documents.tables.is_tidy:
        compacted = run_sync(run.documents.tables.compact())
        with run.ledger.write(durable=False) as db:
            versions.note(db, compacted)


def _refill_vectors(run: Run, lost: set[str]) -> None:
    if not lost:
        return
    with run.ledger.write() as db:
        sets = vector_sets(run, db)
        for group in sources.count_by_group(db):
            for model in (space.model for space in sets.written(group)):
                if model_tables(model, group) & lost:
                    queue.add_everything(db, queue.EMBED + model, schema.chunks.c.id, [group])
        versions.drop(db, lost)
        advance(db, "generation")
