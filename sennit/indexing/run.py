"""One run of the writer: what it works with, and what it has to report."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from sqlalchemy import Connection

from sennit.core.config.settings import Settings
from sennit.core.errors import SennitError
from sennit.core.types.reports import IndexReport, Progress
from sennit.indexing.vectors.workers import LocalWorkers, Workers
from sennit.models.media.pictures import PictureEmbedder
from sennit.models.protocols import ChatModel, Embedder
from sennit.stores.documents import DocumentStore
from sennit.stores.knowledge.backend import Backend
from sennit.stores.ledger import Ledger, queue

GRAPH_FOLDER = "graph"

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
    needs_graph: bool = False
    """Whether it is an error, and not a warning, if a graph server is down."""
    graph_down: bool = False

    def graph_files(self) -> list[Path]:
        return [] if self.settings.graph_url else list((self.folder / GRAPH_FOLDER).glob("*.db"))

    def fail_later(self, error: SennitError) -> None:
        self.failure = self.failure or error

    def drain(self, step: str, label: str, size: int) -> Iterator[tuple[str, Sequence[str]]]:
        """Batches of a step's queue, each of one group. The caller must `finish` each."""
        for batch in self._drain(step, label, lambda db: dict([queue.take(db, step, size)])):
            yield from batch.items()

    def drain_groups(self, step: str, label: str, size: int) -> Iterator[Batch]:
        """Likewise, but small groups share a batch, and so one write to each store."""
        return self._drain(step, label, lambda db: queue.take_mixed(db, step, size))

    def _drain(self, step: str, label: str, take: Callable[[Connection], Batch]) -> Iterator[Batch]:
        with self.ledger.read() as db:
            total, done = queue.size(db, step), 0
        while total and not self.stop.is_set():
            self.progress(label, done, max(done, total))
            with self.ledger.read() as db:
                batch = take(db)
            if not any(batch.values()):
                return
            yield batch
            done += sum(map(len, batch.values()))
