"""A file's bytes, and the fingerprint that tells whether to read them again."""

import errno
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from sennit.core.config.settings import Settings
from sennit.core.ids import digest, digest_bytes
from sennit.indexing.files import recordings
from sennit.readers.formats import REVISION, may_hold_records
from sennit.readers.shared.links import IMAGES
from sennit.readers.shared.names import split_name
from sennit.stores.ledger.files import File

LOG_SUFFIX = "-wal"


def contents(path: Path) -> bytes:
    """A SQLite database that is in use has its latest writes in a log beside it."""
    if not path.with_name(path.name + LOG_SUFFIX).exists():
        return path.read_bytes()
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
            return db.serialize()
    except sqlite3.Error as error:
        raise OSError(errno.EIO, str(error)) from error


def shares_ids(file: File) -> bool:
    return file.named and may_hold_records(file.id)


def fingerprint(data: bytes, path: Path, settings: Settings) -> str:
    """The content, as tools can keep a file's size and time; then all else that reading uses."""
    embedded = settings.picture_embedder if split_name(path.name)[1] in IMAGES else None
    return f"{digest_bytes(data)}:{digest(path, *_reading(settings), embedded, size=4)}"


def conditions(settings: Settings) -> tuple[object, ...]:
    """All of the settings, and of this program, that any file's fingerprint depends on."""
    return *_reading(settings), settings.picture_embedder, *recordings.conditions(settings)


def _reading(settings: Settings) -> tuple[object, ...]:
    return REVISION, settings.ocr, settings.max_file_bytes, settings.chunking.max_chars


def counted(file: File, sources: int) -> File:
    """Another file or `add` can take a record over, and its first file must then be read again."""
    return replace(file, hash=f"{file.hash}:{sources}") if shares_ids(file) and file.hash else file
