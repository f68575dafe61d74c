"""One moment of the ledger, held for the length of a search.

A search's state may be checkpointed, so it carries only its snapshot's name. One that is paused or
cancelled between two steps says nothing, and an open snapshot holds up erasing. So a snapshot that
no step is using closes by itself.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from uuid import uuid4

from sqlalchemy import Connection

from sennit.core.bridge import later
from sennit.core.errors import StoreError
from sennit.stores.catalog import Catalog, Known
from sennit.stores.ledger import Ledger

IDLE_SECONDS = 2.0
SHARED_SECONDS = 0.25
"""Searches that begin this close together share a connection, as a server has only so many."""


class Snapshot:
    """A read transaction, which threads use in turn."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._closing = ExitStack()
        self._db: Connection | None = self._closing.enter_context(ledger.snapshot())
        self._turn = threading.RLock()
        self.opened = time.monotonic()
        self.revision = 0
        self.known = Known()

    @property
    def catalog(self) -> Catalog:
        return Catalog(self.read, self.known)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._turn, self._ledger.explained():
            if self._db is None:
                raise StoreError("the search has ended")
            yield self._db

    def close(self) -> None:
        with self._turn, suppress(StoreError):  # A lost connection is closed already.
            self._db = None
            self._closing.close()


class Snapshots:
    """The open ones, by the names that searches know them by."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._open: dict[str, Snapshot] = {}
        self._steps: dict[str, int] = {}
        self._left: dict[str, float] = {}

    def keep(self, snapshot: Snapshot, name: str = "") -> str:
        """Returns its name, and begins a step as `enter` does."""
        name = name or uuid4().hex
        with self._lock:
            like = (
                other
                for other in reversed(self._open.values())
                if other.revision == snapshot.revision
                and snapshot.opened - other.opened < SHARED_SECONDS
            )
            kept = self._open.setdefault(name, next(like, snapshot))
            self._steps[name] = self._steps.get(name, 0) + 1
        if kept is not snapshot:
            snapshot.close()
        later(IDLE_SECONDS, lambda: self._lapse(name))
        return name

    def enter(self, name: str) -> bool:
        """Begin a step. False if the snapshot has closed."""
        with self._lock:
            if is_open := name in self._open:
                self._steps[name] += 1
            return is_open

    def __getitem__(self, name: str) -> Snapshot:
        if (snapshot := self._open.get(name)) is None:
            raise StoreError("the home was closed during the search")
        return snapshot

    @contextmanager
    def using(self, name: str, *, last: bool = False) -> Iterator[Snapshot]:
        """One step, which `keep` or `enter` has begun. A step that fails is the last too."""
        try:
            yield self[name]
        except BaseException:
            last = True
            raise
        finally:
            with self._lock:
                if name in self._open:
                    self._steps[name] -= 1
                    self._left[name] = -IDLE_SECONDS if last else time.monotonic()
            if last:
                later(0, lambda: self._lapse(name))

    def close(self) -> None:
        with self._lock:
            every, self._open = set(self._open.values()), {}
        for snapshot in every:
            snapshot.close()

    def _lapse(self, name: str) -> None:
        with self._lock:
            if name not in self._open:
                return
            if self._steps[name] or time.monotonic() - self._left[name] < IDLE_SECONDS:
                later(IDLE_SECONDS / 4, lambda: self._lapse(name))
                return
            snapshot = self._open.pop(name)
            del self._steps[name], self._left[name]
            is_shared = snapshot in self._open.values()
        if not is_shared:
            snapshot.close()
