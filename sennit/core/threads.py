"""Blocking calls that may take long."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from threading import Thread
from typing import TypeVar

T = TypeVar("T")


async def in_own_thread(call: Callable[[], T]) -> T:
    """A few such calls in the event loop's small pool would stall every search, and one that hung
    would keep the process from ending."""
    outcome: Future[T] = Future()

    def run() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(call())
            except BaseException as error:
                # A future refuses to carry a StopIteration, and would never finish.
                stopped = isinstance(error, StopIteration)
                outcome.set_exception(RuntimeError(repr(error)) if stopped else error)

    Thread(target=copy_context().run, args=(run,), daemon=True).start()
    return await asyncio.wrap_future(outcome)
