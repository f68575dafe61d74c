"""The process that reads PDF files, and ends itself when a page takes too much memory or time."""

import os
import pickle
import sys
import threading
import time
from collections.abc import Iterator

import psutil

from sennit.core.errors import UnreadableError
from sennit.readers.pdf.pages import pages
from sennit.readers.pdf.process import OUT_OF_MEMORY, OUT_OF_TIME, Job, Page

_POLL_SECONDS = 0.02
_COPIES_OF_FILE = 3
_REFILL = 0.2
"""The share of its allowance of time that a page hands on, so that many slow pages run out too."""


class _Watch(threading.Thread):
    """Calls into PDFium release the interpreter. Only Linux enforces a limit set by `setrlimit`."""

    def __init__(self, job: Job) -> None:
        super().__init__(daemon=True)
        self.done = threading.Event()
        self._seconds = job.seconds
        self._bytes = job.megabytes * 1_000_000 + _COPIES_OF_FILE * len(job.data)
        self._deadline = time.process_time() + job.seconds

    def next_page(self) -> None:
        fresh = time.process_time() + self._seconds
        self._deadline = min(fresh, self._deadline + _REFILL * self._seconds)

    def run(self) -> None:
        process = psutil.Process()
        while not self.done.wait(_POLL_SECONDS):
            if process.memory_info().rss > self._bytes:
                os._exit(OUT_OF_MEMORY)
            if time.process_time() > self._deadline:
                os._exit(OUT_OF_TIME)


def _replies(job: Job) -> Iterator[Page | str]:
    """The pages, and then why the file cannot be read, which is empty if it can."""
    watch = _Watch(job)
    watch.start()
    try:
        for page in pages(job.data, scans=job.scans):
            yield page
            watch.next_page()
        reason = ""
    except UnreadableError as error:
        reason = str(error)
    except Exception as error:  # On damaged files, parsers raise errors of every type.
        reason = f"damaged, or not a PDF ({type(error).__name__})"
    watch.done.set()
    yield reason


def _serve() -> None:
    # Whatever a library prints must not get among the replies.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        for reply in _replies(pickle.load(sys.stdin.buffer)):
            pickle.dump(reply, replies)
            replies.flush()


if __name__ == "__main__":
    _serve()
