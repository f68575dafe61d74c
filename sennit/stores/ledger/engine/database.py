"""Connections and transactions, on SQLite or PostgreSQL."""

import copy
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import (
    Connection,
    Engine,
    NullPool,
    QueuePool,
    bindparam,
    create_engine,
    make_url,
    select,
)
from sqlalchemy import update as update_rows
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from sennit.core.errors import InputError, StoreError
from sennit.stores import sqlite
from sennit.stores.failures import explain
from sennit.stores.ledger import queue
from sennit.stores.ledger.engine.locks import SCHEMA_KEY, AdvisoryLatch, FileLatch, in_turn
from sennit.stores.ledger.engine.migrations import (
    check_format,
    current_format,
    migrate,
    stored_format,
)
from sennit.stores.ledger.schema import counters, metadata

LEDGER_FILE = "ledger.db"
_SLICE_SECONDS = 0.25
_POSTGRES_TIMEOUTS = {
    "connect_timeout": 5,
    # A server that vanishes without closing its connections is noticed within half a minute.
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
}
_COUNTERS = select(counters)
_ADVANCE = (
    update_rows(counters)
    .where(counters.c.name == bindparam("counter"))
    .values(value=counters.c.value + 1)
)


class Ledger:
    def __init__(self, home: Path, url: str | None = None, *, create: bool = True) -> None:
        self._file = None if url else home / LEDGER_FILE
        self._engine = _postgres(url) if url else _sqlite(home / LEDGER_FILE)
        self._name = f"the ledger at {self._file or self._engine.url.set(query={})}"
        self._turn = threading.Lock()
        self._epoch: int | None = None
        self._temporary: TemporaryDirectory[str] | None = None
        self._sealed = self._upgrade_due = False
        try:
            self._open(create=create)
        except BaseException:
            self.close()
            raise

    @property
    def is_file(self) -> bool:
        return self._file is not None

    @property
    def read_only(self) -> bool:
        return self._sealed or (self._file is not None and sqlite.is_read_only(self._file))

    @property
    def stand_in(self) -> Path | None:
        """A read-only home of an older format is read through an upgraded copy, in this folder."""
        return Path(self._temporary.name) if self._temporary else None

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self.explained(), self._engine.connect() as db:
            yield db

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Reads that all see one moment, whatever is written meanwhile."""
        with self.read() as db:
            if self._file:
                db.exec_driver_sql("BEGIN")
            else:
                db.execution_options(isolation_level="REPEATABLE READ")
            yield db

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[Connection]:
        """One transaction. It raises the revision, which tells every process's caches.

        What is not `durable` outlasts a crash, but perhaps not a power cut. That is enough for the
        work of a queue, which is then done again.
        """
        with self.transaction(durable=durable) as db:
            advance(db, "revision")
            if self._epoch is not None and read_counters(db)["writer"] != self._epoch:
                raise StoreError(
                    f"{self._name} dropped this writer's lock, and another took it: retry"
                )
            yield db

    @contextmanager
    def transaction(self, *, durable: bool = True) -> Iterator[Connection]:
        """For a write that changes no search's result, and so leaves the caches alone."""
        self._check_unsealed()
        with self.read() as db, self._sole_writer(), db.begin():
            if self._file:
                driver: Any = db.connection.driver_connection
                driver.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                driver.execute("BEGIN IMMEDIATE")
            yield db

    def counters(self) -> dict[str, int]:
        with self.read() as db:
            return read_counters(db)

    @contextmanager
    def writer_lock(self, waiting: Callable[[], None] = lambda: None) -> Iterator["Ledger"]:
        """Writers queue here, and write through the ledger that it gives them.

        `waiting` is called often until the turn comes, and may raise to give up.
        """
        with ExitStack() as held:
            # Threads queue first among themselves, so that they do not each hold a connection.
            while not self._turn.acquire(timeout=_SLICE_SECONDS):
                waiting()
            held.callback(self._turn.release)
            with self.explained(OSError):
                if self._file:
                    gate, lock = (self._file.with_name(n) for n in ("queue.lock", "writer.lock"))
                    held.enter_context(in_turn(FileLatch(gate), FileLatch(lock), waiting))
                else:
                    db = held.enter_context(self._engine.connect())
                    db.execution_options(isolation_level="AUTOCOMMIT")
                    first, second = (AdvisoryLatch(db, SCHEMA_KEY + n) for n in (1, 2))
                    held.enter_context(in_turn(first, second, waiting))
            yield self._for_writer() if self._file else self._fenced()

    def verify(self) -> None:
        if self._file:
            with self.explained():
                sqlite.verify(self._file)

    def scrub(self) -> None:
        """Rewrite the database, so that deleted rows leave its files."""
        with self.read() as db:
            if self._file:
                sqlite.scrub(self._file, self._sole_writer)
                return
            db.execution_options(isolation_level="AUTOCOMMIT")
            quote = db.dialect.identifier_preparer.quote
            db.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {', '.join(map(quote, metadata.tables))}")

    def close(self) -> None:
        self._engine.dispose()
        if self._temporary:
            self._temporary.cleanup()

    def _open(self, *, create: bool) -> None:
        with self.read() as db:
            found = stored_format(db)
            if found is None and not create:
                raise StoreError(
                    f"{self._name} is missing or empty, though the home has other stores: restore "
                    "it from a backup, or move the home aside and start anew or import an export"
                )
            if self._file and not self.read_only:
                sqlite.use_wal(db.connection.driver_connection)
        if found == current_format():
            return
        if self._file and self.read_only and found is not None:
            self._move_to_copy(self._file)
        with self.transaction() as db:
            if not self._file:
                db.exec_driver_sql(f"SELECT pg_advisory_xact_lock({SCHEMA_KEY})")
            migrate(db)
            if self._temporary:
                self._sealed, self._upgrade_due = True, queue.requested(db, queue.UPGRADE)

    def _move_to_copy(self, original: Path) -> None:
        with self.explained(OSError):
            self._temporary = TemporaryDirectory(prefix="sennit-", ignore_cleanup_errors=True)
            self._file = Path(self._temporary.name, LEDGER_FILE)
            sqlite.copy(original, self._file)
        self._engine = _sqlite(self._file)

    def _for_writer(self) -> "Ledger":
        """A stand-in has one writer: the upgrade, which runs as the home opens. Whether or not that
        succeeds, a later write would be lost with the copy."""
        if not self._upgrade_due:
            self._check_unsealed()
            return self
        self._upgrade_due = False
        unsealed = copy.copy(self)
        unsealed._sealed = False
        return unsealed

    def _check_unsealed(self) -> None:
        if self._sealed:
            cause = PermissionError("attempt to write a read-only home")
            raise StoreError(explain(self._name, cause, derived=False))

    def _sole_writer(self) -> AbstractContextManager[None]:
        return sqlite.sole_writer(self._file) if self._file else nullcontext()

    def _fenced(self) -> "Ledger":
        """PostgreSQL frees a lock whose connection breaks, and its holder is not told. So each
        writer takes a number, and may commit only while no later one has been given out."""
        fenced = copy.copy(self)
        with self.transaction() as db:
            # This waits for the commit that an earlier writer may have under way.
            db.execute(select(counters).where(counters.c.name == "revision").with_for_update())
            advance(db, "writer")
            fenced._epoch = read_counters(db)["writer"]
        return fenced

    @contextmanager
    def explained(self, *also: type[Exception]) -> Iterator[None]:
        others: tuple[type[Exception], ...] = (sqlite3.Error, PoolTimeoutError, *also)
        try:
            yield
        except DBAPIError as error:
            raise StoreError(explain(self._name, error.orig or error, derived=False)) from error
        except others as error:
            raise StoreError(explain(self._name, error, derived=False)) from error
        except UnicodeEncodeError:
            raise InputError("some text is not valid Unicode: remove its lone surrogates") from None


