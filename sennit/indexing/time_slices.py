"""Doing slow work a slice at a time, so that an edit or another writer need not wait long."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

import numpy as np

from sennit.core.errors import SennitError
from sennit.core.types.sources import Source
from sennit.indexing.run import Run
from sennit.indexing.vectors.workers import LocalWorkers, ReadJob
from sennit.models import is_hosted
from sennit.models.protocols import Embedder, Vectors
from sennit.stores.ledger.engine.statements import batches

SLICE_SECONDS = 2.0
TEXTS_PER_STEP = 16


class _SliceEndedError(Exception):
    """Leaves a batch half embedded."""


class TimeSlices:
    """Workers that stop when the slice is over, and go on from there in the next."""

    is_cluster = False

    def __init__(self) -> None:
        self._local = LocalWorkers()
        self._made: dict[tuple[str, str], Vectors] = {}
        self._deadline = 0.0

    @contextmanager
    def take(self, run: Run) -> Iterator[None]:
        """Afterwards `run.stop` tells whether work is left. Every slice gets some done."""
        self._deadline, shown = time.monotonic() + SLICE_SECONDS, run.progress

        def progress(step: str, done: int, total: int) -> None:
            shown(step, done, total)
            if done and self._is_over():
                run.stop.set()

        run.progress, run.workers = progress, self
        with suppress(_SliceEndedError):
            yield
            return
        run.stop.set()

    def read(self, jobs: Iterable[ReadJob]) -> Iterator[list[Source] | SennitError]:
        return self._local.read(jobs)

    def embed(self, name: str, embedder: Embedder, texts: Sequence[str]) -> Vectors:
        if is_hosted(name):  # What is paid for must reach the ledger at once.
            return self._local.embed(name, embedder, texts)
        missing = sorted({text for text in texts if (name, text) not in self._made}, key=len)
        for number, step in enumerate(batches(missing, TEXTS_PER_STEP)):
            if number and self._is_over():
                raise _SliceEndedError
            vectors = self._local.embed(name, embedder, step)
            self._made.update(zip([(name, text) for text in step], vectors, strict=True))
        made = np.stack([self._made[name, text] for text in texts])
        self._made.clear()
        return made

    def _is_over(self) -> bool:
        return time.monotonic() > self._deadline
