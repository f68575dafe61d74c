"""Dating a file by its last commit, since a checkout gives every file the same time."""

import hashlib
import os
import shutil
import subprocess
from collections.abc import Generator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

MAX_COMMITS = 20_000
"""A file that none of these touched is dated by the oldest of them."""
_READ_BYTES = 1 << 16
# Only stored objects are read: no filter, hook or signature checker runs, and nothing is fetched.
_GIT = ("-c", "protocol.allow=never", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false")
_LOG = ("log", "-z", "--format=/%ct", "--name-only", "--no-renames", "--root", f"-{MAX_COMMITS}")


class CommitDates:
    """Reads each repository's history once, and only as far back as it is asked."""

    def __init__(self) -> None:
        self._histories: dict[Path, _History] = {}
        self._tops: dict[Path, Path | None] = {}

    def of(self, path: Path, data: bytes) -> datetime | None:
        """None outside a repository, and for content that is not committed."""
        if (top := self._top(path.parent)) is None:
            return None
        if top not in self._histories:
            self._histories[top] = _History(top)
        return self._histories[top].date(os.fsencode(path.relative_to(top).as_posix()), data)

    def close(self) -> None:
        for history in self._histories.values():
            history.log.close()

    def _top(self, folder: Path) -> Path | None:
        if folder not in self._tops:
            above = None if folder.parent == folder else folder.parent
            is_top = os.path.lexists(folder / ".git")
            self._tops[folder] = folder if is_top else above and self._top(above)
        return self._tops[folder]


class _History:
    def __init__(self, top: Path) -> None:
        entries = (entry.partition(b"\t") for entry in _git(top, "ls-tree", "-rz", "HEAD"))
        self._blobs = {name: about.rpartition(b" ")[2].decode() for about, _, name in entries}
        self.log = _git(top, *_LOG)
        self._times: dict[bytes, int] = {}
        self._reached = 0

    def date(self, name: bytes, data: bytes) -> datetime | None:
        blob = self._blobs.get(name)
        # Git may have changed the line endings on the way out.
        if not blob or not (_is_blob(data, blob) or _is_blob(data.replace(b"\r\n", b"\n"), blob)):
            return None
        while name not in self._times and (field := next(self.log, None)) is not None:
            if field.startswith(b"/"):  # No path does.
                self._reached = int(field[1:] or 0)
            else:
                self._times.setdefault(field.removeprefix(b"\n"), self._reached)
        seconds = self._times.get(name, self._reached)
        is_sound = 0 < seconds <= datetime.now(UTC).timestamp()
        return datetime.fromtimestamp(seconds, UTC) if is_sound else None


def _is_blob(data: bytes, blob: str) -> bool:
    method = "sha1" if len(blob) == 40 else "sha256"
    stored = b"blob %d\0%b" % (len(data), data)
    return hashlib.new(method, stored, usedforsecurity=False).hexdigest() == blob


def _git(top: Path, *words: str) -> Generator[bytes, None, None]:
    """The fields of its output. Without Git, or without a commit, there are none."""
    if not (git := shutil.which("git")):
        return
    with (
        suppress(OSError),
        subprocess.Popen(
            [git, "-C", str(top), *_GIT, *words],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as process,
    ):
        rest = b""
        try:
            while process.stdout and (read := os.read(process.stdout.fileno(), _READ_BYTES)):
                *fields, rest = (rest + read).split(b"\0")
                yield from fields
        finally:
            process.kill()
