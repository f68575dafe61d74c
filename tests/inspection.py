"""Looking at a home from outside, and running work on it in other processes."""

import multiprocessing
import re
import sqlite3
import zlib
from contextlib import closing, contextmanager, suppress
from functools import cache

import lancedb

from tests.waiting import PATIENCE_SECONDS


@cache
def processes():
    """Children are forked from a parent that has only imported Sennit, which saves seconds each."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.preloaded"])
    return context


def sources(result):
    return [hit.source for hit in result.hits]


def found(memory, query, **options):
    return sources(memory.search(query, profile="fast", **options))


def sql(file, statement, *values):
    with closing(sqlite3.connect(file)) as db, db:
        return db.execute(statement, values).fetchall()


def rows(home):
    """Every row of every store as text, by table. FTS5's own tables hold bytes, not rows."""
    tables = {}
    for file in (home / "ledger.db", home / "graph" / "graph.db"):
        for (name,) in sql(file, "SELECT name FROM sqlite_master WHERE type = 'table'"):
            if "_text" not in name and name not in {"counters", "sqlite_sequence"}:
                tables[name] = [repr(_unpacked(row)) for row in sql(file, f"SELECT * FROM {name}")]
    for path in (home / "documents").glob("*.lance"):
        table = lancedb.connect(path.parent).open_table(path.stem)
        tables[path.stem] = list(map(repr, table.to_arrow().to_pylist()))
    return tables


def _unpacked(row):
    packed = [isinstance(value, bytes) and value.startswith(b"x\x9c") for value in row]
    return [_inflated(value, 0) if it else value for value, it in zip(row, packed, strict=True)]


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def written_in(folder):
    """Each file's bytes, followed by all that can be unpacked from them."""
    return {
        path: data + b"".join(_inflated(data, at.start()) for at in re.finditer(b"x\x9c", data))
        for path, data in files_of(folder).items()
    }


def _inflated(data, start):
    """As far as it goes: a long value continues on another page."""
    stream, found = zlib.decompressobj(), b""
    with suppress(zlib.error):
        while not stream.eof and start < len(data):
            found += stream.decompress(data[start : (start := start + 32)])
    return found


def _report(pipe, work, arguments):
    try:
        pipe.send(work(*arguments))
    except Exception as error:
        pipe.send(error)


class Child:
    def __init__(self, work, *arguments):
        self._pipe, theirs = processes().Pipe(duplex=False)
        self.process = processes().Process(
            target=_report, args=(theirs, work, arguments), daemon=True
        )
        self.process.start()
        theirs.close()

    @property
    def done(self):
        return self._pipe.poll()

    def result(self):
        """What the work returned, or raised."""
        with self._pipe:
            assert self._pipe.poll(PATIENCE_SECONDS)
            outcome = self._pipe.recv()
        self.process.join()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome


@contextmanager
def child(work, *arguments):
    started = Child(work, *arguments)
    try:
        yield started
    finally:
        started.process.kill()
        started.process.join()
