"""The writer's steps that decide what a failure costs. The queues keep whatever is left undone."""

from sennit.core.errors import StoreError
from sennit.indexing import enrichment
from sennit.indexing.chunks import keywords
from sennit.indexing.entities import linking
from sennit.indexing.run import Run
from sennit.indexing.upkeep import tidying, upgrading
from sennit.stores.ledger import queue


def chunk(run: Run) -> None:
    for group, families in run.drain(queue.LATE, "Chunking", keywords.FAMILIES_PER_COMMIT):
        with run.ledger.write() as db:
            queue.add(db, queue.CHUNK, group, families)
            queue.finish(db, queue.LATE, group, families)
    tidying.mend_documents(run)
    try:
        tidying.mend_graph(run)
    except StoreError as error:
        _graph_failed(run, error)
    if not (run.unasked and upgrading.is_provisional(run)):
        enrichment.settle(run)
    keywords.chunk(run)


def link(run: Run) -> None:
    try:
        if not run.graph_down:
            linking.link(run)
    except StoreError as error:
        _graph_failed(run, error)


def _graph_failed(run: Run, error: StoreError) -> None:
    """A graph that fails does not hold up the other stores, and a server may be back soon."""
    run.graph_down = True
    if run.needs_graph or not run.settings.graph_url:
        run.fail_later(unfinished(error))
    else:
        run.report.warnings.append(f"{error}. The next run fills the graph")


def unfinished(error: StoreError) -> StoreError:
    return StoreError(f"{error}. The change is in the ledger, and the next run finishes it")
