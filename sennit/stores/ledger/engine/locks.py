"""The writers' lock. The system frees it when its holder dies.

A writer passes a gate on its way to the lock, and holds the gate while it waits. So a busy process
cannot take the lock again and again ahead of another that is waiting.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout
from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DBAPIError

POLL_SECONDS = 0.01
SCHEMA_KEY = 0x53454E4E
"""PostgreSQL's advisory locks go by number. The writers' two follow this one."""


class Latch(Protocol):
    def take(self) -> bool: ...

    def free(self) -> None: ...


class FileLatch:
    def __init__(self, path: Path) -> None:
        self._lock = FileLock(path)

    def take(self) -> bool:
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            return False
        return True

    def free(self) -> None:
        self._lock.release()


class AdvisoryLatch:
    def __init__(self, db: Connection, key: int) -> None:
        self._db, self._key = db, key

    def take(self) -> bool:
        return bool(self._db.scalar(select(func.pg_try_advisory_lock(self._key))))

    def free(self) -> None:
        with suppress(DBAPIError):  # A lost connection took the lock with it.
            self._db.execute(select(func.pg_advisory_unlock(self._key)))


@contextmanager
def in_turn(gate: Latch, lock: Latch, waiting: Callable[[], None]) -> Iterator[None]:
    _take(gate, waiting)
    try:
        _take(lock, waiting)
    finally:
        gate.free()
    try:
        yield
    finally:
        lock.free()


def _take(latch: Latch, waiting: Callable[[], None]) -> None:
    while not latch.take():
        waiting()
        time.sleep(POLL_SECONDS)
