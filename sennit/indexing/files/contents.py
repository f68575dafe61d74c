"""A file's bytes."""

import errno
import sqlite3
from contextlib import closing
from pathlib import Path


def contents(path: Path) -> bytes:
    """A SQLite database that is in use has its latest writes in a log beside it."""
    if not path.with_name(f"{path.name}-wal").exists():
        return path.read_bytes()
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
            return db.serialize()
    except sqlite3.Error as error:
        raise OSError(errno.EIO, str(error)) from error
