"""The one bridge from blocking code to async code. It also works inside a running event loop."""

import asyncio
import os
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from contextvars import Context
from typing import Any, TypeVar

T = TypeVar("T")

_loops: dict[int, asyncio.AbstractEventLoop] = {}
"""By process id, because a forked child does not inherit the loop's thread."""
_starting = threading.Lock()


def run_sync(work: Coroutine[Any, Any, T]) -> T:
    future = asyncio.run_coroutine_threadsafe(work, _loop())
    try:
        return future.result()
    finally:
        future.cancel()


def later(seconds: float, call: Callable[[], object]) -> None:
    """On some thread. It is not made if the process ends first."""
    loop = _loop()

    def start() -> None:
        with suppress(RuntimeError):
            loop.run_in_executor(None, call)

    loop.call_soon_threadsafe(loop.call_later, seconds, start, context=Context())


def _loop() -> asyncio.AbstractEventLoop:
    with _starting:
        if (loop := _loops.get(os.getpid())) is None:
            loop = _loops[os.getpid()] = asyncio.new_event_loop()
            threading.Thread(target=loop.run_forever, name="sennit", daemon=True).start()
        return loop
