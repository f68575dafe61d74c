"""The connection to a Neo4j server, and what to say when it fails.

Every label, index and indexed relationship property of ours starts with `Sennit_`, so other data
in the database is never read or deleted. A name in the URL changes that prefix, which gives each
home on one server a graph of its own.
"""

import logging
import threading
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

from neo4j import READ_ACCESS, WRITE_ACCESS, Driver, GraphDatabase, Query, Session
from neo4j.exceptions import (
    ClientError,
    DriverError,
    Neo4jError,
    ServiceUnavailable,
    SessionExpired,
)

from sennit.core.errors import InputError, StoreError
from sennit.core.ids import digest
from sennit.stores.failures import explain

T = TypeVar("T")
Run = Callable[..., list[list[Any]]]
"""Takes Cypher and its parameters, and returns the rows."""

CONNECT_SECONDS = 3
READ_SECONDS = 60
MAX_ATTEMPTS = 4

_PREFIX = "Sennit_"
_SCHEMES = {f"{kind}{tls}" for kind in ("bolt", "neo4j") for tls in ("", "+s", "+ssc")}
_FILLED = "EXISTS { (:Sennit_Graph) }"
# The driver logs each lost connection, which would reach the terminal beside our own warning.
_QUIET = logging.NullHandler()


class Server:
    def __init__(self, url: str, user: str, password: str | None) -> None:
        self._address, self._database, name = _parse(url)
        self._prefix = f"Sennit{digest(name, size=6)}_" if name else _PREFIX
        self._auth = None if password is None else (user, password)
        # In a cluster a follower may lack the last write. Bookmarks cover this process's own, and
        # only the leader is sure to have another process's.
        self._bookmarks = GraphDatabase.bookmark_manager()
        self._reading = WRITE_ACCESS if self._address.startswith("neo4j") else READ_ACCESS
        self._lock = threading.Lock()
        self._driver: Driver | None = None
        self._was_up = False

    def is_filled(self) -> bool:
        return bool(self.run(f"RETURN {_FILLED}")[0][0])

    def read(self, cypher: str, **parameters: Any) -> list[Any]:
        """The values of `cypher`'s one column, `row`. The same round trip makes sure that the
        graph is there, since an empty database would answer every question with nothing."""
        whole = f"CALL () {{ {cypher} }} WITH collect(row) AS rows RETURN rows, {_FILLED}"
        query = Query(self._named(whole), timeout=READ_SECONDS)
        try:
            [[rows, filled]] = self._call(
                lambda s: s.run(query, parameters).values(), self._reading
            )
        except StoreError as error:
            # A search of a missing index is refused outright.
            refused = isinstance(error.__cause__, ClientError) and self._was_up
            if not refused or self.is_filled():
                raise
            rows, filled = [], False
        if not filled:
            raise StoreError(f"Neo4j at {self._address} holds no graph: run `sennit rebuild`")
        return list(rows)

    def run(self, cypher: str, **parameters: Any) -> list[list[Any]]:
        """One statement, in a transaction of its own."""
        return self._call(lambda session: session.run(self._named(cypher), parameters).values())

    def transact(self, work: Callable[[Run], None]) -> None:
        def commit(session: Session) -> None:
            with session.begin_transaction() as tx:
                work(lambda cypher, **given: tx.run(self._named(cypher), given).values())

        self._call(commit)

    def close(self) -> None:
        with self._lock:
            driver, self._driver, self._was_up = self._driver, None, False
        if driver:
            driver.close()

    def _named(self, cypher: str) -> str:
        """Newer databases default to Cypher 25, which deprecates the procedure that searches a
        vector index. Cypher 5 is frozen, and every server from 5.26 on speaks it."""
        return f"CYPHER 5 {cypher.replace(_PREFIX, self._prefix)}"

    def _call(self, work: Callable[[Session], T], access: str = WRITE_ACCESS) -> T:
        """`work` must be safe to repeat."""
        was_up, attempt = self._was_up, 0
        while True:
            attempt += 1
            try:
                pool = self._connected()
                with pool.session(
                    database=self._database,
                    default_access_mode=access,
                    bookmark_manager=self._bookmarks,
                ) as session:
                    result = work(session)
            except (DriverError, Neo4jError, OSError, ValueError) as error:
                self._was_up = isinstance(error, Neo4jError) and not _refuses_login(error)
                # A server that has restarted leaves dead connections in the pool, and two homes
                # that make their indexes at once can deadlock.
                lost = isinstance(error, ServiceUnavailable | SessionExpired)
                stale = lost and was_up and attempt == 1
                deadlocked = _has_code(error, "DeadlockDetected") and attempt < MAX_ATTEMPTS
                if not (stale or deadlocked):
                    raise StoreError(self._explain(error)) from error
            else:
                self._was_up = True
                return result

    def _connected(self) -> Driver:
        with self._lock:
            if self._driver is None:
                logging.getLogger("neo4j").addHandler(_QUIET)
                self._driver = GraphDatabase.driver(
                    self._address,
                    auth=self._auth,
                    connection_timeout=CONNECT_SECONDS,
                    connection_acquisition_timeout=CONNECT_SECONDS,
                    telemetry_disabled=True,
                    notifications_min_severity="OFF",
                )
            return self._driver

    def _explain(self, error: Exception) -> str:
        server = f"Neo4j at {self._address}"
        if _refuses_login(error):
            return f"{server} refused the password: check SENNIT_GRAPH_USER and NEO4J_PASSWORD"
        if not isinstance(error, Neo4jError):
            return f"{server} cannot be reached: check SENNIT_GRAPH_URL, and that it is running"
        if _has_code(error, "DatabaseNotFound"):
            return f"{server} has no database {self._database!r}: check SENNIT_GRAPH_URL"
        return explain(server, RuntimeError(error.message))


def _refuses_login(error: Exception) -> bool:
    return _has_code(error, "Unauthorized", "AuthenticationRateLimit", "CredentialsExpired")


def _has_code(error: Exception, *endings: str) -> bool:
    return isinstance(error, Neo4jError) and (error.code or "").endswith(endings)


def _parse(url: str) -> tuple[str, str | None, str]:
    """The server, the database and the graph's name. No message repeats a URL that is wrong,
    because it may hold a password."""
    if "@" in url:
        raise InputError(
            "graph_url cannot hold a user or a password: set SENNIT_GRAPH_USER and NEO4J_PASSWORD"
        )
    try:
        parts = urlsplit(url)
        valid = parts.scheme in _SCHEMES and parts.hostname and parts.port != 0 and not parts.query
    except ValueError:
        valid = False
    if not valid:
        raise InputError("graph_url should look like bolt://HOST[:PORT][/DATABASE][#NAME]")
    database = unquote(parts.path.strip("/")) or None
    return f"{parts.scheme}://{parts.netloc}", database, parts.fragment
