"""What the ledger and the graph both need from SQLite."""

import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import lru_cache
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from sennit.core.errors import StoreError

BUSY_SECONDS = 120
PACKED_FROM = 600
"""Shorter text gains too little by compression."""
_POLL_SECONDS = 0.005


class UnpackingError(sqlite3.DatabaseError):
    pass


def packed(text: str) -> str | bytes:
    """PostgreSQL compresses long values by itself, and SQLite does not."""
    return text if len(text) < PACKED_FROM else zlib.compress(text.encode())


def unpacked(value: str | bytes) -> str:
    """Also a function in SQL."""
    if isinstance(value, str):
        return value
    try:
        return zlib.decompress(value).decode()
    except zlib.error:
        raise UnpackingError("a compressed value is damaged") from None


def is_read_only(path: Path) -> bool:
    return path.exists() and not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK))


def connect(path: Path) -> sqlite3.Connection:
    """In autocommit mode, and usable from any one thread at a time."""
    name = path.absolute().as_uri()
    if is_read_only(path):
        # Reading needs the log's files, which cannot be made here. With no log, none is needed.
        name += "?mode=ro" if Path(f"{path}-wal").exists() else "?immutable=1"
    connection = sqlite3.connect(
        name, BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )
    connection.create_function("unpacked", 1, unpacked, deterministic=True)
    return connection


def use_wal(connection: Any) -> None:
    """Let readers work during a write. The switch ignores the busy timeout, so wait here."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL").fetchall()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
        else:
            return


def copy(path: Path, target: Path) -> None:
    """One moment of the database, with what its log holds."""
    with closing(connect(path)) as db, closing(connect(target)) as new:
        db.backup(new)
        use_wal(new)


def verify(path: Path) -> None:
    """Read every page and index, and raise the first fault."""
    with closing(connect(path)) as db:
        (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(" ".join(verdict.split()))


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Before 3.51.3, SQLite can lose a commit that lands while another connection checkpoints.
    Its own write lock is freed before the checkpoint that follows a commit; this one is not.

    The graph needs none, as only the holder of the writers' lock writes to it.
    """
    lock = _commit_lock(path)
    try:
        lock.acquire(BUSY_SECONDS, poll_interval=_POLL_SECONDS)
    except Timeout:
        raise sqlite3.OperationalError("database is locked") from None
    except OSError as error:
        raise sqlite3.OperationalError(str(error)) from error
    try:
        yield
    finally:
        lock.release()


@lru_cache(maxsize=16)
def _commit_lock(path: Path) -> FileLock:
    """Each thread holds it on its own."""
    return FileLock(path.with_name("commit.lock"))


def scrub(path: Path, turn: Callable[[], AbstractContextManager[None]] = nullcontext) -> None:
    """Rewrite the database, so that deleted rows leave it, its full-text indexes and its log.

    `secure_delete` is not enough: when rows move between pages, copies stay in the unused space.
    """
    with closing(connect(path)) as db:
        with turn():
            searched = "SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL TABLE%fts5%'"
            for (table,) in db.execute(searched).fetchall():
                db.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
            db.execute("VACUUM")
        # In short tries, since the reader that it waits for may itself be waiting to write.
        db.execute("PRAGMA busy_timeout = 250")
        deadline = time.monotonic() + BUSY_SECONDS
        while time.monotonic() < deadline:
            with turn():
                if not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    return
            time.sleep(10 * _POLL_SECONDS)
    raise StoreError(f"a reader still holds the log of {path}, so it cannot be erased yet")
