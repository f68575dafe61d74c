"""A home's stores and models, opened once a process for the client and for Studio alike."""

import os
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from sqlalchemy import Connection

from sennit.core.cache import Cache
from sennit.core.config.homes import find_home
from sennit.core.config.layers import gather
from sennit.core.config.settings import Settings
from sennit.core.errors import StoreError
from sennit.indexing.background import Background
from sennit.indexing.upkeep.expiry import find_withheld
from sennit.indexing.vectors.vector_sets import VectorSets, with_stored_pins
from sennit.models.chosen import Models
from sennit.models.objects import LangChainModel, take_objects
from sennit.models.opening import check_names
from sennit.models.tokens import TokenCounter
from sennit.stores.behavior import BehaviorStore
from sennit.stores.catalog import Catalog, Known
from sennit.stores.documents import DocumentStore
from sennit.stores.failures import explain
from sennit.stores.knowledge.backend import GRAPH_FOLDER, Backend
from sennit.stores.knowledge.sqlite.backend import SqliteBackend
from sennit.stores.knowledge.store import KnowledgeStore
from sennit.stores.ledger import Ledger, queue
from sennit.stores.ledger.engine.database import read_counters
from sennit.stores.ledger.modelled import spaces
from sennit.stores.ledger.modelled.spaces import Space
from sennit.stores.ledger.spending import LedgerMeter
from sennit.stores.snapshots import Snapshot, Snapshots

if TYPE_CHECKING:
    from sennit.indexing.run import Run

CACHED_RESULTS = 256


class Reading(NamedTuple):
    name: str
    revision: int
    catalog: Catalog
    withheld: frozenset[tuple[str, str]]


class Home:
    def __init__(
        self, path: Path, settings: Settings, objects: Mapping[str, LangChainModel]
    ) -> None:
        check_names(settings, objects)
        self.path = path
        self.given = self.settings = settings
        """The second also has the pins that the home remembers."""
        self.zone = settings.zone
        _make_folder(path)
        self.documents = DocumentStore(
            settings.documents_url or str(path / "documents"),
            {name: value.get_secret_value() for name, value in settings.storage_options.items()},
        )
        url = settings.ledger_url.get_secret_value() if settings.ledger_url else None
        # Only a ledger that was lost leaves a graph behind. An empty one must not hide that.
        self.ledger = Ledger(path, url, create=bool(url) or not (path / GRAPH_FOLDER).exists())
        self.knowledge = KnowledgeStore(_graph_backend(path, settings), self.zone)
        if stand_in := self.ledger.stand_in:  # The owner's stores stay as they are, on servers too.
            self.documents = DocumentStore(str(stand_in / "documents"))
            self.knowledge = KnowledgeStore(SqliteBackend(stand_in / GRAPH_FOLDER), self.zone)
        self.behavior = BehaviorStore(self.ledger, settings.study)
        self.meter = LedgerMeter(self.ledger, settings.spending_cap)
        self.tokens = TokenCounter(settings.tokenizer)
        self.results: Cache[bytes] = Cache(CACHED_RESULTS)
        """Pickled, so that a caller who changes a result does not change the next one."""
        self.catalog = Catalog(self.ledger.read)
        """The latest, at each read. A search has one of its own; see `begin_reading`."""
        self.snapshots = Snapshots()
        self.models = Models(settings, self.meter, lambda: self.vector_sets.default().name, objects)
        self.background = Background()
        self.withheld: frozenset[tuple[str, str]] = frozenset()
        """As of the last `refresh`; see `Scope`."""
        self._next_expiry = 0.0
        self._spaces: list[Space] = []
        self._counters: Mapping[str, int] = {}
        self._known = Known()
        self._refreshing = threading.Lock()
        self._users = 0

    def refresh(self) -> int:
        """Drop what any process's writes have made stale, and return the ledger's revision."""
        with self._refreshing, self.ledger.snapshot() as db:
            return self._refresh(db)

    def begin_reading(self, name: str = "") -> Reading:
        """A snapshot for a search, whose first step it begins; see `Snapshots.using`."""
        with self._refreshing:
            snapshot = Snapshot(self.ledger)
            try:
                with snapshot.read() as db:
                    snapshot.revision = self._refresh(db)
            except BaseException:
                snapshot.close()
                raise
            snapshot.known, withheld = self._known, self.withheld
        name = self.snapshots.keep(snapshot, name)
        return Reading(name, snapshot.revision, self.snapshots[name].catalog, withheld)

    def _refresh(self, db: Connection) -> int:
        counters = read_counters(db)
        if counters != self._counters or time.time() >= self._next_expiry:
            before, self._spaces = self._spaces, spaces.load(db)
            if before != self._spaces:
                self.settings = self.models.settings = with_stored_pins(self.given, self._spaces)
            self.withheld, self._next_expiry = find_withheld(db, self.settings)
            self.models.keep_to(spaces.load_commits(db))
            rebuilt = counters["generation"] != self._counters.get("generation")
            if rebuilt or before != self._spaces:
                self.documents.reset()
            self._known = self._known.after_a_write() if before == self._spaces else Known()
            self.results.clear()
            self._counters = counters
        return counters["revision"]

    @property
    def vector_sets(self) -> VectorSets:
        return VectorSets(self.settings, self._spaces, self.models.embedder)

    def is_behind(self) -> bool:
        """Whether there is work that should not wait for the next write."""
        with self.ledger.read() as db:
            return any(queue.requested(db, it) for it in (queue.UPGRADE, queue.CATCH_UP))

    def new_run(self) -> "Run":
        from sennit.indexing.run import Run  # It brings every reader.

        stores = (self.ledger, self.documents, self.knowledge.backend)
        models = (self.models.embedder, self.models.chat, self.models.picture_embedder)
        return Run(self.ledger.stand_in or self.path, self.settings, *stores, *models)

    def release(self) -> None:
        """Undo one `open_home`. The last one closes the stores."""
        with _opening:
            self._users -= 1
            if self._users:
                return
            del _open[next(key for key, home in _open.items() if home is self)]
        self.background.close()
        self.snapshots.close()
        self.knowledge.backend.close()
        self.documents.reset()
        self.ledger.close()


