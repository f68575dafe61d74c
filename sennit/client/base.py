"""What every part of the client stands on: the open home, and the way to write to it.

Writing is imported when it is needed: LangGraph takes longer to load than a listing takes in all.
"""

import asyncio
import functools
import os
import threading
from collections.abc import Callable, Coroutine, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec, Self, TypeVar

from sennit.core.config.options import check_group
from sennit.core.config.settings import Settings
from sennit.core.errors import InputError, SennitError
from sennit.core.types.reports import IndexReport, Progress
from sennit.home import Home, open_home

if TYPE_CHECKING:
    from sennit.indexing.run import Depth, Run
    from sennit.nodes.retrieve.own_retrievers import Retriever

P = ParamSpec("P")
T = TypeVar("T")

_cancelled: ContextVar[threading.Event | None] = ContextVar("cancelled", default=None)


def threaded(method: Callable[P, T]) -> Callable[P, Coroutine[Any, Any, T]]:
    """The async twin of a blocking method. Cancelling it ends a write after its current batch."""

    @functools.wraps(method)
    async def twin(*args: P.args, **kwargs: P.kwargs) -> T:
        cancelled = threading.Event()
        token = _cancelled.set(cancelled)
        try:
            return await asyncio.to_thread(method, *args, **kwargs)
        finally:
            cancelled.set()
            _cancelled.reset(token)

    twin.__name__ = f"a{method.__name__.rstrip('_')}"
    return twin


class Base:
    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        *,
        retrievers: "Mapping[str, Retriever] | None" = None,
        **settings: Any,
    ) -> None:
        self._opened: Home | None = open_home(home, settings)
        self._retrievers = dict(retrievers or {})
        if self._opened.is_behind():
            from sennit.graph.writing import resume

            resume(self._opened)

    @property
    def home(self) -> Path:
        return self._home.path

    @property
    def settings(self) -> Settings:
        return self._home.settings

    def close(self) -> None:
        home, self._opened = self._opened, None
        if home:
            home.release()

    aclose = threaded(close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    @property
    def _home(self) -> Home:
        if self._opened is None:
            raise SennitError("this Sennit is closed: open another")
        return self._opened

    def _groups(self, group: str | Sequence[str] | None) -> tuple[str, ...]:
        if group is None:
            return self.settings.group
        return tuple(map(check_group, [group] if isinstance(group, str) else group))

    def _group(self, group: str | None) -> str:
        """A write goes to one group: the given one, or the first in the settings."""
        if group is not None and not isinstance(group, str):
            raise InputError("a write goes to one group: give its name as a string")
        return self._groups(group)[0]

    def _untraced(self) -> Any:
        from sennit.graph.writing import untraced

        return untraced(self._home)

    @contextmanager
    def _writer(self, progress: Progress | None = None) -> Iterator["Run"]:
        from sennit.graph.writing import writer

        with writer(self._home, progress, _cancelled.get()) as run:
            yield run

    def _write(
        self,
        read: Callable[["Run"], None],
        depth: "Depth" = "full",
        progress: Progress | None = None,
    ) -> IndexReport:
        from sennit.graph.writing import index

        with self._writer(progress) as run:
            index(run, read, depth)
        return run.report
