"""Checking, mending and moving."""

import os
from collections.abc import Sequence
from pathlib import Path

from sennit.client.base import Base, threaded
from sennit.core.errors import InputError, NotFoundError
from sennit.core.types.reports import IndexReport, Progress
from sennit.graph.writing import index
from sennit.indexing.upkeep import doctor, tidying, transfer
from sennit.indexing.upkeep.doctor import Checkup
from sennit.stores.ledger import events, sources


class Upkeep(Base):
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
        return transfer.export(
            self._home.ledger, file, groups, self.settings, all_vectors=all_vectors
        )

    def import_(
        self, path: str | os.PathLike[str], *, quick: bool = False, progress: Progress | None = None
    ) -> IndexReport:
        """Merge an export into this home. Of a damaged file, nothing is imported."""
        with self._writer(progress) as run:
            # Ahead of the graph, whose first step would give an empty home the default model.
            transfer.load(run, Path(path).expanduser())
            self._home.refresh()  # The export may say which commit of its embedder to use.
            index(run, lambda run: None, "quick" if quick else "full")
        return run.report

    arebuild = threaded(rebuild)
    adoctor = threaded(doctor)
    aexport = threaded(export)
    aimport = threaded(import_)
