"""One run of the writer: what it works with, and what it has to report."""

import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Literal

from sennit.core.bridge import run_sync
from sennit.core.config.settings import Settings
from sennit.core.errors import SennitError
from sennit.core.types.reports import IndexReport, Progress
from sennit.indexing.vectors.workers import LocalWorkers, Workers
from sennit.models.media.pictures import PictureEmbedder
from sennit.models.protocols import ChatModel, Embedder
from sennit.stores.documents import DocumentStore
from sennit.stores.knowledge.backend import GRAPH_FOLDER, Backend
from sennit.stores.ledger import Ledger, queue

Depth = Literal["quick", "no_models", "full"]
Batch = Mapping[str, Sequence[str]]
"""Items of a queue, by group."""


@dataclass(slots=True)
class Run:
    folder: Path
    """The home."""
    settings: Settings
    ledger: Ledger
    documents: DocumentStore
    graph: Backend
    embedder: Callable[[str], Embedder]
    chat: ChatModel | None
    picture_embedder: PictureEmbedder | None = None
    progress: Progress = lambda step, done, total: None
    workers: Workers = field(default_factory=LocalWorkers)
    report: IndexReport = field(default_factory=IndexReport)
    failure: SennitError | None = None
    """The first error that did not stop the other steps. It is raised when they have run."""
    stop: threading.Event = field(default_factory=threading.Event)
    """Set from another thread to end the run after its current batch."""
    unasked: bool = False
    """It runs because the home was opened, perhaps without the settings of the program that owns
    it. So it changes no vector set, and sends nothing to a hosted model that they do not name."""
    needs_graph: bool = False
    """Whether it is an error, and not a warning, if a graph server is down."""
    graph_down: bool = False
    _batch: tuple[str, int, int, int] = ("", 0, 0, 0)
    """The step that is being drained, what it had done before this batch, its size, the total."""

    def graph_files(self) -> list[Path]:
        return [] if self.settings.graph_url else list((self.folder / GRAPH_FOLDER).glob("*.db"))

    def table_versions(self, groups: Collection[str]) -> dict[str, int]:
        return run_sync(self.documents.tables.versions(groups)) if groups else {}

    def fail_later(self, error: SennitError) -> None:
        self.failure = self.failure or error

    def drain(self, step: str, label: str, size: int) -> Iterator[tuple[str, Sequence[str]]]:
        """Batches of a step's queue, each of one group. The caller must `finish` each."""
        for batch in self._drain(step, label, size, groups=1):
            yield from batch.items()

    def drain_groups(self, step: str, label: str, size: int) -> Iterator[Batch]:
        """Likewise, but small groups share a batch, and so one write to each store."""
        return self._drain(step, label, size, groups=None)

    def partway(self, share: float) -> None:
        """Tell how far a slow batch has got."""
        label, done, size, total = self._batch
        self.progress(label, done + int(share * size), max(done + size, total))

    def _drain(self, step: str, label: str, size: int, groups: int | None) -> Iterator[Batch]:
        total = done = 0
        while not self.stop.is_set():
            with self.ledger.read() as db:
                if not (batch := queue.take(db, step, size)):
                    break
                taken = sum(map(len, batch.values()))
                total = total or (taken if taken < size else queue.size(db, step))
            self.progress(label, done, max(done, total))
            if not self.stop.is_set():
                batch = dict(islice(batch.items(), groups))
                self._batch = (label, done, taken := sum(map(len, batch.values())), total)
                yield batch
                done += taken
        if done >= total > 0:
            self.progress(label, done, done)
