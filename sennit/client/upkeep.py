"""Forgetting, checking, mending and moving."""

import os
from collections.abc import Sequence
from pathlib import Path

from sennit.client.base import Base, index, threaded
from sennit.core.errors import InputError, ModelError, NotFoundError
from sennit.core.types.reports import IndexReport, Progress
from sennit.indexing.run import Run
from sennit.indexing.upkeep import doctor, forgetting, tidying, transfer
from sennit.indexing.upkeep.doctor import Checkup
from sennit.stores.ledger import events, queue, sources


class Upkeep(Base):
    def forget(
        self,
        *sources: str,
        group: str | None = None,
        all: bool = False,  # noqa: A002
        purge: bool = False,
        progress: Progress | None = None,
    ) -> IndexReport:
        """Remove sources, parents, files or folders from every store, or with `all` the group.

        `purge` also rewrites the stores, so that nothing removed, now or earlier, stays on disk.
        """
        if (all and sources) or not (all or sources or purge):
            raise InputError("name the sources to forget, or ask for all of the group, not both")
        if any(not isinstance(source, str) or not source.strip("/") for source in sources):
            raise InputError("name each source as a hit prints it: forget('a.md', 'b.md')")
        chosen, names = self._group(group), None if all else sources
        with self._writer(progress) as run:
            run.needs_graph = True
            owed = _vectors_owed(run)
            index(run, lambda run: forgetting.forget(run, chosen, names, purge=purge), "no_models")
            # A reply is embedded with its question, so forgetting one changes the other.
            if not run.failure and not owed and _vectors_owed(run):
                index(run, lambda run: None)
                if isinstance(run.failure, ModelError):
                    run.report.warnings.append(str(run.failure))
                    run.failure = None
        self._home.models.query_vectors.clear()
        self._home.refresh()
        return run.report

    def rebuild(self, *, progress: Progress | None = None) -> IndexReport:
        """Remake LanceDB and the graph from the ledger."""
        with self._writer(progress) as run:
            run.needs_graph = True
            index(run, tidying.request_rebuild)
        return run.report

    def doctor(self, *, progress: Progress | None = None) -> Checkup:
        """Compare every store with the ledger. Writers wait meanwhile."""
        if self._home.ledger.read_only:
            return doctor.examine(self._home.new_run())
        with self._writer(progress) as run:
            return doctor.examine(run)

    def export(
        self,
        path: str | os.PathLike[str],
        *,
        group: str | Sequence[str] | None = None,
        all_vectors: bool = False,
    ) -> dict[str, int]:
        """Write all that cannot be rebuilt to one file, gzipped if its name ends in `.gz`.

        `all_vectors` adds local models' vectors, which saves the import from embedding.
        Returns the number of rows by table.
        """
        file, groups = Path(path).expanduser(), None if group is None else self._groups(group)
        if file.resolve().is_relative_to(self.home):
            raise InputError("an export would share the fate of its home: choose a place outside")
        if file.exists() and not file.is_file():
            raise InputError(f"{file} is not a plain file: name one, such as backup.jsonl.gz")
        with self._home.ledger.read() as db:
            held = sources.count_by_group(db)
            for names in [None] if groups is None else [[name] for name in groups]:
                if not (held.get(names[0]) if names else held) and not events.count(db, names):
                    # A mistyped home or group must not replace a good backup with an empty one.
                    place = f"group {names[0]!r}" if names else f"the home {self.home}"
                    raise NotFoundError(f"{place} holds nothing to export: check its name")
        return transfer.export(self._home.ledger, file, groups, all_vectors=all_vectors)

    def import_(
        self, path: str | os.PathLike[str], *, quick: bool = False, progress: Progress | None = None
    ) -> IndexReport:
        """Merge an export into this home. Of a damaged file, nothing is imported."""
        with self._writer(progress) as run:
            # Ahead of the graph, whose first step would give an empty home the default model.
            transfer.load(run, Path(path).expanduser())
            index(run, lambda run: None, "quick" if quick else "full")
        return run.report

    aforget = threaded(forget)
    arebuild = threaded(rebuild)
    adoctor = threaded(doctor)
    aexport = threaded(export)
    aimport = threaded(import_)


def _vectors_owed(run: Run) -> bool:
    with run.ledger.read() as db:
        return any(step.startswith(queue.EMBED) for step in queue.sizes(db))
