"""Rebuilding and tidying."""

from sqlalchemy import Connection, delete, select

from sennit.core.bridge import run_sync
from sennit.core.errors import StoreError
from sennit.indexing.run import Run
from sennit.indexing.vectors.embedding import vector_sets
from sennit.stores.documents import KEYWORDS, vector_table
from sennit.stores.ledger import queue, schema, sources, vectors
from sennit.stores.ledger.engine.database import advance
from sennit.stores.ledger.vectors import QUERY_PREFIX

KEYS_PER_COMMIT = 5000


def request_rebuild(run: Run) -> None:
    """The ledger's own derived tables go first, so searches know at once that work is owed."""
    with run.ledger.write() as db:
        for table in (schema.chunks, schema.terms, schema.names):
            db.execute(delete(table))
        erasure = (queue.PURGE, queue.ERASE, queue.WITHHOLD)
        db.execute(delete(schema.pending).where(schema.pending.c.step.not_in(erasure)))
        groups = list(sources.count_by_group(db))
        queue.add_everything(db, queue.CHUNK, schema.sources.c.family, groups)
        queue.add_everything(db, queue.NAME, schema.sources.c.id, groups)
        queue.add(db, queue.SWEEP, "", db.scalars(select(schema.vectors.c.key)))
        queue.request(db, queue.RESET_DOCUMENTS)
        queue.request(db, queue.RESET_GRAPH)


def mend_documents(run: Run) -> None:
    """Empty the document store if a rebuild asks for that, and refill what has vanished from it."""
    with run.ledger.read() as db:
        requested = queue.requested(db, queue.RESET_DOCUMENTS)
        filled = _has_chunks(db)
    if not requested:
        tables = run_sync(run.documents.tables())
        if not filled:
            return
        if KEYWORDS in tables:
            _refill_vectors(run, tables)
            return
        if run.documents.remote:
            raise StoreError(
                f"LanceDB at {run.settings.documents_url} has no keyword index: check the location "
                "and that its server is running, or run `sennit rebuild`"
            )
        run.report.warnings.append("the document store was missing, and was rebuilt")
        request_rebuild(run)
    run_sync(run.documents.drop())
    with run.ledger.write() as db:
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
        with run.ledger.write() as db:
            for group, keys in batch.items():
                vectors.sweep(db, (key for key in keys if not key.startswith(QUERY_PREFIX)))
                queue.finish(db, queue.SWEEP, group, keys)
    run_sync(run.documents.compact())


def _has_chunks(db: Connection) -> bool:
    return db.scalar(select(schema.chunks.c.id).limit(1)) is not None


def _refill_vectors(run: Run, tables: list[str]) -> None:
    with run.ledger.read() as db:
        sets = vector_sets(run, db)
        models = {space.model for space in sets.stored}
        lost = [m for m in models if vector_table(m) not in tables and vectors.has_model(db, m)]
    for model in lost:
        with run.ledger.write() as db:
            groups = sources.count_by_group(db)
            keeping = [g for g in groups if any(s.model == model for s in sets.written(g))]
            queue.add_everything(db, queue.EMBED + model, schema.chunks.c.id, keeping)
            advance(db, "generation")
