"""PDFium runs in a process of its own, since nothing else can stop it once it unpacks a page.

The process is started at the first PDF, serves one file at a time, and ends when its input does.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any, cast

from sennit.core.errors import UnreadableError
from sennit.core.types.sources import BlockKind

MAX_MEGABYTES = 500
"""Besides copies of the file itself."""
MAX_PAGE_SECONDS = 10.0
"""Of processor time, so that a busy machine refuses no more than an idle one."""
OUT_OF_MEMORY, OUT_OF_TIME = 71, 72


@dataclass(frozen=True, slots=True)
class Job:
    data: bytes
    scans: bool
    megabytes: int
    seconds: float


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    kind: BlockKind = "paragraph"
    level: int | None = None


@dataclass(frozen=True, slots=True)
class Page:
    passages: list[Passage]
    scan: Any = None
    """A Pillow image of a page that has no text, if scans were asked for."""


_lock = threading.Lock()
_workers: dict[int, subprocess.Popen[bytes]] = {}
"""By the id of the process that started it, which a fork does not share."""


def read_pages(data: bytes, *, scans: bool) -> Generator[Page, None, None]:
    with _lock:
        worker, count = _worker(), 0
        requests, replies = cast("IO[bytes]", worker.stdin), cast("IO[bytes]", worker.stdout)
        try:
            pickle.dump(Job(data, scans, MAX_MEGABYTES, MAX_PAGE_SECONDS), requests)
            requests.flush()
            while isinstance(reply := pickle.load(replies), Page):
                count += 1
                yield reply
        except (EOFError, OSError, pickle.UnpicklingError):
            raise UnreadableError(_reason(worker.wait(), count + 1)) from None
        except BaseException:
            _stop()
            raise
    if reply:
        raise UnreadableError(reply)


def _reason(status: int, page: int) -> str:
    cure = "save a copy without that page"
    if status == OUT_OF_MEMORY:
        return f"too large: page {page} takes over {MAX_MEGABYTES} MB to unpack; {cure}"
    if status == OUT_OF_TIME:
        return f"too complex: reading ran out of time at page {page}; {cure}"
    return f"the PDF reader stopped at page {page}, with status {status}; save a new copy"


def _worker() -> subprocess.Popen[bytes]:
    worker = _workers.get(os.getpid())
    if worker is None or worker.poll() is not None:
        _stop()
        worker = _workers[os.getpid()] = subprocess.Popen(
            [sys.executable, "-P", "-m", "sennit.readers.pdf.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            # Ctrl-C is for the caller to answer, and must not look like a damaged file.
            start_new_session=True,
        )
    return worker


@atexit.register
def _stop() -> None:
    if worker := _workers.pop(os.getpid(), None):
        with suppress(OSError), worker:
            worker.kill()
