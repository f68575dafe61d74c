"""Finishing a write on a thread of its own, so that whoever made it need not wait for any model."""

import atexit
import logging
import threading
from collections.abc import Callable
from weakref import WeakSet

QUIET_SECONDS = 3.0  # An LLM's call holds the writers' lock, so it waits for a pause in the talk.

Work = Callable[[bool, threading.Event], bool]
"""Takes whether it may call an LLM, and an event that asks it to stop. True if nothing is left."""

_LOG = logging.getLogger("sennit")


class Background:
    """Vectors come at once, and the LLM's work when the home has been quiet. What is left undone
    stays in the ledger's queues."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None
        self._interrupt = threading.Event()
        self._requested = self._begun = self._served = 0
        self._closing = self._abandoned = False
        self._work: Work = lambda with_llm, stop: True
        _every.add(self)

    def request(self, work: Work) -> None:
        with self._changed:
            self._requested, self._work = self._requested + 1, work
            self._changed.notify_all()
            if self._thread is None:
                self._thread = threading.Thread(
                    target=self._serve, name="sennit-background", daemon=True
                )
                self._thread.start()

    def make_way(self) -> None:
        """Another write is waiting for the lock."""
        self._interrupt.set()

    def held_up(self) -> bool:
        """The work cannot get the lock, so no search should wait for it. True to give up."""
        with self._changed:
            self._served = self._requested
            self._changed.notify_all()
            return self._closing

    def wait(self, seconds: float) -> None:
        """Until what has been written so far has had its first slice of work."""
        with self._changed:
            wanted = self._requested
            if self._served < wanted:
                self._changed.wait_for(lambda: self._served >= wanted, seconds)

    def close(self, *, finish: bool = True) -> None:
        with self._changed:
            self._closing, self._abandoned, thread = True, not finish, self._thread
            self._changed.notify_all()
        if not finish:
            self._interrupt.set()
        if thread:
            thread.join()

    def _serve(self) -> None:
        embedded = False
        while True:
            with self._changed:
                if embedded:
                    self._changed.wait_for(self._is_wanted, QUIET_SECONDS)
                with_llm = embedded and self._requested == self._begun
                self._begun, self._interrupt = self._requested, threading.Event()
            done = self._abandoned or self._attempt(self._work, with_llm)
            with self._changed:
                self._served, embedded = max(self._served, self._begun), done or with_llm
                self._changed.notify_all()
                if done and with_llm and self._requested == self._begun:
                    self._thread = None
                    return

    def _is_wanted(self) -> bool:
        return self._closing or self._requested != self._begun

    def _attempt(self, work: Work, with_llm: bool) -> bool:
        try:
            return work(with_llm, self._interrupt)
        except Exception as error:  # Nobody is there to catch it.
            if not self._abandoned:
                _LOG.warning("the next write finishes what was remembered: %s", error)
            return True


_every: WeakSet[Background] = WeakSet()


@atexit.register
def _stop_all() -> None:
    """A thread that is inside a model when the interpreter ends would crash the process."""
    for background in list(_every):
        background.close(finish=False)