def advance(db: Connection, counter: str) -> None:
    db.execute(_ADVANCE, {"counter": counter})


def read_counters(db: Connection) -> dict[str, int]:
    found = {row[0]: row[1] for row in db.execute(_COUNTERS).all()}
    check_format(found["format"])  # A newer version may have migrated it since it was opened.
    return found


def _sqlite(path: Path) -> Engine:
    def connect() -> sqlite3.Connection:
        connection = sqlite.connect(path)
        connection.execute("PRAGMA cache_size = -8000")
        return connection

    if sqlite.is_read_only(path):
        # A connection that is kept would not notice what the home's owner writes.
        return create_engine("sqlite://", creator=connect, poolclass=NullPool)
    return create_engine(
        "sqlite://", creator=connect, poolclass=QueuePool, pool_size=8, max_overflow=-1
    )


def _postgres(text: str) -> Engine:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in {"postgresql", "postgres"}:
        raise InputError("ledger_url must look like postgresql://user:password@host/database")
    try:
        return create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={k: v for k, v in _POSTGRES_TIMEOUTS.items() if k not in url.query},
            pool_pre_ping=True,
            pool_size=8,
            max_overflow=24,
        )
    except ImportError:
        raise StoreError("PostgreSQL needs an extra: pip install 'sennit[postgres]'") from None
