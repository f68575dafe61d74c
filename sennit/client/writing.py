"""Putting things in."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from sennit.client.base import Base, index, threaded
from sennit.core.errors import InputError
from sennit.core.types.reports import IndexReport, Progress
from sennit.core.types.sources import Source
from sennit.indexing import intake
from sennit.indexing.files.sync import sync
from sennit.indexing.files.vaults import cloud_synced
from sennit.indexing.run import Run
from sennit.indexing.vectors import embedding
from sennit.indexing.vectors.ray_workers import ray_workers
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
            index(run, lambda run: sync(run, chosen, places), "quick" if quick else "full")
        report = run.report
        if service := cloud_synced(self.home):
            report.warnings.append(
                f"the home lies in {service}, whose syncing can damage it: move it with --home"
            )
        return report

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
        return self._store(read, quick=quick, progress=progress)

    def migrate(
        self,
        embedder: str,
        *,
        switch: bool = True,
        drop_old: bool = False,
        progress: Progress | None = None,
    ) -> IndexReport:
        """Build another model's vectors while the present ones serve, then make them the default.

        It resumes if interrupted. The old set stays, and is kept up to date, unless `drop_old`.
        """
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

    def _store(
        self, read: Sequence[Source], *, quick: bool = False, progress: Progress | None = None
    ) -> IndexReport:
        def commit(run: Run) -> None:
            with run.ledger.write() as db:
                intake.store(db, ((source, ADDED) for source in read), run.report)

        return self._write(commit, "quick" if quick else "full", progress)

    aindex = threaded(index)
    aadd = threaded(add)
    amigrate = threaded(migrate)
