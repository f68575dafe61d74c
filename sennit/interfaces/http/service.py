"""What a server's requests share: the open home, and the threads and turns that work waits for."""

import asyncio
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Depends, Request

from sennit.client import Sennit
from sennit.core.errors import SennitError
from sennit.interfaces.http.access import Access
from sennit.interfaces.http.guard import busy
from sennit.interfaces.http.limits import MAX_WAITING_WRITES
from sennit.interfaces.http.metrics import Metrics

T = TypeVar("T")

SEARCHES_PER_CORE, WAITING_PER_CORE = 1, 3
"""More at once only contend for Python's lock, unless they spend their time waiting for servers."""


@dataclass(frozen=True, slots=True)
class Step:
    step: str
    done: int
    total: int


class Lane:
    """Writes of one kind, in turn, on their own thread: a wait for a lock starves no search."""

    def __init__(self, name: str) -> None:
        self.waiting = 0
        self._name = name
        self._thread = ThreadPoolExecutor(1, f"sennit-{name}")

    async def run(self, work: Callable[[], T]) -> T:
        if self.waiting >= MAX_WAITING_WRITES:
            raise busy(f"{self.waiting} writes are waiting for {self._name}")
        self.waiting += 1
        try:
            return await asyncio.wrap_future(self._thread.submit(work))
        finally:
            self.waiting -= 1

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)


class Service:
    def __init__(self, memory: Sennit) -> None:
        self.memory = memory
        self.metrics = Metrics(memory)
        per_core = WAITING_PER_CORE if memory.asks_servers else SEARCHES_PER_CORE
        self.searching = asyncio.Semaphore(per_core * (os.cpu_count() or 1))
        self.indexing = Lane("indexing")
        self.learning = Lane("recording")
        """Apart from `indexing`, so that a click on "helpful" does not wait for an upload."""
        self.step: Step | None = None
        self._closing = threading.Event()

    async def index(self, write: Callable[[], T]) -> T:
        def work() -> T:
            try:
                return write()
            finally:
                self.step = None

        return await self.indexing.run(work)

    def progress(self, step: str, done: int, total: int) -> None:
        if self._closing.is_set():
            raise SennitError("the server is stopping: the next write finishes this one")
        self.step = Step(step, done, total)

    def close(self) -> None:
        self._closing.set()
        self.indexing.close()
        self.learning.close()


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _access(request: Request) -> Access:
    access: Access = request.state.access
    return access


Served = Annotated[Service, Depends(_service)]
Caller = Annotated[Access, Depends(_access)]
