"""Noticing which files and folders have changed."""

import os
import time
from collections.abc import Generator, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from sennit.core.errors import InputError
from sennit.indexing.files.recordings import SUBTITLE_SUFFIXES
from sennit.indexing.files.walk import RULE_FILES

TICK_SECONDS = 0.1
QUIET_MILLISECONDS = 50
"""An editor's save is several events; they are taken together once none has come for so long."""
GATHER_MILLISECONDS = 1000
POLL_MILLISECONDS = 2000
MAX_PLACES = 100
"""Beyond this, looking at the changes' folders is quicker than finding each change."""


def changes(paths: Sequence[Path], home: Path) -> Generator[set[Path], None, None]:
    """At each tick, the places to look at again, if any. The first tick names all of `paths`, and
    comes once the system is reporting changes, so that none is missed."""
    # Imported here: it brings anyio and multiprocessing, which only a watch needs.
    from watchfiles._rust_notify import WatchfilesRustInternalError

    polling = None
    while True:
        try:
            yield from _until_replaced(paths, home, polling)
        except UnicodeEncodeError:
            raise InputError(
                "a folder whose path is not UTF-8 cannot be watched: rename it"
            ) from None
        except (OSError, WatchfilesRustInternalError) as error:
            # A folder that just left, or a name that it cannot decode, only needs a fresh start.
            if not isinstance(error, FileNotFoundError) and "decode" not in str(error):
                polling = True
            time.sleep(TICK_SECONDS)
            yield set(paths)


def _until_replaced(
    paths: Sequence[Path], home: Path, polling: bool | None
) -> Generator[set[Path], None, None]:
    """A watch is tied to a folder, not to its name: it ends when another folder, or none, is there.

    Single files are polled, since a save by rename replaces the file that a watch would be tied to.
    """
    marks = {path: _mark(path) for path in paths}
    folders = [path for path in paths if path.is_dir()]
    first = set(paths)
    for events in _events(folders, polling):
        now = {path: _mark(path) for path in paths}
        replaced = {path for path in paths if now[path] != marks[path]}
        if any(path in folders or path.is_dir() for path in replaced):
            return
        if any(deleted and path in folders for deleted, path in events):
            return
        noticed = (
            _place(path, folders) for _, path in events if not _is_noise(path, folders, home)
        )
        yield first | replaced | _few(set(noticed), folders)
        first, marks = set(), now


def _events(
    folders: Sequence[Path], polling: bool | None
) -> Generator[list[tuple[bool, Path]], None, None]:
    import watchfiles

    while not folders:
        time.sleep(TICK_SECONDS)
        yield []
    for batch in watchfiles.watch(
        *folders,
        watch_filter=None,
        debounce=GATHER_MILLISECONDS,
        step=QUIET_MILLISECONDS,
        rust_timeout=int(TICK_SECONDS * 1000),
        yield_on_timeout=True,
        force_polling=polling,
        poll_delay_ms=POLL_MILLISECONDS,
        ignore_permission_denied=True,
    ):
        yield [(change == watchfiles.Change.deleted, Path(path)) for change, path in batch]


def _mark(path: Path) -> tuple[int, ...] | None:
    """No tool can set a file's change time back."""
    with suppress(OSError):
        stat: os.stat_result = path.stat()
        edits = () if path.is_dir() else (stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
        return (stat.st_dev, stat.st_ino, *edits)
    return None


def _is_noise(path: Path, folders: Iterable[Path], home: Path) -> bool:
    inner = [path.relative_to(folder) for folder in folders if path.is_relative_to(folder)]
    in_home = path.is_relative_to(home) and not any(f.is_relative_to(home) for f in folders)
    return in_home or all(".git" in relative.parts for relative in inner)


def _place(path: Path, folders: Sequence[Path]) -> Path:
    """A change to a folder's rules can bring in, or take out, anything below it."""
    for rules in RULE_FILES:
        if path.as_posix().endswith(f"/{rules}") and path not in folders:
            return path.parents[rules.count("/")]
    # Subtitles decide whether the recording beside them is transcribed.
    return path.parent if path.suffix.lower() in SUBTITLE_SUFFIXES and path not in folders else path


def _few(places: set[Path], folders: Sequence[Path]) -> set[Path]:
    while True:
        places = {place for place in places if places.isdisjoint(place.parents)}
        inner = {place for place in places if not set(folders).isdisjoint(place.parents)}
        if len(inner) <= MAX_PLACES:
            return places
        places = (places - inner) | {place.parent for place in inner}
