"""Following files as they change."""

import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Protocol

from sennit.core.config.settings import Settings
from sennit.core.errors import SennitError
from sennit.core.types.reports import IndexReport, Progress, Spending
from sennit.indexing.files.changes import changes
from sennit.indexing.files.survey import survey
from sennit.indexing.files.sync import sync
from sennit.indexing.media.transcribing import transcribe_next
from sennit.indexing.run import Depth, Run
from sennit.indexing.time_slices import TimeSlices
from sennit.stores.ledger import Ledger, queue
from sennit.stores.ledger.spending import LedgerMeter

FIRST_RETRY_SECONDS = 1.0
LAST_RETRY_SECONDS = 300.0
_COUNTS = ("added", "updated", "unchanged", "moved", "removed", "embedded", "expired")
_AFTER_KEYWORDS: tuple[Depth, ...] = ("no_models", "full")
"""The graph is ready long before the vectors, and searches for code lean on it."""


class _Home(Protocol):
    path: Path
    settings: Settings
    ledger: Ledger
    meter: LedgerMeter


@dataclass(slots=True)
class _Retry:
    """Holds failing work back, for longer each time."""

    at: float = 0.0
    delay: float = FIRST_RETRY_SECONDS

    @property
    def due(self) -> bool:
        return time.monotonic() >= self.at

    def failed(self) -> None:
        self.at, self.delay = time.monotonic() + self.delay, min(2 * self.delay, LAST_RETRY_SECONDS)


@dataclass(slots=True)
class Watch:
    home: Callable[[], _Home]
    """Raises once the home is closed."""
    writer: Callable[[Progress], AbstractContextManager[Run]]
    index: Callable[[Run, Callable[[Run], None], Depth], None]
    group: str
    paths: Sequence[Path]
    single_files: frozenset[Path]
    stopped: Callable[[], bool]
    progress: Progress | None
    report: IndexReport | None = None
    """All that was done since the last one was given out."""
    unread: set[Path] = field(default_factory=set)
    backlog: list[tuple[Callable[[Run], None], Depth]] = field(default_factory=list)
    missing: set[Path] = field(default_factory=set)
    revision: int | None = None
    """The ledger's, when the watch last looked for work that others left undone."""
    reading: _Retry = field(default_factory=_Retry)
    finishing: _Retry = field(default_factory=_Retry)
    slices: TimeSlices = field(default_factory=TimeSlices)

    def reports(self) -> Generator[IndexReport, None, None]:
        with closing(changes(self.paths, self.home().path)) as ticks:
            for changed in ticks:
                if self.stopped():
                    return
                self.unread |= changed
                if changed or (self.unread and self.reading.due):
                    self.reading = self._attempt(self._read, self.reading)
                if self.finishing.due and not self.stopped():
                    self.finishing = self._attempt(self._finish, self.finishing)
                busy = self.backlog and self.finishing.due
                if self.report and not busy and not self.stopped():
                    report, self.report = self.report, None
                    yield report

    def _attempt(self, work: Callable[[], None], retry: _Retry) -> _Retry:
        try:
            work()
        except (SennitError, OSError) as error:
            retry.failed()
            self._add(IndexReport(warnings=[str(error)]))
            return retry
        return _Retry()

    def _read(self) -> None:
        """Make the changes searchable by keyword. Most events change nothing, and take no lock."""
        paths, home = self._present(), self.home()
        places = sorted(p for p in self.unread if any(p.is_relative_to(path) for path in paths))
        paths = [path for path in paths if any(place.is_relative_to(path) for place in places)]
        if places and self.revision is not None:
            with home.ledger.read() as db:
                found = survey(db, home.settings, self.group, paths, places)
            places = places if found.changed or found.gone else []
        if places:
            self._write(lambda run: sync(run, self.group, paths, places), "quick")
        self.unread.clear()

    def _present(self) -> list[Path]:
        """A file that has left its folder is deleted; a folder that is gone may be unplugged."""
        missing = {
            path
            for path in self.paths
            if not (path.parent if path in self.single_files else path).exists()
        }
        for path in sorted(missing - self.missing):
            warning = f"{path} is missing; what it held stays indexed, and it is still watched"
            self._add(IndexReport(warnings=[warning]))
        if self.missing - missing:
            self._add(IndexReport())
        self.missing = missing
        return [path for path in self.paths if path not in missing]

    def _finish(self) -> None:
        """One slice of the work that waits in the ledger, whoever left it there."""
        ledger = self.home().ledger
        if not self.backlog and self.revision != (revision := ledger.counters()["revision"]):
            self.revision = revision
            with ledger.read() as db:
                owed = queue.sizes(db)
            self.backlog = [(lambda run: None, depth) for depth in _AFTER_KEYWORDS if owed]
            if queue.TRANSCRIBE in owed:
                self.backlog.append((transcribe_next, "no_models"))
        if self.backlog and self._write(*self.backlog[0]):
            del self.backlog[0]

    def _write(self, read: Callable[[Run], None], depth: Depth) -> bool:
        """Whether it ran to its end."""
        with self.writer(self._while_waiting) as run:
            run.stop = threading.Event()

            def progress(step: str, done: int, total: int) -> None:
                if self.progress:
                    self.progress(step, done, total)
                if self.stopped():
                    run.stop.set()

            run.progress, before = progress, self.home().meter.spent()
            try:
                with nullcontext() if depth == "quick" else self.slices.take(run):
                    self.index(run, read, depth)
            finally:
                run.report.spending = self.home().meter.spent(before)
                self._add(run.report)
            if depth == "full":
                self.revision = self.home().ledger.counters()["revision"]
        return not run.stop.is_set()

    def _while_waiting(self, step: str, done: int, total: int) -> None:
        if self.stopped():
            raise SennitError("stopped while waiting for another writer")
        if self.progress:
            self.progress(step, done, total)

    def _add(self, more: IndexReport) -> None:
        total = self.report = self.report or IndexReport()
        for name in _COUNTS:
            setattr(total, name, getattr(total, name) + getattr(more, name))
        total.skipped = list(dict.fromkeys((*total.skipped, *more.skipped)))
        total.warnings = list(dict.fromkeys((*total.warnings, *more.warnings)))
        for step, seconds in more.seconds.items():
            total.seconds[step] = round(total.seconds.get(step, 0) + seconds, 3)
        total.spending = _spent(total.spending, more.spending)


def _spent(first: Spending, second: Spending) -> Spending:
    return Spending(*(getattr(first, f.name) + getattr(second, f.name) for f in fields(Spending)))
