"""The home behind the tools: opened in the background, and kept in line with its folders."""

import asyncio
import logging
import tempfile
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING

from sennit.core.errors import SennitError
from sennit.core.steps import BEFORE_KEYWORDS

if TYPE_CHECKING:
    from sennit.client import Sennit

KEYWORD_WAIT_SECONDS = 20
"""A search this early waits for the text. Clients commonly give up after a minute."""
_log = logging.getLogger(__name__)


def project_around(folder: Path) -> Path | None:
    """The repository that holds the folder, else the folder. Clients that have no project start
    their servers in the user's home folder or the like, which nobody wants indexed."""
    wide = (Path.home().resolve(), Path(tempfile.gettempdir()).resolve())
    narrow = [up for up in (folder, *folder.parents) if not any(w.is_relative_to(up) for w in wide)]
    narrow = [up for up in narrow if up != up.parent]
    return next((up for up in narrow if (up / ".git").exists()), next(iter(narrow), None))


class Workspace:
    def __init__(self, open_home: Callable[[], "Sennit"], paths: Sequence[Path]) -> None:
        self.paths = paths
        self._open_home = open_home
        self._memory: Future[Sennit] = Future()
        self._has_keywords = threading.Event()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="sennit-mcp", daemon=True)
        self._step: tuple[str, int, int] | None = None
        self._warnings: list[str] = []

    def start(self) -> None:
        if self._thread.ident is None:
            # Running, so that a caller who gives up does not cancel it for the others.
            self._memory.set_running_or_notify_cancel()
            self._thread.start()

    def stop(self, timeout: float | None = None) -> bool:
        """Whether the background work ended in time. If not, the next start resumes it."""
        self._stop.set()
        if self._thread.is_alive():
            self._thread.join(timeout)
        return not self._thread.is_alive()

    async def memory(self) -> "Sennit":
        return await asyncio.wrap_future(self._memory)

    async def searchable(self) -> "Sennit":
        memory = await self.memory()
        if not self._has_keywords.is_set():
            await asyncio.to_thread(self._has_keywords.wait, KEYWORD_WAIT_SECONDS)
        return memory

    def notes(self) -> list[str]:
        """What an agent should know of the index before it trusts a result."""
        step, done, total = self._step or ("", 0, 0)
        where = f" ({step.lower()} {done:,}/{total:,})" if step else ""
        if not self._has_keywords.is_set() or step in BEFORE_KEYWORDS:
            return [f"still indexing{where}: some files are missing, so ask again shortly"]
        if self._step:
            return [f"still indexing{where}: keywords find all the text, and ranking will improve"]
        return self._warnings

    def _run(self) -> None:
        try:
            memory = self._open_home()
        except Exception as error:
            _log.error("%s", error)
            self._memory.set_exception(error)
            return
        with memory:
            self._memory.set_result(memory)
            try:
                if self.paths:
                    self._follow(memory)
            except Exception as error:
                _log.error(
                    "indexing stopped: %s", error, exc_info=not isinstance(error, SennitError)
                )
                self._warnings = [f"indexing stopped, so results may be out of date: {error}"]
            self._step = None
            self._has_keywords.set()
            self._stop.wait()

    def _follow(self, memory: "Sennit") -> None:
        def progress(step: str, done: int, total: int) -> None:
            self._step = (step, done, total)
            if step not in BEFORE_KEYWORDS:
                self._has_keywords.set()

        for report in memory.watch(*self.paths, stop=self._stop, progress=progress):
            self._step, self._warnings = None, [f"indexing: {w}" for w in report.warnings]
            self._has_keywords.set()
            for warning in report.warnings:
                _log.warning("%s", warning)
