"""Running the indexing graph under the writers' lock."""

import threading
import time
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
from sennit.indexing.chunks.derive import family_of
from sennit.indexing.run import Depth, Run
from sennit.indexing.time_slices import TimeSlices
from sennit.indexing.upkeep import upgrading
from sennit.memory.storing import Said, new_records
from sennit.readers.records import read_record
from sennit.stores.ledger import Ledger, queue
from sennit.stores.ledger.sources import ADDED

WAITING = "Waiting for another writer"
PATIENCE_SECONDS = 1.0  # Another turn's write is over by then. A long one must not hold up a reply.


class _BusyError(Exception):
    """The writers' lock was not to be had in time."""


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
        run.progress(WAITING, 0, 1)

    with home.ledger.writer_lock(waiting) as run.ledger, untraced(home):
        home.refresh()
        run.settings, before = home.settings, home.meter.spent()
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

    def commit(ledger: Ledger, report: IndexReport, *, late: bool = False) -> None:
        with ledger.write() as db:
            records = new_records(db, group, thread, said)
            read = [intake.grouped(read_record(record, home.zone), group) for record in records]
            intake.store(db, ((source, ADDED) for source in read), report)
            queue.request(db, queue.CATCH_UP)
            if late:
                queue.add(db, queue.LATE, group, map(family_of, read))
        report.unchanged = len(said) - len(records)

    report, give_up = IndexReport(), time.monotonic() + PATIENCE_SECONDS
    if not said:
        return report

    def waiting(step: str, done: int, total: int) -> None:
        if step == WAITING and time.monotonic() > give_up:
            raise _BusyError

    try:
        with writer(home, waiting) as run:
            index(run, lambda run: commit(run.ledger, run.report), "quick")
        report = run.report
    except _BusyError:
        commit(home.ledger, report, late=True)
        report.warnings.append("the turn is stored, and is searchable once another write has ended")
    _request_catch_up(home, may_pay=True)
    return report


def resume(home: Home) -> None:
    """Take up the work that should not wait for the next write. What fails stays queued."""
    with home.ledger.read() as db:
        upgraded, behind = (queue.requested(db, it) for it in (queue.UPGRADE, queue.CATCH_UP))
    if upgraded:
        with suppress(SennitError), writer(home) as run:
            run.chat, run.unasked = None, True
            upgrading.begin(run)
            index(run, lambda run: None)
            with run.ledger.write() as db:
                queue.cancel(db, queue.UPGRADE)
    elif behind and not home.ledger.read_only:
        _request_catch_up(home, may_pay=False)


def _request_catch_up(home: Home, *, may_pay: bool) -> None:
    home.background.request(partial(_catch_up, home, TimeSlices(), may_pay))


def _catch_up(
    home: Home, slices: TimeSlices, may_pay: bool, with_llm: bool, stop: threading.Event
) -> bool:
    if with_llm and not (may_pay and home.models.chat):
        return True
    run, give_up = home.new_run(), time.monotonic() + PATIENCE_SECONDS
    run.stop, run.chat = stop, run.chat if with_llm else None

    def waiting() -> None:
        if time.monotonic() > give_up and home.background.held_up():
            raise _BusyError("another write holds the home")

    with home.ledger.writer_lock(waiting) as run.ledger, untraced(home):
        home.refresh()
        run.settings, run.unasked = home.settings, not may_pay
        with nullcontext() if with_llm else slices.take(run):
            index(run, lambda run: None)
        if not stop.is_set() and not run.failure:
            with run.ledger.transaction() as db:
                if not queue.size(db, queue.LATE):
                    queue.cancel(db, queue.CATCH_UP)
    if run.failure:
        raise run.failure
    return not stop.is_set()
