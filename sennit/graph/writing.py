"""Running the indexing graph under the writers' lock."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from typing import Any

from langsmith import tracing_context

from sennit.core.errors import SennitError
from sennit.core.types.reports import IndexReport, Progress
from sennit.graph.indexing import IndexingContext, indexing_graph
from sennit.home import Home
from sennit.indexing import intake
from sennit.indexing.run import Depth, Run
from sennit.indexing.time_slices import TimeSlices
from sennit.memory.storing import Said, new_records
from sennit.readers.records import read_record
from sennit.stores.ledger import queue
from sennit.stores.ledger.sources import ADDED


def untraced(home: Home) -> Any:
    """A LangSmith key that lies in the environment must not send the user's text away."""
    return nullcontext() if home.settings.tracing else tracing_context(enabled=False)


@contextmanager
def writer(
    home: Home, progress: Progress | None = None, stop: threading.Event | None = None
) -> Iterator[Run]:
    """Waits for the writers' lock. Raises what the run put off raising."""
    run = home.new_run()
    run.progress, run.stop = progress or run.progress, stop or run.stop

    def waiting() -> None:
        if run.stop.is_set():
            raise SennitError("cancelled while waiting for another writer")
        home.background.make_way()
        run.progress("Waiting for another writer", 0, 1)

    with home.ledger.writer_lock(waiting) as run.ledger, untraced(home):
        home.refresh()
        before = home.meter.spent()
        yield run
        run.report.spending = home.meter.spent(before)
    if run.failure:
        raise run.failure


def index(run: Run, read: Callable[[Run], None], depth: Depth = "full") -> None:
    """One pass of the indexing graph. `read` commits the change to the ledger."""
    run.graph_down = False
    indexing_graph().invoke({"depth": depth}, context=IndexingContext(run, read))


def remember(home: Home, group: str, thread: str, said: Sequence[Said]) -> IndexReport:
    """Returns once the turns are durable and searchable by keyword. Models catch up behind it."""

    def commit(run: Run) -> None:
        with run.ledger.write() as db:
            records = new_records(db, group, thread, said)
            read = (intake.grouped(read_record(record, home.zone), group) for record in records)
            intake.store(db, ((source, ADDED) for source in read), run.report)
            queue.request(db, queue.CATCH_UP)
        run.report.unchanged = len(said) - len(records)

    if not said:
        return IndexReport()
    with writer(home) as run:
        index(run, commit, "quick")
    _request_catch_up(home)
    return run.report


def resume(home: Home) -> None:
    """Take up the work that should not wait for the next write. What fails stays queued."""
    with home.ledger.read() as db:
        upgraded, behind = (queue.requested(db, it) for it in (queue.UPGRADE, queue.CATCH_UP))
    if upgraded:
        with suppress(SennitError), writer(home) as run:
            run.chat = None  # Opening a home must not run up an LLM's bill.
            index(run, lambda run: None)
            with run.ledger.write() as db:
                queue.cancel(db, queue.UPGRADE)
    elif behind and not home.ledger.read_only:
        _request_catch_up(home)


def _request_catch_up(home: Home) -> None:
    home.background.request(partial(_catch_up, home, TimeSlices()))


def _catch_up(home: Home, slices: TimeSlices, with_llm: bool, stop: threading.Event) -> bool:
    if with_llm and not home.models.chat:
        return True
    run = home.new_run()
    run.stop, run.chat = stop, run.chat if with_llm else None
    with home.ledger.writer_lock() as run.ledger, untraced(home):
        home.refresh()
        with nullcontext() if with_llm else slices.take(run):
            index(run, lambda run: None)
        if not stop.is_set() and not run.failure:
            with run.ledger.transaction() as db:
                queue.cancel(db, queue.CATCH_UP)
    if run.failure:
        raise run.failure
    return not stop.is_set()
