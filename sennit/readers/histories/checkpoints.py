"""The file of LangGraph's `SqliteSaver`."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any

import ormsgpack

from sennit.core.errors import InputError, UnreadableError
from sennit.readers.histories.threads import MESSAGES, Checkpoint, thread_turns
from sennit.readers.histories.turns import Record

SQLITE_HEADER = b"SQLite format 3\0"
_JOURNAL_MODE = slice(18, 20)
_DELTA_SNAPSHOT = 7
"""The extension type that wraps a plain value. The others are a module, a name, and arguments."""
_ROOT_GRAPH = "thread_id = ? AND checkpoint_ns = ''"


def records(data: bytes) -> Iterator[Record]:
    image = bytearray(data)
    image[_JOURNAL_MODE] = b"\1\1"  # A database in memory cannot have a write-ahead log.
    with closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(image)
        tables = {row[0] for row in db.execute("SELECT name FROM sqlite_master WHERE type='table'")}
        if not {"checkpoints", "writes"} <= tables:
            raise UnreadableError("a database, but not that of a LangGraph checkpointer")
        for (thread,) in db.execute("SELECT DISTINCT thread_id FROM checkpoints").fetchall():
            query = (
                f"SELECT checkpoint_id, parent_checkpoint_id FROM checkpoints WHERE {_ROOT_GRAPH}"
            )
            if parents := dict(db.execute(query, [thread])):
                yield from thread_turns(thread, parents, partial(_load, db, thread))


def _load(db: sqlite3.Connection, thread: str, name: str) -> Checkpoint:
    this = f"{_ROOT_GRAPH} AND checkpoint_id = ?"
    parent, kind, blob, metadata = db.execute(
        f"SELECT parent_checkpoint_id, type, checkpoint, metadata FROM checkpoints WHERE {this}",
        [thread, name],
    ).fetchone()
    writes = db.execute(
        f"SELECT type, value FROM writes WHERE {this} AND channel = ? ORDER BY rowid",
        [thread, name, MESSAGES],
    )
    saved = _decoded(kind, blob)
    return Checkpoint(
        name,
        parent,
        saved["ts"],
        saved["channel_values"],
        json.loads(metadata or "{}"),
        [_decoded(*write) for write in writes],
    )


def _decoded(kind: str, blob: bytes) -> Any:
    """As plain data. LangGraph's own reader would import and call what the file names."""
    if kind not in {"msgpack", "json", "null"}:
        raise InputError(
            "its checkpoints are encrypted or pickled: open the checkpointer yourself, "
            "and add sennit.langchain.thread_records(checkpointer)"
        )
    return None if kind == "null" else json.loads(blob) if kind == "json" else _unpacked(blob)


def _unpacked(blob: bytes) -> Any:
    return ormsgpack.unpackb(blob, ext_hook=_arguments, option=ormsgpack.OPT_NON_STR_KEYS)


def _arguments(code: int, blob: bytes) -> Any:
    inner = _unpacked(blob)
    return inner if code == _DELTA_SNAPSHOT or len(inner) < 3 else inner[2]