_open: dict[tuple[Path, int], Home] = {}
_opening = threading.Lock()


def open_home(path: str | os.PathLike[str] | None, arguments: Mapping[str, Any]) -> Home:
    folder = find_home(path)
    arguments, objects = take_objects(arguments)
    settings = gather(folder, Settings, arguments)
    with _opening:
        wanted = (folder, settings, objects)
        same = (h for h in _open.values() if (h.path, h.given, h.models.objects) == wanted)
        same = (h for h in same if _named(h.given) == _named(settings))
        home = (next(same, None) if folder.exists() else None) or Home(*wanted)
        _open[folder, id(home)] = home
        home._users += 1
        return home


def _named(settings: Settings) -> tuple[bool, set[str]]:
    """What counts by having been given, even with its default value."""
    placed = {name for name, its in settings.groups.items() if "region" in its.model_fields_set}
    return "group" in settings.model_fields_set, placed


def _make_folder(path: Path) -> None:
    try:
        if not path.is_dir():
            path.mkdir(parents=True, exist_ok=True, mode=0o700)
            (path / ".gitignore").write_text("*\n", encoding="utf-8")
    except FileExistsError:
        raise StoreError(f"the home {path} is a file: choose a folder with --home") from None
    except OSError as error:
        raise StoreError(explain(f"making the home {path}", error, derived=False)) from error


def _graph_backend(path: Path, settings: Settings) -> Backend:
    if not settings.graph_url:
        return SqliteBackend(path / GRAPH_FOLDER)
    from sennit.stores.knowledge.neo4j.backend import Neo4jBackend

    secret = settings.graph_password
    password = secret.get_secret_value() if secret else os.environ.get("NEO4J_PASSWORD")
    return Neo4jBackend(settings.graph_url, settings.graph_user, password)
