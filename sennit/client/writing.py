"""Putting things in."""

import asyncio
import os
import threading
from collections.abc import (
    AsyncIterator,
    Callable,
    Generator,
    Iterable,
    Iterator,
    Mapping,
    Sequence,
)
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

from sennit.client.base import Base, threaded
from sennit.core.errors import InputError, NotFoundError
from sennit.core.types.reports import IndexReport, Progress
from sennit.core.types.sources import Source
from sennit.graph.writing import index
from sennit.indexing import intake
from sennit.indexing.enrichment.estimate import Estimate, estimate
from sennit.indexing.files.forgotten import bring_back
from sennit.indexing.files.sync import sync
from sennit.indexing.files.vaults import cloud_synced
from sennit.indexing.files.watch import Watch
from sennit.indexing.media.transcribing import is_waiting, transcribe_next
from sennit.indexing.run import Run
from sennit.indexing.vectors import embedding
from sennit.indexing.vectors.ray_workers import ray_workers
from sennit.models.objects import as_object
from sennit.readers.records import read_record
from sennit.stores.ledger.sources import ADDED

PathLike = str | os.PathLike[str]


def resolved(paths: Sequence[PathLike | Iterable[PathLike]]) -> list[Path]:
    flat = [p for item in paths for p in ([item] if isinstance(item, str | os.PathLike) else item)]
    if not flat or not all(map(str, flat)):
        raise InputError("name at least one file or folder")
    return [Path(path).expanduser().resolve() for path in flat]


class Writing(Base):
    def index(
        self,
        *paths: PathLike | Iterable[PathLike],
        group: str | None = None,
        quick: bool = False,
        ray: str | None = None,
        progress: Progress | None = None,
    ) -> IndexReport:
        """Bring the index in line with these files and folders.

        With `quick` it returns once they are searchable by keyword; the next run adds the rest.
        With `ray`, the address of a Ray cluster, files are parsed and embedded there.
        """
        places, chosen = resolved(paths), self._group(group)
        cluster = ray_workers(ray, quantize=self.settings.quantize) if ray else None
        with self._writer(progress) as run, cluster or nullcontext(run.workers) as run.workers:
            bring_back(run, chosen, places)
            index(run, lambda run: sync(run, chosen, places), "quick" if quick else "full")
            while not quick and not run.stop.is_set() and is_waiting(run.ledger):
                index(run, transcribe_next)
        report = run.report
        if service := cloud_synced(self.home):
            report.warnings.append(
                f"the home lies in {service}, whose syncing can damage it: move it with --home"
            )
        return report

    def estimate(self, *paths: PathLike | Iterable[PathLike], group: str | None = None) -> Estimate:
        """What `index` would spend on hosted models, leaving out what is already paid for.

        It makes no hosted call and changes nothing.
        """
        places, chosen, home = resolved(paths), self._group(group), self._home
        with self._writer() as run:
            spent = home.meter.spent().cost
            return estimate(run, lambda run: sync(run, chosen, places), home.models.options, spent)

    def watch(
        self,
        *paths: PathLike | Iterable[PathLike],
        group: str | None = None,
        stop: threading.Event | None = None,
        progress: Progress | None = None,
    ) -> Iterator[IndexReport]:
        """Index these files and folders, then follow their changes until `stop` is set.

        Gives a report each time that the index has caught up. A failure is a warning in a report,
        and the work is tried again.
        """
        return self._watch(paths, group, (stop or threading.Event()).is_set, progress)

    async def awatch(
        self,
        *paths: PathLike | Iterable[PathLike],
        group: str | None = None,
        stop: threading.Event | None = None,
        progress: Progress | None = None,
    ) -> AsyncIterator[IndexReport]:
        """`watch`, which also ends when its task is cancelled."""
        left = threading.Event()

        def stopped() -> bool:
            return left.is_set() or (stop is not None and stop.is_set())

        reports = await asyncio.to_thread(self._watch, paths, group, stopped, progress)
        try:
            while report := await asyncio.to_thread(next, reports, None):
                yield report
        finally:
            left.set()
            with suppress(ValueError):  # Its thread is still running, and now ends by itself.
                reports.close()

    def _watch(
        self,
        paths: Sequence[PathLike | Iterable[PathLike]],
        group: str | None,
        stopped: Callable[[], bool],
        progress: Progress | None,
    ) -> Generator[IndexReport, None, None]:
        places = resolved(paths)
        if missing := next((path for path in places if not path.exists()), None):
            raise NotFoundError(f"{missing} does not exist: check the path, or mount its drive")
        single = frozenset(path for path in places if not path.is_dir())
        home, chosen = (lambda: self._home), self._group(group)
        return Watch(home, self._writer, index, chosen, places, single, stopped, progress).reports()

    def add(
        self,
        records: Iterable[Mapping[str, Any]] | Mapping[str, Any],
        *,
        group: str | None = None,
        quick: bool = False,
        progress: Progress | None = None,
    ) -> IndexReport:
        """Upsert records, facts, timed notes or chat logs. If one is malformed, none is stored."""
        chosen, read = self._group(group), []
        for number, item in enumerate(
            [records] if isinstance(records, Mapping | str) else records, 1
        ):
            try:
                read.append(intake.grouped(read_record(item, self._home.zone), chosen))
            except InputError as error:
                raise InputError(f"record {number}: {error}") from None
        return self.add_sources(read, quick=quick, progress=progress)

    def migrate(
        self,
        embedder: Any,
        *,
        switch: bool = True,
        drop_old: bool = False,
        progress: Progress | None = None,
    ) -> IndexReport:
        """Build another model's vectors while the present ones serve, then make them the default.

        It resumes if interrupted. The old set stays, and is kept up to date, unless `drop_old`.
        `embedder` is a name, or LangChain's embeddings.
        """
        if not isinstance(embedder, str):
            embedder = self._home.models.adopt(as_object(embedder, "embedder"))
        with self._writer(progress) as run:
            embedding.begin_migration(run, embedder)
            index(run, lambda run: None)
            embedding.finish_migration(run, embedder, switch=switch, drop_others=drop_old)
            pinned = self._home.vector_sets.wanted
            if switch and pinned not in {None, embedder}:
                run.report.warnings.append(
                    f"the settings still ask for {pinned}: remove that setting"
                )
            elif not run.failure:
                index(run, lambda run: None)
        return run.report

    def add_sources(
        self, read: Sequence[Source], *, quick: bool = False, progress: Progress | None = None
    ) -> IndexReport:
        """Upsert what a reader has already read."""

        def commit(run: Run) -> None:
            with run.ledger.write() as db:
                intake.store(db, ((source, ADDED) for source in read), run.report)

        return self._write(commit, "quick" if quick else "full", progress)

    aindex = threaded(index)
    aestimate = threaded(estimate)
    aadd_sources = threaded(add_sources)
    aadd = threaded(add)
    amigrate = threaded(migrate)
