"""Parsing and embedding on a Ray cluster. The results come back to the one writer."""

import logging
import math
import os
import socket
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar
from urllib.parse import urlsplit

import numpy as np

from sennit.core.errors import InputError, ModelError, SennitError
from sennit.core.types.sources import Source
from sennit.indexing.vectors.workers import ReadJob, Workers
from sennit.models import ModelOptions, is_hosted, open_embedder
from sennit.models.commits import commit_of, kept_to
from sennit.models.protocols import Embedder, Vectors
from sennit.stores.ledger.engine.statements import batches

T = TypeVar("T")

FILES_PER_TASK = 8
MIN_TEXTS_PER_TASK = 16
TASKS_PER_CPU = 2
"""Enough to keep each busy, and few enough that a large folder is not held in memory."""
CONNECT_SECONDS = 5


@contextmanager
def ray_workers(address: str, *, quantize: bool) -> Iterator[Workers]:
    """Joins a running cluster, and never starts one. A program's own connection is left open."""
    _check_reachable(address)
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray
    except ImportError:
        raise SennitError("Ray needs an extra: pip install 'sennit[ray]'") from None
    ours = not ray.is_initialized()
    try:
        if ours:
            ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, RuntimeError, ValueError, ImportError) as error:
        raise _failed(error) from error
    try:
        yield _RayWorkers(ray, quantize)
    finally:
        if ours:
            ray.shutdown()


class _RayWorkers:
    is_cluster = True

    def __init__(self, ray: Any, quantize: bool) -> None:
        self._ray, self._quantize = ray, quantize

    def read(self, jobs: Iterable[ReadJob]) -> Iterator[list[Source] | SennitError]:
        for outcomes in self._map(_read, ((part,) for part in batches(jobs, FILES_PER_TASK))):
            yield from outcomes

    def embed(self, name: str, embedder: Embedder, texts: Sequence[str]) -> Vectors:
        if is_hosted(name) or not texts:  # The keys and the spending cap stay with the writer.
            return embedder.embed(texts)
        size = max(MIN_TEXTS_PER_TASK, math.ceil(len(texts) / self._width()))
        model = (name, embedder.id, commit_of(name, embedder), self._quantize)
        tasks = ((*model, part) for part in batches(texts, size))
        return np.concatenate(list(self._map(_embed, tasks)))

    def _width(self) -> int:
        return TASKS_PER_CPU * max(1, int(self._ray.cluster_resources().get("CPU", 1)))

    def _map(self, work: Callable[..., T], tasks: Iterable[tuple[Any, ...]]) -> Iterator[T]:
        """In order. Ray retries a task whose machine fails."""
        remote, width = self._ray.remote(work), self._width()
        running: deque[Any] = deque()
        try:
            for arguments in tasks:
                running.append(remote.remote(*arguments))
                if len(running) >= width:
                    yield self._ray.get(running.popleft())
            while running:
                yield self._ray.get(running.popleft())
        except self._ray.exceptions.RayError as error:
            cause = getattr(error, "cause", error)
            raise (cause if isinstance(cause, SennitError) else _failed(cause)) from error


def _read(jobs: Sequence[ReadJob]) -> list[list[Source] | SennitError]:
    return [job.run() for job in jobs]


def _embed(
    name: str, model: str, commit: str | None, quantize: bool, texts: Sequence[str]
) -> Vectors:
    options = ModelOptions(quantize=quantize)
    embedder = kept_to(commit, name, open_embedder(name, options), options)
    if embedder.id != model:
        raise ModelError(f"a Ray worker has another {name} than this machine: copy it there")
    return embedder.embed(texts)


def _check_reachable(address: str) -> None:
    """Ray itself would retry for minutes."""
    try:
        url = urlsplit(address if "://" in address else f"ray://{address}")
        host, port = url.hostname, url.port
    except ValueError:
        host = port = None
    if not host or not port:
        raise InputError(f"{address!r} is no Ray address: give HOST:PORT or ray://HOST:PORT")
    try:
        socket.create_connection((host, port), CONNECT_SECONDS).close()
    except OSError as error:
        raise _failed(error) from None


def _failed(error: BaseException) -> SennitError:
    cause = (str(error).strip() or type(error).__name__).splitlines()[-1][:200]
    return SennitError(
        f"Ray failed ({cause}): check that the cluster is running, with this version of Sennit"
    )
